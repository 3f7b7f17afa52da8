"""Counterfactual stories (CFstories) for image classifiers. Requires the `images` extra."""
