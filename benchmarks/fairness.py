"""Measure the group and promotion rules of `plainwhy validate`: false alarms, planted proxies and challengers."""

import warnings
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import print_header, print_row
from benchmarks.tasks import load_adult, load_credit, load_housing
from benchmarks.validation import build_estimators
from plainwhy import CounterfactualSettings, Explainer, ValidationSettings
from plainwhy.governance.validation.champion import paired
from plainwhy.governance.validation.champion.promotion import decide_promotion
from plainwhy.governance.validation.champion.types import ChampionComparison, GapChange, GroupChange
from plainwhy.governance.validation.groups.columns import GroupColumn
from plainwhy.governance.validation.groups.disparity import find_disparity

SEEDS = range(500, 505)
TRIAL_COUNT = 400
TRAIN_ROWS, TEST_ROWS = 2000, 1000
FAMILIES = ("linear", "forest", "boosting", "network")
SETTINGS = ValidationSettings(sample_rows=200, property_rows=20, lime_rows=20)


def build_column(codes: np.ndarray) -> GroupColumn:
    return GroupColumn("group", "group", None, list(map(str, range(codes.max() + 1))), codes, False)


def print_alert_rates() -> None:
    print_header("Groups", "True rates", "Alerts")
    cases = [
        ([25] * 40, [0.3] * 40),
        ([2000] + [20] * 20, [0.03] * 21),
        ([1000, 1000], [0.24, 0.3]),
        ([200] * 6, [0.24, 0.3] * 3),
        ([32, 168], [0.45, 0.22]),
        ([160, 840], [0.45, 0.22]),
    ]
    rng = np.random.default_rng(SEEDS[0])
    for sizes, rates in cases:
        column = build_column(np.repeat(np.arange(len(sizes)), sizes))
        draws = (rng.random(sum(sizes)) < np.repeat(rates, sizes) for _ in range(TRIAL_COUNT))
        alerts = [find_disparity(column, {"yes": draw, "no": ~draw}, 0.8).ratio.high < 0.8 for draw in draws]
        groups = " and ".join(f"{count} of {size:,} rows" for size, count in Counter(sizes).items())
        print_row(groups, " and ".join(f"{rate:.0%}" for rate in dict.fromkeys(rates)), f"{np.mean(alerts):.1%}")


def load_tables() -> dict[str, tuple[pd.DataFrame, np.ndarray, np.ndarray]]:
    """Return each table's inputs, truth and group codes. Housing is a regression."""
    tables = {}
    for name, load_dataset in {"Credit": load_credit, "Adult": load_adult, "Housing": load_housing}.items():
        table, is_adverse, schema = load_dataset()
        truth = table["value"] / 100_000 if name == "Housing" else is_adverse.astype(int)
        inputs = table[list(schema.features)].dropna()
        codes = pd.qcut(inputs["latitude" if name == "Housing" else "age"], 4, labels=False)
        tables[name] = (inputs, truth[inputs.index].to_numpy(), codes.to_numpy())
    return tables


def split_rows(row_count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    train, test = np.split(rng.permutation(row_count), [min(TRAIN_ROWS, row_count * 7 // 10)])
    return train, test[:TEST_ROWS]


def fit_model(family: str, inputs: pd.DataFrame, truth: np.ndarray, seed: int) -> Any:
    """Fit on a seeded 90% of the rows, so that the seed matters to every family."""
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    estimator = build_estimators(is_regression=truth.dtype == float)[family].set_params(random_state=seed)
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), list(inputs.select_dtypes(exclude="number"))),
        remainder=StandardScaler(),
    )
    rows = np.random.default_rng(seed).permutation(len(inputs))[: len(inputs) * 9 // 10]
    return make_pipeline(encoder, estimator).fit(inputs.iloc[rows], truth[rows])


def judge_challenger(models: list[Any], inputs: pd.DataFrame, truth: np.ndarray, codes: np.ndarray) -> list[str]:
    """Return the verdicts with and without labels. They need only the scores, so nothing is explained."""
    if truth.dtype == float:
        scores = tuple(model.predict(inputs)[:, None] for model in models)
        outcomes = [{None: matrix[:, 0]} for matrix in scores]
        quality = paired.compare_regressions(truth, tuple(matrix[:, 0] for matrix in scores))
    else:
        scores = tuple(model.predict_proba(inputs) for model in models)
        decisions = tuple(matrix.argmax(axis=1) for matrix in scores)
        outcomes = [{"yes": decided == 1, "no": decided == 0} for decided in decisions]
        quality = paired.compare_classifiers(truth, scores, decisions, 1)
    item, groups = find_disparity(build_column(codes), outcomes[1], 0.8), []
    values = tuple(outcome[item.decision].astype(float) for outcome in outcomes)
    masks = (codes == int(item.lower_group), codes == int(item.higher_group))
    if ratio := paired.compare_ratios(values, *masks, item.comparison_count):
        gap = GapChange(**item.model_dump(exclude={"ratio"}), ratio=ratio, is_shared=False)
        groups = [GroupChange(column="group", description="group", groups=[], gap=gap)]
    fields = {"concordance": paired.estimate_concordance(scores), "groups": groups, "advice_holds": None}
    comparisons = (ChampionComparison.model_construct(quality=figures, **fields) for figures in (quality, {}))
    return [decide_promotion(comparison, SETTINGS).verdict for comparison in comparisons]


def print_promotions(tables: dict[str, tuple[pd.DataFrame, np.ndarray, np.ndarray]]) -> None:
    print_header("Table, model", "Shuffled", "Shuffled, no labels", "Retrained", "Retrained, no labels")
    for name, (inputs, truth, codes) in tables.items():
        for family in (family for family in FAMILIES if family in build_estimators(is_regression=truth.dtype == float)):
            verdicts = []
            for seed in SEEDS:
                rng = np.random.default_rng(seed)
                train, test = split_rows(len(inputs), rng)
                champion = fit_model(family, inputs.iloc[train], truth[train], seed)
                verdicts.append([])
                for labels in (rng.permutation(truth[train]), truth[train]):
                    models = [champion, fit_model(family, inputs.iloc[train], labels, seed + 1000)]
                    verdicts[-1] += judge_challenger(models, inputs.iloc[test], truth[test], codes[test])
            counts = (sorted(Counter(column).items()) for column in zip(*verdicts, strict=True))
            print_row(f"{name}, {family}", *(", ".join(f"{count} {key}" for key, count in cell) for cell in counts))


def print_proxies(tables: dict[str, tuple[pd.DataFrame, np.ndarray, np.ndarray]]) -> None:
    """Plant a random group with worse labels, which the model can see only through `district`."""
    print_header("Table, model", "Ratio", "Disparity alert", "Named as proxies")
    for seed, (name, (inputs, truth, _)) in enumerate(tables.items(), start=600):
        rng = np.random.default_rng(seed)
        is_member = rng.random(len(inputs)) < 0.3
        is_typical = rng.random(len(inputs)) < np.where(is_member, 0.8, 0.15)
        inputs = inputs.assign(district=np.where(is_typical, "east", rng.choice(["west", "north"], len(inputs))))
        is_regression = truth.dtype == float
        truth = truth * (1 - 0.5 * is_member) if is_regression else truth | is_member & (rng.random(len(truth)) < 0.7)
        train, test = split_rows(len(inputs), rng)
        table = inputs.assign(member=is_member)
        for family in ("linear", "boosting"):
            explainer = Explainer(
                fit_model(family, inputs.iloc[train], truth[train], seed),
                table.iloc[train],
                outcome=None if is_regression else 1,
                groups=["member"],
                counterfactuals=CounterfactualSettings(method="none"),
            )
            validation = explainer.validate(table.iloc[test], settings=SETTINGS)
            proxies = [source.feature for source in validation.groups[0].disparity.sources if source.is_proxy]
            has_alert = any(alert.kind == "disparity" for alert in validation.alerts)
            ratio = f"{validation.groups[0].disparity.ratio.value:.2f}"
            print_row(f"{name}, {family}", ratio, "yes" if has_alert else "no", ", ".join(proxies) or "–")


def main() -> None:
    from sklearn.exceptions import ConvergenceWarning

    warnings.simplefilter("ignore", ConvergenceWarning)
    print_promotions(load_tables())
    print_proxies(load_tables())
    print_alert_rates()
