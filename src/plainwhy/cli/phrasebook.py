"""`plainwhy phrasebook`: list, edit and approve a project's phrases and assumptions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from plainwhy.errors import ConfigError

if TYPE_CHECKING:
    from plainwhy.stories.review_editor import ReviewEditor

app = Typer(help="List, edit and approve the wording of the project in this directory.", no_args_is_help=True)

IdArgument = Annotated[str, Argument(help="The phrase's id.")]
AssumptionOption = Annotated[bool, Option("--assumption", help="The fact's assumption, not its wording.")]


@app.command("list")
def list_phrases(
    feature: Annotated[str | None, Option(metavar="COL", help="Only this column's phrases.")] = None,
    pending: Annotated[bool, Option("--pending", help="Only phrases with unapproved text.")] = False,
) -> None:
    """Show each phrase in a sample sentence, beside its dictionary entry."""
    for line in _load_editor().list_lines(feature=feature, pending=pending):
        print(line)


@app.command("edit")
def edit_phrase(claim: IdArgument, text: str, assumption: AssumptionOption = False) -> None:
    """Replace a phrase or a whole sentence, which then awaits approval; or write and approve an assumption."""
    editor = _load_editor()
    (editor.approve_assumption if assumption else editor.edit_phrase)(claim, " ".join(text.split()))
    _save_review(editor)


@app.command("approve")
def approve_phrases(
    claims: Annotated[list[str] | None, Argument(help="The phrases' ids.")] = None,
    approve_all: Annotated[bool, Option("--all", help="Every phrase in use. Suggestions are approved by id.")] = False,
    assumption: AssumptionOption = False,
    suggestion: Annotated[
        bool, Option("--suggestion", help="The LLM's freer phrase, in place of the one in use.")
    ] = False,
) -> None:
    """Approve phrases, suggestions or assumptions, with their current text."""
    if bool(claims) == approve_all or approve_all + assumption + suggestion > 1:
        raise ConfigError("Name the phrases to approve, with --assumption or --suggestion at most, or give only --all.")
    editor = _load_editor()
    for phrase_id in claims or editor.list_ids_in_use():
        if assumption:
            editor.approve_assumption(phrase_id)
        else:
            editor.approve_phrase(phrase_id, use_suggestion=suggestion)
    _save_review(editor)


@app.command("reset")
def reset_phrase(claim: IdArgument) -> None:
    """Discard a phrase's edits and approvals."""
    editor = _load_editor()
    editor.reset_phrase(claim)
    _save_review(editor)


def _load_editor() -> "ReviewEditor":
    from plainwhy.data.schema_io import load_schema
    from plainwhy.stages.artifacts import FINAL_SCHEMA, PHRASEBOOK, REVIEW
    from plainwhy.stories.migration import load_phrasebook, load_review
    from plainwhy.stories.review_editor import ReviewEditor

    if not Path(PHRASEBOOK.path).exists():
        raise ConfigError(f"There is no {PHRASEBOOK.path} here. In the project's directory, run: dvc repro wording")
    schema = load_schema(Path(FINAL_SCHEMA.path))
    return ReviewEditor(schema, load_phrasebook(Path(PHRASEBOOK.path), schema), load_review(Path(REVIEW.path), schema))


def _save_review(editor: "ReviewEditor") -> None:
    from plainwhy.stages.artifacts import REVIEW

    editor.review.save(Path(REVIEW.path))
    print(f"Saved in {REVIEW.path}. `dvc repro` brings the stories up to date.")
