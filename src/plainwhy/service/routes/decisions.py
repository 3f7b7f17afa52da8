"""Routes to find, rescore and replay decisions."""

from datetime import date

from fastapi import APIRouter
from pydantic import BaseModel

from plainwhy.audit.decisions import read_decisions
from plainwhy.audit.letters.schemas import complete_schema
from plainwhy.audit.letters.types import get_final_result
from plainwhy.audit.requests.handle import RequestHandle
from plainwhy.audit.store import Store
from plainwhy.audit.tables import events
from plainwhy.audit.types import AuditEvent, DecisionStatus, ReplayResult, StoredDecision
from plainwhy.audit.what_if import WhatIfResult
from plainwhy.data.formatting import format_value
from plainwhy.data.schema import Schema
from plainwhy.service.auth import Admin, AppStateDep, CaseWorker
from plainwhy.service.schemas import ReasonBody, SubjectBody, WhatIfBody
from plainwhy.stories.explanation import Explanation

router = APIRouter(tags=["decisions"])


class DecisionView(BaseModel):
    number: int
    subject: str
    decided_on: date
    result: str | float  # differs from the model's `explanation.decision` if a rule or a person overrode it
    replayable: bool
    status: DecisionStatus
    status_reason: str | None
    supersedes: int | None
    superseded_by: int | None
    explanation: Explanation  # without the true outcome, which case workers do not need
    words: Schema  # the schema at the time of the decision, or one inferred from the record
    counterfactual_labels: list[dict[str, str]]  # of each counterfactual, then of the nearest if it is another


class RequestDecisions(BaseModel):
    decisions: list[DecisionView]  # the request's own, those that they supersede, and the withdrawn ones
    other_count: int  # the person's other current decisions


def _resolve_subject(subject: str, store: Store) -> str:
    with store.trail.begin_read() as transaction:
        return transaction.trim_name(subject)


def _build_view(decision: StoredDecision, store: Store) -> DecisionView:
    explanation = decision.explanation
    schema = complete_schema(explanation, store.get_schema(decision))
    return DecisionView(
        **decision.model_dump(include=DecisionView.model_fields.keys() - {"explanation"}),
        result=get_final_result(explanation),
        explanation=explanation.model_copy(update={"truth": None}),
        words=schema.model_copy(update={"translations": {}}),
        counterfactual_labels=[
            {
                name: format_value(schema.features[name], value, digits=12)
                for name, value in counterfactual.feature_changes.items()
            }
            for counterfactual in explanation.all_counterfactuals
        ],
    )


@router.post("/api/subjects/decisions")
def find_decisions(body: SubjectBody, user: CaseWorker, state: AppStateDep) -> list[DecisionView]:
    """A person's decisions, oldest first, the superseded and withdrawn ones included."""
    decisions = state.store.decisions.find(_resolve_subject(body.subject, state.store), actor=user.name)
    return [_build_view(decision, state.store) for decision in decisions]


@router.post("/api/subjects/history")
def get_subject_history(body: SubjectBody, user: CaseWorker, state: AppStateDep) -> list[AuditEvent]:
    """All events about a person, including reads, oldest first."""
    return state.store.get_history(actor=user.name, subject=_resolve_subject(body.subject, state.store))


@router.get("/api/requests/{reference}/decisions")
def read_request_decisions(reference: str, user: CaseWorker, state: AppStateDep) -> RequestDecisions:
    """The decisions that the request's letter explains, or will explain, with the dates that it gives."""
    with state.store.trail.begin_write(user.name) as transaction:
        handle = RequestHandle(transaction, reference)
        index = handle.case.decisions
        # A request that was closed before its first draft lists no decisions, unless it named some.
        listed = handle.request.decisions or (
            [] if handle.request.draft else index.list_current(handle.case.get_requested_decisions(reference))
        )
        own = set(map(index.get_original, listed))
        numbers = own.union(*map(index.list_predecessors, own), (n for n in index.events if not index.resolve(n)))
        decisions = read_decisions(transaction, events.c.seq.in_(numbers))
        transaction.append("decision.read", subject=handle.subject_keys, ref=reference, decisions=sorted(numbers))
    return RequestDecisions(
        decisions=[_build_view(decision, state.store) for decision in decisions],
        other_count=len(set(index.list_current()) - own),
    )


@router.get("/api/decisions/{number}")
def read_decision(number: int, user: CaseWorker, state: AppStateDep) -> DecisionView:
    return _build_view(state.store.decisions.read(number, actor=user.name), state.store)


@router.post("/api/decisions/{number}/what-if")
def rescore_decision(number: int, body: WhatIfBody, user: CaseWorker, state: AppStateDep) -> WhatIfResult:
    """Scores the row with these changes, by the model that made the decision. The decision stays as it is."""
    return state.store.what_if(
        number, body.changes, actor=user.name, language=body.language, translations=state.translations
    )


@router.post("/api/decisions/{number}/replay")
def replay_decision(number: int, user: CaseWorker, state: AppStateDep) -> ReplayResult:
    """Recomputes the decision's figures from its kept model."""
    return state.store.replay(number, actor=user.name)


@router.post("/api/decisions/{number}/withdraw", status_code=204)
def withdraw_decision(number: int, body: ReasonBody, user: Admin, state: AppStateDep) -> None:
    """Marks a decision as recorded by mistake. It stays in the trail, and no later letter gives it."""
    state.store.decisions.withdraw(number, actor=user.name, reason=body.reason)
