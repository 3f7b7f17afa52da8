"""Answer follow-up questions about a decision with its model snapshot."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np

from plainwhy.audit.letters.builder import build_follow_up_blocks, create_wording
from plainwhy.audit.letters.schemas import add_missing_translations
from plainwhy.audit.letters.selection import list_dependents
from plainwhy.audit.letters.types import (
    FollowUpAnswer,
    HowMuchAnswer,
    Language,
    LetterDecision,
    ScoredValue,
    Translations,
    TypicalValue,
    WhatIfAnswer,
    WhyAnswer,
)
from plainwhy.audit.replay import RestoredModel
from plainwhy.audit.requests import state
from plainwhy.audit.requests.handle import RequestHandle
from plainwhy.audit.requests.repository import require_reproduced
from plainwhy.audit.requests.rescoring import restore_outcome, score_real_changes
from plainwhy.audit.requests.types import Correction, ExplanationRequest, FollowUp
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError, NotFoundError, StoredDecision
from plainwhy.audit.value_parser import InputRow, ValueParser
from plainwhy.audit.what_if import get_inputs, rows_to_frame, score_changes
from plainwhy.data.formulas import recompute_derived
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.data.types import to_python_value
from plainwhy.errors import DataError, InputError
from plainwhy.evidence.background_statistics import BackgroundStatistics
from plainwhy.evidence.counterfactuals.background import SortedColumns
from plainwhy.evidence.counterfactuals.codes import RowCodec
from plainwhy.evidence.counterfactuals.goals import build_goal
from plainwhy.evidence.counterfactuals.search_space import SearchSpace
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.types import Contribution, Evidence, is_mismatch
from plainwhy.models.predictor import Predictor, predict_or_nan
from plainwhy.stories.explanation import Explanation

MAX_VALUES_PER_DIRECTION = 500
MIN_SCORE_DIFFERENCE = 0.015  # rounds to 2 points on the letter's scale of 0 to 100


def answer_what_if(
    store: Store,
    reference: str,
    changes: InputRow,
    *,
    actor: str,
    decision: int | None = None,
    language: Language | None = None,
    translations: Translations | None = None,
) -> FollowUp:
    """Answer "would this have worked?". `language` is that of `changes`, and defaults to the request's."""

    def compute_answer(evidence: Explanation, model: RestoredModel, request_language: Language) -> FollowUpAnswer:
        result = score_real_changes(evidence, model, changes, language or request_language, translations)
        return WhatIfAnswer(changes=result.changes, decision=result.decision, cautions=result.list_cautions())

    return _record_answer(store, reference, compute_answer, actor=actor, number=decision, translations=translations)


def answer_how_much(
    store: Store,
    reference: str,
    feature: str,
    *,
    actor: str,
    decision: int | None = None,
    translations: Translations | None = None,
) -> FollowUp:
    """Answer "how much would have been enough?" by scoring each value of `feature` that a counterfactual may take."""

    def compute_answer(evidence: Explanation, model: RestoredModel, language: Language) -> FollowUpAnswer:
        name = _resolve_feature(feature, evidence, model, language, translations)
        _validate_scannable(name, model.predictor, evidence)
        if not (directions := list(filter(None, _scan_feature(name, evidence, model)))):
            raise DataError(f"The schema allows no other value of {name} for this person. Ask about a given value.")
        return HowMuchAnswer(feature=name, directions=directions)

    return _record_answer(store, reference, compute_answer, actor=actor, number=decision, translations=translations)


def answer_why(
    store: Store,
    reference: str,
    feature: str,
    *,
    actor: str,
    decision: int | None = None,
    translations: Translations | None = None,
) -> FollowUp:
    """Answer "why did this matter?" from the replayed contribution of `feature` and the background sample."""

    def compute_answer(evidence: Explanation, model: RestoredModel, language: Language) -> FollowUpAnswer:
        name, predictor = _resolve_feature(feature, evidence, model, language, translations), model.predictor
        item = next(item for item in evidence.contributions if item.feature == name)
        context = item.context
        if context is None and len(model.background):
            context = BackgroundStatistics(
                predictor, model.background, None, baseline=model.explainer.base_values
            ).get_context(
                name,
                item.value,
                output_index=predictor.classes.index(evidence.outcome) if predictor.classes else 0,
                is_positive=item.contribution > 0,
            )
        return WhyAnswer(feature=name, context=context, typical=_score_typical_value(item, evidence, model))

    return _record_answer(store, reference, compute_answer, actor=actor, number=decision, translations=translations)


def set_follow_up_in_letter(
    store: Store, reference: str, number: int, in_letter: bool, *, actor: str
) -> ExplanationRequest:
    """Add the follow-up answer `number` to the request's next letter, or remove it."""
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        follow_ups = {follow_up.number: follow_up for follow_up in handle.request.follow_ups}
        if number not in follow_ups:
            raise NotFoundError(f"{reference} has no follow-up answer {number}. Choose one that the request lists.")
        if follow_ups[number].in_letter == in_letter:
            return handle.request
        if in_letter:
            handle.require_current(follow_ups[number].decision)
        return handle.append(state.FOLLOW_UP_ADDED if in_letter else state.FOLLOW_UP_REMOVED, follow_up=number)


def repeat_follow_ups(
    store: Store, request: ExplanationRequest, correction: Correction, schema: Schema, translations: Translations | None
) -> None:
    """Answer the letter's questions about a corrected decision again for the new one, where they still apply."""
    options: dict[str, Any] = {
        "actor": correction.by,
        "decision": correction.new_decision,
        "translations": translations,
    }
    for old in request.follow_ups:
        if not old.in_letter or old.decision != correction.decision:
            continue
        # If the question no longer applies, the old answer stays, and the letter leaves it out with a caution.
        with suppress(InputError):
            if isinstance(old.answer, WhatIfAnswer):
                changes = {
                    name: value for name, value in old.answer.changes.items() if not schema.features[name].formula
                }
                new = answer_what_if(store, request.reference, changes, **options)
            else:
                answer_question = answer_why if isinstance(old.answer, WhyAnswer) else answer_how_much
                new = answer_question(store, request.reference, old.answer.feature, **options)
            set_follow_up_in_letter(store, request.reference, new.number, True, actor=correction.by)
            set_follow_up_in_letter(store, request.reference, old.number, False, actor=correction.by)


def _record_answer(
    store: Store,
    reference: str,
    compute_answer: Callable[[Explanation, RestoredModel, Language], FollowUpAnswer],
    *,
    actor: str,
    number: int | None,
    translations: Translations | None,
) -> FollowUp:
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        handle.reject_notice()
        decision, language = handle.read_decision(number), handle.request.language
    if is_mismatch(decision.explanation.recorded):
        raise ConflictError(
            f"Decision {decision.number} is not the model's result, so the model cannot answer questions about it. "
            "Ask whoever made it."
        )
    require_reproduced(store.get_replayer().replay(decision))
    with store.get_replayer().use_model(decision) as model:
        answer = compute_answer(decision.explanation, model, language)
    personal_data = {
        "kind": answer.kind,
        "answer": answer.model_dump(mode="json"),
        "text": _render_answer(answer, decision, model, "en", translations),
        "letter_text": _render_answer(answer, decision, model, language, translations),
    }
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        handle.require_current(decision.number)
        return handle.append_step(state.FOLLOW_UP_ANSWERED, personal_data, decision.number).follow_ups[-1]


def _render_answer(
    answer: FollowUpAnswer,
    decision: StoredDecision,
    model: RestoredModel,
    language: Language,
    translations: Translations | None,
) -> str:
    """Return the verified text of `answer` without its heading, one paragraph or list item per line."""
    explanation, schema = decision.explanation, model.predictor.schema
    _, *blocks = build_follow_up_blocks(
        LetterDecision(explanation, schema, decision.decided_on, follow_ups=[answer]),
        create_wording(explanation, schema, language, translations),
    )
    return "\n".join(line for block in blocks for line in (block.text, *(f"- {item}" for item in block.items)))


def _resolve_feature(
    name: str, evidence: Evidence, model: RestoredModel, language: Language, translations: Translations | None
) -> str:
    schema = add_missing_translations(model.predictor.schema, translations)
    parser = ValueParser(schema, get_inputs(evidence), background=model.background, hints={}, language=language)
    return parser.resolve_feature(name)


def _score_typical_value(item: Contribution, evidence: Evidence, model: RestoredModel) -> TypicalValue | None:
    """Score the row with the background's typical value, or return None if that does not illustrate `item`."""
    feature, values = model.predictor.schema.features[item.feature], model.background[item.feature].dropna()
    values = values[~values.isin(feature.special_values)]
    is_quantity = feature.kind == "number" and not feature.nominal
    if feature.formula or len(values) < MIN_GROUP_ROWS:
        return None
    value = to_python_value(values.quantile(0.5, interpolation="lower") if is_quantity else values.mode()[0], feature)
    if value is None or (not is_quantity and (values == value).sum() < MIN_GROUP_ROWS):
        return None
    try:
        score = score_changes(evidence, model.predictor, model.background, {item.feature: value}).score
    except DataError:
        return None  # the model cannot score this combination
    # A contribution is an average over the background, so one comparison may point the other way.
    gain = (evidence.score - score) * math.copysign(1, item.contribution)
    return (
        TypicalValue(value=value, score=score)
        if gain > (0 if evidence.units == "target" else MIN_SCORE_DIFFERENCE)
        else None
    )


def _validate_scannable(name: str, predictor: Predictor, evidence: Evidence) -> None:
    feature = predictor.schema.features[name]
    if evidence.units == "target" and predictor.adapter.normal_range == (None, None):
        cause = "An estimate has no threshold to reach"
    elif feature.formula:
        raise DataError(f"{name} is computed as {feature.formula}. Ask about what it is computed from.")
    elif not (feature.ordered or (feature.kind == "number" and not feature.nominal)):
        cause = f"{name} is not an amount or an ordered category"
    elif feature.change == "never":
        cause = f"The schema says that {name} cannot be changed"
    elif get_inputs(evidence)[name] is None:
        cause = f"There is no record of {name}"
    else:
        return
    raise DataError(f"{cause}. Ask whether a given value would have worked instead.")


def _scan_feature(name: str, evidence: Evidence, model: RestoredModel) -> Iterator[list[ScoredValue]]:
    """Yield the scored values in each direction. Models are not monotone, so this does not bisect."""
    predictor, inputs = restore_outcome(model.predictor, evidence), get_inputs(evidence)
    schema, goal = predictor.schema, build_goal(predictor, CounterfactualSettings())
    original_scores = predictor.predict_scores(rows_to_frame([inputs], schema))
    if not goal.is_needed(original_scores)[0]:
        raise ConflictError("The decision is not known to be adverse. Ask whether a given value would have changed it.")
    for values in _list_candidate_values(name, inputs, model):
        rows = [inputs | {name: value} for value in values]
        frame = rows_to_frame(rows, schema)
        dependents = list_dependents(name, schema)
        frame[dependents] = recompute_derived(schema, frame)[dependents]
        is_defined = frame[[each for each in dependents if inputs[each] is not None]].notna().all(axis=1).to_numpy()
        values = list(compress(values, is_defined))
        scores = predict_or_nan(predictor, frame[is_defined].reset_index(drop=True))
        original_decisions = np.repeat(goal.get_original_decisions(original_scores), len(scores))
        is_enough, outcomes = goal.is_reached(scores, original_decisions), goal.get_outcomes(scores, original_decisions)
        yield [
            ScoredValue(value=value, decision=decision, is_enough=bool(is_enough[index]))
            for index, (value, (_, decision)) in enumerate(zip(values, outcomes, strict=True))
            if np.isfinite(scores[index]).all()
        ]


def _list_candidate_values(name: str, inputs: InputRow, model: RestoredModel) -> Iterator[list[FeatureValue]]:
    schema = model.predictor.schema
    feature = schema.features[name]
    codec = RowCodec(schema.model_copy(update={"features": {name: feature}}))
    space = SearchSpace(codec, SortedColumns(codec, [model.background[name].to_numpy()]))
    ranges = space.build_ranges(space.get_limits(codec.encode([np.array([inputs[name]], dtype=object)])))
    for index in ranges.list_ranges(0):
        count = ranges.counts[index]
        if ranges.is_grid[index] and (feature.maximum if ranges.numerators[index] > 0 else feature.minimum) is None:
            # Without a bound in the schema, a range ends at one background row's value, which must not be revealed.
            count, (low, high) = ranges.typical_counts[index], space.grids[0].typical_bounds
            last_value = ranges.get_codes(index, count - 1)
            count *= last_value <= high if ranges.numerators[index] > 0 else last_value >= low
        if count:
            codes = ranges.get_codes(index, np.arange(0, count, math.ceil(count / MAX_VALUES_PER_DIRECTION)))
            yield [codec.decode_value(0, code) for code in codes.tolist()]
