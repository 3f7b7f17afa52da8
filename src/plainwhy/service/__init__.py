"""The HTTP API and the case worker's desk. Requires the `serve` extra."""
