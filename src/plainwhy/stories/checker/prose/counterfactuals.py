"""Compare what-if claims with the counterfactuals in the evidence."""

from plainwhy.evidence.types import Counterfactual
from plainwhy.stories.checker.prose.classes import ClassResolver, get_negation_sign
from plainwhy.stories.checker.prose.features import FeatureIndex
from plainwhy.stories.checker.prose.figures import matches_value, measure_distance
from plainwhy.stories.checker.prose.numbers import parse_numbers
from plainwhy.stories.checker.prose.sentence import Mention, Sentence
from plainwhy.stories.checker.prose.text import NEGATION, compile_pattern
from plainwhy.stories.checker.prose.values import check_label, get_description
from plainwhy.stories.explanation import Finding

_MODAL = compile_pattern(r"\b(?:would|could|will|might)(?:n't)?\b|'d\b")
_SUBJECT_END = compile_pattern(r"(?: \w+)? would (?:not )?(?:have|be)\b")
_CONDITIONAL = compile_pattern(r"\bif\b|\bwould(?:n't| \w+)? have\b")
_OPEN_ENDED = compile_pattern(r"(?: [a-z]+){0,2}? or (?:less|more|lower|higher|fewer|shorter|longer|below|above)\b")
_ORIGINAL_BEFORE = compile_pattern(r"\b(?:from|instead of|rather than|not|current\w*)(?: \w+)? $")
_DIFFERENCE_BEFORE = compile_pattern(r"\bby(?: \w+)? $")
_DIFFERENCE_AFTER = compile_pattern(r"(?: \w+)? (?:more|less|fewer|higher|lower|shorter|longer)\b")
_INCREASE = compile_pattern(r"\b(?:higher|larger|longer|bigger|greater|more|older|rais\w+|increas\w+)\b")
_DECREASE = compile_pattern(r"\b(?:lower\w*|smaller|shorte\w+|less|fewer|younger|reduc\w+|decreas\w+|cut\w*)\b")
_UNCHANGED = compile_pattern(r"\b(?:still|same|unchanged|not(?: have)? change|no (?:single |small )?change)")
_GENERALIZATION = compile_pattern(r"(?:^|, )only\b|\bonly (?:if|with|by)\b|\b(?:any|every)\b(?! other)")
_CONTRAST = compile_pattern(r"\b(?:rather than|instead of) (?:\w+ )?$")


def find_what_if(sentence: Sentence, *, is_gated: bool) -> int | None:
    """Return the offset at which `sentence` starts to state what would have happened, if it does."""
    if not (is_gated or _MODAL.search(sentence.text)):
        return None
    if spans := [span for span in sentence.tags.find_modality("hypothetical") if span.end - span.start > 10]:
        return spans[0].start
    return 0 if is_gated and _CONDITIONAL.search(sentence.text) else None  # a gate must not depend on the tagger alone


def check_what_if(sentence: Sentence, start: int, features: FeatureIndex, classes: ClassResolver) -> Finding | None:
    """Check the text from offset `start`."""
    options, text = classes.case.counterfactuals or [], sentence.text
    changed = [mention for mention in sentence.mentions if mention.end > start and not _is_decided(sentence, mention)]
    if not options and not changed and NEGATION.search(text, start):
        return None
    modal = _MODAL.search(text, start)
    position = modal.start() if modal else start
    verdicts = [span for span in sentence.tags.find_roles("verdict", "target") if span.start >= start]
    verdicts = [span for span in verdicts if span.label == "verdict" or span.start > position]
    sides = [
        # The tagger can leave the "not" of "would not have" out of the verdict.
        classes.resolve_span(sentence.tags, span) * get_negation_sign(text[position : span.start])
        for span in verdicts
        if not _CONTRAST.search(text, 0, span.start)
    ]
    consequence = text[position:].split(",")[0]
    keeps_decision = (
        _UNCHANGED.search(consequence) or classes.decision in sides or (not any(sides) and NEGATION.search(consequence))
    )
    if keeps_decision:
        detail = "The evidence holds only changes that reverse the decision."
    elif _GENERALIZATION.search(text) and changed:
        detail = "The evidence holds single changes, not every change that would reverse the decision."
    elif not any(_matches_counterfactual(option, sentence, start, changed, features, classes) for option in options):
        detail = "The evidence holds no such counterfactual."
    else:
        return None
    feature = changed[0].item.feature if changed else None
    return Finding(kind="counterfactual", feature=feature, quote=sentence.quote, detail=detail)


def _is_decided(sentence: Sentence, mention: Mention) -> bool:
    """Return whether `mention` only names what is decided, as "loan" does in "your loan application would"."""
    return mention.kind == "untagged" and bool(_SUBJECT_END.match(sentence.text, mention.end))


def _matches_counterfactual(
    option: Counterfactual,
    sentence: Sentence,
    start: int,
    changed: list[Mention],
    features: FeatureIndex,
    classes: ClassResolver,
) -> bool:
    changes, text = option.feature_changes, sentence.text
    derived_names = {name for name, feature in features.schema.items() if feature.formula}
    names = {mention.item.feature for mention in changed}
    if not changed or not set(changes) - derived_names <= names <= set(changes):
        return False
    if any(span.start >= start for span in sentence.unmatched):
        return False
    is_opposite = any(classes.resolve_span(sentence.tags, span) < 0 for span in sentence.tags.find_roles("target"))
    for number in parse_numbers(text):
        if number.start < start or (number.is_percent and number.matches(abs(is_opposite - option.score))):
            continue
        item = min(changed, key=lambda mention: measure_distance(mention, number)).item
        new_value = changes[item.feature]
        if _ORIGINAL_BEFORE.search(text, 0, number.start):
            is_correct = matches_value(number, item, item.value, text)
        elif isinstance(new_value, str):
            is_correct = matches_value(
                number, item, f"{new_value} {_get_label(features, item.feature, new_value)}", text
            )
        elif number.bound or _OPEN_ENDED.match(text, number.end):  # only the exact change was scored
            is_correct = False
        elif isinstance(item.value, int | float) and (
            _DIFFERENCE_BEFORE.search(text, 0, number.start) or _DIFFERENCE_AFTER.match(text, number.end)
        ):
            is_correct = number.matches(abs(new_value - item.value))
        else:
            is_correct = matches_value(number, item, new_value, text)
        if not is_correct:
            return False
    return all(_matches_change(sentence, mention, option, features) for mention in changed)


def _get_label(features: FeatureIndex, name: str, value: object) -> str:
    feature = features.schema.get(name)
    return next((level.label for level in feature.levels if level.value == value), "") if feature else ""


def _matches_change(sentence: Sentence, mention: Mention, option: Counterfactual, features: FeatureIndex) -> bool:
    """Return whether the words around `mention` fit the new category, or the direction of the change."""
    item, new_value, text = mention.item, option.feature_changes[mention.item.feature], sentence.text
    if isinstance(new_value, str):
        label = _get_label(features, item.feature, new_value) or None
        changed_item = item.model_copy(update={"value": new_value, "label": label})
        agrees = check_label(get_description(sentence, mention), changed_item, features.schema.get(item.feature))
        return agrees is not False or bool(_ORIGINAL_BEFORE.search(text, 0, mention.start))
    if not isinstance(item.value, int | float):
        return True
    following = _MODAL.split(text[mention.end :].split(",")[0])[0].split()[:4]
    context = " ".join([*text[: mention.start].split()[-2:], sentence.get_phrase(mention), *following])
    is_increase, is_decrease = bool(_INCREASE.search(context)), bool(_DECREASE.search(context))
    return is_increase == is_decrease or is_increase == (new_value > item.value)
