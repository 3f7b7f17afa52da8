"""Evidence for a decision: attributions, counterfactuals and background statistics."""
