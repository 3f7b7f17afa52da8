"""Read a batch of decisions, with its set-aside rows and the vocabulary for its features and classes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from plainwhy.data.formatting import format_value
from plainwhy.data.schema import Feature, FeatureValue, Schema, Voice
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.evidence.types import Contribution, Evidence
from plainwhy.files import read_jsonl
from plainwhy.governance.decision_table import DecisionTable, read_decision_table
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.vocabulary import build_vocabulary

VOCABULARY_SAMPLE_ROWS = 500  # the records that the vocabulary is collected from


class _RecordWithVocabulary(Evidence):
    vocabulary: Schema | None = None


@dataclass(frozen=True)
class Batch:
    source: str
    table: DecisionTable
    sample: Sequence[Evidence] = ()  # the first records, whole
    set_aside_counts: Counter[str | None] = field(default_factory=Counter)  # by the column at fault


def read_batch(path: Path, set_aside: Path | None = None) -> Batch:
    """Read an explanations or evidence file. `set_aside` defaults to the file that `plainwhy explain` writes."""
    table = read_decision_table(path)
    set_aside = set_aside or path.with_suffix(".set-aside.jsonl")
    counts = count_set_aside(read_jsonl(set_aside, SetAsideRow) if set_aside.is_file() else ())
    return Batch(
        str(path), table, list(islice(read_jsonl(path, _RecordWithVocabulary), VOCABULARY_SAMPLE_ROWS)), counts
    )


def count_set_aside(rows: Iterable[SetAsideRow]) -> Counter[str | None]:
    return Counter(row.column for row in rows)


def collect_vocabulary(batches: Sequence[Batch], schema: Schema | None = None) -> AlertVocabulary:
    """Return the vocabulary of `schema`, completed from the records. A later batch's entries take precedence."""
    records = [record for batch in batches for record in batch.sample or [batch.table.first]]
    vocabularies = [vocabulary for record in records if (vocabulary := getattr(record, "vocabulary", None))]
    vocabularies += [schema] if schema else []
    voice = vocabularies[-1].voice if vocabularies else Voice()
    vocabulary = build_vocabulary(
        Schema(voice=voice, features={name: item for each in vocabularies for name, item in each.features.items()}),
        SOURCE_LANGUAGE,
    )
    names, units, nominal_features = dict[str, str](), dict[str, str](), set[str]()
    labels: dict[tuple[str, FeatureValue], str] = {}
    for item in (item for record in records for item in record.contributions):
        names[item.feature] = item.description or item.feature
        if item.context and not item.context.is_quantile:
            nominal_features.add(item.feature)
        if (unit := _parse_unit(item)) is not None:
            units[item.feature] = unit
        if item.value is not None and item.label:
            labels[item.feature, item.value] = item.label
    for name, feature in vocabulary.features.items():
        names[name], units[name] = feature.description, feature.unit
        labels |= {(name, level.value): format_value(feature, level.value) for level in feature.levels}
        (nominal_features.add if _is_nominal(feature) else nominal_features.discard)(name)
    name_counts = Counter(names.values())
    return AlertVocabulary(
        names={name: text if name_counts[text] == 1 else f"{text} ({name})" for name, text in names.items()},
        units=units,
        value_labels=labels,
        nominal_features=frozenset(nominal_features),
        class_labels=vocabulary.voice.map_class_labels(),
        adverse_classes=tuple(name for name, verdict in voice.verdicts.items() if not verdict.welcome),
        estimate_unit=voice.unit,
    )


def _is_nominal(feature: Feature) -> bool:
    return feature.kind != "number" or feature.nominal


def _parse_unit(item: Contribution) -> str | None:
    """Return the unit of a label such as "1,597 DM", since an evidence file has no vocabulary."""
    number, _, unit = (item.label or "").partition(" ")
    return (
        unit
        if item.value != 1 and not isinstance(item.value, str) and number.replace(",", "") == str(item.value)
        else None
    )
