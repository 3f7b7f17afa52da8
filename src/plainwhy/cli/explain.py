"""`plainwhy explain` and `plainwhy compare`."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from plainwhy.cli.options import add_shared_options, build_explainer
from plainwhy.console import console
from plainwhy.errors import ConfigError, DataError

if TYPE_CHECKING:
    from plainwhy.stages.params import TabularParams
    from plainwhy.stories.explanation import Explanation

MAX_PRINTED_ROWS = 5


@add_shared_options
def explain_rows(
    params: "TabularParams",
    out: Annotated[Path, Option(metavar="FILE.jsonl", help="The output JSON Lines file.")],
    review: Annotated[Path | None, Option(metavar="FILE", help="A project's review.yaml, for its edits.")] = None,
    prompts: Annotated[Path | None, Option(metavar="DIR", help="Prompts to use instead of the built-in ones.")] = None,
    cache: Annotated[
        Path | None, Option(metavar="DIR", help="Cache directory for LLM replies, including whole stories.")
    ] = None,
) -> None:
    """Explain each row's decision in a checked story."""
    from plainwhy.evidence.types import is_mismatch
    from plainwhy.files import require_replaceable, write_jsonl
    from plainwhy.stages.run_manifest import write_source_file

    _validate_output_path(out, params)
    require_replaceable(out, rb'\{\s*"id":.*"contributions":.*"story":', description="a file of explanations")
    require_replaceable(out.with_suffix(".set-aside.jsonl"), rb'\{.*"cause":', description="a list of set-aside rows")
    require_replaceable(
        out.with_suffix(".source.yaml"), rb"(#.*\s)*format_version: ", description="plainwhy's source file"
    )
    explainer = build_explainer(params, review=review, cache=cache, prompts=prompts)
    counts: Counter[str] = Counter()

    def count_explanations(explanations: Iterator["Explanation"]) -> Iterator["Explanation"]:
        for explanation in explanations:
            counts["stories"] += 1
            counts["mismatches"] += is_mismatch(explanation.recorded)
            counts["fallbacks"] += any(sentence.repair == "replaced" for sentence in explanation.sentences)
            yield explanation

    def save_explanations(explanations: Iterator["Explanation"]) -> None:
        # Keep an existing output file if there is nothing to write.
        if first_explanation := next(explanations, None):
            write_jsonl(out, count_explanations(chain([first_explanation], explanations)))
            write_source_file(out, params, cache=cache)
            console.print(f"{counts['stories']} explanations are in {out}.")

    set_aside, _ = explainer.stream(params.data.rows, save_explanations)
    if not counts["stories"] and not set_aside:
        console.print(f"No row is misclassified, so {out} was not written.")
    if counts["fallbacks"]:
        console.print(
            f"In {counts['fallbacks']} of them, some of the LLM's wording failed the check, so the template's is used."
        )
    if counts["mismatches"]:
        console.print(
            f"{counts['mismatches']} rows have a result on record that is not the model's, so they give no reasons."
        )
    if params.writer.hosted:
        usage = explainer.tally
        cost_note = "" if usage.cost is None else f", costing {usage.cost:.4f}"
        console.print(f"{usage.calls} calls used {usage.input_tokens} + {usage.output_tokens} tokens{cost_note}.")
    set_aside_path = out.with_suffix(".set-aside.jsonl")
    if not set_aside:
        set_aside_path.unlink(missing_ok=True)
        return
    write_jsonl(set_aside_path, set_aside)
    console.print(f"{len(set_aside)} rows were set aside. All are listed in {set_aside_path}:")
    for row in set_aside[:MAX_PRINTED_ROWS]:
        # Print row values only to a terminal, since redirected output may be a log.
        location = (
            f"{params.data.rows}{f', row {row.row}' if row.row else ''}{f', column {row.column}' if row.column else ''}"
        )
        console.print(row.message if console.is_terminal else f"{location}: {row.cause}")
    if not counts["stories"]:
        raise DataError(f"No row could be explained. {set_aside_path} says why.")


@add_shared_options
def compare_stories(
    params: "TabularParams",
    out: Annotated[
        Path | None, Option(metavar="FILE.jsonl", help="Write each method's metrics and stories here.")
    ] = None,
) -> None:
    """Compare four story generation methods on the same rows. These stories are not for release."""
    from tempfile import TemporaryDirectory

    from plainwhy.files import require_replaceable, write_jsonl

    if out:
        _validate_output_path(out, params)
        require_replaceable(out, rb'\{"way":', description="a comparison")
    with TemporaryDirectory() as empty_cache:
        comparisons = build_explainer(params, cache=Path(empty_cache)).compare(params.data.rows)
    print("| Way | With findings | Fallback | Grade | Seconds a story |\n|---|---|---|---|---|")
    for comparison in comparisons:
        fallback = "-" if comparison.fallback is None else f"{comparison.fallback:.0%}"
        print(
            f"| {comparison.way} | {comparison.with_findings:.0%} | {fallback} | {comparison.flesch_kincaid:.1f} | "
            f"{comparison.seconds:.1f} |"
        )
    if out:
        write_jsonl(out, comparisons)


def _validate_output_path(out: Path, params: "TabularParams") -> None:
    inputs = (
        params.model.file,
        params.data.background,
        params.data.rows,
        params.data.schema_file,
        params.data.dictionary,
    )
    if out.is_dir() or any(path and out.resolve() == path.resolve() for path in inputs):
        raise ConfigError(f"--out is {out}, which is {'a directory' if out.is_dir() else 'an input'}. Name a new file.")
    if params.model.file.is_dir() and out.resolve().is_relative_to(params.model.file.resolve()):
        raise ConfigError(f"--out is {out}, inside the model's directory, which would change its hash. Name another.")
