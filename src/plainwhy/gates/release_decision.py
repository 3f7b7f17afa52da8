"""The one decision of whether stories are released. Every output that hands out stories asks `decide_release`."""

from dataclasses import dataclass
from pathlib import Path

from plainwhy.files import compute_file_sha256
from plainwhy.gates.results import GateError, GateVerdict


@dataclass(frozen=True)
class ReleaseDecision:
    verdict: GateVerdict
    refusal: str | None  # why the stories are withheld

    @property
    def is_released(self) -> bool:
        return self.refusal is None

    def raise_if_withheld(self) -> None:
        if self.refusal:
            raise GateError(self.refusal)


def decide_release(stories: Path, verdict: GateVerdict, *, study_failure: str | None = None) -> ReleaseDecision:
    """Release `stories` only if the gate passed them and the property study, if there is one, did not fail.

    Raises:
        GateError: `verdict` is about other stories.
    """
    if not stories.is_file() or compute_file_sha256(stories) != verdict.stories_sha256:
        raise GateError(f"The gate's verdict belongs to other stories than {stories}. Run the gate again.")
    if verdict.passed:
        return ReleaseDecision(verdict, study_failure)
    lines = [f"- {result.describe_failure()} {result.fix}" for result in verdict.failures]
    return ReleaseDecision(verdict, "\n".join(["The gate failed, so the stories are withheld.", *lines]))
