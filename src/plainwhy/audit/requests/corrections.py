"""Correct a decision's data, rescore it with its model snapshot, and supersede it."""

from plainwhy.audit.decisions import read_decision
from plainwhy.audit.letters.formatter import LetterFormatter
from plainwhy.audit.letters.sanitization import sanitize_text
from plainwhy.audit.letters.types import Language, Translations, get_final_result
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.audit.recorder import supersede_decision
from plainwhy.audit.requests import state
from plainwhy.audit.requests.follow_ups import repeat_follow_ups
from plainwhy.audit.requests.handle import RequestHandle
from plainwhy.audit.requests.repository import require_reproduced
from plainwhy.audit.requests.rescoring import build_evidence, compose_explanation, replace_result, score_real_changes
from plainwhy.audit.requests.types import ExplanationRequest
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError
from plainwhy.audit.value_parser import InputRow
from plainwhy.audit.what_if import get_inputs
from plainwhy.evidence.types import is_mismatch


def correct_decision(
    store: Store,
    reference: str,
    changes: InputRow,
    *,
    actor: str,
    decision: int | None = None,
    language: Language | None = None,
    translations: Translations | None = None,
) -> ExplanationRequest:
    """Record a new decision on the corrected data, which supersedes the old one. An override of the model is kept.

    The follow-up questions in the request's letter are answered again for the new decision.

    Args:
        store: The audit store.
        reference: A pending request.
        changes: The correct values by column name or label, as for a what-if.
        actor: The name logged for this step.
        decision: The decision's number. The default is the request's only decision.
        language: The language of the labels and numbers in `changes`. The default is the request's.
        translations: The controller's labels, which fill gaps in the schema's.

    Raises:
        DataError: A value is invalid, or none differs from the record.
        NotReplayableError: The decision's model is not stored, or cannot be loaded.
        ConflictError: The decision is not current, or its model does not reproduce it.
    """
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        handle.reject_notice()
        corrected = handle.read_decision(decision)
        earlier_explanations = [
            read_decision(transaction, step.decision).explanation for step in handle.case.list_history(corrected.number)
        ]
    old = corrected.explanation
    # An override outlasts a correction after which the model happens to agree with it.
    is_overridden = any(get_final_result(each) != each.decision for each in (old, *earlier_explanations))
    if is_mismatch(old.recorded) and not is_overridden:
        raise ConflictError(
            f"The score on record for decision {corrected.number} is not the kept model's, so that model cannot "
            "rescore it. Have the corrected row decided and recorded as a correction."
        )
    require_reproduced(store.get_replayer().replay(corrected))
    with store.get_replayer().use_model(corrected) as model:
        rescored = score_real_changes(old, model, changes, language or handle.request.language, translations)
        parsed = rescored.changes
        evidence = build_evidence(old, model, get_inputs(old) | parsed)
    schema = model.predictor.schema
    new = compose_explanation(replace_result(evidence, get_final_result(old)) if is_overridden else evidence, schema)
    # Every later letter replays the new decision, so it must not be recorded unless that succeeds.
    require_reproduced(store.get_replayer().replay(corrected.model_copy(update={"explanation": new})))
    formatter = LetterFormatter(LetterWording(schema, "en"))
    summary = [
        sanitize_text(formatter.format_change(name, get_inputs(old)[name], value))
        for name, value in parsed.items()
        if not schema.features[name].formula
    ]
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        number = supersede_decision(
            transaction, corrected.number, new, reason=f"Its data was corrected in {reference}."
        )
        personal_data = {"changes": parsed, "summary": summary, "cautions": rescored.list_cautions()}
        request = handle.append_step(state.CORRECTED, personal_data, corrected.number, new_decision=number)
    repeat_follow_ups(store, request, request.corrections[-1], schema, translations)
    return store.requests.get(reference, actor=actor)
