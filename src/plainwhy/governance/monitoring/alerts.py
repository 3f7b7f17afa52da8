"""Turn findings into checked sentences, most important first, and judge them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from plainwhy.governance.monitoring.checker import AlertChecker
from plainwhy.governance.monitoring.settings import MonitorSettings
from plainwhy.governance.monitoring.types import Cause, DecisionChange, Findings, Topic
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary
from plainwhy.governance.monitoring.writer import AlertWriter
from plainwhy.governance.verdict import AlertKind, Criterion, Measurement, Verdict, judge_criteria

logger = logging.getLogger(__name__)

MIN_CAUSE_SHARE = 0.25  # of a change in the decisions, that a cause must account for to be named
UNVERIFIED_MESSAGE = "A change was found, but its description failed verification. Its figures are in monitor.json."
_CRITERIA: dict[Topic, tuple[str, AlertKind]] = {
    "setup": ("Model, threshold or feature set changed (1 if so)", "reason_drift"),
    "decision": ("Significant change in the decisions (effect size)", "decision_drift"),
    "input": ("Significant change in an input (Cohen's h)", "input_drift"),
    "contribution": ("Significant change in a contribution (standard deviations of the output)", "reason_drift"),
    "top_reason": ("Significant change in a top reason (Cohen's h)", "reason_drift"),
}
_KINDS_BY_SETUP_PART: dict[str, AlertKind] = {
    "model": "reason_drift",
    "threshold": "decision_drift",
    "added": "input_drift",
    "removed": "input_drift",
}


@dataclass(frozen=True)
class Statement:
    """A significant change, which is an alert if `effect` exceeds the limit of its topic."""

    topic: Topic
    effect: float
    feature: str | None
    message: str
    kind: AlertKind | None = None  # None: that of the topic


def get_limits(settings: MonitorSettings) -> dict[Topic, float | None]:
    return {
        "setup": None if settings.allow_setup_change else 0,
        "decision": settings.max_decision_drift,
        "input": settings.max_input_drift,
        "contribution": settings.max_contribution_drift,
        "top_reason": settings.max_top_reason_drift,
    }


def list_statements(findings: Findings, vocabulary: AlertVocabulary) -> list[Statement]:
    """Return the statements with causes before their effects: the setup, the largest input change, then the rest."""
    writer, checker = AlertWriter(findings, vocabulary), AlertChecker(findings, vocabulary)
    contributions = [
        Statement("contribution", change.effect, change.feature, writer.write_contribution(change))
        for change in findings.contributions
        if change.is_significant
    ]
    setup = []
    for change in findings.setup:
        if kind := _KINDS_BY_SETUP_PART.get(change.part):
            feature = contributions[0].feature if change.part == "model" and contributions else change.feature
            setup.append(Statement("setup", 1, feature, writer.write_setup(change, feature), kind))
    inputs = [
        Statement("input", change.effect, change.feature, writer.write_input(change))
        for change in findings.inputs
        if change.is_significant
    ]
    decisions = [_describe_decision(change, writer) for change in findings.decisions if change.is_significant]
    # A decision's sentence that describes the largest input change says more than that change's own sentence.
    leading = [item for item in decisions if not inputs or item.feature == inputs[0].feature][:1]
    decisions = [item for item in decisions if item not in leading]
    top_reasons = [
        Statement("top_reason", change.effect, change.feature, writer.write_top_reason(change))
        for change in findings.top_reasons
        if change.is_significant
    ]
    statements = [*setup, *leading, *inputs[:1], *decisions, *inputs[1:], *contributions, *top_reasons]
    return [_verify_statement(statement, checker) for statement in statements]


def _describe_decision(change: DecisionChange, writer: AlertWriter) -> Statement:
    inputs = [item for item in writer.findings.inputs if item.is_significant and item.feature]
    cause = _select_cause(change, writer.findings)
    if cause:
        inputs = [item for item in inputs if item.feature == cause.feature and item.condition != "set_aside"]
    related = inputs[0] if inputs else None
    feature = cause.feature if cause else related.feature if related else None
    return Statement("decision", change.effect, feature, writer.write_decision(change, cause, related))


def _select_cause(change: DecisionChange, findings: Findings) -> Cause | None:
    """Return the largest cause in the change's direction, unless it is small or could be sampling noise."""
    difference = change.current - change.baseline
    cause = max(change.causes, key=lambda cause: cause.amount / difference, default=None)
    if cause is None or cause.amount / difference < MIN_CAUSE_SHARE:
        return None
    changed_features = {item.feature for item in findings.inputs if item.is_significant}
    changed_features |= {item.feature for item in findings.contributions if item.is_significant}
    changed_features |= {item.feature for item in findings.setup}
    if cause.source == "base":
        return cause if any(item.part == "model" for item in findings.setup) else None
    return cause if cause.source == "threshold" or cause.feature in changed_features else None


def _verify_statement(statement: Statement, checker: AlertChecker) -> Statement:
    if checker.check_sentence(statement.message, statement.feature):
        return statement
    logger.warning(f"A sentence about {statement.topic} drift failed verification, and was withheld. This is a bug.")
    return replace(statement, message=UNVERIFIED_MESSAGE)


def judge_statements(statements: Sequence[Statement], findings: Findings, settings: MonitorSettings) -> Verdict:
    """Return the verdict, with the alerts in the order of `statements`."""
    is_compared = {"contribution": findings.contributions, "top_reason": findings.top_reasons, "input": findings.inputs}
    criteria = []
    for topic, limit in get_limits(settings).items():
        measurements = [
            Measurement(item.effect, item.feature, item.message) for item in statements if item.topic == topic
        ]
        if not measurements and is_compared.get(topic, True):
            measurements = [Measurement(0, None, "")]
        criteria.append(Criterion(topic, *_CRITERIA[topic], "at most", limit, measurements))
    verdict = judge_criteria(criteria)
    ranks = {(item.feature, item.message): rank for rank, item in enumerate(statements)}
    verdict.alerts.sort(key=lambda alert: ranks[alert.feature, alert.message])
    for alert in verdict.alerts:
        alert.kind = statements[ranks[alert.feature, alert.message]].kind or alert.kind
    return verdict
