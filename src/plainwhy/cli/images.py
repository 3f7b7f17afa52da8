"""`plainwhy explain-image`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plainwhy.console import console
from plainwhy.errors import DataError


def explain_image(
    photos: Annotated[list[Path], Argument(metavar="PHOTO...", help="Photographs, or directories of them.")],
    out: Annotated[Path, Option(metavar="FILE.jsonl", help="The output file. The report and images go beside it.")],
    classifier: Annotated[str | None, Option(metavar="NAME", help="A transformers image classifier.")] = None,
    segmenter: Annotated[str | None, Option(metavar="NAME", help="A panoptic or semantic model, or detector.")] = None,
    masks: Annotated[Path | None, Option(metavar="DIR", help="Your own segments, as DIR/PHOTO/LABEL.png.")] = None,
    labels: Annotated[
        Path | None, Option(metavar="TABLE", help="Columns photo and label: explain only the misclassified.")
    ] = None,
    blur: Annotated[
        float | None, Option(metavar="SHARE", help="Gaussian sigma, as a fraction of the longer side.")
    ] = None,
    writer: Annotated[
        str | None,
        Option(metavar="SPEC", help="The writer of the guess: template, local:MODEL, openai:MODEL or groq:MODEL."),
    ] = None,
    baseline: Annotated[bool, Option("--baseline", help="Add a story written without the counterfactual.")] = False,
    vision: Annotated[bool, Option("--vision", help="Send the image to a hosted writer. Needs --send-rows.")] = False,
    send_rows: Annotated[
        bool, Option("--send-rows", help="Allow sending scene descriptions to a hosted writer.")
    ] = False,
    public: Annotated[bool, Option("--public", help="The photographs are not personal data.")] = False,
    base_url: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    budget_tokens: Annotated[int | None, Option(metavar="N", help="Maximum total tokens for a hosted writer.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print a hosted writer's first requests, and stop.")] = False,
    prompts: Annotated[Path | None, Option(metavar="DIR", help="Your own guess.jinja and baseline.jinja.")] = None,
    cache: Annotated[Path | None, Option(metavar="DIR", help="Cache directory for LLM replies.")] = None,
) -> None:
    """Find the part of each photograph that decides its class, and tell it in a checked story."""
    from plainwhy.files import validate_model
    from plainwhy.images.explainer import PictureExplainer, SearchSettings, validate_output_path
    from plainwhy.llm.settings import WriterSettings

    validate_output_path(out)
    error_prefix = "These flags cannot be used"
    writer_options = {
        "base_url": base_url,
        "send_rows": send_rows,
        "dry_run": dry_run,
        "budget": {"tokens": budget_tokens},
    }
    settings = validate_model(
        WriterSettings, writer_options | ({"spec": writer} if writer else {}), source=error_prefix
    )
    result = PictureExplainer(
        classifier,
        segmenter=segmenter,
        masks=masks,
        search=validate_model(SearchSettings, {} if blur is None else {"blur": blur}, source=error_prefix),
        writer=settings,
        vision=vision,
        baseline=baseline,
        personal=not public,
        prompts=prompts,
        cache=cache,
    ).explain(photos, out, labels=labels)
    unusable_images = [item for item in result.skipped if item.cause == "unusable"]
    for item in unusable_images:
        console.print(f"Skipped: {item.message}")
    if not result.report:
        raise DataError("No photograph could be explained, so nothing was written. Fix the files named above.")
    counterfactual_count = sum(bool(explanation.counterfactuals) for explanation in result.explanations)
    console.print(
        f"{len(result.explanations)} explanations, {counterfactual_count} with a counterfactual, are in {out}."
    )
    if correct_count := len(result.skipped) - len(unusable_images):
        console.print(f"{correct_count} photographs were classified correctly, and left out.")
    if replaced_count := sum(explanation.sentences[-1].repair == "replaced" for explanation in result.explanations):
        console.print(f"In {replaced_count} of the stories, the LLM's guess failed the check and was replaced.")
    if settings.hosted:
        usage = result.tally
        console.print(f"{usage.calls} calls used {usage.input_tokens} + {usage.output_tokens} tokens.")
    console.print(f"The report is {result.report}.")
