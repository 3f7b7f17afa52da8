"""Remove erased people from the files that plainwhy wrote."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from gettext import ngettext
from pathlib import Path
from typing import TextIO, cast

import yaml
from more_itertools import flatten
from pydantic import BaseModel

from plainwhy.audit.data_locations import SubjectCopy
from plainwhy.audit.dvc_cache import find_cached_outputs
from plainwhy.audit.erasure_targets import ErasureTargets, RecordLine
from plainwhy.audit.types import DataLocation
from plainwhy.errors import InputError
from plainwhy.evidence.erasure_list import ERASED_FILE, ErasureList, list_image_names
from plainwhy.evidence.row_identity import has_numbered_rows
from plainwhy.files import (
    acquire_lock,
    compute_file_sha256,
    list_temporary_files,
    lock_project,
    open_atomic,
    read_json,
    write_json,
)
from plainwhy.gates.results import GateVerdict

ProjectLocator = Callable[[Path], list[DataLocation]]  # lists the data locations of a project directory

# A project's list of erased people is written before the lines that identify them are removed.
_KIND_ORDER = ("project", "lines", "verdict", "output", "cache", "input", "cluster")
_RECORD_START = re.compile(rb'\{("format_version":1,)?"(id|row)":')
_STORED_IMAGE_NAME = re.compile(r"[0-9a-f]{24}\.png")


class ErasureReport(BaseModel):
    subjects: int = 0  # subjects whose key was destroyed
    decisions: int = 0
    background_rows: int = 0
    ended_requests: list[str] = []
    reached: list[str] = []  # one message for each location that was cleaned
    out_of_reach: list[str] = []  # locations that the user must clean up
    failed: list[str] = []  # running the erasure again retries these


class FileEraser:
    def __init__(self, targets: ErasureTargets, report: ErasureReport, locate_project_files: ProjectLocator) -> None:
        self._targets, self._report, self._locate_project_files = targets, report, locate_project_files
        self._new_hashes: dict[str, str] = {}  # of the rewritten files, by their old hash
        self.emptied_files: set[Path] = set()

    def erase(self, locations: list[DataLocation], copies: Iterable[SubjectCopy], *, is_in_store: bool) -> bool:
        """Clean `locations` and delete `copies`. Return False, and change nothing, if no target is found."""
        with ExitStack() as locks:
            unique_locations = set(map(_resolve_location, locations))
            # Lock in sorted order, so that two erasures cannot deadlock.
            for project in sorted(item.path for item in unique_locations if item.kind == "project"):
                if project.is_dir():
                    with self._report_errors(project):
                        unique_locations.update(map(_resolve_location, self._locate_project_files(project)))
                        locks.enter_context(lock_project(project))
                        # The stage that held the lock may have added outputs.
                        unique_locations.update(map(_resolve_location, self._locate_project_files(project)))
            locations = sorted(unique_locations, key=lambda item: (_KIND_ORDER.index(item.kind), str(item)))
            if not self._search(locations, is_in_store=is_in_store):
                return False
            for location in locations:
                with self._report_errors(location.path):
                    self._erase_location(location, locations)
        self._delete_copies(copies)
        return True

    def _search(self, locations: list[DataLocation], *, is_in_store: bool) -> bool:
        """Collect identifiers without changing any file, and return whether a target is found anywhere.

        An input table is read only if it has a subject column, or if the subject was found nowhere else.
        """
        is_found = is_in_store
        for location in locations:
            if location.kind == "lines" and location.path.is_file():
                with self._report_errors(location.path), location.path.open("rb") as lines:
                    is_found |= sum(map(self._build_matcher(location.path), lines)) > 0
            elif location.kind == "input" and (location.subject_column or not is_found):
                with self._report_errors(None):  # the input may have been moved or deleted since
                    is_found |= self._search_input(location)
        return is_found

    def _search_input(self, location: DataLocation) -> bool:
        from plainwhy.data.tables import read_table
        from plainwhy.evidence.subjects import read_subjects

        if location.path.is_dir():
            image_ids = (path.relative_to(location.path).as_posix() for path in location.path.rglob("*"))
            return not self._targets.names.isdisjoint(flatten(map(list_image_names, image_ids)))
        table = read_table(
            location.path, expected=[name for name in (location.id_column, location.subject_column) if name]
        )
        names = read_subjects(table, location.subject_column or location.id_column)
        row_numbers = [row_number for row_number, name in names.items() if name in self._targets.names]
        self._targets.ids.update(filter(None, map(read_subjects(table, location.id_column).get, row_numbers)))
        self._targets.row_numbers.update(() if location.id_column else row_numbers)
        return bool(row_numbers)

    def _erase_location(self, location: DataLocation, locations: list[DataLocation]) -> None:
        path, report = location.path, self._report
        if location.kind == "input":
            report.out_of_reach.append(f"{path}: your own input, if it holds them")
        elif location.kind == "cluster":
            report.out_of_reach.append(
                f"{path}: the pipelines that were compiled from it. Submit each recurring run again, or upload a new "
                "`plainwhy kubeflow pack`; its next run also clears the cluster's LLM cache"
            )
        elif location.kind == "project":
            self._erase_from_project(path, {item.path for item in locations if item.kind in ("lines", "output")})
        elif location.kind == "verdict":
            self._update_verdict(path)
        elif location.kind == "cache":
            from plainwhy.llm.cache import forget_personal

            if reply_count := forget_personal(path):
                report.reached.append(f"{path}: {reply_count} LLM replies about single rows were deleted")
            elif not path.parent.is_dir():
                report.out_of_reach.append(f"{path}: this LLM cache is not on this machine")
        elif not path.parent.is_dir():
            report.out_of_reach.append(f"{path}: its directory is not on this machine")
        elif location.kind == "lines":
            self._erase_lines(path)
        else:
            for file in [*list_temporary_files(path), *filter(Path.is_file, [path])]:
                self._delete(file)

    def _erase_lines(self, path: Path) -> None:
        # Format 1 gave its temporary files no name of their own, so only their content shows that they are ours.
        for file in path.parent.glob("tmp????????.part"):
            with self._report_errors(None), file.open("rb") as content:
                first_record = RecordLine.parse(content.readline(2**22))
                if first_record and first_record.contributions and self._has_target_line(file):
                    self._delete(file)
        if not (list_temporary_files(path) or self._has_target_line(path)):
            return
        with acquire_lock(path.with_name(f".{path.name}.lock"), holder=f"another erasure from {path}"):
            for file in filter(self._has_target_line, list_temporary_files(path)):
                self._delete(file)
            if self._has_target_line(path):
                self._drop_lines(path)

    def _build_matcher(self, path: Path) -> Callable[[bytes], bool]:
        """A set-aside row does not say whether its id is a row number, but the records of the same run do."""
        has_row_numbers = False
        if path.name.endswith("set-aside.jsonl"):
            stem = path.name.removesuffix("set-aside.jsonl") or "evidence."
            with suppress(FileNotFoundError), path.with_name(f"{stem}jsonl").open("rb") as lines:
                first_record = RecordLine.parse(lines.readline())
                has_row_numbers = bool(first_record and has_numbered_rows(first_record))
        return partial(self._targets.match_line, has_row_numbers=has_row_numbers)

    def _has_target_line(self, path: Path) -> bool:
        with suppress(FileNotFoundError), path.open("rb") as lines:
            return any(map(self._build_matcher(path), lines))
        return False

    def _drop_lines(self, path: Path) -> None:
        old_hash, dropped_count = compute_file_sha256(path), 0
        dropped_images, kept_images, is_target = set[str](), set[str](), self._build_matcher(path)
        with open_atomic(path) as output_file, path.open("rb") as lines:
            for line in lines:
                images = record.list_images() if b'"outline"' in line and (record := RecordLine.parse(line)) else set()
                if is_target(line):
                    dropped_count += 1
                    dropped_images |= images
                else:
                    kept_images |= images
                    cast(TextIO, output_file).buffer.write(line)
            # Delete the images before the only lines that name them are gone.
            for image in (path.parent / reference for reference in sorted(dropped_images - kept_images)):
                if _STORED_IMAGE_NAME.fullmatch(image.name) and image.is_file():
                    self._delete(image.resolve())
        self._new_hashes[old_hash] = compute_file_sha256(path)
        self._report.reached.append(f"{path}: {dropped_count} {ngettext('line', 'lines', dropped_count)} removed")
        if not path.stat().st_size:
            self.emptied_files.add(path)

    def _update_verdict(self, path: Path) -> None:
        """Bind the verdict to the stories that remain, so that they stay released or withheld."""
        if self._new_hashes and path.is_file():
            verdict = read_json(path, GateVerdict)
            if new_hash := self._new_hashes.get(verdict.stories_sha256):
                write_json(path, verdict.model_copy(update={"stories_sha256": new_hash}))

    def _delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self._report.reached.append(f"{path}: deleted")

    def _delete_copies(self, copies: Iterable[SubjectCopy]) -> None:
        hashes_by_path: dict[Path, set[str]] = {}
        for copy in copies:
            hashes_by_path.setdefault(copy.path, set()).add(copy.sha256)
        for path, hashes in hashes_by_path.items():
            with self._report_errors(path):
                if path.is_file() and compute_file_sha256(path) in hashes:
                    self._delete(path)
                elif f"{path}: deleted" not in self._report.reached:
                    self._report.out_of_reach.append(f"{path}: a letter or bundle that was moved or changed since")

    def _erase_from_project(self, directory: Path, outputs: set[Path]) -> None:
        targets, file = self._targets, directory / ERASED_FILE
        if not directory.is_dir():
            self._report.out_of_reach.append(
                f"{directory}: this project is not here. Erase again with --project, or inside it"
            )
            return
        erased = ErasureList.load(file)
        erased.with_added([*targets.names, *(name + inputs for name, inputs in targets.rows)]).save(file)
        self._report.reached.append(f"{file}: `dvc repro` now leaves them out, and makes the report again. Commit it")
        cached_paths = list(filter(self._may_contain_targets, find_cached_outputs(directory, outputs)))
        for path in cached_paths:
            path.unlink()
        if cached_paths:
            self._report.reached.append(f"{directory}: {len(cached_paths)} files were deleted from DVC's cache")

    def _may_contain_targets(self, path: Path) -> bool:
        """Only records can be searched. Assume that any other file, such as a report, contains the targets."""
        with path.open("rb") as content:
            has_records = _RECORD_START.match(content.read(64))
        return not (has_records and self._targets.names) or self._has_target_line(path)

    @contextmanager
    def _report_errors(self, path: Path | None) -> Iterator[None]:
        """Catch a file error, and report it as a failure for `path` unless that is None."""
        try:
            yield
        except (OSError, InputError, yaml.YAMLError) as error:
            if path and (failure := f"{path}: {getattr(error, 'strerror', None) or error}") not in self._report.failed:
                self._report.failed.append(failure)


def _resolve_location(location: DataLocation) -> DataLocation:
    return location.model_copy(update={"path": location.path.resolve()})
