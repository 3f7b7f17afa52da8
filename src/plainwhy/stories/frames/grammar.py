"""Word classes and determiners. The classes are closed, so an unknown word fits no sentence frame."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from plainwhy.data.noun_phrases import PERSON, TIME_UNIT
from plainwhy.stories.english import is_plural

BOUND = {"<": "under", ">": "over", "<=": "at most", ">=": "at least", "less or equal to": "at most"}
PREPOSITION = "(?:of|in|on|at|for|to|with|from|by|during|within|since|after|before|per)"
PARTICIPLE = r"(?:(?:ever |previously |already )?(?:\w{3,}ed|been|had|made|(?:re)?paid|taken))"
GRADE = r"(?:very )?(?:low|high|moderate|medium|good|bad|poor|fair|excellent|normal|abnormal|average|small|large)"
PLACEHOLDER = re.compile(
    r"\b(others?|unknown|missing|misc\w*|n/?a|nan|undefined|unspecified|\w+ known|\w+ stated)$", re.I
)

# A person does not "have" these: "you have a last contact duration of", "you have a low distance".
NOT_POSSESSED = re.compile(
    r"\b(last|first|main|distance|location|date|day|month|year|reason|outcome|requested|median|co-\w+)\b"
)

_QUANTITY = re.compile(
    r"(?:(?:under|over|(?:less|fewer|more|greater) than|at least|at most|up to) (?:an? (?=year|month|week|day|hour))?"
    r"|(?=[$€£]?\d))(?:[$€£]?\d[\d,.]*%?(?: (?:to|or) [$€£]?\d[\d,.]*%?)?)?"
    r"(?P<unit> ?(?!or\b)[A-Za-z]+)?(?: of [a-z]+ [a-z]+)?(?: or (?:more|less|fewer))?"
)
_ADJECTIVE = re.compile(
    rf"{GRADE}|overdrawn|expired|closed|active|inactive|urban|rural|suburban|fixed|variable|flat|primary|secondary"
    r"|tertiary|higher|basic|standard|premium|monthly|annual|yearly|private|public|month-to-month|(?:full|part)-time"
    r"|(?:one|two|three|four|five|\d+)[ -](?:year|month)"
)
_PERSONAL_ADJECTIVE = (
    "(?:male|female|married|single|divorced|separated|widowed|unmarried|never[ -]married|retired|unemployed|employed"
    "|self-employed|highly qualified|skilled|unskilled|non-single|foreign)"
)
_PERSONAL_NOUN = (
    "(?:man|woman|manager|teacher|nurse|student|employee|official|worker|resident|non-resident|technician|executive"
    "|professional|entrepreneur|engineer|doctor|lawyer|driver|pensioner|citizen|smoker|member|\\w*owner|veteran)"
)
_MASS_NOUN = re.compile(
    r"(?:re)?training|housing|billing|parking|moving|refinancing|furniture|equipment"
    r"|insurance|health|support|access|security|protection|time|debt|credit|estate"
    r"|experience|consumption|pressure|cholesterol|sugar|overtime|travel|internet|cash|satisfaction|pain|angina"
    r"|hypertension|diabetes|disease|backup|tuition|consolidation|maintenance|electricity|tv|energy|asthma|education|service|improvement"
)
_COUNT_NOUN = re.compile(
    r"account|address|[\w-]*applicant|appliance|boat|building|car|card|claim|contract|degree|deposit|disability|email"
    r"|employer|garage|guarantor|holiday|home|house|job|licen[cs]e|limit|loan|mortgage|overdraft|partner|\w*phone|plan"
    r"|policy|property|provider|purchase|radio|rating|relationship|salary|scholarship|score|spouse|subscription|term"
    r"|vacation|vehicle|wedding|balance|ratio|rate|share|index|amount|value|price|cost|level|premium|payment|weight"
    r"|count|percentage|population|grade|apartment|motorcycle|computer|tenure|history|duration|income|venture|business"
)
_NEEDS_DETERMINER = re.compile(
    r"(current|present|existing|oldest|newest|latest|own|address|job|loan|account|mortgage"
    r"|property|employer|residence|contract|checking|house|car|vehicle|policy)\b"
)
_NOT_IN_NOUN_PHRASE = re.compile(
    rf"[^\w -]|_| - |^(?:{PREPOSITION}|an?|\d\S*) |\b(?:(?<!-){PERSON}|whether|if|is|are|was|were|has|have"
    r"|had|does|did|how|what|when|which|who|that|not?|non|never|without|than|their|his|her|they|you|your|indicat\w+"
    r"|flag|code|log|\w+selves|excluding|including)\b"
)
_COMPLETE_OBJECT = r"(?:the|your|this|an?|another) |(?:home|work|school|default|arrears|use|employment|business)$"
_MAX_WORDS = 10


@dataclass(frozen=True)
class Subject:
    """Whom an entry is about: the reader, one of the reader's relatives, or, if `name` is empty, nobody."""

    name: str

    @property
    def is_reader(self) -> bool:
        return self.name == "you"

    @property
    def possessive(self) -> str:
        return "your" if self.is_reader else f"{self.name}'s" if self.name else "the"

    @property
    def be(self) -> str:
        return f"{self.name} {'are' if self.is_reader else 'is'}"

    @property
    def have(self) -> str:
        return f"{self.name} {'have' if self.is_reader else 'has'}"


def split_subject(description: str, *, is_personal: bool) -> tuple[Subject, str]:
    if is_personal and (match := re.fullmatch(r"(mother|father|spouse|partner|guarantor)['’]s (.+)", description)):
        return Subject(f"your {match[1]}"), match[2]
    return Subject("you" if is_personal else ""), description


def is_noun_phrase(text: str) -> bool:
    """Return whether `text` is a short noun phrase without a clause, a negation, an owner or punctuation."""
    return 0 < len(text.split()) <= _MAX_WORDS and not _NOT_IN_NOUN_PHRASE.search(text)


def combine(*parts: str | Iterable[str]) -> list[str]:
    """Return every phrase that takes one option from each part."""
    options = [[part] if isinstance(part, str) else part for part in parts]
    return [" ".join(filter(None, words)) for words in product(*options)]


def get_quantity_unit(label: str) -> str | None:
    """Return the unit of a label such as "4 to 6 years", "" for a bare count, or None if it is not a quantity."""
    match = _QUANTITY.fullmatch(label)
    if not match or not re.search(r"\d| an? ", label):
        return None
    return (match["unit"] or "").strip() or "".join(re.findall("[$€£%]", label)[:1])


def is_adjective(label: str) -> bool:
    return bool(_ADJECTIVE.fullmatch(label))


def describe_person(label: str) -> list[str]:
    """Return `label` as it follows "you are": "married", "a single woman". Empty if it does not describe a person."""
    if re.fullmatch(rf"(?:not )?{_PERSONAL_ADJECTIVE}(?: or {_PERSONAL_ADJECTIVE})?", label):
        return [label]
    noun = rf"(?:(?:{_PERSONAL_ADJECTIVE}|senior|active)(?: or {_PERSONAL_ADJECTIVE})? )?{_PERSONAL_NOUN}"
    if re.fullmatch(rf"not an? {noun}", label):
        return [label]
    return [f"{choose_article(label)} {label}"] if re.fullmatch(rf"{noun}(?: or {noun})?", label) else []


def choose_article(phrase: str) -> str:
    return "an" if re.match(r"(?!us[ea]|uni[tvqo]|uti|eu|one\b)[aeiou]|hour|8|1[18]\b|[FHLMNRSX][A-Z]", phrase) else "a"


def add_article(phrase: str) -> list[str]:
    """Return the indefinite forms of a noun phrase: "a new car", "repairs". Empty if its noun is unknown."""
    head = re.split(rf" {PREPOSITION} ", phrase)[0]
    noun = head.split(" or ")[0].rpartition(" ")[2].casefold()
    with_article = f"{choose_article(phrase)} {phrase}"
    if re.match("an? ", phrase) or is_plural(noun):
        return [phrase]
    if _COUNT_NOUN.fullmatch(noun):
        return [with_article]
    return [phrase] if _MASS_NOUN.fullmatch(noun) else []


def has_bare_noun(phrase: str) -> bool:
    """Return whether a preposition's object may lack its determiner, as in "dependents in family"."""
    objects = re.findall(rf" (?!per ){PREPOSITION} (?=(.+?)(?: {PREPOSITION} |$))", f" {phrase}")
    return not all(re.match(_COMPLETE_OBJECT, text) or text in add_article(text) for text in objects)


def add_determiners(phrase: str, possessive: str) -> str:
    """Return `phrase` with the determiners that a dictionary omits: "at present job" becomes "at your present job"."""

    def add_determiner(match: re.Match[str]) -> str:
        noun = match[2]
        if re.match(rf"(last|past) (\w+ )?{TIME_UNIT}?$|(company|bank)$", noun):
            return f"{match[1]} the "
        needs_determiner = _NEEDS_DETERMINER.match(noun) and not is_plural(noun)
        return (
            f"{match[1]} {possessive} " if needs_determiner and not _MASS_NOUN.fullmatch(noun.split()[-1]) else match[0]
        )

    return re.sub(rf"\b(?!per )({PREPOSITION}) (?=(.+?)(?: {PREPOSITION} |$))", add_determiner, phrase)
