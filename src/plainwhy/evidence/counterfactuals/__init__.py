"""Counterfactual search: sparse, small, rounded and permitted changes, each verified with the model."""
