"""Options and output shared by the commands for requests and notices."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from gettext import ngettext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plainwhy.cli.store_options import escape_control_characters
from plainwhy.errors import ConfigError, PlainwhyError

if TYPE_CHECKING:
    from plainwhy.audit.letters import Controller
    from plainwhy.audit.requests.types import ExplanationRequest

ReferenceArgument = Annotated[str, Argument(metavar="REQUEST", help="Its reference, such as R1.")]
ReasonOption = Annotated[str, Option(metavar="TEXT", help="The reason. It is stored, and erased with the subject.")]
ControllerOption = Annotated[Path, Option(metavar="FILE", help="The controller's details.")]
LanguageOption = Annotated[str, Option(metavar="CODE", help="The letter's language, such as en, de or fr.")]
ReplayOption = Annotated[bool, Option(help="First check each decision against its stored model.")]


def read_controller(path: Path) -> "Controller":
    from plainwhy.audit.letters import Controller
    from plainwhy.files import read_yaml

    if not path.is_file():
        raise ConfigError(
            f"A letter must name its sender, and there is no {path}. Write one with name, address, contact, "
            'authority, automation ("solely automated" or "reviewed by a person") and, if there is one, dpo.'
        )
    return read_yaml(path, Controller)


@contextmanager
def add_hint(error_type: type[PlainwhyError], hint: str) -> Iterator[None]:
    """Append `hint` to an error's message. The library's messages name no flags, since the desk shows them too."""
    try:
        yield
    except error_type as error:
        error.args = (f"{error} {hint}",)
        raise


def print_lines(*texts: str) -> None:
    for line in "\n".join(texts).splitlines():
        # The no-break spaces of German and French would be escaped too.
        print(escape_control_characters(re.sub("[\u00a0\u202f]", " ", line)))


def format_status(request: "ExplanationRequest") -> str:
    days_left = request.days_left
    if request.kind == "notice":
        return f"{request.reference} {'was' if days_left is None else 'is'} {request.status}."
    if days_left is None:
        sent_note = f" on {request.sent_on}, against a deadline of {request.due_on}" if request.sent_on else ""
        return f"{request.reference} was {request.status}{sent_note}."
    days_text = f"{abs(days_left)} {ngettext('day', 'days', abs(days_left))}"
    timing = f"OVERDUE by {days_text}" if request.overdue else f"{days_text} left"
    outdated_note = " Its draft is outdated." if request.outdated else ""
    return f"{request.reference} is {request.status}, and due on {request.due_on}: {timing}.{outdated_note}"


def iter_details(request: "ExplanationRequest") -> Iterator[str]:
    fields = {
        "Kind": request.kind,
        "Subject": request.subject,
        "Addressee": ", ".join(request.addressee.splitlines()),
        "Language": request.language,
        "Received on": request.received_on,
        "Decisions": ", ".join(map(str, request.decisions)),
        "Draft": request.draft and f"{request.draft}, dated {request.drafted_on}, by {request.drafted_by}",
        "Approved by": request.approved_by,
        "Outdated": " ".join(request.outdated),
        "Sent while outdated": ", ".join(f"draft {draft} on {day}" for draft, day in request.interim_letters.items()),
        "Extended because": request.extension_reason,
        "Closed because": request.closing_reason,
        "Next": request.next_step,
    }
    yield from (f"{name}: {value}" for name, value in fields.items() if value)
    steps = [
        *((step, f"corrected, now {step.new_decision}: {'; '.join(step.summary)}") for step in request.corrections),
        *((step, f"contested: {step.view}") for step in request.contests),
        *((step, f"{step.outcome}: {step.reasons}\nPoint of view: {step.view or '-'}") for step in request.reviews),
        *((step, f"overridden by a {step.source}: {step.reason}") for step in request.override_reasons),
        *(
            (step, f"follow-up {step.number}, {'in' if step.in_letter else 'not in'} the letter:\n{step.text}")
            for step in request.follow_ups
        ),
    ]
    for step, text in sorted(steps, key=lambda pair: pair[0].number):
        yield f"{step.on}, {step.by}: decision {step.decision} {text}"
