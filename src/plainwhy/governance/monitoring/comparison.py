"""Run every test of a batch against its baseline."""

from plainwhy.errors import ConfigError, suggest_close_match
from plainwhy.governance.monitoring import input_drift
from plainwhy.governance.monitoring.alignment import (
    list_setup_changes,
    orient_batch,
    require_comparable,
    select_outcome,
)
from plainwhy.governance.monitoring.batch import Batch
from plainwhy.governance.monitoring.decision_drift import compare_decisions
from plainwhy.governance.monitoring.reason_drift import compare_contributions, compare_top_reasons
from plainwhy.governance.monitoring.settings import MonitorSettings
from plainwhy.governance.monitoring.statistics import AlarmBudget, sort_by_effect
from plainwhy.governance.monitoring.types import Findings
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary
from plainwhy.stories.margins import is_binary

# Each family's share of the false alarm rate. They sum to 1.
BUDGET_SHARES = {
    "decision": 0.25,
    "value": 0.4,
    "missing": 0.1,
    "set_aside": 0.05,
    "contribution": 0.1,
    "top_reason": 0.1,
}


def compare_batches(
    baseline: Batch, current: Batch, vocabulary: AlertVocabulary, settings: MonitorSettings
) -> Findings:
    require_comparable(baseline, current)
    tables = baseline.table, current.table
    known_features = {*baseline.table.features, *current.table.features}
    for name in sorted(set(settings.ignore) - known_features):
        hint = suggest_close_match(name, known_features) or " Remove it."
        raise ConfigError(f'ignore has "{name}", which is not a feature.{hint}')
    budgets = {family: AlarmBudget(settings.false_alarm_rate, share) for family, share in BUDGET_SHARES.items()}
    outcome = select_outcome(current.table, vocabulary)
    batches = [orient_batch(table, outcome) for table in tables]
    setup = list_setup_changes(*batches)
    changed_parts = {str(change.part) for change in setup}

    features = [name for name in tables[1].features if name in tables[0].features and name not in settings.ignore]
    inputs, missing_values = input_drift.compare_set_aside((baseline, current), budgets["set_aside"]), []
    for name in features:
        columns = [table.values[name] for table in tables]
        missing = input_drift.compare_missing(name, columns, budgets["missing"].split(len(features)))
        changes = input_drift.compare_values(
            name, columns, budgets["value"].split(len(features)), is_nominal=name in vocabulary.nominal_features
        )
        inputs.append(input_drift.select_main_change([*changes, missing], settings.max_input_drift or 0))
        missing_values += [missing] if missing.baseline or missing.current else []

    top_reason_decision = outcome if is_binary(current.table.first) else None
    can_decompose = not changed_parts & {"background", "units", "outcome"}
    can_rank_reasons = not changed_parts & {"background", "outcome"}
    return Findings(
        baseline_rows=len(baseline.table.ids),
        current_rows=len(current.table.ids),
        outcome=outcome,
        units="standard deviations" if "units" in changed_parts else current.table.first.units,
        setup=setup,
        decisions=compare_decisions(batches, budgets["decision"], can_decompose=can_decompose),
        inputs=input_drift.sort_by_importance(inputs),
        missing_values=sort_by_effect(missing_values),
        contributions=[]
        if "outcome" in changed_parts
        else compare_contributions(batches, budgets["contribution"], changed_parts),
        top_reason_decision=top_reason_decision,
        top_reasons=compare_top_reasons(tables, top_reason_decision, budgets["top_reason"]) if can_rank_reasons else [],
    )
