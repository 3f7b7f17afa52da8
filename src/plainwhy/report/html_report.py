"""Write the report's files."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import Schema, Voice
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.evidence.model_metrics import ModelQuality
from plainwhy.files import open_atomic, read_text
from plainwhy.gates.release_decision import decide_release
from plainwhy.gates.results import GateVerdict
from plainwhy.parallel import map_jsonl_chunks
from plainwhy.report.class_labels import build_class_labels
from plainwhy.report.metrics import write_metrics, write_plots
from plainwhy.report.payload import ChunkEncoder, EncodedChunk, PayloadBuilder
from plainwhy.report.summary import BatchSummary
from plainwhy.report.templating import ASSETS_DIRECTORY, build_csp, create_environment
from plainwhy.stories.explanation import Explanation
from plainwhy.study.gate import find_translator_failure
from plainwhy.study.types import Study

_SCRIPTS = ("store.js", "format.js", "decision.js", "list.js")


def write_report(
    directory: Path,
    *,
    stories: Path,
    verdict: GateVerdict,
    quality: ModelQuality,
    set_aside: Sequence[SetAsideRow],
    usage: Mapping[str, float | None],
    title: str,
    schema: Schema | None = None,
    study: Study | None = None,
    personal: bool = True,
    linked_pages: Mapping[str, str] | None = None,
) -> None:
    """Write index.html, metrics.json and plots/, whether or not the gate passed.

    `schema` supplies the labels of counterfactual categories that are missing from a story's own vocabulary. If
    the rows are `personal`, the metrics and plots, which DVC keeps, omit what covers too few of them. `linked_pages`
    maps link texts to the relative URLs of the project's other pages, which need not exist yet.
    """
    study_failure = find_translator_failure(study) if study else None
    release = decide_release(stories, verdict, study_failure=study_failure)
    summary, payload = BatchSummary(), PayloadBuilder()
    for part, chunk in map_jsonl_chunks(stories, Explanation, partial(_create_chunk_reader, schema)):
        summary.merge(part)
        payload.add(chunk)
    vocabulary = schema or (summary.first and summary.first.vocabulary)
    voice = vocabulary.voice if vocabulary else Voice()
    class_labels = build_class_labels(voice)
    index, chunks = payload.finish(class_labels)
    style = read_text(ASSETS_DIRECTORY / "report.css")
    script = "\n".join(read_text(ASSETS_DIRECTORY / name) for name in _SCRIPTS)
    template = create_environment().get_template("index.html.j2")
    with open_atomic(directory / "index.html") as file:
        file.writelines(
            template.generate(
                title=title,
                verdict=verdict,
                is_released=release.is_released,
                failed_study=bool(study_failure),
                quality=quality,
                summary=summary,
                set_aside=set_aside,
                causes=Counter((row.column, row.cause) for row in set_aside).most_common(),
                usage=usage,
                study=study,
                linked_pages=linked_pages or {},
                class_labels=class_labels,
                unit=voice.unit,
                index=index,
                chunks=chunks,
                style=style,
                script=script,
                policy=build_csp(style=style, script=script),
            )
        )
    min_rows = MIN_GROUP_ROWS if personal else 0
    write_metrics(
        directory / "metrics.json",
        summary=summary,
        verdict=verdict,
        quality=quality,
        usage=usage,
        study=study,
        min_rows=min_rows,
    )
    write_plots(directory / "plots", summary, min_rows=min_rows)


def _create_chunk_reader(schema: Schema | None) -> Callable[[Iterable[Explanation]], tuple[BatchSummary, EncodedChunk]]:
    def read_chunk(explanations: Iterable[Explanation]) -> tuple[BatchSummary, EncodedChunk]:
        summary, encoder = BatchSummary(), ChunkEncoder(schema)
        for explanation in explanations:
            summary.add(explanation)
            encoder.add(explanation)
        return summary, encoder.finish()

    return read_chunk
