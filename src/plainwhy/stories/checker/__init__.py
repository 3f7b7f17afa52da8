"""Check a story's text against its evidence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from more_itertools import chunked

if TYPE_CHECKING:
    from plainwhy.llm.base import LLMReply, LLMRequest
    from plainwhy.stories.checker.types import CheckInput, ParsedStory
    from plainwhy.stories.checker.verifier import StoryVerdict

BATCH_SIZE = 32


def check_stories(
    cases: Iterable["CheckInput"], *, second_reader: Callable[[Sequence["LLMRequest"]], list["LLMReply"]] | None = None
) -> Iterator["StoryVerdict"]:
    """Yield one verdict per story, in order. Findings of `second_reader` are added; they never clear others."""
    from plainwhy.stories.checker.verifier import verify_reading

    for batch in chunked(cases, BATCH_SIZE):
        verdicts = [verify_reading(case, parsed) for case, parsed in zip(batch, parse_stories(batch), strict=True)]
        if second_reader:
            from plainwhy.stories.checker.prose.second_reader import parse_with_llm

            second_verdicts = map(verify_reading, batch, parse_with_llm(batch, second_reader))
            verdicts = [first.merge(second) for first, second in zip(verdicts, second_verdicts, strict=True)]
        yield from verdicts


def parse_stories(cases: list["CheckInput"]) -> list["ParsedStory"]:
    readings = list(map(_parse_planned, cases))
    if all(readings):
        return [parsed for parsed in readings if parsed]
    from plainwhy.stories.checker import prose

    prose_readings = iter(prose.parse_prose([case for case, parsed in zip(cases, readings, strict=True) if not parsed]))
    return [parsed or next(prose_readings) for parsed in readings]


def _parse_planned(case: "CheckInput") -> "ParsedStory | None":
    """Return the reading of a story that was made from a plan, or None if it must be read as free prose."""
    from plainwhy.stories.checker import strict_reader, whole_reader

    if case.story_type == "whole" and case.planned_story and case.vocabulary:
        return whole_reader.parse_whole(case)
    parsed = strict_reader.parse_strict(case) if case.story_type == "claims" and case.vocabulary else None
    # A claims story whose whole text was replaced is parsed as free prose.
    return parsed if parsed and parsed.is_recognized else None
