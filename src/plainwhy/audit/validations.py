"""Record a validation's verdict in the audit trail."""

import os
from pathlib import Path

from plainwhy.actor import get_actor
from plainwhy.audit.store import Store
from plainwhy.files import compute_file_sha256, read_json
from plainwhy.governance.validation.output import build_tags
from plainwhy.governance.validation.types import Validation

MODEL_VALIDATED = "model.validated"


def record_validation(location: str | os.PathLike[str], *, json_file: Path, page: Path) -> int:
    """Append an event, unless it would repeat the model's latest one, and return its sequence number.

    An event can never be erased, so it holds hashes and the alerts' kinds, but no message or figure.
    """
    validation = read_json(json_file, Validation)
    model_sha256 = validation.model.provenance["model_sha256"]
    details = build_tags(validation) | {
        "outcome": "passed" if validation.passed else "not passed",
        "alerts": [alert.kind for alert in validation.alerts],
        "json_sha256": compute_file_sha256(json_file),
        "page_sha256": compute_file_sha256(page),
    }
    with Store(location, create=True, actor=get_actor()) as store, store.trail.begin_write(get_actor()) as transaction:
        latest = transaction.find_latest_event(MODEL_VALIDATED, model_sha256)
        if latest and latest.details == details:
            return latest.seq
        return transaction.append(MODEL_VALIDATED, ref=model_sha256, **details)  # type: ignore[arg-type]
