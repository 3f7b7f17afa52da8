"""Compare each number in a sentence with the evidence."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from math import prod

from plainwhy.evidence.types import Contribution
from plainwhy.stories.checker.prose.features import parse_legend
from plainwhy.stories.checker.prose.numbers import Number, parse_numbers
from plainwhy.stories.checker.prose.sentence import Mention, Sentence
from plainwhy.stories.checker.prose.text import compile_pattern, get_content_stems
from plainwhy.stories.checker.types import CheckInput, Statement
from plainwhy.stories.explanation import Finding

_SCALE_BEFORE = compile_pattern(r"""
    (?:out of(?: a possible)? |/|\d ?(?:to|-|–) ?|\d:|scale (?:of|from) |maximum of |top |\#|these |those |all |of the
    [ ]|the other |among the |(?:\d|one|two|three|four|five|six|seven|eight|nine) in )$
""")
_NOT_A_QUANTITY = compile_pattern(r"""
    (?: \w+){0,2}? (?:factors?|features?|reasons?|things|forces|drivers|variables|contributors)\b| of (?:the|these)\b
    |-hot\b|[ -](?:tenth|hundredth|fifth|quarter|third)s?\b
""")
_VALUE_LINK = compile_pattern(r"""
    [\"']?(?:,? (?:which|was|is|were|are|being|of|at|stood|stands|standing|with a value|only|just|about|around))*[ :=(]+
""")
_TIME_HORIZON = compile_pattern(r"(?: (?:within|in|over|the|next))* ")
_RANGE = compile_pattern(r" ?(?:to|-|–) ?\d")
_MULTIPLIER = compile_pattern(
    r"\b(?:(ten|hundred)s? (?:of )?)?(thousand|million|billion)s?\b|[($€£'](?:k|000)\b|000'?s\b"
)
_PLURAL_TIME_UNIT = compile_pattern(r"\b(year|month|week|hour)s\b")
_TIME_UNIT = compile_pattern(r"(?: (?:full|whole))?[ -]((?a:year|month|week|hour))s?\b")
_MIN_OWNER_CONFIDENCE = 0.85
_MULTIPLIERS = {"ten": 10, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_MAX_SUMMANDS = 4
_UNIT_FACTORS = {"year": (1 / 12, 1 / 365), "month": (12, 1 / 30), "week": (1 / 7,), "hour": (1 / 60,)}


def matches_value(number: Number, item: Contribution, value: object, text: str) -> bool:
    """Return whether `number`, which is in `text`, states `value`: that of `item`, or a counterfactual's."""
    if isinstance(value, int | float):
        unit = _TIME_UNIT.match(text, number.end)
        factors: tuple[float, ...] = (1,)
        if unit:
            own_units = _PLURAL_TIME_UNIT.findall(f"{item.description} {item.label or ''}".lower())
            is_other_unit = own_units and unit[1].lower() not in own_units  # "48 years" is not 48 months
            factors = _UNIT_FACTORS[unit[1].lower()] + (() if is_other_unit else factors)
        if scale := _MULTIPLIER.search(item.description):  # as in "in tens of thousands" or "($k)"
            words = (scale[1] or "one", scale[2] or "thousand")
            factors += (prod(_MULTIPLIERS.get(word.lower(), 1) for word in words),)
        if any(number.matches(value * factor) for factor in factors) or any(
            _RANGE.match(text, low.end) and low.value <= value <= high.value and number in (low, high)
            for low, high in pairwise(parse_numbers(text))
        ):
            return True
    wordings = [value if isinstance(value, str) else "", item.label or "" if value == item.value else ""]
    wordings.append(parse_legend(item).get(value, "") if isinstance(value, int | float) else "")
    label_numbers = list(parse_numbers(" ; ".join(wordings)))
    if _RANGE.match(text, number.end) and len(label_numbers) == 1:  # "100 to 499" is not "under 100"
        return False
    return any(number.matches(other.value) and number.bound * other.bound >= 0 for other in label_numbers)


def check_numbers(sentence: Sentence, case: CheckInput, numbers: list[Number]) -> Iterator[Statement | Finding]:
    """Yield a statement for each number that is a feature's value, and a finding for each that matches nothing."""
    text, is_gated = sentence.text, case.story_type is not None
    for number in numbers:
        if _SCALE_BEFORE.search(text, 0, number.start) or _NOT_A_QUANTITY.match(text, number.end):
            continue
        role = sentence.get_number_role(number)
        # Another tool's record has no fields for averages and the like, so those cannot be checked.
        is_figure = role != "other" or _describes_outcome(sentence, number)
        if not is_gated and not (is_figure and sentence.tags.get_modality(number.start, number.end) == "asserted"):
            continue
        owner = _find_owner(sentence, number) if role != "effect" else None
        if owner and matches_value(number, owner.item, owner.item.value, text):
            yield Statement(owner.item.feature, sentence.quote, value_agrees=True)
        elif owner:
            if not _is_confusable(sentence, number, owner, case):
                yield Statement(owner.item.feature, sentence.quote, value_agrees=False)
        elif (number.value not in (0, 1) or number.is_percent) and not _is_in_evidence(sentence, number, role, case):
            mentions = [] if _describes_outcome(sentence, number) else sentence.mentions
            nearest = min(mentions, key=lambda mention: measure_distance(mention, number), default=None)
            yield Finding(
                kind="value" if nearest else "invented",
                feature=nearest.item.feature if nearest else None,
                quote=sentence.quote,
                detail=f"Nothing in the evidence accounts for {text[number.start : number.end]}.",
            )


def measure_distance(mention: Mention, number: Number) -> int:
    return max(mention.start - number.end, number.start - mention.end, 0)


def _describes_outcome(sentence: Sentence, number: Number) -> bool:
    """Return whether `number` qualifies a target or a verdict, as in "will default within two years"."""
    return any(
        span.start <= number.start
        and (number.start < span.end or _TIME_HORIZON.fullmatch(sentence.text, span.end, number.start))
        for span in sentence.tags.find_roles("target", "verdict")
    )


def _find_owner(sentence: Sentence, number: Number) -> Mention | None:
    """Return the mention whose value `number` is stated as."""
    for mention in reversed(sentence.mentions):
        if mention.start <= number.start and mention.kind != "pronoun":
            is_linked = number.start < mention.end or _VALUE_LINK.fullmatch(sentence.text, mention.end, number.start)
            return mention if is_linked and mention.confidence > _MIN_OWNER_CONFIDENCE else None
    return None


def _is_confusable(sentence: Sentence, number: Number, owner: Mention, case: CheckInput) -> bool:
    """Return whether `number` is another figure of `owner`, or the value of a feature that shares words with it."""
    item, stems = owner.item, get_content_stems(sentence.get_phrase(owner))
    if (number.bound and not parse_legend(item)) or _RANGE.match(sentence.text, number.end):
        return False
    may_be_effect = case.story_type is None and not sentence.text.endswith(" of ", 0, number.start)
    if may_be_effect and (number.matches(item.contribution) or number.matches(-item.contribution)):
        return True
    if any(map(number.matches, _list_context_figures(item, case))):
        return True
    earlier = (other for other in parse_numbers(sentence.text[: number.start]) if other.start >= owner.start)
    if case.story_type is None and any(matches_value(other, item, item.value, sentence.text) for other in earlier):
        return True  # as in "12 vs. 20"
    return owner.confidence < 0.9 and any(
        stems & get_content_stems(other.description or other.feature)
        and matches_value(number, other, other.value, sentence.text)
        for other in case.contributions
    )


def _is_in_evidence(sentence: Sentence, number: Number, role: str, case: CheckInput) -> bool:
    text, mentioned = sentence.text, [mention.item for mention in sentence.mentions]
    is_uncertain = (
        not mentioned
        or bool(sentence.unmatched)
        or any(each.confidence <= _MIN_OWNER_CONFIDENCE for each in sentence.mentions)
    )
    sizes = [abs(item.contribution) for item in (case.contributions if is_uncertain else mentioned)]
    sizes += map(sum, combinations(sizes[:_MAX_SUMMANDS], 2))
    sizes.append(sum(abs(item.contribution) for item in mentioned))
    figures = [*sizes, *(-size for size in sizes), *_list_decision_figures(case)]
    if role == "effect":  # in percentage points
        figures += [sign * 100 * size for size in sizes for sign in (1, -1) if size < 1]
    for item in case.contributions:
        # A small integer matches some feature by chance.
        if number.value > 12 or number.value % 1 or item in mentioned or is_uncertain:
            changes = [option.feature_changes.get(item.feature) for option in case.counterfactuals or ()]
            if any(matches_value(number, item, value, text) for value in (item.value, *changes)):
                return True
            figures += _list_context_figures(item, case)
    return any(map(number.matches, figures)) or (role == "score" and case.score is None)


def _list_decision_figures(case: CheckInput) -> Iterator[float]:
    scores = [case.score, case.base, case.output, case.threshold, *(each.score for each in case.counterfactuals or ())]
    for score in scores:
        if score is not None:
            yield from (score, 1 - score)
    verdicts = case.vocabulary.voice.verdicts.values() if case.vocabulary else ()
    wordings = [str(case.outcome), str(case.opposite), *(verdict.says for verdict in verdicts)]
    yield from (number.value for number in parse_numbers(" ; ".join(wordings)))


def _list_context_figures(item: Contribution, case: CheckInput) -> Iterator[float]:
    """Yield the numbers in the feature's name and description, and its background statistics."""
    wordings = [item.feature.replace("_", " "), item.description]
    if feature := case.vocabulary and case.vocabulary.features.get(item.feature):
        wordings += [feature.says, *(level.says for level in feature.levels if level.value == item.value)]
    yield from (number.value for number in parse_numbers(" ; ".join(wordings)))
    for share in (item.context.share, item.context.overall) if item.context else ():
        if share is not None:
            yield from (share, 10 * share)
