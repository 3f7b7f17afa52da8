"""Generate stories from evidence. Every story is checked before it is returned."""

import hashlib
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

from more_itertools import chunked
from pydantic import BaseModel

from plainwhy.data.schema import Schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.defaults import DEFAULTS
from plainwhy.evidence.types import Evidence
from plainwhy.llm.base import AttemptResult
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.llm.settings import WriterSettings
from plainwhy.stories import freeform, whole_story
from plainwhy.stories.checker import check_stories
from plainwhy.stories.composer import StoryComposer
from plainwhy.stories.explanation import Attempt, Explanation, StoryType
from plainwhy.stories.explanation_builder import to_check_input
from plainwhy.stories.phrasebook import Phrasebook
from plainwhy.stories.review import Review
from plainwhy.stories.settings import StorySettings

BATCH_SIZE = 256  # free-form stories per LLM batch


class GenerationStats(BaseModel):
    """The writer's first attempts and the withheld rows, for the gate."""

    attempts: list[Attempt] = []
    withheld: list[SetAsideRow] = []
    is_llm_needless: bool = False  # no column is described, or the schema words everything, so no LLM was asked

    def withhold(self, evidence: Evidence, cause: str) -> None:
        self.withheld.append(SetAsideRow(id=evidence.id, cause=cause, message=f"Id {evidence.id}: {cause}"))

    def add_attempts(self, results: Iterable[AttemptResult]) -> None:
        numbered_results = enumerate(results, start=len(self.attempts) + 1)
        self.attempts += [Attempt(request=str(number), result=result) for number, result in numbered_results]

    @classmethod
    def merge(cls, parts: Iterable["GenerationStats"], story_type: StoryType) -> "GenerationStats":
        """Combine the stats of shards, as if one generator had processed their rows in order."""
        stats = cls()
        for part in parts:
            stats.withheld += part.withheld
            stats.is_llm_needless = part.is_llm_needless
            if story_type == "claims":
                stats.attempts = part.attempts  # every shard repeats the phrasebook's attempts
            else:
                stats.add_attempts(item.result for item in part.attempts)
        return stats


def create_client(
    settings: WriterSettings, story_type: StoryType, *, cache: Path | None, personal: bool
) -> LLMClient | None:
    """Return the LLM client, or None for the template writer. Fails early if it cannot write `story_type`."""
    if settings.spec == "template" and story_type == "claims" and not settings.dry_run:
        return None
    client = LLMClient(settings, cache_dir=cache, personal=personal)
    if story_type != "claims":
        client.require_rows_allowed()
    return client


def compute_phrasebook_sha256(phrasebook: Phrasebook, review: Review) -> str:
    # Without the defaults, adding a field changes no existing hash.
    return hashlib.sha256(
        "".join(part.model_dump_json(exclude_defaults=True) for part in (phrasebook, review)).encode()
    ).hexdigest()


def _mark_replaced(explanation: Explanation) -> Explanation:
    sentences = [
        sentence.model_copy(update={"repair": "replaced"}) if sentence.claim else sentence
        for sentence in explanation.sentences
    ]
    return explanation.model_copy(update={"sentences": sentences})


def _add_provenance(explanation: Explanation, provenance: dict[str, str]) -> Explanation:
    explanation.provenance = explanation.provenance | provenance
    return explanation


class StoryGenerator:
    def __init__(
        self,
        schema: Schema,
        phrasebook: Phrasebook,
        review: Review,
        settings: StorySettings,
        client: LLMClient | None,
        prompts: PromptLibrary,
    ) -> None:
        self.phrasebook, self._settings = phrasebook, settings
        self.composer = StoryComposer(schema, settings, phrasebook, review)
        self._template_composer = StoryComposer(schema, settings)
        self._client, self._prompts = client, prompts
        self._provenance = {
            "plainwhy": version("plainwhy"),
            "phrasebook_sha256": compute_phrasebook_sha256(phrasebook, review),
        }
        if phrasebook.writer != "template":
            self._provenance |= {"prompts_sha256": phrasebook.prompts_sha256, "writer_revision": phrasebook.revision}

    def generate_stories(self, evidence: Iterable[Evidence], stats: GenerationStats) -> Iterator[Explanation]:
        """Yield the stories that pass their check, and add the writer's attempts and the withheld rows to `stats`."""
        if self._settings.type == "claims":
            stats.attempts = self.phrasebook.list_attempts()
            stats.is_llm_needless = not stats.attempts
        for batch in chunked(filter(self._is_selected, evidence), BATCH_SIZE):
            yield from filter(None, self._generate_batch(batch, stats))

    def request_freeform(self, evidence: list[Evidence]) -> None:
        """Request all free-form stories in one batch, so that a dry run lists them all."""
        if self._settings.type != "claims":
            self._generate_batch(list(filter(self._is_selected, evidence)), GenerationStats())

    def _is_selected(self, evidence: Evidence) -> bool:
        return not self._settings.diagnose or evidence.truth not in (None, evidence.decision)

    def _generate_batch(self, batch: list[Evidence], stats: GenerationStats) -> Iterable[Explanation | None]:
        if self._settings.type == "claims" or self._client is None:
            return (self._generate_from_claims(item, stats) for item in batch)
        if self._settings.type == "whole":
            return self._generate_whole(batch, self._client, stats)
        return self._generate_freeform(batch, self._client, stats)

    def _generate_whole(self, batch: list[Evidence], client: LLMClient, stats: GenerationStats) -> list[Explanation]:
        stories = [story for item in batch if (story := self._generate_from_claims(item, stats))]
        indices = [index for index, story in enumerate(stories) if freeform.is_applicable(story, "whole")]
        drafts = whole_story.write_whole_stories(
            [stories[index] for index in indices], client, self._prompts, diagnose=self._settings.diagnose
        )
        provenance = {
            "prompts_sha256": self._prompts.compute_sha256(whole_story.PROMPT_NAME),
            "writer_revision": client.revision,
        }
        verdicts = check_stories(to_check_input(draft.explanation) for draft in drafts)
        for index, (story, results), verdict in zip(indices, drafts, verdicts, strict=True):
            stats.add_attempts(results)
            stories[index] = _add_provenance(story, provenance) if verdict.ok else _mark_replaced(stories[index])
        return stories

    def _generate_freeform(
        self, batch: list[Evidence], client: LLMClient, stats: GenerationStats
    ) -> list[Explanation | None]:
        drafts = freeform.write_drafts(batch, self._settings.type, self.composer, self._settings, client, self._prompts)
        stats.add_attempts(draft.first_try for draft in drafts if draft)
        provenance = self._provenance | {
            "prompts_sha256": self._prompts.compute_sha256(self._settings.type, "rewrite"),
            "writer_revision": client.revision,
            "checker_models": " ".join(DEFAULTS.checker.values()),  # only the prose reader loads them
        }
        explanations: list[Explanation | None] = []
        for item, draft in zip(batch, drafts, strict=True):
            if draft and draft.passed:
                explanations.append(_add_provenance(draft.explanation, provenance))
            else:
                fallback = self._generate_from_claims(item, stats)
                explanations.append(_mark_replaced(fallback) if fallback and draft else fallback)
        return explanations

    def _generate_from_claims(self, evidence: Evidence, stats: GenerationStats) -> Explanation | None:
        plan = self.composer.plan_story(evidence)
        if self._settings.approved_only and (keys := self.composer.list_unapproved_keys(plan)):
            ids = " ".join(key.id for key in keys)
            stats.withhold(evidence, f"its wording is not approved. Run: plainwhy phrasebook approve {ids}")
            return None
        explanation = self.composer.compose_story(plan)
        if explanation.findings and not self._settings.approved_only:
            # Each phrase passed on its own, but the whole story did not.
            explanation = _mark_replaced(
                self._template_composer.compose_story(self._template_composer.plan_story(evidence))
            )
        if explanation.findings:
            finding = explanation.findings[0]
            stats.withhold(
                evidence,
                f"its story fails the check ({finding.kind}). Reword {finding.feature or 'the voice'} in the schema.",
            )
            return None
        return _add_provenance(explanation, self._provenance)
