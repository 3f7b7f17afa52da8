"""The `plainwhy request` commands that act on a decision: corrections, reviews and follow-up answers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from plainwhy.actor import get_actor
from plainwhy.cli.request_options import ReferenceArgument, print_lines, read_controller
from plainwhy.cli.store_options import StoreOption, TrustPickleOption, open_store
from plainwhy.console import console
from plainwhy.errors import ConfigError

if TYPE_CHECKING:
    from plainwhy.audit.letters.types import Translations
    from plainwhy.audit.requests.types import FollowUp

app = Typer()

DecisionOption = Annotated[int | None, Option(metavar="N", help="Default: the request's only decision.")]
ChangesArgument = Annotated[
    list[str],
    Argument(metavar="NAME=VALUE...", help="By column or label, as the person's letter writes it. NAME= blanks one."),
]
FeatureArgument = Annotated[str, Argument(metavar="NAME", help="A column, or its label.")]
FollowUpArgument = Annotated[int, Argument(metavar="N", help="The follow-up answer's number.")]
LabelsOption = Annotated[
    Path | None, Option(metavar="FILE", help="Take missing translations from it. Default: controller.yaml, if present.")
]
_VIEW_HELP = "The person's point of view. The letter quotes it."


@app.command("correct")
def correct_data(
    reference: ReferenceArgument,
    changes: ChangesArgument,
    store: StoreOption,
    decision: DecisionOption = None,
    controller: LabelsOption = None,
    trust_pickle: TrustPickleOption = False,
) -> None:
    """Correct the data, and decide again with the same model. The new decision supersedes the old one."""
    from plainwhy.audit.letters.types import get_final_result
    from plainwhy.audit.requests.corrections import correct_decision

    with open_store(store, trust_pickle=trust_pickle) as audit_store:
        correction = correct_decision(
            audit_store,
            reference,
            _parse_changes(changes),
            actor=get_actor(),
            decision=decision,
            translations=_read_translations(controller),
        ).corrections[-1]
        old, new = (
            get_final_result(audit_store.decisions.read(number, actor=get_actor()).explanation)
            for number in (correction.decision, correction.new_decision)
        )
    summary = f"Decision {correction.new_decision} ({new}) supersedes decision {correction.decision} ({old})."
    print_lines(*correction.summary, *correction.cautions, summary)
    _print_draft_hint(reference)


@app.command("contest")
def record_contest(
    reference: ReferenceArgument,
    store: StoreOption,
    view: Annotated[str, Option(metavar="TEXT", help=_VIEW_HELP)],
    decision: DecisionOption = None,
) -> None:
    """Record that the person contests the decision. It must then be reviewed."""
    from plainwhy.audit.requests.reviews import contest_decision

    with open_store(store) as audit_store:
        print(contest_decision(audit_store, reference, actor=get_actor(), view=view, decision=decision).next_step)


@app.command("review")
def record_review(
    reference: ReferenceArgument,
    store: StoreOption,
    outcome: Annotated[Literal["upheld", "overturned"], Option(help="Overturning supersedes the decision.")],
    reasons: Annotated[str, Option(metavar="TEXT", help="Yours, in the letter's language. The letter quotes them.")],
    view: Annotated[str, Option(metavar="TEXT", help=_VIEW_HELP)] = "",
    result: Annotated[
        str | None, Option(metavar="LABEL", help="The new class or estimate. Default: the other of two classes.")
    ] = None,
    decision: DecisionOption = None,
) -> None:
    """Record your review of the decision. Somebody else must draft the letter."""
    from plainwhy.audit.requests.reviews import review_decision

    with open_store(store) as audit_store:
        review = review_decision(
            audit_store,
            reference,
            actor=get_actor(),
            outcome=outcome,
            reasons=reasons,
            view=view,
            result=result,
            decision=decision,
        ).reviews[-1]
    successor_note = f", and decision {review.new_decision} supersedes it" if review.new_decision else ""
    print(f"Decision {review.decision} was {review.outcome}{successor_note}.")
    console.print(f"Have a colleague run: plainwhy request answer {reference}")


@app.command("override-reason")
def record_reason(
    reference: ReferenceArgument,
    store: StoreOption,
    source: Annotated[Literal["rule", "person"], Option(help="What overrode the model.")],
    reason: Annotated[str, Option(metavar="TEXT", help="In the letter's language. The letter quotes it.")],
    decision: DecisionOption = None,
) -> None:
    """Record the real reason for a decision that is not the model's result."""
    from plainwhy.audit.requests.reviews import record_override_reason

    with open_store(store) as audit_store:
        request = record_override_reason(
            audit_store, reference, actor=get_actor(), source=source, reason=reason, decision=decision
        )
    print(f"The reason for decision {request.override_reasons[-1].decision} was recorded.")
    _print_draft_hint(reference)


@app.command("what-if")
def ask_what_if(
    reference: ReferenceArgument,
    changes: ChangesArgument,
    store: StoreOption,
    decision: DecisionOption = None,
    controller: LabelsOption = None,
    trust_pickle: TrustPickleOption = False,
) -> None:
    """Answer "would this have worked?"."""
    from plainwhy.audit.requests.follow_ups import answer_what_if

    values, translations = _parse_changes(changes), _read_translations(controller)
    with open_store(store, trust_pickle=trust_pickle) as audit_store:
        answer = answer_what_if(
            audit_store, reference, values, actor=get_actor(), decision=decision, translations=translations
        )
    _print_follow_up(reference, answer)


@app.command("how-much")
def ask_how_much(
    reference: ReferenceArgument,
    feature: FeatureArgument,
    store: StoreOption,
    decision: DecisionOption = None,
    controller: LabelsOption = None,
    trust_pickle: TrustPickleOption = False,
) -> None:
    """Answer "how much would have been enough?"."""
    from plainwhy.audit.requests.follow_ups import answer_how_much

    translations = _read_translations(controller)
    with open_store(store, trust_pickle=trust_pickle) as audit_store:
        answer = answer_how_much(
            audit_store, reference, feature, actor=get_actor(), decision=decision, translations=translations
        )
    _print_follow_up(reference, answer)


@app.command("why")
def ask_why(
    reference: ReferenceArgument,
    feature: FeatureArgument,
    store: StoreOption,
    decision: DecisionOption = None,
    controller: LabelsOption = None,
    trust_pickle: TrustPickleOption = False,
) -> None:
    """Answer "why did this matter?"."""
    from plainwhy.audit.requests.follow_ups import answer_why

    translations = _read_translations(controller)
    with open_store(store, trust_pickle=trust_pickle) as audit_store:
        answer = answer_why(
            audit_store, reference, feature, actor=get_actor(), decision=decision, translations=translations
        )
    _print_follow_up(reference, answer)


@app.command("include")
def include_follow_up(
    reference: ReferenceArgument,
    number: FollowUpArgument,
    store: StoreOption,
    remove: Annotated[bool, Option("--remove", help="Take it out of the letter again.")] = False,
) -> None:
    """Add a follow-up answer to the letter."""
    from plainwhy.audit.requests.follow_ups import set_follow_up_in_letter

    with open_store(store) as audit_store:
        set_follow_up_in_letter(audit_store, reference, number, not remove, actor=get_actor())
    print(f"The next letter {'leaves out' if remove else 'includes'} follow-up answer {number}.")
    _print_draft_hint(reference)


def _parse_changes(assignments: list[str]) -> dict[str, str | None]:
    changes: dict[str, str | None] = {}
    for position, assignment in enumerate(assignments, start=1):
        name, separator, value = (part.strip() for part in assignment.partition("="))
        if not (name and separator):
            raise ConfigError(f"Change {position} is not NAME=VALUE. Put quotes around one that contains spaces.")
        if name in changes:
            raise ConfigError(f"{name} is given twice. Give it once.")
        changes[name] = value or None
    return changes


def _read_translations(controller: Path | None) -> "Translations":
    path = controller or Path("controller.yaml")
    return read_controller(path).translations if controller or path.is_file() else {}


def _print_follow_up(reference: str, follow_up: "FollowUp") -> None:
    cautions = follow_up.answer.cautions if follow_up.answer.kind == "what_if" else []
    print_lines(*dict.fromkeys([follow_up.text, follow_up.letter_text]), *cautions)
    console.print(f"To add it to the letter, run: plainwhy request include {reference} {follow_up.number}")


def _print_draft_hint(reference: str) -> None:
    console.print(f"To draft the letter, run: plainwhy request answer {reference}")
