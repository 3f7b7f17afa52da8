"""Hypothesis tests and regression from statsmodels. Functions return None for degenerate data."""

import warnings
from collections.abc import Sequence

from plainwhy.errors import MissingExtraError

try:
    from statsmodels.discrete.discrete_model import Poisson
    from statsmodels.stats.proportion import proportions_ztest, test_proportions_2indep
except ImportError:
    raise MissingExtraError("survey", needed_for="Analysing a survey") from None


def run_proportion_ztest(successes: int, count: int) -> float:
    """Return the p-value of a one-sided z-test that the proportion exceeds 0.5, using the null variance."""
    return float(proportions_ztest(successes, count, value=0.5, alternative="larger", prop_var=0.5)[1])


def run_two_proportion_test(first: int, second: int, count: int) -> float | None:
    """Return the p-value of a one-sided Miettinen-Nurminen test that `first` exceeds `second`, both out of `count`."""
    if first + second in (0, 2 * count):
        return None
    with warnings.catch_warnings(action="ignore"):  # it also computes odds ratios, which may be infinite
        return float(test_proportions_2indep(first, count, second, count, method="score", alternative="larger").pvalue)


def fit_poisson_slope(outcomes: Sequence[float], seconds: Sequence[float]) -> tuple[float, float] | None:
    """Return the Poisson regression coefficient of `seconds`, and its two-sided p-value."""
    if min(len(set(outcomes)), len(set(seconds))) < 2:
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = Poisson(list(outcomes), [[1, second] for second in seconds]).fit(disp=False)
        except ValueError:  # includes numpy's LinAlgError
            return None
    return (float(fit.params[1]), float(fit.pvalues[1])) if fit.mle_retvals["converged"] and fit.bse[1] > 0 else None
