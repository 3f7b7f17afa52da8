"""The writer for in-process transformers models."""
