"""The phrasebook: the LLM's checked phrases for each feature, level and outcome."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from plainwhy.data.schema import Schema
from plainwhy.files import StrictModel, write_yaml
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.drafting import PROMPT_NAMES, draft_phrases
from plainwhy.stories.explanation import Attempt
from plainwhy.stories.phrase_types import PhrasebookEntry, PhraseKey

_HEADER = """The phrasebook: how each feature, level and outcome is worded. {value} is filled in from the row.
`dvc repro` writes this file anew. To change or approve a phrase, use `plainwhy phrasebook`."""


class Phrasebook(StrictModel):
    format_version: Literal[2] = 2
    writer: str  # "template" if no LLM was asked
    revision: str = ""
    prompts_sha256: str = ""
    entries: dict[str, PhrasebookEntry]  # by the id of their key

    def list_attempts(self) -> list[Attempt]:
        return [Attempt(request=key, result=entry.first_try) for key, entry in self.entries.items() if entry.first_try]

    def save(self, path: Path) -> None:
        content = {"format_version": self.format_version} | self.model_dump(mode="json", exclude_defaults=True)
        write_yaml(path, content, header=_HEADER)


def list_fact_keys(schema: Schema) -> Iterator[PhraseKey]:
    """Yield the key of each fact that a story can state."""
    for name, feature in schema.features.items():
        if not feature.levels or feature.unlisted_levels:
            yield PhraseKey(feature=name, form="says")
        yield from (PhraseKey(feature=name, level=level.value, form="says") for level in feature.levels)
        yield PhraseKey(feature=name, form="missing")


def build_phrasebook(
    schema: Schema,
    client: LLMClient | None,
    prompts: PromptLibrary,
    *,
    language: str = SOURCE_LANGUAGE,
    assumptions: bool = False,
) -> Phrasebook:
    """Draft the phrasebook from `schema` alone. Every fact has an entry, so that it can be edited and approved."""
    client = client if language == SOURCE_LANGUAGE else None  # stories in other languages use no draft
    drafts = draft_phrases(schema, client, prompts, assumptions=assumptions) if client else []
    entries = {key.id: PhrasebookEntry(key=key) for key in list_fact_keys(schema)}
    entries |= {entry.key.id: entry for entry in drafts}
    if not (client and drafts):
        return Phrasebook(writer="template", entries=entries)
    prompts_sha256 = prompts.compute_sha256(*PROMPT_NAMES)
    return Phrasebook(writer=client.name, revision=client.revision, prompts_sha256=prompts_sha256, entries=entries)
