"""Compare a model's decisions, errors, reasons and recourse between groups."""
