"""`plainwhy audit`."""

from datetime import datetime
from gettext import ngettext
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from plainwhy.actor import get_actor
from plainwhy.cli.store_options import (
    IncompleteError,
    JsonOption,
    OptionalStoreOption,
    StoreOption,
    TrustPickleOption,
    build_date_option,
    escape_control_characters,
    find_project,
    open_store,
    print_erasure_report,
    require_new_file,
    store_exists,
    to_date,
)
from plainwhy.console import console
from plainwhy.errors import ConfigError

app = Typer(help="Verify, replay and export the audit trail, and manage retention.", no_args_is_help=True)
holds_app = Typer(help="Legal holds, which stop an erasure.", no_args_is_help=True)
users_app = Typer(help="Tokens for plainwhy serve.", no_args_is_help=True)
app.add_typer(holds_app, name="holds")
app.add_typer(users_app, name="users")

SubjectArgument = Annotated[str, Argument(metavar="SUBJECT", help="The person's id.")]
DaysOption = Annotated[int | None, Option(metavar="N", help="How long the token is valid. Default: 90.")]
KeyOption = Annotated[Path | None, Option(metavar="FILE", help="An Ed25519 private key. Default: your own.")]


@app.command("verify")
def verify_trail(
    store: OptionalStoreOption,
    bundle: Annotated[Path | None, Option(metavar="FILE", help="An export, to verify instead of a store.")] = None,
    checkpoint: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A checkpoint file to verify against.")
    ] = None,
    public_key: Annotated[
        Path | None, Option(metavar="FILE", help="The signer's public key. Default: your own.")
    ] = None,
) -> None:
    """Check that nothing was edited, deleted or reordered. Exit 1 if the trail is broken."""
    from plainwhy.audit import verification
    from plainwhy.audit.export import verify_bundle
    from plainwhy.audit.types import BrokenTrailError
    from plainwhy.evidence.erasure_list import get_keys_directory
    from plainwhy.files import read_json

    checkpoints = [read_json(path, verification.Checkpoint) for path in checkpoint or ()]
    key = verification.load_public_key(public_key) if public_key else None
    if key is None and (bundle or checkpoints):
        if not (get_keys_directory() / verification.SIGNING_KEY_FILE).is_file():
            raise ConfigError("A signature is checked with the signer's public key. Name it with --public-key.")
        key = verification.load_signing_key().public_key()
    if bundle and key:
        result = verify_bundle(bundle, key, checkpoints)
    elif store:
        with open_store(store) as audit_store:
            result = audit_store.verify(checkpoints, key)
    else:
        raise ConfigError("There is nothing to verify. Give --store or --bundle.")
    if not result.ok:
        raise BrokenTrailError(
            "\n".join(["The trail is broken.", *(f"- {escape_control_characters(error)}" for error in result.faults)])
        )
    print(f"The trail is intact: {result.events} events, ending in {result.head}.")
    if result.checkpoints:
        print(
            f"It agrees with {result.checkpoints} signed {ngettext('checkpoint', 'checkpoints', result.checkpoints)}."
        )
    else:
        print("Only a checkpoint can show that it was not rolled back or rewritten as a whole. Add --checkpoint.")


@app.command("checkpoint")
def sign_checkpoint(
    store: StoreOption,
    out: Annotated[Path | None, Option(metavar="FILE", help="Output file. Default: standard output.")] = None,
    key: KeyOption = None,
) -> None:
    """Sign the trail's current state. Store the checkpoint where the store's admins cannot modify it."""
    from plainwhy.audit.verification import load_signing_key
    from plainwhy.files import write_json

    if out:
        require_new_file(out)
    with open_store(store) as audit_store:
        checkpoint = audit_store.sign_checkpoint(load_signing_key(key), actor=get_actor())
    if out:
        write_json(out, checkpoint)
    print(f"{out} covers {checkpoint.length} events." if out else checkpoint.model_dump_json(indent=1))


@app.command("key")
def print_key(key: KeyOption = None) -> None:
    """Print the public key that verifies your checkpoints and bundles."""
    from plainwhy.audit.verification import export_public_pem, load_signing_key
    from plainwhy.evidence.erasure_list import get_keys_directory

    print(export_public_pem(load_signing_key(key)), end="")
    console.print(f"Your private keys are in {get_keys_directory()}. Back them up, and keep them apart from the store.")


@app.command("export")
def export_trail(
    store: StoreOption,
    out: Annotated[Path, Option(metavar="FILE.zip", help="Where to write the bundle.")],
    subject: Annotated[str | None, Option(metavar="ID", help="Add this person's decisions and letters.")] = None,
    key: KeyOption = None,
) -> None:
    """Write one signed bundle for an auditor."""
    from plainwhy.audit import export
    from plainwhy.audit.verification import load_signing_key

    require_new_file(out)
    with open_store(store) as audit_store:
        checkpoint = export.export_bundle(
            audit_store, out, key=load_signing_key(key), actor=get_actor(), subject=subject
        )
    contents = "one person's records" if subject else "no subject's data"
    print(f"{out} holds {checkpoint.length} events and {contents}. Hand over `plainwhy audit key` by another route.")


@app.command("show")
def show_subject(subject: SubjectArgument, store: StoreOption, as_json: JsonOption = False) -> None:
    """List a person's decisions and the events about them."""
    with open_store(store) as audit_store:
        history = audit_store.get_history(subject=subject, actor=get_actor())
        decisions = audit_store.decisions.find(subject, actor=get_actor())
    for decision in decisions:
        explanation, replay_note = decision.explanation, "" if decision.replayable else ", not replayable"
        model_hash = explanation.provenance.get("model_sha256", "unknown")[:12]
        result = f"{explanation.decision}, score {explanation.score:.4g}"
        line = f"Decision {decision.number} of {decision.decided_on}: {result}, model {model_hash}"
        status_note = {
            "current": "",
            "superseded": f", superseded by decision {decision.superseded_by}: {decision.status_reason}",
            "withdrawn": f", withdrawn: {decision.status_reason}",
        }[decision.status]
        print(decision.model_dump_json() if as_json else escape_control_characters(line + replay_note + status_note))
    for event in () if as_json else history:
        reference = event.ref if event.ref.startswith("R") else ""
        print(
            escape_control_characters(
                f"{event.seq:>8}  {event.at:%Y-%m-%d %H:%M:%S}  {event.actor}  {event.kind} {reference}".rstrip()
            )
        )


@app.command("replay")
def replay_decisions(
    subject: SubjectArgument,
    store: StoreOption,
    decision: Annotated[int | None, Option(metavar="N", help="Only this decision number.")] = None,
    trust_pickle: TrustPickleOption = False,
    as_json: JsonOption = False,
) -> None:
    """Recompute a person's decisions with the models that made them. Exit 1 if a value differs."""
    with open_store(store, trust_pickle=trust_pickle) as audit_store:
        all_numbers = [
            decision_record.number for decision_record in audit_store.decisions.find(subject, actor=get_actor())
        ]
        numbers = [number for number in all_numbers if decision in (None, number)]
        if not numbers:
            raise ConfigError("The store holds no such decision on this subject. Run: plainwhy audit show SUBJECT")
        difference_count = 0
        for number in numbers:
            result = audit_store.replay(number, actor=get_actor())
            difference_count += bool(result.differences)
            summary = {
                "same": "the decision, score, contributions and counterfactuals are as recorded",
                "partial": f"the decision, score and counterfactuals are as recorded. {result.erased_background_rows} "
                f"background rows were erased since. The contributions agree to {result.largest_gap:.2g}, "
                f"and those rows can account for {result.allowed_gap:.2g}",
                "different": f"these differ from the record: {', '.join(result.differences)}",
            }[result.result]
            print(result.model_dump_json() if as_json else f"Decision {number}: {summary}.")
    if difference_count:
        raise IncompleteError("A replay differs. Try the library versions in: plainwhy audit show SUBJECT --json")


@app.command("withdraw")
def withdraw_decisions(
    store: StoreOption,
    reason: Annotated[str, Option(metavar="TEXT", help="Why the record is mistaken.")],
    subject: Annotated[str | None, Argument(metavar="[SUBJECT]", help="The person's id.")] = None,
    decision: Annotated[int | None, Option(metavar="N", help="Their decision number, if they have several.")] = None,
    file: Annotated[
        Path | None, Option(metavar="FILE.jsonl", help="Withdraw all that was recorded from this file.")
    ] = None,
    decided_on: Annotated[
        datetime | None, build_date_option("With --file: only decisions of this date.", "any")
    ] = None,
) -> None:
    """Withdraw decisions that were recorded by mistake. They stay in the trail, and no later letter gives them."""
    from plainwhy.audit.ingest import withdraw_file

    if (subject is None) == (file is None) or (file and decision) or (subject and decided_on):
        raise ConfigError("Give either SUBJECT, with --decision if needed, or --file, with --decided-on if needed.")
    with open_store(store) as audit_store:
        if file:
            count = withdraw_file(
                audit_store.trail, file, actor=get_actor(), reason=reason, decided_on=to_date(decided_on)
            )
            print(f"{count} {ngettext('decision was', 'decisions were', count)} withdrawn.")
            return
        current = [
            item.number
            for item in audit_store.decisions.find(subject or "", actor=get_actor())
            if item.status == "current"
        ]
        numbers = [number for number in current if decision in (None, number)]
        if len(numbers) != 1:
            raise ConfigError(
                f"The subject's current decisions are: {', '.join(map(str, current)) or 'none'}. "
                "Check the id, and name one with --decision."
            )
        audit_store.decisions.withdraw(numbers[0], actor=get_actor(), reason=reason)
    print(f"Decision {numbers[0]} was withdrawn.")


@app.command("retention")
def manage_retention(
    store: StoreOption,
    days: Annotated[int | None, Option(metavar="N", help="Set the period.")] = None,
    apply: Annotated[bool, Option("--apply", help="Erase all expired records. This cannot be undone.")] = False,
) -> None:
    """Show, set or apply the retention period."""
    from plainwhy.audit.erasure import erase_expired
    from plainwhy.stages.project_files import locate_project_files

    with open_store(store) as audit_store:
        if days is not None:
            audit_store.retention.set_days(days, actor=get_actor())
        if apply:
            print_erasure_report(
                erase_expired(audit_store.trail, actor=get_actor(), locate_project_files=locate_project_files)
            )
        elif day_count := audit_store.retention.get_days():
            print(
                f"Records are kept for {day_count} day{'s' * (day_count != 1)}. "
                f"--apply would erase {audit_store.retention.count_expired()} subjects."
            )
        else:
            print("Records are kept until they are erased. Set a period with --days.")


@app.command("readmit")
def readmit_subject(
    subject: SubjectArgument,
    store: OptionalStoreOption,
    project: Annotated[Path, Option(metavar="DIR", help="The project's directory.")] = Path(),
) -> None:
    """Explain and record an erased person's new rows, as when they apply again. Their old rows stay excluded."""
    from plainwhy.audit import erasure
    from plainwhy.evidence.erasure_list import ERASED_FILE, ErasureList
    from plainwhy.files import lock_project

    if is_listed := ErasureList.load(project / ERASED_FILE).contains_each([subject])[0]:
        with lock_project(project):
            ErasureList.load(project / ERASED_FILE).with_removed([subject]).save(project / ERASED_FILE)
        print(f"New rows of this subject will be explained. Commit {project / ERASED_FILE}.")
    if store is None and (named_project := find_project(project)):
        store = named_project.store
    if store and store_exists(store):
        with open_store(store) as audit_store:
            if erasure.readmit_subject(audit_store.trail, subject, actor=get_actor()):
                print("New rows of this subject will be recorded.")
                return
    if not is_listed:
        raise ConfigError(f"Neither {project / ERASED_FILE} nor the store leaves this subject out. Check the id.")


@holds_app.command("place")
def place_hold(
    subject: SubjectArgument,
    store: StoreOption,
    reason: Annotated[str, Option(metavar="TEXT", help="The reason for the hold.")],
) -> None:
    """Keep a person's records until the hold is lifted."""
    with open_store(store) as audit_store:
        audit_store.retention.place_hold(subject, actor=get_actor(), reason=reason)
    print("The hold is in place.")


@holds_app.command("lift")
def lift_holds(subject: SubjectArgument, store: StoreOption) -> None:
    """Lift a person's legal holds."""
    with open_store(store) as audit_store:
        audit_store.retention.lift_holds(subject, actor=get_actor())
    print("The hold is lifted.")


@holds_app.command("list")
def list_holds(store: StoreOption) -> None:
    """List the holds in force."""
    with open_store(store) as audit_store:
        for hold in audit_store.retention.list_holds(actor=get_actor()):
            print(
                escape_control_characters(
                    f"{hold.subject}  since {hold.placed_at:%Y-%m-%d}, by {hold.placed_by}: {hold.reason}"
                )
            )


@users_app.command("add")
def add_user(
    name: Annotated[str, Argument(help="The user's name, logged as the actor.")],
    store: StoreOption,
    role: Annotated[
        Literal["caseworker", "auditor", "admin", "service"], Option(help="The user's role.")
    ] = "caseworker",
    days: DaysOption = None,
    create_store: Annotated[bool, Option("--create-store", help="Create the store if it does not exist.")] = False,
) -> None:
    """Print a new user's token. It cannot be shown again."""
    with open_store(store, create=create_store) as audit_store:
        print(audit_store.users.add(name, role, actor=get_actor(), days=days))


@users_app.command("renew")
def renew_token(
    name: Annotated[str, Argument(help="The user's name.")], store: StoreOption, days: DaysOption = None
) -> None:
    """Revoke a user's token, expired or not, and print a new one."""
    with open_store(store) as audit_store:
        print(audit_store.users.renew(name, actor=get_actor(), days=days))


@users_app.command("revoke")
def revoke_user(name: Annotated[str, Argument(help="The user's name.")], store: StoreOption) -> None:
    """Revoke a user's token immediately."""
    with open_store(store) as audit_store:
        audit_store.users.revoke(name, actor=get_actor())
    print("The token is revoked.")


@users_app.command("list")
def list_users(store: StoreOption) -> None:
    """List the users who have a token, and its last valid day."""
    with open_store(store) as audit_store:
        for user in audit_store.users.list_all():
            expiry = f"{'expired after' if user.expired else 'valid until'} {user.expires_on}"
            print(f"{user.name}  {user.role}  {expiry if user.expires_on else 'no expiry until the desk next starts'}")
