import pytest

from plainwhy.data.schema import Feature, Schema
from plainwhy.data.schema_io import load_schema, mark_immutable, save_schema
from plainwhy.errors import InputError
from tests import credit

# Row count per level, from Grömping's corrected table, for the columns that the original codebook mislabels.
CORRECTED_LEVEL_COUNTS = {
    "checking_account": {"none": 274, "overdrawn": 269, "0 to 199 DM": 63},
    "credit_history": {"late payments in the past": 40, "all loans at this bank repaid on time": 293},
    "purpose": {"other": 234, "new car": 103, "used car": 181, "business": 12},
    "savings": {"none known": 603, "under 100 DM": 103, "1,000 DM or more": 183},
    "installment_rate": {"35% of spare income or more": 136, "under 20% of spare income": 476},
    "personal_status_sex": {"married or widowed man": 548, "single woman": 92},
    "property": {"none known": 282, "car or other": 232, "real estate": 154},
    "housing": {"for free": 179, "rented": 713, "owned": 108},
    "dependants": {"3 or more": 155},
    "foreign_worker": {"foreign worker": 37},
}


@pytest.mark.parametrize("name", CORRECTED_LEVEL_COUNTS)
def test_german_credit_schema_uses_corrected_labels(name):
    counts = credit.load_table()[name].value_counts()
    counts_by_label = {level.label: counts[level.value] for level in credit.SCHEMA.features[name].levels}
    assert counts_by_label.items() >= CORRECTED_LEVEL_COUNTS[name].items()


@pytest.mark.parametrize(("example", "feature_count"), [("student", 30), ("fifa", 18)])
def test_example_schema_loads(example, feature_count):
    assert len(load_schema(credit.REPOSITORY_ROOT / "examples" / example / "schema.yaml").features) == feature_count


def test_load_schema_rejects_would_phrase_describing_other_class(tmp_path):
    text = (credit.REPOSITORY_ROOT / "examples/student/schema.yaml").read_text()
    (tmp_path / "schema.yaml").write_text(text.replace("would: expected you to fail", "would: expected a pass"))
    with pytest.raises(InputError, match='"fail" has would: expected a pass, which resembles the verdict "pass"'):
        load_schema(tmp_path / "schema.yaml")


@pytest.mark.parametrize(
    ("feature_options", "expected_change"), [({}, "never"), ({"change": "any"}, "any"), ({"change": "up"}, "up")]
)
def test_age_is_immutable_unless_schema_sets_change(tmp_path, feature_options, expected_change):
    save_schema(
        tmp_path / "schema.yaml", Schema(features={"x1": Feature(kind="number", description="age", **feature_options)})
    )
    assert mark_immutable(load_schema(tmp_path / "schema.yaml"), []).features["x1"].change == expected_change
