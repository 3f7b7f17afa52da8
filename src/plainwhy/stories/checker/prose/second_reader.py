"""An LLM as a second reader. It lists what a story claims, and never sees the contributions."""

from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import BaseModel, ValidationError

from plainwhy.llm.base import LLMReply, LLMRequest
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories.checker.types import CheckInput, ParsedStory, Statement
from plainwhy.stories.explanation import Finding

_SIGNS: dict[str, Literal[-1, 1] | None] = {"towards": 1, "away": -1, "unstated": None}


class _Reason(BaseModel):
    feature: str | None  # None: the reason is no feature
    direction: Literal["towards", "away", "unstated"]
    quote: str


class _Answer(BaseModel):
    reasons: list[_Reason]


def parse_with_llm(
    cases: Sequence[CheckInput], generate_replies: Callable[[Sequence[LLMRequest]], list[LLMReply]]
) -> list[ParsedStory]:
    prompts = PromptLibrary()
    replies = generate_replies([_build_request(case, prompts) for case in cases])
    return [_parse_reply(case, reply) for case, reply in zip(cases, replies, strict=True)]


def _build_request(case: CheckInput, prompts: PromptLibrary) -> LLMRequest:
    # Sorted by name, as the order of the contributions would give their rank away.
    features = sorted((item.feature, item.description) for item in case.contributions)
    verdict = case.vocabulary.voice.verdicts.get(str(case.outcome)) if case.vocabulary else None
    outcome = f"a higher {case.outcome}" if case.units == "target" else verdict.says if verdict else case.outcome
    messages = prompts.render("reader", story=case.story, outcome=outcome, features=features)
    # The answer quotes the story, so it grows with it.
    return LLMRequest(messages=messages, max_tokens=300 + len(case.story) // 2, personal=True)


def _parse_reply(case: CheckInput, reply: LLMReply) -> ParsedStory:
    # Models like to wrap JSON in a code fence or a sentence.
    text = reply.text[reply.text.find("{") : reply.text.rfind("}") + 1]
    try:
        reasons = [] if reply.failure else _Answer.model_validate_json(text).reasons
    except ValidationError:
        reasons = []
    feature_names = {item.feature for item in case.contributions}
    story = _normalize_text(case.story)
    # A quote that is not in the story, or a name that is not in the list, is the reader's own invention.
    is_grounded = all(
        _normalize_text(r.quote) and _normalize_text(r.quote) in story and r.feature in (None, *feature_names)
        for r in reasons
    )
    if not reasons or not is_grounded:
        return ParsedStory(findings=[Finding(kind="unclear", detail="The second reader gave no usable answer.")])
    return ParsedStory(
        statements=[Statement(r.feature, r.quote, sign=_SIGNS[r.direction]) for r in reasons if r.feature is not None],
        findings=[
            Finding(kind="invented", quote=reason.quote, detail="The second reader found no feature for this reason.")
            for reason in reasons
            if reason.feature is None
        ],
    )


def _normalize_text(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
