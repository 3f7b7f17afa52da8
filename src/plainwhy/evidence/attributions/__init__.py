"""Interventional Shapley values through the whole model, with each raw column as one player."""
