"""The request and reply types, and the protocol that every LLM writer implements."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from plainwhy.errors import PlainwhyError

# A reply before any repair. missing: no answer. extra: more than was requested. invalid: malformed.
AttemptResult = Literal["passed", "missing", "extra", "invalid", "failed_check"]


class WriterError(PlainwhyError):
    """The writer failed. Never catch this to fall back on templates, which would hide an outage."""


class PromptTooLongError(WriterError):
    """A prompt and its reply exceed the context length of a local model."""


class Message(BaseModel):
    model_config = ConfigDict(frozen=True)

    role: Literal["system", "user", "assistant"]
    content: str


class LLMRequest(BaseModel):
    model_config = ConfigDict(frozen=True)

    messages: tuple[Message, ...]
    max_tokens: int
    one_line: bool = False  # the answer is a single line of text
    personal: bool = False  # the messages contain a person's row
    # A strict JSON schema for the answer. Not every writer can enforce it, so the prompt must ask for it too.
    json_schema: dict[str, Any] | None = None
    # Data URLs of at most 512 pixels per side, attached to the last message. Only hosted writers support them.
    images: tuple[str, ...] = Field((), repr=False)

    @model_validator(mode="after")
    def _validate_images(self) -> Self:
        if self.images and not self.personal:
            raise ValueError("a request with images must be marked personal")
        return self


class LLMReply(BaseModel):
    text: str = ""
    failure: Literal["empty", "truncated", "refused", "invalid"] | None = None
    input_tokens: int = 0
    output_tokens: int = 0


def get_reply_failure(reply: LLMReply) -> tuple[AttemptResult, str] | None:
    if reply.failure in ("empty", "refused") or not (reply.text or reply.failure):
        return "missing", "There was no answer."
    if reply.failure:
        return "invalid", f"The answer was {reply.failure}."
    return None


class Writer(Protocol):
    @property
    def name(self) -> str:
        """The writer's spec, such as local:MODEL."""

    @property
    def hosted(self) -> bool:
        """Whether requests leave this process."""

    @property
    def revision(self) -> str:
        """The commit of the weights, or the server's URL and settings. Part of the cache key, with `name`."""

    def write(self, requests: Sequence[LLMRequest]) -> Iterator[tuple[int, LLMReply]]:
        """Yield each request's index and reply as soon as it is finished, in any order."""
