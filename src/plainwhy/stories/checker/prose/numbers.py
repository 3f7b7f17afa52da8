"""Parse numbers that are rounded, spelled out, scaled or given as percentages."""

from collections.abc import Iterator
from dataclasses import dataclass

from plainwhy.stories.checker.prose.text import compile_pattern

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: n for n, word in enumerate(_SMALL.split())} | {w: 20 + 10 * n for n, w in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}
_NUMBER_WORD = "|".join(_SPELLED)
_NUMBER = compile_pattern(rf"""
    (?<![\w.])(?:(?P<digits>(?:(?<![\w%])-)?[$€£]?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?)(?!\d|st\b|nd\b|rd\b|th\b)
    (?:(?: (?!(?-i:K)))?(?P<scale>(?a:hundred|thousand|million|billion|k))\b)?
    |(?P<spelled>(?:{_NUMBER_WORD})(?:[ -](?:hundred|thousand|million)(?: and(?= (?:{_NUMBER_WORD})\b))?
    |(?:(?<=ty)|(?<=red)|(?<=and)|(?<=ion))[ -](?:{_NUMBER_WORD}))*)\b)
    (?P<percent> ?%| per ?cent\b)?
""")
_APPROXIMATION = compile_pattern(
    r"(?:about|around|roughly|approximately|nearly|almost|some|close to|just (?:over|under)|~) ?$"
)
_ABOVE = compile_pattern(r"(?:over|above|more than|greater than|at least|exceeding|>) ?$")
_BELOW = compile_pattern(r"(?:under|below|less than|fewer than|at most|up to|<) ?$")


@dataclass(frozen=True)
class Number:
    value: float
    tolerance: float  # the largest accepted difference from the actual value
    bound: int  # 1: "over 40". -1: "under 40"
    is_percent: bool
    start: int
    end: int

    def matches(self, actual: float) -> bool:
        figures = (actual, actual * 100) if self.is_percent and abs(actual) <= 1 else (actual,)
        if self.bound:
            return (figures[-1] - self.value) * self.bound >= 0
        return any(abs(figure - self.value) <= self.tolerance + 1e-9 for figure in figures)


def _parse_spelled(text: str) -> float:
    total = part = 0.0
    for word in text.lower().replace("-", " ").split():
        if word == "hundred":
            part *= 100
        elif word in _SCALES:
            total, part = total + part * _SCALES[word], 0
        else:
            part += _SPELLED.get(word, 0)
    return total + part


def parse_numbers(text: str) -> Iterator[Number]:
    for match in _NUMBER.finditer(text):
        digits = (match["digits"] or "").translate(dict.fromkeys(map(ord, ",$€£")))
        scale = _SCALES[match["scale"].lower()] if match["scale"] else 1
        value = float(digits) * scale if digits else _parse_spelled(match["spelled"])
        tolerance = 0.5 * scale * 10 ** -len(digits.partition(".")[2])
        prefix = text[max(0, match.start() - 16) : match.start()]
        is_approximate = bool(_APPROXIMATION.search(prefix))
        if is_approximate or value % 100 == 0:
            tolerance = max(tolerance, abs(value) * (0.1 if is_approximate else 0.025))
        bound = 0 if is_approximate else 1 if _ABOVE.search(prefix) else -1 if _BELOW.search(prefix) else 0
        yield Number(value, tolerance, bound, bool(match["percent"]), *match.span())
