"""The property study, which evaluates an LLM as an explainer and as a translator of evidence."""
