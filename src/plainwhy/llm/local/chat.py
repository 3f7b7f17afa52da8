"""Apply a model's chat template."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from jinja2 import TemplateError

from plainwhy.llm.base import Message, WriterError


def tokenize_chat(tokenizer: Any, messages: Sequence[Message]) -> list[int]:
    """Return the prompt's tokens. A system message joins the next one if the template rejects or drops it."""
    first, *rest = messages
    if first.role == "system" and rest:
        with suppress(WriterError):
            if first.content.strip() in (text := _render_chat(tokenizer, messages)):
                return list(tokenizer.encode(text, add_special_tokens=False))
        messages = [Message(role="user", content=f"{first.content}\n\n{rest[0].content}"), *rest[1:]]
    return list(tokenizer.encode(_render_chat(tokenizer, messages), add_special_tokens=False))


def _render_chat(tokenizer: Any, messages: Sequence[Message]) -> str:
    chat = [message.model_dump() for message in messages]
    try:
        # A thinking model would spend all of max_tokens before its answer. Other templates ignore the variable.
        return str(
            tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False, enable_thinking=False)
        )
    except TemplateError as error:
        raise WriterError(f"The model's chat template rejects the prompt: {error}. Choose another model.") from None
