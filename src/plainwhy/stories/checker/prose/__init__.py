"""Read free prose: other tools' stories, and those that an LLM writes freely."""

from plainwhy.stories.checker.prose.reader import parse_prose
from plainwhy.stories.checker.prose.text import extract_assumptions, split_prose

__all__ = ["extract_assumptions", "parse_prose", "split_prose"]
