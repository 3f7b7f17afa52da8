"""The wording and stories stages.

Parameter names are also the ports of released Kubeflow components, so they are fixed: `telling` is the path of the
`GenerationStats`, and `tally` that of the LLM's `Usage`.
"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from plainwhy.data.schema_io import load_schema
from plainwhy.evidence.types import Evidence
from plainwhy.files import open_atomic, read_jsonl, to_json_line, write_json, write_jsonl
from plainwhy.llm.client import Usage
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.llm.settings import WriterSettings
from plainwhy.parallel import map_jsonl_chunks
from plainwhy.stages.artifacts import LLM_CACHE
from plainwhy.stories.generator import GenerationStats, StoryGenerator, create_client
from plainwhy.stories.migration import load_phrasebook, load_review
from plainwhy.stories.phrasebook import build_phrasebook
from plainwhy.stories.settings import StorySettings


def write_phrasebook(
    *,
    schema: Path,
    phrasebook: Path,
    tally: Path,
    writer: WriterSettings,
    stories: StorySettings,
    personal: bool,
    phrase_prompt: Path,
) -> None:
    client = create_client(writer, stories.type, cache=LLM_CACHE, personal=personal)
    prompts = PromptLibrary(phrase_prompt.parent)
    build_phrasebook(
        load_schema(schema), client, prompts, language=stories.language, assumptions=stories.assumptions
    ).save(phrasebook)
    write_json(tally, client.usage if client else Usage())


def write_stories(
    *,
    evidence: Path,
    schema: Path,
    phrasebook: Path,
    review: Path,
    out: Path,
    telling: Path,
    tally: Path,
    writer: WriterSettings,
    stories: StorySettings,
    personal: bool,
    rewrite_prompt: Path,
    shards: int = 1,
) -> None:
    loaded_schema, stats, usage = load_schema(schema), GenerationStats(), Usage()
    create_generator = partial(
        StoryGenerator,
        loaded_schema,
        load_phrasebook(phrasebook, loaded_schema),
        load_review(review, loaded_schema),
        stories,
    )
    if stories.type == "claims":
        create_processor = partial(_create_chunk_writer, create_generator, rewrite_prompt.parent)
        with open_atomic(out) as file:
            for text, part in map_jsonl_chunks(evidence, Evidence, create_processor):
                file.write(text)
                stats = GenerationStats.merge((stats, part), stories.type)
    else:
        client = create_client(writer.divide_limits(shards), stories.type, cache=LLM_CACHE, personal=personal)
        generator = create_generator(client, PromptLibrary(rewrite_prompt.parent))
        write_jsonl(out, generator.generate_stories(read_jsonl(evidence, Evidence), stats))
        usage = client.usage if client else usage
    write_json(telling, stats)
    write_json(tally, usage)


def _create_chunk_writer(
    create_generator: Callable[[None, PromptLibrary], StoryGenerator], prompts_directory: Path
) -> Callable[[Iterable[Evidence]], tuple[str, GenerationStats]]:
    generator = create_generator(None, PromptLibrary(prompts_directory))

    def write_chunk(evidence: Iterable[Evidence]) -> tuple[str, GenerationStats]:
        stats = GenerationStats()
        return "".join(map(to_json_line, generator.generate_stories(evidence, stats))), stats

    return write_chunk
