"""Heuristics on column names: descriptions, protected attributes, identifiers and codes."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_INFERRED_WORDS = {"column", "flag", "date", "group"}  # what inference adds to a column's name


def _parse_word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ACRONYMS = _parse_word_set("id apr bmi dti ltv gpa gdp fico iban ip url usd eur gbp uk vat atm iq hdl ldl pso")
_AGE_WORDS = _parse_word_set("age ages aged alter leeftijd edad eta wiek idade")
_PROTECTED_WORDS = _parse_word_set(
    """
    birth birthdate birthday birthyear birthplace dateofbirth yearofbirth born dob yob agegroup ageband elderly senior
    sex gender male female woman women transgender lgbt lgbtq orientation sexuality
    race racial ethnic ethnicity hispanic latino caste tribe indigenous ancestry
    nationality citizen citizenship foreign foreigner foreignworker immigrant immigration migrant refugee visa native
    religion religious creed faith disability disabled handicap handicapped health veteran genetic political
    marital maritalstatus married marriage divorced widowed spouse relationship pstatus famsize pers
    pregnant pregnancy pregnancies maternity mother father parent parents children kids dependents dependants
    lebensalter altersgruppe geburt geburtsdatum geburtsjahr geburtsort geburtsland geschlecht famges familienstand
    verheiratet kinder gastarb gastarbeiter auslander auslaender staatsangehorigkeit staatsangehoerigkeit nationalitat
    nationalitaet herkunft ethnie konfession behinderung schwerbehindert schwanger schwangerschaft
    naissance sexe genre nationalite citoyennete etranger ethnique matrimonial matrimoniale familiale enfants grossesse
    enceinte nacimiento sexo genero raza etnia nacionalidad ciudadania extranjero discapacidad embarazo embarazada
    casado hijos orientacion geboorte geboortedatum geboortejaar geboorteland geslacht nationaliteit etniciteit afkomst
    religie geloof burgerlijke gehuwd kinderen zwanger zwangerschap geaardheid
    sesso genere nascita nazionalita cittadinanza razza religione straniero disabilita invalidita gravidanza figli
    plec urodzenia narodowosc obywatelstwo rasa religia wyznanie niepelnosprawnosc ciaza dzieci
    nascimento nacionalidade raca religiao deficiencia gravidez filhos
    """
)
_PROTECTED_PHRASES = re.compile(
    r"\b((personal|family|civil|parental) status|(national|country of) origin|skin colou?r|years old|is single"
    r"|etat civil|estado civil|union member(ship)?|mother tongue|stato civile|stan cywilny"
    # Words that are run together, such as custage and ageyrs.
    r"|(cust(omer)?|app(l|licant)?|cli(ent)?|borr(ower)?|dr(i?v|iver)|pat(ient)?|emp|user|owner|member|person|head)"
    r"(age|sex|gender|race)|(age|sex|gender|race)(yrs?|years?|grp|cat|code|cd|bin|range|sq|squared))\b"
)
_PROTECTED_VALUES = _parse_word_set(
    "male female man woman married divorced widowed hispanic caucasian muslim christian jewish hindu catholic "
    "black asian african latina indigenous protestant buddhist sikh atheist "
    "mannlich weiblich homme femme hombre mujer vrouw maschio femmina uomo kobieta mezczyzna latino"
)
# The age of one of these objects is not a protected attribute, unless the name also mentions a person.
_OBJECT_WORDS = _parse_word_set(
    "house housing home building property roof car vehicle veh account loan credit equipment machine device asset "
    "company business firm policy domain product stock invoice debt gebaude fahrzeug vehicule batiment vivienda woning"
)
_PERSON_WORDS = _parse_word_set(
    "applicant borrower customer client holder owner driver person member patient buyer user head"
)
_IDENTIFIER_WORDS = _parse_word_set(
    "id uuid guid name firstname lastname surname username email mail phone mobile address street iban ssn passport"
)
_FLAG_WORDS = _parse_word_set("is has had have was were can does did owns")
_CODE_WORDS = _parse_word_set("code zip zipcode postcode plz id cd type typ cat category")
_DATE_WORDS = _parse_word_set("date dt datum fecha timestamp")
# Nobody can change what has happened.
_HISTORY_WORDS = _parse_word_set(
    "had was were did ever prior previous prev past default defaults defaulted bankrupt bankruptcy bankruptcies "
    "delinq delinquent delinquency delinquencies derog derogatory convicted convictions failures accidents"
)


def _split_words(name: str) -> list[str]:
    spaced = re.sub(
        r"(?<=[a-zà-ÿ\d])(?=[A-ZÀ-Þ][a-zà-ÿ])|(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name
    )
    return re.sub(r"[_\-]|(?<!\d)\.|\.(?!\d)", " ", spaced).split()


def tokenize_name(name: str) -> list[str]:
    """Split `name` into lowercase words without accents or digits."""
    decomposed = unicodedata.normalize("NFKD", " ".join(_split_words(name)).casefold().replace("ł", "l"))
    return re.findall("[a-z]+", decomposed.encode("ascii", "ignore").decode())


def describe_column(name: str) -> str:
    words = _split_words(name)
    is_all_caps = name.isupper() and (
        len(words) > 1 or len(name) > 3 or name.lower() in _AGE_WORDS | _PROTECTED_WORDS | {"job", "pay"}
    )

    def normalize_case(word: str) -> str:
        is_acronym = word.lower() in _ACRONYMS or (word.isupper() and not is_all_caps)
        return word.upper() if is_acronym else word.lower()

    return f"column {name}".strip() if name.isdigit() or not words else " ".join(map(normalize_case, words))


def is_protected_name(name: str, values: Iterable[object] = ()) -> bool:
    """Return whether `name` or `values` indicate a protected attribute, which counterfactuals must not change."""
    words = tokenize_name(name)
    if _PROTECTED_WORDS.intersection(words) or _PROTECTED_PHRASES.search(" ".join(words)):
        return True
    value_words = [tokenize_name(value) for value in values if isinstance(value, str)]
    if any(map(_PROTECTED_VALUES.intersection, value_words)) or sorted(value_words) == [["f"], ["m"]]:
        return True
    if ["white"] in value_words:  # but not "white-collar"
        return True
    index = next((index for index, word in enumerate(words) if word in _AGE_WORDS), None)
    if index is None:
        return False
    # In "age at loan start", the object follows "age" without "of", so the age is the person's.
    subject = words if words[index + 1 : index + 2] == ["of"] else words[:index]
    return not _OBJECT_WORDS.intersection(subject) or bool(_PERSON_WORDS.intersection(words))


def is_flag_name(name: str) -> bool:
    return not _FLAG_WORDS.isdisjoint(tokenize_name(name)[:1])


def is_history_name(name: str) -> bool:
    return not _HISTORY_WORDS.isdisjoint(tokenize_name(name))


def is_date_name(name: str) -> bool:
    return not _DATE_WORDS.isdisjoint(tokenize_name(name))


def is_identifier_name(name: str) -> bool:
    words = tokenize_name(name)
    return bool(_IDENTIFIER_WORDS.intersection(words)) or (len(words) == 1 and words[0] in _PERSON_WORDS)


@lru_cache(maxsize=4096)
def is_code_name(name: str) -> bool:
    """Return whether `name` indicates nominal codes, such as postcodes, whose order is meaningless."""
    return not _CODE_WORDS.isdisjoint(tokenize_name(name)[-1:])


def has_inferred_description(name: str, description: str) -> bool:
    return set(tokenize_name(description)) <= {*tokenize_name(name), *_INFERRED_WORDS}
