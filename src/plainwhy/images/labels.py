"""Read true labels, which select the misclassified images."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from plainwhy.data.raw_table import normalize_text, quote_text
from plainwhy.data.tables import read_table
from plainwhy.errors import DataError, suggest_close_match

# A table with the columns photo and label, or {photo: label}. An image may have several true labels.
TrueLabels = Path | str | Mapping[str, str | Sequence[str]]


def resolve_true_labels(
    labels: TrueLabels, image_paths: Sequence[Path], classes: Sequence[str]
) -> dict[Path, list[str]]:
    """Return the true classes by image. An unknown label is an error: "cat" would mark every "tabby" as wrong."""
    classes_by_spelling, paths_by_suffix = defaultdict(list), defaultdict(list)
    for name in classes:
        for spelling in {name, *name.split(", ")}:
            classes_by_spelling[normalize_text(spelling.replace("_", " "))].append(name)
    for image_path in image_paths:
        parts = image_path.resolve().parts
        for suffix in {image_path, Path(image_path.stem), *(Path(*parts[start:]) for start in range(len(parts)))}:
            paths_by_suffix[suffix].append(image_path)
    true_labels: dict[Path, list[str]] = {}
    for image_name, label in _read_label_pairs(labels):
        matches = paths_by_suffix.get(Path(image_name.replace("\\", "/")), [])
        if len(matches) > 1:
            raise DataError(
                f"The labels name {quote_text(image_name)}, which fits {len(matches)} files. Add its directory."
            )
        if not (matches and label):
            continue
        true_classes = [label] if label in classes else classes_by_spelling.get(normalize_text(label.replace("_", " ")))
        if not true_classes:
            hint = suggest_close_match(normalize_text(label), classes_by_spelling)
            raise DataError(f"The label {quote_text(label)} is no class of the classifier. Use its own names.{hint}")
        true_labels[matches[0]] = list(dict.fromkeys(true_labels.get(matches[0], []) + true_classes))
    if not true_labels:
        raise DataError("The labels name none of the photographs. Give each file's name in the column photo.")
    return true_labels


def _read_label_pairs(labels: TrueLabels) -> list[tuple[str, str]]:
    if isinstance(labels, Mapping):
        label_lists = {
            image_path: [image_labels] if isinstance(image_labels, str) else image_labels
            for image_path, image_labels in labels.items()
        }
        return [(str(image_path), label) for image_path, image_labels in label_lists.items() for label in image_labels]
    table = read_table(Path(labels), expected=("photo", "label"))
    image_names, label_names = (table.get_column(name).text.to_pylist() for name in ("photo", "label"))
    if table.ragged_rows:
        raise DataError(
            f"{table.format_location(min(table.ragged_rows))} does not fit the header. Quote a label that has a comma."
        )
    return list(zip(image_names, label_names, strict=True))
