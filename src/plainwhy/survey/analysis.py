"""Tabulate survey results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from plainwhy.errors import FormatError
from plainwhy.files import read_json
from plainwhy.survey.builder import KEY_FILE
from plainwhy.survey.image_comparison import COMPARISON_OPTIONS
from plainwhy.survey.questions import CONFIDENCE_SCALE
from plainwhy.survey.responses import ScoredAnswer, read_responses
from plainwhy.survey.statistics import fit_poisson_slope, run_proportion_ztest, run_two_proportion_test
from plainwhy.survey.types import SurveyKey

_RESPONSE_STATUSES = ("kept", "incomplete", "inattentive", "duplicate")
_OPINION_MEASURES = ("Convincingness", "Adds to the plot", "Ease", "Confidence", "Speed", "Likeliness to use")
_ALL = "All"

TableRow = tuple[str, ...]


class ResultTable(NamedTuple):
    title: str
    header: TableRow
    rows: list[TableRow]

    def to_markdown(self) -> str:
        lines = (self.header, ("---",) * len(self.header), *self.rows)
        cells = ([" ".join(cell.replace("|", "\\|").split()) for cell in line] for line in lines)
        return f"## {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)


def analyze_survey(directory: Path, answers: Iterable[Path]) -> tuple[list[ResultTable], list[str]]:
    """Return the non-empty result tables, and the error of each response file that was skipped."""
    key = read_json(directory / KEY_FILE, SurveyKey)
    own_files = {
        (directory / name).resolve() for name in (KEY_FILE, *(f"{item.name}.html" for item in key.questionnaires))
    }
    files = [file for path in answers for file in _list_files(path) if file.resolve() not in own_files]
    responses = read_responses(key, files)
    if not responses.status_counts:
        raise FormatError(
            "\n".join([*responses.unusable, "There are no answers to this survey. Name the saved files."])
        )
    status_rows = [
        (
            questionnaire.name,
            *(str(responses.status_counts[questionnaire.name, status]) for status in _RESPONSE_STATUSES),
        )
        for questionnaire in key.questionnaires
    ]
    valid_answers = responses.answers
    tables = [
        ResultTable("Respondents", ("Questionnaire", *map(str.capitalize, _RESPONSE_STATUSES)), status_rows),
        ResultTable(
            "Which story is more convincing",
            ("Story", "Picture", "Answers", "Own", "Similar", "Generated", "p, similar or generated"),
            list(_tabulate_comparisons(valid_answers)),
        ),
        ResultTable(
            "Writing against reading",
            ("Story", "Seconds to write", "Seconds to judge", "Own stories that name the segment"),
            list(_tabulate_writing(valid_answers)),
        ),
        ResultTable("Opinions", ("Who", "Measure", "Answers", "Agree", "p"), list(_tabulate_opinions(valid_answers))),
        ResultTable(
            "Comprehension",
            ("Question", "Answers", "Story", "Plot", "Difference", "p", "Seconds, story", "Seconds, plot"),
            list(_tabulate_comprehension(valid_answers)),
        ),
        ResultTable(
            "Poisson regressions on seconds",
            ("Aid", "Outcome", "Coefficient", "p"),
            list(_tabulate_regressions(valid_answers)),
        ),
    ]
    return [table for table in tables if table.rows], responses.unusable


def _list_files(path: Path) -> list[Path]:
    """Return `path`, or every visible file under it. The suffix is ignored, since mail clients append ".txt"."""
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )


def _group_answers(answers: Sequence[ScoredAnswer], measure: str) -> dict[tuple[str, str], list[ScoredAnswer]]:
    """Group the answers to `measure` by (group, item), with an extra entry per group for all items."""
    groups = defaultdict(list)
    for answer in answers:
        if answer.question.measure == measure:
            for item in {answer.question.item or _ALL, _ALL}:
                groups[answer.question.group, item].append(answer)
    return dict(sorted(groups.items()))


def _count_successes(answers: Sequence[ScoredAnswer]) -> int:
    return sum(answer.success for answer in answers)


def _format_success_rate(answers: Sequence[ScoredAnswer]) -> str:
    return f"{_count_successes(answers) / len(answers):.1%}"


def _format_mean_seconds(answers: Sequence[ScoredAnswer]) -> str:
    return f"{fmean(answer.seconds for answer in answers):.1f}"


def _tabulate_comparisons(answers: Sequence[ScoredAnswer]) -> Iterator[TableRow]:
    for (group, item), group_answers in _group_answers(answers, "comparison").items():
        shares = (f"{fmean(answer.text == option for answer in group_answers):.1%}" for option in COMPARISON_OPTIONS)
        yield (
            group,
            item,
            str(len(group_answers)),
            *shares,
            f"{run_proportion_ztest(_count_successes(group_answers), len(group_answers)):.4f}",
        )


def _tabulate_writing(answers: Sequence[ScoredAnswer]) -> Iterator[TableRow]:
    comparisons = _group_answers(answers, "comparison")
    for (group, item), own_stories in _group_answers(answers, "own story").items():
        if item == _ALL:
            yield (
                group,
                _format_mean_seconds(own_stories),
                _format_mean_seconds(comparisons[group, item]),
                _format_success_rate(own_stories),
            )


def _tabulate_opinions(answers: Sequence[ScoredAnswer]) -> list[TableRow]:
    rows: list[TableRow] = []
    for measure in _OPINION_MEASURES:
        for (group, _), group_answers in _group_answers(answers, measure).items():
            p_value = run_proportion_ztest(_count_successes(group_answers), len(group_answers))
            stars = "*" * sum(p_value < level for level in (0.1, 0.05, 0.01))
            rows.append(
                (
                    group,
                    measure,
                    str(len(group_answers)),
                    f"{_format_success_rate(group_answers)} {stars}".strip(),
                    f"{p_value:.3f}",
                )
            )
    return sorted(rows, key=lambda row: row[0])


def _tabulate_comprehension(answers: Sequence[ScoredAnswer]) -> Iterator[TableRow]:
    groups = _group_answers(answers, "accuracy")
    for item in sorted({item for _, item in groups} - {_ALL}):
        story, plot = groups["story", item], groups["plot", item]
        p_value = run_two_proportion_test(_count_successes(story), _count_successes(plot), len(story))
        difference = f"{(_count_successes(story) - _count_successes(plot)) / len(story):.1%}"
        cells = (
            _format_success_rate(story),
            _format_success_rate(plot),
            difference,
            "-" if p_value is None else f"{p_value:.3f}",
        )
        yield item, str(len(story)), *cells, _format_mean_seconds(story), _format_mean_seconds(plot)


def _tabulate_regressions(answers: Sequence[ScoredAnswer]) -> Iterator[TableRow]:
    for aid in ("story", "plot"):
        for measure in ("accuracy", "confidence"):
            if group_answers := _group_answers(answers, measure).get((aid, _ALL)):
                outcomes = [
                    answer.success if measure == "accuracy" else CONFIDENCE_SCALE.index(answer.text) + 1
                    for answer in group_answers
                ]
                fit = fit_poisson_slope(list(map(float, outcomes)), [answer.seconds for answer in group_answers])
                yield aid, measure, *((f"{fit[0]:.5f}", f"{fit[1]:.3f}") if fit else ("-", "-"))
