"""Validate a model and monitor its batches, from the reasons and recourse of its decisions."""
