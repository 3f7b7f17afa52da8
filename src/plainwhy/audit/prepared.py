"""A decision validated and serialized before the store's write lock is taken."""

import json
import math
from collections.abc import Iterator
from typing import NamedTuple

from plainwhy.audit.decisions import (
    DecisionPayload,
    get_model_marker,
    get_snapshot_id,
    serialize_cells,
    serialize_inputs,
)
from plainwhy.audit.trail import ROW_PREFIX, ROW_SUBJECT
from plainwhy.errors import FormatError
from plainwhy.evidence.erasure_list import normalize_row
from plainwhy.evidence.row_identity import get_row_owner, has_row_number_id
from plainwhy.stories.explanation import Explanation

RESULT_TOLERANCE = 1e-6  # relative; a score's last digits vary with the batch size


class PreparedDecision(NamedTuple):
    """It holds only scalars, because keeping a batch of `Explanation` objects slows garbage collection."""

    subject: str
    id: str
    is_row_number: bool
    owner: str
    inputs: str
    cells: str
    normalized_inputs: str  # of the cells
    model_marker: str
    columns: str
    snapshot_id: str
    decision: str | float
    score: float
    threshold: float | None
    story: str
    content: bytes

    def has_same_row(self, other: "PreparedDecision") -> bool:
        """Compare the id and the inputs that both have: another model may read other columns, with other types."""
        values, other_values = json.loads(self.normalized_inputs), json.loads(other.normalized_inputs)
        return self.id == other.id and all(values[name] == other_values[name] for name in values.keys() & other_values)

    def has_same_result(self, other: "PreparedDecision") -> bool:
        """Compare the decision and the score. The background and the story's wording are no part of a result."""
        return (isinstance(self.decision, float) or self.decision == other.decision) and math.isclose(
            self.score, other.score, rel_tol=RESULT_TOLERANCE, abs_tol=RESULT_TOLERANCE
        )


def prepare_decision(explanation: Explanation, prefix: str = ROW_PREFIX) -> PreparedDecision:
    """Validate and serialize `explanation`. `prefix` is prepended to a subject that is a row number."""
    subject = explanation.subject or explanation.id
    if not subject.strip():
        raise FormatError("An explanation has a blank id. Give every row an id.")
    if has_row_number_id(explanation):
        return prepare_for_subject(explanation, prefix + subject)
    if ROW_SUBJECT.fullmatch(subject):
        raise FormatError(f"An id has the form {ROW_PREFIX}N, which is reserved for row numbers. Use other ids.")
    return prepare_for_subject(explanation, subject)


def prepare_for_subject(explanation: Explanation, subject: str) -> PreparedDecision:
    if explanation.story_type == "baseline":
        raise FormatError("A baseline story is written without evidence, for comparison. Record released stories only.")
    if explanation.findings:
        raise FormatError("A story failed its check, so it was never released. Record released stories only.")
    if not all(map(math.isfinite, _iter_required_floats(explanation))):
        raise FormatError(
            "An explanation contains NaN or an infinity, and could not be read back. Explain the row again."
        )
    inputs = serialize_inputs(explanation)
    cells = serialize_cells(explanation) if any(item.cells for item in explanation.contributions) else inputs
    return PreparedDecision(
        subject,
        explanation.id,
        has_row_number_id(explanation),
        get_row_owner(explanation),
        inputs,
        cells,
        normalize_row(cells),
        get_model_marker(explanation),
        "\0".join(sorted(contribution.feature for contribution in explanation.contributions)),
        get_snapshot_id(explanation.provenance),
        explanation.decision,
        explanation.score,
        explanation.threshold,
        explanation.story,
        DecisionPayload(subject=subject, explanation=explanation).model_dump_json().encode(),
    )


def _iter_required_floats(explanation: Explanation) -> Iterator[float]:
    """Yield the floats whose NaN or infinity would be serialized as a null that cannot be loaded."""
    yield from (explanation.score, explanation.base, explanation.output)
    for contribution in explanation.contributions:
        yield contribution.noise + (contribution.context.share if contribution.context else 0)
    results = [
        explanation.decision,
        *(
            value
            for counterfactual in explanation.all_counterfactuals
            for value in (counterfactual.score, *counterfactual.changes.values())
        ),
    ]
    yield from (result for result in results if isinstance(result, float))
