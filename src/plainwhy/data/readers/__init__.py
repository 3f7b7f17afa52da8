"""Readers that turn files and DataFrames into raw tables."""
