"""Numeric metrics of each story. The gate uses only these, so no text is retained or appears in its results."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from babel.numbers import get_decimal_symbol

from plainwhy.data.column_names import has_inferred_description
from plainwhy.evidence.types import is_mismatch
from plainwhy.gates.consistency import compute_additivity_gap, compute_score_gap, is_decision_consistent
from plainwhy.parallel import map_jsonl_chunks
from plainwhy.stories.catalog import SOURCE_LANGUAGE, load_catalog
from plainwhy.stories.explanation import Attempt, Explanation
from plainwhy.stories.readability import compute_flesch_kincaid

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_SLOT = re.compile(r"\{\s*\w*\s*\}")
_QUOTATION = re.compile("[“„«][^“”„«»]*[”“»]")
_CODE = re.compile(r"[a-z][A-Z]|[A-Za-z]\d|\w_\w")  # DebtCon, A11, num_late
MAX_STATED_DIGITS = 6
_JARGON = re.compile(
    r"\b(shap|shapley|log[- ]odds|logit|counterfactual|feature importance|attribution|base value|classifier|one-hot)"
    r"s?\b"
)


class StoryMetrics(NamedTuple):
    id: str
    words: int | None  # word count; None if the story is blank
    grade: float  # Flesch-Kincaid grade level
    has_grade: bool  # the grade is for lay readers of English
    sentences: int  # sentence count
    findings: int  # number of fact-check violations
    additivity_gap: float  # relative error between the output and the base value plus the contributions
    score_gap: float  # relative error between the score and the output, on the score's scale
    wrong_decision: int  # 1 if the decision does not follow from the score and the threshold
    baseline: int  # 1 if the story type is "baseline"
    altered: int  # 1 if the text differs from the concatenated sentences
    slots: int  # number of unfilled placeholders
    jargon: int  # number of jargon terms
    raw_decimals: int  # 1 if it states an unrounded number
    raw_names: int  # 1 if it shows a column's name or a code that the dictionary describes
    mismatch: int | None  # None if production recorded nothing for this row
    # The number of reason sentences, of those that the LLM was asked to word, and of those in its own words.
    reasons: int
    drafted: int
    by_llm: int


def compute_story_metrics(explanation: Explanation, *, drafted_ids: Collection[str] = ()) -> StoryMetrics:
    """Measure one story. `drafted_ids` holds the phrases that the LLM was asked for."""
    story = explanation.story or ""
    words = story.split()
    reasons = [sentence for sentence in explanation.sentences if sentence.role in ("reason", "counterweight", "free")]
    # A template sentence does not count against the LLM if its fact was never asked for, as when the schema words it.
    drafted = [
        sentence
        for sentence in reasons
        if sentence.source == "llm"
        or (
            sentence.source == "template"
            and (sentence.repair or not (drafted_ids and sentence.claim) or sentence.claim in drafted_ids)
        )
    ]
    jargon = _JARGON.findall(story.lower()) if explanation.audience == "person" else []
    return StoryMetrics(
        id=explanation.id,
        words=len(words) or None,
        grade=compute_flesch_kincaid(story),
        has_grade=explanation.audience != "scientist" and explanation.language == SOURCE_LANGUAGE,
        sentences=len(explanation.sentences),
        findings=len(explanation.findings),
        additivity_gap=compute_additivity_gap(explanation),
        score_gap=compute_score_gap(explanation),
        wrong_decision=int(not is_decision_consistent(explanation)),
        baseline=int(explanation.story_type == "baseline"),
        altered=int(words != " ".join(sentence.text for sentence in explanation.sentences).split()),
        slots=_count_writer_terms(_SLOT.findall(story), explanation),
        jargon=_count_writer_terms(jargon, explanation),
        raw_decimals=int(_has_raw_decimal(explanation)),
        raw_names=int(_has_raw_name(explanation)),
        mismatch=int(is_mismatch(explanation.recorded)) if explanation.recorded else None,
        reasons=len(reasons),
        drafted=len(drafted),
        by_llm=sum(sentence.source == "llm" for sentence in reasons),
    )


def measure_stories(path: Path, attempts: Iterable[Attempt]) -> Iterator[StoryMetrics]:
    """Yield the metrics of each story in the file. `attempts` are those of its writer."""
    create_processor = partial(_create_chunk_measurer, {attempt.request for attempt in attempts})
    return chain.from_iterable(map_jsonl_chunks(path, Explanation, create_processor))


def _create_chunk_measurer(drafted_ids: Collection[str]) -> Callable[[Iterable[Explanation]], list[StoryMetrics]]:
    return lambda explanations: [compute_story_metrics(item, drafted_ids=drafted_ids) for item in explanations]


@cache
def _compile_decimal_pattern(language: str) -> re.Pattern[str]:
    return re.compile(rf"(\d+){re.escape(get_decimal_symbol(load_catalog(language).locale))}(\d{{3,}})")


def _has_raw_decimal(explanation: Explanation) -> bool:
    """Return whether a reason has a number of more than six digits with three or more decimals."""
    # A what-if is never rounded, and a quoted cell is text.
    text = " ".join(
        sentence.text for sentence in explanation.sentences if sentence.role not in ("counterfactual", "decision")
    )
    numbers = _compile_decimal_pattern(explanation.language).findall(_QUOTATION.sub("", text))
    return any(len((whole + decimals).lstrip("0")) > MAX_STATED_DIGITS for whole, decimals in numbers)


@cache
def _is_english(text: str) -> bool:
    return not _load_word_list().unknown(re.findall(r"[^\W\d]+", text))


@cache
def _load_word_list() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()


def _has_raw_name(explanation: Explanation) -> bool:
    """Return whether the story shows a column's name or a level's code, although there is a data dictionary."""
    features = explanation.vocabulary.features if explanation.vocabulary else {}
    raw_texts = []
    for name, feature in features.items():
        if feature.described is None:
            continue
        if _CODE.search(name) and name not in feature.description:
            raw_texts.append(name)
        if (
            not feature.described
            and has_inferred_description(name, feature.description)
            and not _is_english(feature.description)
        ):
            raw_texts.append(feature.description)
        codes = (level.value for level in feature.levels if isinstance(level.value, str))
        raw_texts += [
            code
            for code in codes
            if _CODE.search(code) and " " not in code and all(code not in level.label for level in feature.levels)
        ]
    return any(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", explanation.story) for text in raw_texts)


def _count_writer_terms(terms: list[str], explanation: Explanation) -> int:
    """Count the `terms` that do not come from the user's data, such as a column named "marketing attribution"."""
    if not terms:
        return 0
    user_values = [explanation.decision, explanation.outcome, explanation.opposite]
    for item in explanation.contributions:
        user_values += [item.feature.replace("_", " "), item.description, item.value, item.label]
    for counterfactual in explanation.counterfactuals:
        user_values += counterfactual.feature_changes.values()
    if explanation.vocabulary:
        # Remove the schema's {value} slots, so that they do not mask an unfilled one.
        user_values.append(explanation.vocabulary.model_dump_json(exclude_defaults=True).replace("{value}", ""))
    text = "\n".join(map(str, user_values)).lower()
    user_terms = {*_SLOT.findall(text), *_JARGON.findall(text)}
    return sum(term.lower() not in user_terms for term in terms)
