"""`plainwhy notices`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from plainwhy.actor import get_actor
from plainwhy.cli.request_options import (
    ControllerOption,
    LanguageOption,
    ReasonOption,
    ReplayOption,
    format_status,
    print_lines,
    read_controller,
)
from plainwhy.cli.store_options import (
    IncompleteError,
    JsonOption,
    StoreOption,
    TrustPickleOption,
    build_date_option,
    escape_control_characters,
    open_store,
    to_date,
)
from plainwhy.console import console

if TYPE_CHECKING:
    from plainwhy.audit.requests.notices import BatchResult

app = Typer(help="Tell everyone with an adverse decision why, without a request.", no_args_is_help=True)

BatchArgument = Annotated[str, Argument(metavar="BATCH", help="Its reference, such as B1.")]


@app.command("draft")
def draft_batch(
    store: StoreOption,
    addresses: Annotated[
        Path | None, Option(metavar="TABLE", help="Columns: subject, name, address and optionally language.")
    ] = None,
    controller: ControllerOption = Path("controller.yaml"),
    language: LanguageOption = "en",
    since: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The earliest decision date.")
    ] = None,
    until: Annotated[datetime | None, build_date_option("The latest decision date.")] = None,
    adverse: Annotated[
        list[str] | None, Option(metavar="LABEL", help="An adverse class. Default: the schema's unwelcome verdicts.")
    ] = None,
    replay: ReplayOption = True,
    trust_pickle: TrustPickleOption = False,
) -> None:
    """Draft a notice for each adverse decision that its subject was not told of, and print the batch's reference."""
    from plainwhy.audit.requests.notices import draft_notices
    from plainwhy.audit.requests.recipients import read_recipients

    sender, recipients = read_controller(controller), read_recipients(addresses) if addresses else None
    with open_store(store, trust_pickle=trust_pickle) as audit_store:
        result = draft_notices(
            audit_store,
            actor=get_actor(),
            controller=sender,
            recipients=recipients,
            language=language,
            since=to_date(since),
            until=to_date(until),
            adverse=adverse or (),
            replay=replay,
        )
    for caution, count in result.cautions.items():
        console.print(escape_control_characters(f"In {count} of the notices: {caution}"))
    if result.references:
        print(result.batch)
        console.print(
            f"Read some, as with: plainwhy request letter {result.references[0]}\n"
            f"Then run: plainwhy notices approve {result.batch}"
        )
    _report_result(result, "drafted")


@app.command("list")
def list_batch(
    store: StoreOption,
    batch: Annotated[str | None, Argument(metavar="[BATCH]", help="List its notices instead.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the batches, newest first."""
    from plainwhy.audit.requests.notices import list_batches, list_notices

    with open_store(store) as audit_store:
        notices = list_notices(audit_store, batch, actor=get_actor()) if batch else []
        batches = [] if batch else list_batches(audit_store)
    for notice in notices:
        text = f"{format_status(notice)} Subject: {escape_control_characters(notice.subject or '-')}"
        print(notice.model_dump_json() if as_json else text)
    for item in batches:
        counts = ", ".join(f"{count} {status}" for status, count in item.counts.items())
        text = f"{item.reference}, drafted on {item.drafted_on} by {item.drafted_by}: {counts}"
        print_lines(item.model_dump_json() if as_json else text)
    if not (notices or batches):
        console.print("No notices were drafted yet.")


@app.command("approve")
def approve_batch(batch: BatchArgument, store: StoreOption) -> None:
    """Approve the batch's notices."""
    from plainwhy.audit.requests.notices import approve_notices

    with open_store(store) as audit_store:
        _report_result(approve_notices(audit_store, batch, actor=get_actor()), "approved")


@app.command("save")
def save_batch(
    batch: BatchArgument,
    store: StoreOption,
    out: Annotated[Path, Option(metavar="DIR", help="The directory for the files, such as N1.pdf.")],
    file_format: Annotated[Literal["pdf", "html", "txt"], Option("--format", help="The files' format.")] = "pdf",
) -> None:
    """Write the approved notices to files. Erasing a person deletes theirs."""
    from plainwhy.audit.requests.notices import save_notices

    with open_store(store) as audit_store:
        result = save_notices(audit_store, batch, out, actor=get_actor(), suffix=f".{file_format}")
    _report_result(result, f"written to {out}")


@app.command("sent")
def mark_batch_sent(
    batch: BatchArgument,
    store: StoreOption,
    on: Annotated[datetime | None, build_date_option("When they were sent.")] = None,
) -> None:
    """Mark the approved notices as sent."""
    from plainwhy.audit.requests.notices import mark_notices_sent

    with open_store(store) as audit_store:
        _report_result(mark_notices_sent(audit_store, batch, actor=get_actor(), sent_on=to_date(on)), "marked as sent")


@app.command("close")
def close_batch(batch: BatchArgument, store: StoreOption, reason: ReasonOption) -> None:
    """End the unsent notices. The next batch drafts new ones for their decisions."""
    from plainwhy.audit.requests.notices import close_notices

    with open_store(store) as audit_store:
        _report_result(close_notices(audit_store, batch, actor=get_actor(), reason=reason), "closed")


def _report_result(result: "BatchResult", action: str) -> None:
    console.print(f"Notices {action}: {len(result.references)}.")
    if result.skipped:
        causes = (escape_control_characters(f"- {name}: {cause}") for name, cause in result.skipped.items())
        raise IncompleteError("\n".join([f"Skipped: {len(result.skipped)}.", *causes]))
