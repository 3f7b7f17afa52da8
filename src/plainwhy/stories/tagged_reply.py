"""Parse an LLM's reply into sentences, each tagged with the numbers of its claims."""

import re
from contextlib import suppress

from pydantic import BaseModel
from pydantic_core import from_json

REPLY_SCHEMA = {
    "type": "object",
    "properties": {
        "sentences": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {"claims": {"type": "array", "items": {"type": "integer"}}, "text": {"type": "string"}},
                "required": ["claims", "text"],
                "additionalProperties": False,
            },
        }
    },
    "required": ["sentences"],
    "additionalProperties": False,
}
_JSON_OBJECT = re.compile(r'\{\s*"(?:claims|text)"(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}')
# "[1, 2] text", "(1) text", "1. text" or "Claims 1 and 2: text"
_TAGGED_LINE = re.compile(
    r"(?im)^[-* \t]*[\[(]?(?:claims? )?(\d{1,3}(?:(?:, ?| and | ?\+ ?)\d{1,3})*)[\]).:]+[ \t]+(.+)"
)


class TaggedSentence(BaseModel):
    claims: list[int]  # numbered from 1
    text: str


def parse_tagged_sentences(reply: str) -> list[TaggedSentence]:
    """Parse each JSON sentence on its own, so that a malformed one loses no other. Without any, parse tagged lines."""
    sentences = []
    for text in _JSON_OBJECT.findall(reply):
        with suppress(ValueError):
            sentences.append(TaggedSentence.model_validate(from_json(text)))
    return sentences or [
        TaggedSentence(claims=re.findall(r"\d+", tags), text=text) for tags, text in _TAGGED_LINE.findall(reply)
    ]
