"""Compare the category or yes-or-no value that a sentence gives a feature with the evidence."""

import re

from plainwhy.data.schema import Feature
from plainwhy.evidence.types import Contribution
from plainwhy.stories.checker.prose import models
from plainwhy.stories.checker.prose.features import get_title, list_labels, parse_legend
from plainwhy.stories.checker.prose.sentence import Mention, Sentence
from plainwhy.stories.checker.prose.text import NEGATION, compile_pattern, get_content_stems, is_summary, split_words

_BOOLEANS = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
_FLAG_DESCRIPTION = compile_pattern(r"whether\b|.*\b(?:one-hot|binary|dummy|indicator|flag|yes/no)\b")
_FLAG_NAME = re.compile(r"(?:[Ii]s|[Hh]as)[_A-Z].*|\w+_[A-Z].*")  # is_member, Region_North
_ABSENCE = compile_pattern(r"""
    \b(?:no|non|not|never|neither|nor|without|lack\w*|absen(?:t|ce)|missing|zero|false)\b|n't\b|(?<![\d.])0(?![.,]?\d)
""")
_ZERO_COUNT = compile_pattern(r"\b(?:no|without any|(?:not|n't)(?: \w+)? any|absence of any) (?!\w*\d|more|longer)")
# These name a feature without stating its value.
_COLUMN_REFERENCE = compile_pattern(r"\b(?:whether|feature|variable|type|categor\w+|indicator|level|status)\b|_")
_COPULA = compile_pattern(r"(?:,? which)? (?:is|are|was|were|being)\b[^,;]*")
_STANDARDIZED = compile_pattern(r"\b(?:standardi[sz]ed|z-scores?)\b")
_GRADE = compile_pattern(r"\b(?:(?P<high>high|elevated|above[- ](?:the )?average)|low|below[- ](?:the )?average)\b")
_SCALE_DESCRIPTION = compile_pattern(r"\bto \d")
_MIN_ENTAILMENT = 0.5
_MIN_CONTRADICTION = 0.97
_MIN_CONTRADICTION_WITH_OTHER_LABEL = 0.5


def get_flag(item: Contribution) -> bool | None:
    """Return the value of a yes-or-no feature, or None for any other feature."""
    if isinstance(item.value, bool):
        return item.value
    if isinstance(item.value, str):
        return _BOOLEANS.get(item.value.lower())
    legend = parse_legend(item)
    if legend and legend != {1: "yes"}:
        return _BOOLEANS.get(legend.get(-1 if item.value is None else item.value, "").lower())
    is_flag = legend or _FLAG_DESCRIPTION.match(item.description) or _FLAG_NAME.fullmatch(item.feature)
    return bool(item.value) if item.value in (0, 1) and not item.label and is_flag else None


def get_description(sentence: Sentence, mention: Mention) -> str:
    """Return the mention's phrase, with a following predicate that only describes it, as in "X is rented"."""
    copula = _COPULA.match(sentence.text, mention.end)
    is_description = copula and ("which" in copula[0][:8] or sentence.get_effects(mention)["described"] > 0.5)
    return sentence.text[mention.start : copula.end() if copula and is_description else mention.end]


def check_value(
    sentence: Sentence, mention: Mention, feature: Feature | None, story: list[Sentence], *, is_gated: bool
) -> bool | None:
    """Return whether the words of `mention` agree with the feature's value, or None if they state none."""
    item, phrase = mention.item, get_description(sentence, mention)
    flag = get_flag(item)
    sentences = [
        other for other in story if any(each.item is item and each.kind != "pronoun" for each in other.mentions)
    ]
    if not is_gated and (sentence is not sentences[0] or is_summary(sentence.text)):
        return None  # later mentions restate loosely
    if flag is not None and not (feature and any(level.says for level in feature.levels)):
        return _check_flag(flag, phrase, item, [other.text for other in sentences]) if mention.kind == "named" else None
    if isinstance(item.value, str) or (feature and feature.levels) or item.value in parse_legend(item):
        return check_label(phrase, item, feature)
    if not isinstance(item.value, int | float) or mention.kind != "named":
        return None
    if _STANDARDIZED.search(f"{item.feature} {item.description}"):
        grade = _GRADE.search(phrase)
        return bool(grade["high"]) == (item.value > 0) if grade and not NEGATION.search(phrase) else None
    zero = _ZERO_COUNT.search(phrase)
    following = {word.stem for word in split_words(phrase[zero.end() :])[:2]} if zero else set()
    return item.value == 0 if following & get_content_stems(f"{item.feature} {get_title(item)}") else None


def _check_flag(flag: bool, phrase: str, item: Contribution, texts: list[str]) -> bool | None:
    """`texts` holds every sentence that mentions the feature."""
    if NEGATION.search(title := get_title(item)):
        return None
    if _ABSENCE.search(phrase):
        return not flag
    if flag:
        return True
    is_title = get_content_stems(phrase) == get_content_stems(title)
    if not is_title and models.infer(f"{phrase}.", f"{title}.").entailment < _MIN_ENTAILMENT:
        return None  # another word may state the absence, as in "an invalid signature"
    # "The pool raised the price" implies that there is one, unless the story says otherwise elsewhere.
    return None if any(_ABSENCE.search(text) or _COLUMN_REFERENCE.search(text) for text in texts) else False


def check_label(phrase: str, item: Contribution, feature: Feature | None) -> bool | None:
    """Return whether `phrase` fits the category of `item`, or None if it names no category."""
    if parse_legend(item) and _SCALE_DESCRIPTION.search(item.description):
        return None  # the ends of a scale, such as "low" and "high", are used loosely
    own, others = list_labels(item, feature)
    title_stems = get_content_stems(f"{item.feature} {get_title(item)}")
    stems, is_negated = get_content_stems(phrase) - title_stems, bool(NEGATION.search(phrase))

    def measure_match(label: str) -> int:
        label_stems = get_content_stems(label) - title_stems
        return (
            len(label_stems) + is_negated if label_stems <= stems and bool(NEGATION.search(label)) == is_negated else 0
        )

    own_match, other_match = (max(map(measure_match, labels), default=0) for labels in (own, others))
    if own_match and own_match >= other_match:
        return True
    wording = max((label for label in own if re.search(r"[a-zA-Z]{3}", label)), key=len, default=None)
    if wording is None or not (stems or is_negated) or re.search(rf"(?i)\b{re.escape(wording)}", phrase):
        return None
    if other_match and feature:
        return False
    if not other_match and stems & get_content_stems(wording) and is_negated == bool(NEGATION.search(wording)):
        return None  # it gives part of a long label
    if len(parse_legend(item)) > 2 and not other_match:
        return None  # a legend's labels are too terse for the entailment model alone
    contradiction = models.infer(f"Their {get_title(item).lower()} is {wording}.", phrase).contradiction
    return (
        False if contradiction > (_MIN_CONTRADICTION_WITH_OTHER_LABEL if other_match else _MIN_CONTRADICTION) else None
    )
