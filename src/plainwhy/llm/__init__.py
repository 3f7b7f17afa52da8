"""Local and hosted LLM writers, with caching and retries."""
