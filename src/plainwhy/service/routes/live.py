"""Routes that explain new rows and record live decisions, in plainwhy's own protocol and in KServe's."""

import asyncio
from collections.abc import Sequence
from datetime import date

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel

from plainwhy.audit.live_recorder import KeyedRequest, LiveReceipt
from plainwhy.audit.types import WITHHELD_KEY
from plainwhy.audit.users import UserAccount
from plainwhy.errors import DataError, InputError
from plainwhy.evidence.erasure_list import serialize_row
from plainwhy.evidence.types import is_mismatch
from plainwhy.service.auth import RECORD_ROLES, AppState, AppStateDep, ExplainCaller, RecordCaller, require_role
from plainwhy.service.errors import StoryWithheldError, classify_error, handle_validation_error
from plainwhy.service.live.types import LiveResult, LiveRow
from plainwhy.service.schemas import DecisionBody, ExplainBody, KServeExplainBody
from plainwhy.stories.explanation import Explanation

router = APIRouter(tags=["live"])


class LiveAnswer(BaseModel):
    number: int | None = None  # of the recorded decision
    decided_on: date | None = None
    explanation: Explanation | None  # None if the story is withheld
    withheld: list[str]  # the gate rules that the story failed


class KServeExplainResponse(BaseModel):
    explanations: list[LiveAnswer]  # one per row, in order


@router.post("/api/explain")
async def explain_row(body: ExplainBody, user: ExplainCaller, state: AppStateDep) -> Explanation:
    """Explains a row with the model that the server was started with. Neither row nor story is stored."""
    (result,) = await _explain_unrecorded([LiveRow(body.row)], user, state)
    if result.refusal:
        raise StoryWithheldError(result.refusal)
    return result.explanation


@router.post("/api/decisions")
async def record_decision(body: DecisionBody, user: RecordCaller, state: AppStateDep, response: Response) -> LiveAnswer:
    """Explains a decision that production made, and records it durably before answering. A repeat is safe."""
    (receipt,) = await _record_decisions([body], user, state)
    response.headers["Idempotent-Replayed"] = str(receipt.is_repeat).lower()
    return _build_answer(receipt.explanation, receipt)


@router.post("/v1/models/{model_name}:explain")
async def explain_instances(
    model_name: str, body: KServeExplainBody, user: ExplainCaller, state: AppStateDep, request: Request
) -> KServeExplainResponse:
    """KServe's V1 protocol. With `records`, all rows are recorded as decisions, or none is."""
    state.require_model_name(model_name)
    rows = body.list_rows(state.require_pool().info.input_columns)
    if body.records is None:
        results = await _explain_unrecorded(list(map(LiveRow, rows)), user, state)
        return KServeExplainResponse(explanations=[_build_answer(result.explanation) for result in results])
    await require_role(request, state, RECORD_ROLES)
    decisions = [DecisionBody(row=row, **dict(record)) for row, record in zip(rows, body.records, strict=True)]
    receipts = await _record_decisions(decisions, user, state)
    return KServeExplainResponse(explanations=[_build_answer(receipt.explanation, receipt) for receipt in receipts])


def _build_answer(explanation: Explanation, receipt: LiveReceipt | None = None) -> LiveAnswer:
    failed_rules = _list_failed_rules(explanation)
    return LiveAnswer(
        number=receipt.number if receipt else None,
        decided_on=receipt.decided_on if receipt else None,
        explanation=None if failed_rules else explanation,
        withheld=failed_rules,
    )


def _list_failed_rules(explanation: Explanation) -> list[str]:
    return rules.split(",") if (rules := explanation.provenance.get(WITHHELD_KEY)) else []


async def _explain_rows(rows: dict[int, LiveRow], state: AppState, *, row_count: int) -> dict[int, LiveResult]:
    """Explain `rows`, which are keyed by their index among the `row_count` rows of the request."""
    futures = state.require_pool().submit_rows(list(rows.values()))
    results = {}
    outcomes = await asyncio.gather(*map(asyncio.wrap_future, futures), return_exceptions=True)
    for index, outcome in zip(rows, outcomes, strict=True):
        if isinstance(outcome, DataError) and row_count > 1:
            raise DataError(f"Instance {index + 1} of {row_count}: {outcome}")
        if isinstance(outcome, BaseException):
            raise outcome
        results[index] = outcome
        state.metrics.stories.labels("withheld" if outcome.refusal else "released").inc()
        for rule in _list_failed_rules(outcome.explanation):
            state.metrics.rule_failures.labels(rule).inc()
    return results


async def _explain_unrecorded(rows: Sequence[LiveRow], user: UserAccount, state: AppState) -> list[LiveResult]:
    results = await _explain_rows(dict(enumerate(rows)), state, row_count=len(rows))
    # Log without a subject: the id may be a row number that identifies someone else in the store.
    await run_in_threadpool(state.store.log_event, "row.explained", actor=user.name)
    return list(results.values())


async def _record_decisions(decisions: Sequence[DecisionBody], user: UserAccount, state: AppState) -> list[LiveReceipt]:
    requests = [KeyedRequest(item.idempotency_key, _serialize_body(item), item.decided_on) for item in decisions]
    recorder = state.recorder
    try:
        # A repeat is answered from the store, so it does not depend on the release that is served now.
        is_recorded = await run_in_threadpool(recorder.check_recorded, requests)
        new_rows = {
            index: LiveRow(item.row, item.decision, item.score, requires_id=True)
            for index, item in enumerate(decisions)
            if not is_recorded[index]
        }
        results = await _explain_rows(new_rows, state, row_count=len(decisions))
        explanations = [results[index].explanation if index in results else None for index in range(len(decisions))]
        receipts = await run_in_threadpool(recorder.record_decisions, requests, explanations, actor=user.name)
    except InputError as error:
        await _log_rejection(user, state, count=len(decisions), code=classify_error(error)[1])
        raise
    for receipt in receipts:
        state.metrics.decisions.labels("repeated" if receipt.is_repeat else "recorded").inc()
        state.metrics.mismatches.inc(not receipt.is_repeat and is_mismatch(receipt.explanation.recorded))
    return receipts


async def handle_invalid_body(request: Request, error: RequestValidationError) -> Response:
    """Log a decision that is rejected before its route runs, and respond as for any invalid body."""
    endpoint, user = request.scope.get("endpoint"), request.state.user
    records = error.body.get("records") if endpoint is explain_instances and isinstance(error.body, dict) else None
    if user.role in RECORD_ROLES and (endpoint is record_decision or isinstance(records, list)):
        await _log_rejection(user, request.app.state.plainwhy, count=len(records or [None]), code="invalid_input")
    return await handle_validation_error(request, error)


async def _log_rejection(user: UserAccount, state: AppState, *, count: int, code: str) -> None:
    """Show in the trail that `count` real decisions are missing from it, without saying whose."""
    state.metrics.decisions.labels("rejected").inc(count)
    await run_in_threadpool(state.store.log_event, "decision.rejected", actor=user.name, count=count, code=code)


def _serialize_body(body: DecisionBody) -> str:
    """Return the form whose hash is stored. The order of keys, and 1 versus 1.0, do not change it."""
    decided_on = body.decided_on.isoformat() if body.decided_on else None
    fields = {"decision": body.decision, "score": body.score, "decided_on": decided_on}
    return serialize_row(body.row) + serialize_row({name: value for name, value in fields.items() if value is not None})
