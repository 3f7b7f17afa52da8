"""The writer for hosted chat completions APIs."""
