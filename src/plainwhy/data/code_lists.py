"""Parse the lists of codes and values that a data dictionary's descriptions hold."""

import re
from collections.abc import Collection, Iterable

from babel.dates import get_month_names

from plainwhy.data.categories import CategoryMatcher
from plainwhy.data.schema import FeatureValue

_CODE = r"""(?:"[^"]+"|'[^']+'|[\w.+<>-]+)"""
_ASSIGNMENT = r"(?:\s*[=:]\s*|\s+[-–]\s+)"
# A label ends before the next code, a semicolon or an unmatched parenthesis.
_LABEL = rf"((?:\([^()]*\)|[^;()])+?)(?=(?:,|,? or|,? and)\s+{_CODE}{_ASSIGNMENT}|\s*[;)]|\.?$)"
_CODE_LABEL = re.compile(rf"(?<![^\s(;,])(?=({_CODE}){_ASSIGNMENT}{_LABEL})")
_QUOTED_LABEL = re.compile(r"""(?<![\w.])(\d+) ['"‘“]([^'"’”]+)['"’”],?""")  # 1 'Low' 2 'High'
_LABEL_FIRST = re.compile(r"(?:^|(?<=[(:;,])) *([^\W\d][\w -]*?) *= *(-?\d+)(?= *(?:[;,)]|\.?$))")  # male = 1
_VALUE_LIST = re.compile(r"\s*(?:\((.+)\)|:(.+?))\.?$")
_CONDITION = re.compile(r"(?:^|[,;:(] ?|\bor )1 if (.+?)(?=,? (?:or|and|else) 0\b|[,;] ?0\b|,? otherwise\b|\)|\.?$)")
_NUMBERED_LIST = re.compile(r"(?<![^\s(])\d+ ?[=:] ?[^;,]+[;,] ?\d+ ?[=:]")
UNKNOWN_LABEL = re.compile(
    r"\b(?:unknown|missing|not (?:known|available|applicable|provided|recorded|stated)|no data|n/?a)\b", re.I
)
_FLAG_WORDS = {"true": "yes", "false": "no"}


def normalize_code_list(text: str, values: Iterable[FeatureValue]) -> str:
    """Rewrite the usual forms of a list as "1 = own; 2 = rent", and drop a final list that only repeats `values`."""
    matcher = CategoryMatcher(values := list(values))

    def is_value(word: str) -> bool:
        return bool(matcher.find_matches(word.strip(" \"'")))

    text = re.sub(rf"\b(?:value|code|level) (?={_CODE} ?[=:])", "", text, flags=re.I)
    if match := _CONDITION.search(text):
        return f"whether {match[1]}: 1 = yes; 0 = no"
    text = re.sub(rf"({_CODE}) means ", lambda match: f"{match[1]} = " if is_value(match[1]) else match[0], text)
    text = re.sub(r"(?<=\d)([-–]) (?=[^\W\d])", r" \1 ", text)
    if spaced := [re.escape(value) for value in values if isinstance(value, str) and " " in value]:
        text = re.sub(rf"(?<![\w\"'])({'|'.join(spaced)}){_ASSIGNMENT}", r'"\1" = ', text)
    for pattern, replacement in ((_QUOTED_LABEL, r"\1 = \2;"), (_LABEL_FIRST, r" \2 = \1")):
        text = pattern.sub(replacement, text) if len(pattern.findall(text)) > 1 else text
    # A list may be separated by dashes, bars or line breaks, which reading the table has turned into spaces.
    separator = rf"(?: (?:--|[|/•*])|(?<=[\w)])(?<! or)(?<! and)) (?=({_CODE}) ?[=:] ?\S)"
    text = re.sub(separator, lambda match: "; " if is_value(match[1]) else match[0], text)
    # A description that opens with a value, and assigns it no label, only lists the values.
    if (match := re.match(rf"({_CODE})(?:,| or| ?/) ", text)) and is_value(match[1]) and match[1][0] in "\"'":
        return ""
    if (match := _VALUE_LIST.search(text)) and not re.search("[=:]", match[1] or match[2]):
        items = re.split(r",? or |,? and |[,/;]", match[1] or match[2])
        text = text[: match.start()] if len(items) > 1 and 2 * sum(map(is_value, items)) >= len(items) else text
    return text


def parse_code_labels(text: str, values: Iterable[FeatureValue]) -> tuple[dict[FeatureValue, str], int]:
    """Return the labels in a list such as "1 = own; 2 = rent", and the index in `text` where the list starts."""
    matcher = CategoryMatcher(values)
    labels: dict[FeatureValue, str] = {}
    pairs: list[re.Match[str]] = []
    for match in _CODE_LABEL.finditer(text):
        codes = matcher.find_matches(match[1].strip("\"'"))
        if pairs and labels and match.start() < pairs[-1].end(2):
            continue  # inside the previous label, as in "1 = 15 - 30 minutes"
        if len(codes) == 1:
            labels.setdefault(codes[0], match[2].strip(" \"'"))
        if len(codes) == 1 or "=" in text[match.end(1) : match.start(2)]:
            pairs.append(match)
    # A list's codes may not be the column's, as when the table holds the labels. It is still not the description.
    start = numbered.start() if (numbered := _NUMBERED_LIST.search(text)) else len(text)
    if not labels:
        return {}, start
    is_assignment = text[pairs[0].end(1) : pairs[0].start(2)].strip() == "=" or UNKNOWN_LABEL.fullmatch(pairs[0][2])
    if len(pairs) == 1 and not is_assignment:
        return {}, start  # a single dash or colon is ordinary punctuation
    if set(map(str.casefold, labels.values())) == set(_FLAG_WORDS):
        labels = {code: _FLAG_WORDS[label.casefold()] for code, label in labels.items()}
    # Two codes with one label could not be told apart in a story.
    return labels if len(set(labels.values())) == len(labels) else {}, pairs[0].start()


def label_months(description: str, values: Collection[FeatureValue]) -> dict[FeatureValue, str]:
    """Return the names of the months, if the column holds a month's number or abbreviation."""
    if not re.search(r"^month\b| month(?: of (?:the )?year)?$", description) or re.search(
        r"\b(per|last|of the|a) month$", description
    ):
        return {}
    names = get_month_names("wide", locale="en")
    by_code: dict[object, str] = {
        code: names[number] for number in names for code in (number, names[number][:3].lower())
    }
    labels = {value: by_code.get(value.lower() if isinstance(value, str) else value, "") for value in values}
    return labels if all(labels.values()) else {}
