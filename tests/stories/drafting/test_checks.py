import subprocess
import sys

import pytest

from plainwhy.stories.drafting import check_draft, check_form
from tests.stories.phrase_cases import build_case


@pytest.mark.parametrize(
    ("entry", "form", "text"),
    [
        ("loan purpose: new car", "says", "your loan is for a new car"),
        ("main asset: real estate", "says", "your main asset is real estate"),
        ("mother's job: services", "says", "your mother works in services"),
        ("guardian: father", "says", "your guardian is your father"),
        ("payment plans: with a store", "says", "you have payment plans with a store"),
        ("payment plans: with a store", "phrase", "payment plans with a store"),
        ("amount charged to the customer monthly [$]", "says", "you are charged {value} monthly"),
        ("entry for “whether the loan is secured”: no", "says", "your loan is not secured"),
        ("entry for “plays an instrument”: no", "says", "you do not play an instrument"),
        ("free time", "high", "more free time"),
        ("free time", "low", "less free time"),
    ],
)
def test_faithful_draft_is_accepted(entry, form, text):
    key, schema = build_case(entry, form)
    assert check_draft(key, text, schema) is None


@pytest.mark.parametrize(
    ("entry", "form", "text"),
    [
        ("amount of the loan request [$]", "says", "you owe {value} on your loan request"),
        ("number of credit lines", "says", "you have {value} credit cards"),
        ("number of delinquent credit lines", "says", "you have {value} credit lines"),
        ("monthly charges", "says", "you have {value} monthly charges"),
        ("debt-to-income ratio [%]", "says", "you have an income-to-debt ratio of {value}"),
        ("number of credit lines", "high", "fewer credit lines"),
        ("number of credit lines", "low", "more credit lines"),
        ("number of credit lines", "missing", "you did not tell us your credit lines"),
        ("number of loans at this bank: 6 or more", "says", "you have more than 6 loans at this bank"),
        ("savings: under 100 DM", "says", "you have 100 DM in savings"),
        ("loan purpose: new car", "says", "you have a new car"),
        ("loan purpose: repairs", "says", "your loan is for a repairs"),
        ("guarantor or co-applicant: guarantor", "says", "you are the guarantor"),
        ("mother's job: teacher", "says", "you are a teacher"),
        ("housing: rented", "says", "you have a housing of rented"),
        ("housing: rented", "says", "you have a rented house"),
        ("mother's job: health", "says", "your mother's job is health"),
        ("mother's job: at home", "says", "your mother works at home"),
        ("guarantor or co-applicant: none", "says", "you are not a guarantor or co-applicant"),
        ("number of contacts performed", "says", "you have performed {value} contacts"),
        ("amount charged to the customer monthly [$]", "says", "you charge {value} monthly"),
        ("chest pain type: asymptomatic", "says", "you have asymptomatic chest pain"),
        ("reason to choose this school: course", "says", "your reason to choose this school is course"),
        ("home to school travel time: over 1 hour", "says", "your home is for school travel time over 1 hour"),
        ("entry for “whether the loan is secured”: no", "says", "you do not have a loan secured"),
        ("contact type: cellular", "says", "you use cellular contact"),
        ("entry for “did client provide phone”: no", "says", "you did not provide a phone for the client"),
        ("free time", "high", "less free time"),
        ("free time", "low", "more free time"),
        ("entry for “whether the customer has a partner”: no", "says", "you have a partner"),
        ("entry for “whether the customer has a partner”: yes", "says", "you have no partner"),
        ("entry for “whether the customer has multiple lines”: no", "says", "you have no multiple lines"),
    ],
)
def test_well_formed_draft_with_shifted_meaning_is_rejected(entry, form, text):
    key, schema = build_case(entry, form)
    assert check_form(key, text, schema) is None
    assert check_draft(key, text, schema)


@pytest.mark.parametrize(
    ("text", "expected_reason"),
    [
        ("", "empty"),
        ("your term is long", "exactly once"),
        ("your term is {value} or {value}", "exactly once"),
        ("your {name} is {value}", "brace"),
        ("your term is {value}. It is long", "sentence end"),
        ("your term is {value} because you asked", "single clause"),
        ("your term is {value}, not 12", "12"),
        ("your term is {value} months", "repeats the unit"),
    ],
)
def test_malformed_phrase_is_rejected(text, expected_reason):
    key, schema = build_case("loan term [months]")
    assert expected_reason in check_form(key, text, schema)


def test_checks_do_not_import_torch():
    code = "import sys, plainwhy.stories.drafting; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
