"""Time the governance, request and notice commands from start to exit, on a small and a large input.

The stored decisions and the monitored batches repeat 200 explanations under distinct ids. `validate` gets distinct
rows, with labels drawn from the model's scores.
"""

import shlex
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import ResourceUsage, choose_size, format_number, print_header, print_row, report_failure
from benchmarks.projects import HELD_OUT_TASK, Workspace, add_ids, create_workspace, read_records, write_copies
from benchmarks.revisions import CURRENT
from plainwhy.audit.store import Store

DISTINCT_ROW_COUNT = choose_size(200, 60)


class InputSize(NamedTuple):
    row_count: int
    notice_count: int


SIZES = (InputSize(DISTINCT_ROW_COUNT, 5), InputSize(choose_size(10_000, 300), choose_size(100, 8)))


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str = ""  # may contain the placeholders of `time_command`
    actor: str = "clerk"
    max_status: int = 0


# In an order in which each is valid. Notice batch B1 is closed, and B2 is sent.
COMMANDS = (
    Command("validate", "{flags} --rows labeled.csv --out validation", max_status=1),  # 1 reports an alert
    Command("monitor", "--baseline earlier.jsonl --current later.jsonl --out monitoring", max_status=1),
    Command("request holidays", "DE"),
    Command("request open", "{subject}"),
    Command("request show", "R1"),
    Command("request what-if", "R1 funded_amnt=5000"),
    Command("request how-much", "R1 int_rate"),
    Command("request why", "R1 int_rate"),
    Command("request include", "R1 {follow_up_number}"),
    Command("request correct", "R1 annual_inc=70000"),
    Command("request contest", "R1 --view 'My income has risen.'"),
    Command("request review", "R1 --outcome overturned --reasons 'The new income suffices.'", actor="reviewer"),
    Command("request override-reason", "R1 --source person --reason 'The new income suffices.'"),
    Command("request answer", "R1 --controller {controller} --out letter.pdf"),
    Command("notices draft", "--controller {controller} --since {today}"),
    Command("notices list", "B1"),
    Command("notices close", "B1 --reason 'Drafted again.'"),
    Command("notices draft", "--controller {controller} --since {today} --no-replay"),
    Command("notices approve", "B2"),
    Command("notices save", "B2 --out notices"),
    Command("notices sent", "B2"),
    Command("audit withdraw", "--file earlier.jsonl --reason 'A trial.'"),
    Command("audit users renew", "checkout"),
)


def prepare_directory(workspace: Workspace, records: list[dict[str, Any]], size: InputSize) -> tuple[Path, str]:
    """Write the inputs and a store. Return their directory, and a subject with an adverse decision."""
    (directory := workspace.directory / f"size-{size.row_count}").mkdir()
    rows = workspace.task.sample_rows(size.row_count)
    is_adverse = np.random.default_rng(0).random(len(rows)) < workspace.task.model.predict_proba(rows)[:, 1]
    add_ids(rows).assign(risk=np.where(is_adverse, "bad", "good")).to_csv(directory / "labeled.csv", index=False)
    adverse_records = sorted((item for item in records if item["decision"] == "bad"), key=lambda item: -item["score"])
    write_copies(directory / "earlier.jsonl", records, size.row_count, "earlier")
    write_copies(directory / "later.jsonl", records, size.row_count, "later")
    write_copies(directory / "today.jsonl", adverse_records, size.notice_count, "today")
    source_flags = [f"--{name}={workspace.options[name]}" for name in ("model", "background", "schema", "target", "id")]
    for name, decided_on in {"earlier": date.today() - timedelta(7), "today": date.today()}.items():
        flags = [*source_flags, "--store=store", f"--decided-on={decided_on}"]
        CURRENT.run_command("plainwhy", "record", f"{name}.jsonl", *flags, cwd=directory)
    with Store(directory / "store") as store:
        store.users.add("checkout", "service", actor="benchmark")
    return directory, f"earlier-{records.index(adverse_records[0])}"


def time_command(command: Command, workspace: Workspace, directory: Path, subject: str) -> ResourceUsage:
    placeholders = {
        "flags": shlex.join(workspace.flags),
        "subject": subject,
        "controller": shlex.quote(str(CURRENT.controller_path)),
        "today": date.today(),
    }
    if "{follow_up_number}" in command.arguments:
        with Store(directory / "store") as store:
            placeholders["follow_up_number"] = store.requests.get("R1", actor="benchmark").follow_ups[0].number
    argv = shlex.split(f"plainwhy {command.name} {command.arguments.format(**placeholders)}")
    env = {"PLAINWHY_ACTOR": command.actor, "PLAINWHY_STORE": str(directory / "store")}
    return CURRENT.run_command(*argv, cwd=directory, env=env, max_status=command.max_status)


def main() -> None:
    with create_workspace() as workspace:
        output_path = workspace.directory / "why.jsonl"
        workspace.run_explain(workspace.write_rows(DISTINCT_ROW_COUNT), output_path)
        inputs = [prepare_directory(workspace, read_records(output_path), size) for size in SIZES]
        size_labels = (f"{size.row_count:,} decisions, {size.notice_count} notices (s)" for size in SIZES)
        print_header(HELD_OUT_TASK, *size_labels, "Peak on the large input (GB)")
        for command in COMMANDS:
            label = command.name + " --no-replay" * command.arguments.endswith("--no-replay")
            with report_failure(label):
                small, large = (time_command(command, workspace, *item) for item in inputs)
                print_row(f"`{label}`", *map(format_number, (small.seconds, large.seconds, large.peak_gigabytes)))
