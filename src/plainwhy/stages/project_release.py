"""Ask `decide_release` about a file that may hold a project's stories."""

from pathlib import Path

from plainwhy.files import compute_file_sha256, read_json, translate_read_errors
from plainwhy.gates import GateError, GateVerdict, decide_release
from plainwhy.stages.artifacts import PHRASEBOOK, RELEASED, STORIES, STUDY, VERDICT
from plainwhy.stages.dvc_state import read_declared_stages
from plainwhy.study.gate import find_translator_failure
from plainwhy.study.types import Study


def require_released(file: Path, project: Path | None = None) -> GateVerdict | None:
    """Raise GateError if `file` holds stories that a project withholds. Return the verdict if it is about `file`.

    The projects asked are `project`, and those that contain `file` or the working directory. Explanations that are in
    no project's output, such as those from `plainwhy explain`, have no gate.
    """
    directories = [*([project.resolve()] if project else ()), *file.resolve().parents, *(Path.cwd() / "file").parents]
    verdicts = [
        _require_released_by(directory, file)
        for directory in dict.fromkeys(directories)
        if (directory / "params.yaml").is_file() and (directory / STORIES.path).is_file()
    ]
    return next(filter(None, verdicts), None)


def _require_released_by(project: Path, file: Path) -> GateVerdict | None:
    stories, verdict_path, study_path = (project / artifact.path for artifact in (STORIES, VERDICT, STUDY))
    with translate_read_errors(file):
        is_same = compute_file_sha256(file) == compute_file_sha256(stories)
    is_published = file.resolve() == (project / RELEASED.path).resolve()
    if not (is_same or is_published or _has_common_line(file, stories)):
        return None
    if not verdict_path.is_file():
        raise GateError(f"The gate has not judged the stories in {file}, so they are withheld. Run: dvc repro")
    study_failure = None
    if "study" in (read_declared_stages(project) or ()):
        if study_path.is_file() and (project / PHRASEBOOK.path).is_file():
            study_failure = find_translator_failure(
                read_json(study_path, Study), compute_file_sha256(project / PHRASEBOOK.path)
            )
        elif not is_published:  # the production pipeline publishes without a study
            study_failure = "The property study has not judged the writer, so the stories are withheld. Run: dvc repro"
    release = decide_release(stories, read_json(verdict_path, GateVerdict), study_failure=study_failure)
    release.raise_if_withheld()
    return release.verdict if is_same else None


def _has_common_line(file: Path, other: Path) -> bool:
    with file.open("rb") as lines, other.open("rb") as other_lines:
        hashes = {hash(line.strip()) for line in lines if line.strip()}
        return any(hash(line.strip()) in hashes for line in other_lines)
