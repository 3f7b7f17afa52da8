"""`plainwhy survey`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from plainwhy.console import console

app = Typer(help="Create and analyse surveys about the stories.", no_args_is_help=True)


@app.command("make")
def make_survey(
    out: Annotated[Path, Option(metavar="DIR", help="A new directory for the pages and the answer key.")],
    stories: Annotated[Path | None, Option(metavar="FILE.jsonl", help="From explain, or from a pipeline.")] = None,
    pictures: Annotated[Path | None, Option(metavar="FILE.jsonl", help="From explain-image.")] = None,
    seed: Annotated[int, Option(help="Random seed for sampling cases.")] = 0,
) -> None:
    """Write questionnaires, as pages that save their answers to a file."""
    from plainwhy.stages.project_release import require_released
    from plainwhy.survey.builder import KEY_FILE, build_survey

    for file in filter(None, (stories, pictures)):
        require_released(file)
    pages, errors = build_survey(out, stories=stories, images=pictures, seed=seed)
    for line in (*errors, *(f"Wrote {page}" for page in pages)):
        console.print(line)
    console.print("The pages show real cases: send them only to people who may see those.")
    console.print(f"Do not send {out / KEY_FILE} to respondents.")


@app.command("analyse")
def analyze_responses(
    survey: Annotated[Path, Argument(metavar="DIR", help="The directory that make wrote.")],
    answers: Annotated[
        list[Path] | None, Argument(metavar="[ANSWERS]...", help="Saved files, or directories of them. Default: DIR.")
    ] = None,
) -> None:
    """Print the results as Markdown tables."""
    from plainwhy.survey.analysis import analyze_survey

    tables, errors = analyze_survey(survey, answers or [survey])
    for message in errors:
        console.print(f"Left out: {message}")
    print("\n".join(table.to_markdown() for table in tables), end="")
