"""The gate's results."""

from typing import Literal

from pydantic import BaseModel, computed_field

from plainwhy.errors import PlainwhyError

MetricUnit = Literal["count", "share", "grade"]


class GateError(PlainwhyError):
    exit_code = 1


class ExpectationResult(BaseModel):
    """The result of one expectation."""

    key: str
    suite: str
    name: str
    expectation: str  # its type in Great Expectations
    figure: float | None  # the observed value; None if there was nothing to measure
    bound: Literal["at least", "at most"]
    threshold: float
    unit: MetricUnit
    passed: bool | None  # None: not applicable
    fix: str  # the advice shown on failure

    @property
    def figure_text(self) -> str:
        if self.figure is None:
            return "nothing to measure"
        # Add digits until a failing value differs from its threshold.
        texts = (_format_metric(self.figure, self.unit, digits) for digits in range(1, 10))
        return next(
            (
                text
                for text in texts
                if self.passed is not False or text != _format_metric(self.threshold, self.unit, 9)
            ),
            _format_metric(self.figure, self.unit, 9),
        )

    @property
    def threshold_text(self) -> str:
        return f"{self.bound} {_format_metric(self.threshold, self.unit, 9)}"

    def describe_failure(self) -> str:
        return f"{self.name}: {self.figure_text}, expected {self.threshold_text} ({self.expectation})."


class GateMetrics(BaseModel):
    """The observed values, for metrics.json and the report. None means that there was nothing to measure."""

    count: int  # number of stories
    llm_share: float | None
    flesch_kincaid: float | None
    attempts: int  # number of the writer's first attempts
    missing_rate: float | None
    extra_rate: float | None
    invalid_rate: float | None
    failed_check_rate: float | None
    set_aside_share: float | None  # share of input rows that were rejected
    mismatch_share: float | None


class GateVerdict(BaseModel):
    stories_sha256: str
    results: list[ExpectationResult]
    figures: GateMetrics  # the observed metric values

    @property
    def failures(self) -> list[ExpectationResult]:
        return [result for result in self.results if result.passed is False]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return any(result.passed for result in self.results) and not self.failures


def _format_metric(number: float, unit: MetricUnit, digits: int) -> str:
    text = f"{number * 100 if unit == 'share' else number:,.{digits}f}".rstrip("0").rstrip(".")
    return f"{text}%" if unit == "share" else text
