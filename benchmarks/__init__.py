"""Benchmarks of plainwhy against peer libraries. docs/performance.md has the method and the results."""
