"""The template writer's phrases: sentence frames that are filled with the words of the data dictionary."""

from plainwhy.stories.frames.builder import build_template_phrases

__all__ = ["build_template_phrases"]
