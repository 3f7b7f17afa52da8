"""Encode the decisions for the page: a small index, and compressed chunks that are decoded on demand.

assets/store.js reads this format.
"""

import base64
import gzip
import io
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from more_itertools import intersperse
from pydantic_core import to_json

from plainwhy.data.formatting import format_value
from plainwhy.data.schema import Feature, FeatureValue, Schema
from plainwhy.evidence.types import Contribution, is_mismatch
from plainwhy.report.class_labels import ClassLabels
from plainwhy.report.summary import get_top_reason
from plainwhy.spool import ColumnSpool
from plainwhy.stories.explanation import Explanation

_FLAGS = ("fallback", "none_found", "mismatch")
_INDEX_COLUMNS = ("id", "decision", "outcome", "score", "reason", *_FLAGS)
_ANY_FEATURE = Feature(kind="text", description="")


class EncodedChunk(NamedTuple):
    rows: str
    index_columns: dict[str, list[Any]]  # a flag's column lists the rows that have it, and the others one value per row


class PayloadBuilder:
    def __init__(self) -> None:
        self._spool = ColumnSpool()
        self._row_count = self._chunk_rows = 0

    def add(self, chunk: EncodedChunk) -> None:
        """Append `chunk`. Only the last one may be shorter than the first."""
        index = chunk.index_columns | {
            flag: [self._row_count + row for row in chunk.index_columns[flag]] for flag in _FLAGS
        }
        if row_count := len(index["id"]):
            # The items of each index column as JSON, without the brackets.
            items = {name: to_json(values, inf_nan_mode="null")[1:-1] for name, values in index.items()}
            self._spool.append({"chunks": chunk.rows, **items})
            self._row_count, self._chunk_rows = self._row_count + row_count, self._chunk_rows or row_count

    def finish(self, class_labels: ClassLabels) -> tuple[str, Iterator[str]]:
        """Return the encoded index and chunks."""
        return _compress(self._iter_index_json(class_labels)), self._spool.iter_chunks("chunks")

    def _iter_index_json(self, class_labels: ClassLabels) -> Iterator[bytes]:
        yield to_json({"chunkRows": self._chunk_rows or 1, "classLabels": class_labels._asdict(), "flags": _FLAGS})[:-1]
        for name in _INDEX_COLUMNS:
            yield b",%b:[" % to_json(name)
            yield from intersperse(b",", filter(None, self._spool.iter_chunks(name)))
            yield b"]"
        yield b"}"


class ChunkEncoder:
    def __init__(self, schema: Schema | None) -> None:
        self._schema = schema
        self._index: dict[str, list[Any]] = {name: [] for name in _INDEX_COLUMNS}
        self._rows: list[dict[str, Any]] = []
        self._interned: dict[Any, int] = {}

    def add(self, explanation: Explanation) -> None:
        for flag, is_set in _get_flags(explanation).items():
            if is_set:
                self._index[flag].append(len(self._rows))
        self._index["id"].append(explanation.id)
        self._index["decision"].append(None if explanation.units == "target" else str(explanation.decision))
        self._index["outcome"].append(explanation.outcome)
        self._index["score"].append(_round_significant(explanation.score, 9))
        self._index["reason"].append(get_top_reason(explanation))
        self._rows.append(self._encode_row(explanation))

    def finish(self) -> EncodedChunk:
        content = to_json({"shared": list(self._interned), "rows": self._rows}, inf_nan_mode="null")
        return EncodedChunk(_compress([content]), self._index)

    def _intern(self, *parts: Any) -> int:
        """Return the index of `parts` in the chunk's table of distinct values, adding it if necessary."""
        return self._interned.setdefault(parts, len(self._interned))

    def _encode_row(self, record: Explanation) -> dict[str, Any]:
        schema = self._schema or record.vocabulary or Schema(features={})
        # An input's context, noise and exact value are shown only if a sentence cites it.
        cited_features = {name for sentence in record.sentences for name in sentence.features}
        return {
            "model": self._intern(
                record.outcome, record.threshold, record.units, record.base, schema.voice.unit, schema.voice.cases
            ),
            "origin": self._intern(("writer", record.writer), ("method", record.method), *record.provenance.items()),
            "sentences": [
                self._intern(sentence.text, sentence.role, tuple(sentence.features), sentence.source, sentence.repair)
                for sentence in record.sentences
            ],
            "inputs": [
                self._intern(item.feature, item.description or item.feature, item.label or _format_label(item.value))
                for item in record.contributions
            ],
            "contributions": [
                _round_significant(item.contribution, 9 if record.units == "target" else 4)
                for item in record.contributions
            ],
            "notes": {
                item.feature: [
                    _round_significant(item.noise, 2),
                    item.context,
                    item.value if item.rounded is not None else None,
                ]
                for item in record.contributions
                if item.feature in cited_features and _has_note(item)
            },
            "output": _round_significant(record.output, 9),
            "counterfactuals": [
                {
                    "changes": [
                        (name, _format_label(value, schema.features.get(name)))
                        for name, value in counterfactual.feature_changes.items()
                    ],
                    "score": _round_significant(counterfactual.score, 9),
                    "decision": counterfactual.decision,
                    **({"nearest": True} if index >= len(record.counterfactuals) else {}),
                }
                for index, counterfactual in enumerate(record.all_counterfactuals)
            ],
            "findings": [(finding.kind, finding.quote, finding.detail) for finding in record.findings],
            "recorded": record.recorded,
            "truth": record.truth,
            "language": record.language,
            **({"reasonCodes": record.reason_codes} if record.reason_codes else {}),
        }


def _get_flags(explanation: Explanation) -> dict[str, bool]:
    return {
        "fallback": any(sentence.repair == "replaced" for sentence in explanation.sentences),
        "none_found": explanation.searched and not explanation.counterfactuals,
        "mismatch": is_mismatch(explanation.recorded),
    }


def _has_note(item: Contribution) -> bool:
    return bool(item.context or item.noise or item.rounded is not None)


def _format_label(value: FeatureValue | None, feature: Feature | None = None) -> str:
    return format_value(feature or _ANY_FEATURE, value, digits=12)


def _round_significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def _compress(parts: Iterable[bytes]) -> str:
    # mtime=0 keeps the page byte-stable between runs, so that DVC detects no spurious change.
    with gzip.GzipFile(fileobj=(buffer := io.BytesIO()), mode="wb", compresslevel=6, mtime=0) as file:
        file.writelines(parts)
    return base64.b64encode(buffer.getbuffer()).decode()
