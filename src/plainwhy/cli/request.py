"""`plainwhy request`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from plainwhy.actor import get_actor
from plainwhy.cli import request_steps
from plainwhy.cli.request_options import (
    ControllerOption,
    LanguageOption,
    ReasonOption,
    ReferenceArgument,
    ReplayOption,
    add_hint,
    format_status,
    iter_details,
    print_lines,
    read_controller,
)
from plainwhy.cli.store_options import (
    JsonOption,
    StoreOption,
    TrustPickleOption,
    build_date_option,
    escape_control_characters,
    open_store,
    to_date,
)
from plainwhy.console import console
from plainwhy.errors import ConfigError

app = Typer(help="Handle a person's request for an explanation, a correction or a review.", no_args_is_help=True)

DecisionsOption = Annotated[
    list[int] | None,
    Option("--decision", metavar="N", help="From `plainwhy audit show`. Default: all of the subject's."),
]
_REPLAY_MESSAGES = {
    "same": "was replayed with its own model, with the same figures",
    "partial": "was replayed with the same scores, and contributions within the bound for the erased background rows",
    "impossible": "could not be replayed: `plainwhy audit replay` says why",
    "skipped": "was not replayed",
}


@app.command("open")
def open_request(
    subject: Annotated[str, Argument(metavar="SUBJECT", help="The person's id.")],
    store: StoreOption,
    received_on: Annotated[datetime | None, build_date_option("When it arrived.")] = None,
    addressee: Annotated[str, Option(metavar="TEXT", help="Name and address, on one line or several.")] = "",
    language: LanguageOption = "en",
    kind: Annotated[
        Literal["explanation", "correction", "review", "contest"], Option(help="What the person asked for.")
    ] = "explanation",
    second: Annotated[bool, Option("--second", help="Open it although the person has a pending request.")] = False,
    decision: DecisionsOption = None,
) -> None:
    """Open a request, and print its reference."""
    from plainwhy.audit.requests.types import DuplicateRequestError

    with open_store(store) as audit_store, add_hint(DuplicateRequestError, "To confirm, pass --second."):
        request = audit_store.requests.open(
            subject,
            actor=get_actor(),
            received_on=to_date(received_on),
            addressee=addressee,
            language=language,
            decisions=decision or (),
            kind=kind,
            allow_second=second,
        )
    print(request.reference)
    console.print(format_status(request))


@app.command("answer")
def answer_request(
    reference: ReferenceArgument,
    store: StoreOption,
    controller: ControllerOption = Path("controller.yaml"),
    out: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A .pdf, .html or .txt to write. Default: print the text.")
    ] = None,
    decision: DecisionsOption = None,
    replay: ReplayOption = True,
    trust_pickle: TrustPickleOption = False,
) -> None:
    """Draft the letter, from the decisions as they were recorded."""
    from plainwhy.audit.requests.types import ReplayMismatchError

    sender = read_controller(controller)
    with (
        open_store(store, trust_pickle=trust_pickle) as audit_store,
        add_hint(ReplayMismatchError, "To answer from the record all the same, pass --no-replay."),
    ):
        request = audit_store.requests.answer(
            reference, actor=get_actor(), controller=sender, decisions=decision or (), replay=replay
        )
    get_letter(reference, store, out, request.draft)
    for number, result in request.replays.items():
        console.print(f"Decision {number} {_REPLAY_MESSAGES[result]}.")
    console.print(f"Read the letter, then run: plainwhy request approve {reference} --draft {request.draft}")


@app.command("letter")
def get_letter(
    reference: ReferenceArgument,
    store: StoreOption,
    out: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A .pdf, .html or .txt to write. Default: print the text.")
    ] = None,
    draft: Annotated[int | None, Option(metavar="N", help="Default: the one that was sent, or the latest.")] = None,
) -> None:
    """Get the letter exactly as it was drafted, approved or sent."""
    with open_store(store) as audit_store:
        stored_letter = audit_store.requests.read_letter(reference, actor=get_actor(), draft=draft)
        for file in out or ():
            audit_store.requests.save_letter(reference, file, actor=get_actor(), draft=stored_letter.draft)
            console.print(f"Draft {stored_letter.draft} is in {file}.")
    if not out:
        print_lines(stored_letter.text)
    for caution in stored_letter.cautions:
        console.print(escape_control_characters(caution))


@app.command("approve")
def approve_request(
    reference: ReferenceArgument,
    store: StoreOption,
    draft: Annotated[int | None, Option(metavar="N", help="Refuse if a letter was drafted since this one.")] = None,
) -> None:
    """Approve the letter."""
    with open_store(store) as audit_store:
        print(format_status(audit_store.requests.approve(reference, actor=get_actor(), draft=draft)))


@app.command("sent")
def mark_sent(
    reference: ReferenceArgument,
    store: StoreOption,
    on: Annotated[datetime | None, build_date_option("When it was sent.")] = None,
    draft: Annotated[int | None, Option(metavar="N", help="The draft that was sent, if several were approved.")] = None,
    outdated: Annotated[
        bool, Option("--outdated", help="It was sent although it is outdated. The request stays pending.")
    ] = False,
) -> None:
    """Mark the approved letter as sent."""
    from plainwhy.audit.requests.types import OutdatedDraftError

    with open_store(store) as audit_store, add_hint(OutdatedDraftError, "To confirm, pass --outdated."):
        request = audit_store.requests.mark_sent(
            reference, actor=get_actor(), draft=draft, sent_on=to_date(on), allow_outdated=outdated
        )
    print(format_status(request))


@app.command("extend")
def extend_request(
    reference: ReferenceArgument,
    store: StoreOption,
    reason: ReasonOption,
    told_on: Annotated[datetime | None, build_date_option("When the person was told.")] = None,
) -> None:
    """Extend the deadline by two months. You must notify the person, with the reason, in the first month."""
    with open_store(store) as audit_store:
        print(
            format_status(
                audit_store.requests.extend(reference, actor=get_actor(), reason=reason, told_on=to_date(told_on))
            )
        )


@app.command("close")
def close_request(reference: ReferenceArgument, store: StoreOption, reason: ReasonOption) -> None:
    """End a request without a letter."""
    with open_store(store) as audit_store:
        print(format_status(audit_store.requests.close(reference, actor=get_actor(), reason=reason)))


@app.command("list")
def list_requests(
    store: StoreOption,
    ended: Annotated[bool, Option("--all", help="Include finished requests.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the requests, overdue ones first."""

    with open_store(store) as audit_store:
        requests = audit_store.requests.queue(actor=get_actor(), ended=ended)
    for request in requests:
        print(
            request.model_dump_json()
            if as_json
            else f"{format_status(request)} Subject: {escape_control_characters(request.subject or '-')}"
        )
    if not requests:
        console.print("No request is waiting.")


@app.command("show")
def show_request(reference: ReferenceArgument, store: StoreOption, as_json: JsonOption = False) -> None:
    """Show a request with its steps and the reasons that were given."""
    with open_store(store) as audit_store:
        request = audit_store.requests.get(reference, actor=get_actor())
    if as_json:
        print(request.model_dump_json())
    else:
        print_lines(format_status(request), *iter_details(request))


@app.command("holidays")
def set_holidays(
    store: StoreOption,
    country: Annotated[str | None, Argument(metavar="[COUNTRY]", help='A code such as DE, or "" for none.')] = None,
    subdivision: Annotated[str, Option(metavar="CODE", help="A state or region of the country, such as BY.")] = "",
) -> None:
    """Set whose public holidays move a deadline to the next working day. Without COUNTRY, print the setting."""
    if subdivision and country is None:
        raise ConfigError("--subdivision needs a country. Give its code too, such as DE.")
    with open_store(store) as audit_store:
        if country is not None:
            audit_store.calendar.set(country, subdivision, actor=get_actor())
        calendar = audit_store.calendar.get()
    region = "-".join(filter(None, [calendar.country, calendar.subdivision]))
    print(f"Deadlines move past weekends{f' and the public holidays of {region}' if region else ' only'}.")


app.add_typer(request_steps.app)
