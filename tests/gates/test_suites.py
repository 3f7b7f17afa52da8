import pandas as pd

from plainwhy.gates.suites import Rule, Suite, each_at_most, mean_at_most, run_suites


def test_null_values_fail_expectations():
    rules = [Rule("mean", "Mean", mean_at_most("rate", 0.5), ""), Rule("each", "Each", each_at_most("rate", 0.5), "")]
    results = run_suites([Suite("Mostly null", pd.DataFrame({"rate": [0.1] + [None] * 99}), rules)])
    assert [(result.figure, result.passed) for result in results] == [(None, False), (None, False)]
