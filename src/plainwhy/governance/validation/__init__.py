"""Validate a model: its quality, its drivers, the properties of its explanations, its groups and its champion."""
