"""Draft a schema's phrases with an LLM, and check the drafts."""

from plainwhy.stories.drafting.checks import check_draft, check_form
from plainwhy.stories.drafting.drafter import PROMPT_NAMES, draft_phrases

__all__ = ["PROMPT_NAMES", "check_draft", "check_form", "draft_phrases"]
