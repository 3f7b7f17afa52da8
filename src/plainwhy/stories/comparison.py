"""Generate every story type for the same decisions, and measure them with one checker."""

import time
from collections.abc import Callable, Sequence
from statistics import fmean

from pydantic import BaseModel

from plainwhy.data.schema import Schema
from plainwhy.errors import DataError
from plainwhy.evidence.types import Evidence
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories import freeform
from plainwhy.stories.checker import check_stories
from plainwhy.stories.composer import StoryComposer
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.explanation_builder import to_check_input
from plainwhy.stories.generator import GenerationStats, StoryGenerator
from plainwhy.stories.phrasebook import build_phrasebook
from plainwhy.stories.readability import compute_flesch_kincaid
from plainwhy.stories.review import Review
from plainwhy.stories.settings import StorySettings
from plainwhy.stories.whole_story import write_whole_stories


class Comparison(BaseModel):
    way: str  # display name of the story type
    stories: list[Explanation]
    with_findings: float  # share of stories with at least one finding
    fallback: float | None  # share of stories that needed a fallback; None if the type has no fallback
    flesch_kincaid: float
    seconds: float  # per story; understated by cached replies


def compare_story_types(
    evidence: Sequence[Evidence], schema: Schema, settings: StorySettings, client: LLMClient, prompts: PromptLibrary
) -> list[Comparison]:
    composer = StoryComposer(schema, settings)

    def generate_baseline() -> list[Explanation]:
        drafts = freeform.write_drafts(evidence, "baseline", composer, settings, client, prompts, rewrites=0)
        return [draft.explanation for draft in drafts if draft]

    def generate_unchecked() -> list[Explanation]:
        plans = [composer.plan_story(item) for item in evidence if freeform.is_applicable(item, "whole")]
        planned_stories = [story for story in map(composer.compose_story, plans) if not story.findings]
        drafts = write_whole_stories(planned_stories, client, prompts, diagnose=settings.diagnose, repair=False)
        return [draft.explanation for draft in drafts]

    def generate_checked(story_type: str) -> list[Explanation]:
        # Whole stories fall back on template wording, so that their time excludes drafting the phrasebook.
        phrasebook = build_phrasebook(schema, client if story_type == "claims" else None, prompts)
        generator = StoryGenerator(
            schema, phrasebook, Review(), settings.model_copy(update={"type": story_type}), client, prompts
        )
        return list(generator.generate_stories(evidence, GenerationStats()))

    baseline = _measure_story_type("LLMstory (no evidence)", generate_baseline, has_fallback=False)
    whole_unchecked = _measure_story_type("whole story, unchecked", generate_unchecked, has_fallback=False)
    # The first drafts are the unchecked stories, now cached, so add their time.
    whole_checked = _measure_story_type(
        "whole story, checked",
        lambda: generate_checked("whole"),
        has_fallback=True,
        extra_seconds=whole_unchecked.seconds,
    )
    return [
        baseline,
        whole_unchecked,
        whole_checked,
        _measure_story_type("claims", lambda: generate_checked("claims"), has_fallback=True),
    ]


def _measure_story_type(
    method: str, generate: Callable[[], list[Explanation]], *, has_fallback: bool, extra_seconds: float = 0
) -> Comparison:
    start_time = time.perf_counter()
    if not (stories := generate()):
        raise DataError("No row has a story to compare. Give rows whose recorded decision is the model's.")
    seconds = (time.perf_counter() - start_time) / len(stories)
    used_fallback = [any(sentence.repair == "replaced" for sentence in story.sentences) for story in stories]
    return Comparison(
        way=method,
        stories=stories,
        with_findings=fmean(not verdict.ok for verdict in check_stories(map(to_check_input, stories))),
        fallback=fmean(used_fallback) if has_fallback else None,
        flesch_kincaid=fmean([compute_flesch_kincaid(story.story) for story in stories if story.story] or [0]),
        seconds=seconds + extra_seconds,
    )
