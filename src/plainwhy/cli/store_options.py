"""Options and helpers shared by the audit store commands."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from plainwhy.actor import get_actor
from plainwhy.errors import ConfigError, PlainwhyError

if TYPE_CHECKING:
    from plainwhy.audit.file_erasure import ErasureReport
    from plainwhy.audit.store import Store

DEFAULT_STORE = ".plainwhy/audit"  # of a project without `record.store`
_STORE_HELP = "A directory (SQLite) or a database URL. Default: the store of the project that you are in."


class ProjectDirectory(NamedTuple):
    path: Path
    params: dict[str, Any]  # not validated, which would import the machine learning libraries

    @property
    def store(self) -> str:
        record = self.params.get("record") or {"store": DEFAULT_STORE}
        if not isinstance(record, dict) or not isinstance(store := record.get("store"), str):
            raise ConfigError(f"{self.path / 'params.yaml'}: record has no store. Set record.store, or give --store.")
        # A relative path is relative to the project, where its stages run.
        if store.startswith("sqlite:///"):
            return f"sqlite:///{self.path / store.removeprefix('sqlite:///')}"
        return store if "://" in store else str(self.path / store)


def find_project(start: Path = Path()) -> ProjectDirectory | None:
    """Return the project that contains the directory `start`."""
    from pydantic import RootModel

    from plainwhy.files import read_yaml

    for directory in (start.resolve(), *start.resolve().parents):
        if (directory / "params.yaml").is_file():
            params = read_yaml(directory / "params.yaml", RootModel[Any]).root
            data = params.get("data") if isinstance(params, dict) else None
            if isinstance(data, dict) and data.keys() & {"background", "photos"}:
                return ProjectDirectory(directory, params)
    return None


def find_project_store() -> str | None:
    return project.store if (project := find_project()) else None


def require_project_store() -> str:
    if store := find_project_store():
        return store
    raise ConfigError("No audit store is named. Give --store, set PLAINWHY_STORE, or run this inside a project.")


def _build_store_option(find_default: Callable[[], str | None]) -> Any:
    return Option(
        "--store",
        metavar="S",
        envvar="PLAINWHY_STORE",
        help=_STORE_HELP,
        default_factory=find_default,
        show_default=False,
    )


StoreOption = Annotated[str, _build_store_option(require_project_store)]
OptionalStoreOption = Annotated[str | None, _build_store_option(find_project_store)]
TrustPickleOption = Annotated[bool, Option("--trust-pickle", help="Load a model file that can run code.")]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON record a line.")]


class IncompleteError(PlainwhyError):
    exit_code = 1


def build_date_option(help: str, default: str = "today") -> Any:
    return Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=f"{help} Default: {default}.")


def to_date(timestamp: datetime | None) -> date | None:
    return timestamp and timestamp.date()


def store_exists(location: str) -> bool:
    return "://" in location or Path(location).exists()


def open_store(location: str, *, create: bool = False, trust_pickle: bool = False) -> "Store":
    from plainwhy.audit.store import Store

    return Store(location, create=create, trust_pickle=trust_pickle, actor=get_actor())


def escape_control_characters(text: object) -> str:
    """Escape untrusted text, so that it cannot send control sequences to the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(text))


def require_new_file(out: Path) -> None:
    if out.exists():
        raise ConfigError(f"{out} exists and may be evidence, so it is not overwritten. Name a new file.")


def print_erasure_report(erasure: "ErasureReport") -> None:
    if erasure.subjects or not erasure.failed:
        print(
            f"Erased from the store: subjects {erasure.subjects}, decisions {erasure.decisions}, "
            f"kept background rows {erasure.background_rows}."
        )
    if erasure.ended_requests:
        print(f"These requests had not been sent, and are now ended: {', '.join(erasure.ended_requests)}.")
    if erasure.background_rows:
        print("Decisions that were compared with those rows still replay, their contributions within a bound.")
    for title, lines in (("Reached", erasure.reached), ("Out of reach", erasure.out_of_reach)):
        if lines:
            print(f"{title}:", *(f"- {escape_control_characters(line)}" for line in lines), sep="\n")
    if erasure.failed:
        lines = ["The erasure is not complete. Fix these errors, and erase again:", *map("- {}".format, erasure.failed)]
        raise IncompleteError("\n".join(lines))
