"""Partition an image into named segments, each with a position, size and color."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plainwhy.images.segmenters import Region
from plainwhy.images.types import Segment

BACKGROUND = "background"
_MIN_SEPARATE_SHARE = 0.01  # smaller objects with one label are merged into one segment
_MAX_PER_LABEL = 3  # separate segments per label; further objects are merged
_ORDINALS = ("largest", "second largest", "third largest")
_POSITIONS = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)
COLORS = frozenset({"black", "white", "grey", "brown", "red", "orange", "yellow", "green", "blue", "purple", "pink"})
# Color names by the exclusive upper bound of their hue, in degrees.
_HUES = {15: "red", 40: "orange", 68: "yellow", 170: "green", 255: "blue", 290: "purple", 340: "pink", 361: "red"}


@dataclass(frozen=True)
class SegmentMap:
    image: Image.Image
    segment_indices: NDArray[np.uint8]  # for each pixel, its index in `segments`
    segments: list[Segment]  # largest first, then the background


class _Group(NamedTuple):
    label: str
    members: list[int]
    area: int


def build_segment_map(image: Image.Image, regions: Sequence[Region], *, max_segments: int) -> SegmentMap:
    # Paint smaller regions over larger ones. 0 is the background.
    region_indices = np.zeros(image.size[::-1], dtype=np.int32)
    labels = [BACKGROUND]
    for region in sorted(regions, key=lambda region: -np.count_nonzero(region.mask)):
        label = _sanitize_label(region.label)
        region_indices[region.mask] = 0 if label == BACKGROUND else len(labels)
        labels.append(label)
    areas = np.bincount(region_indices.ravel(), minlength=len(labels))
    groups = sorted(_group_regions(labels, areas), key=lambda group: -group.area)[: max_segments - 1]
    region_to_segment = np.full(len(labels), len(groups), dtype=np.uint8)
    for index, group in enumerate(groups):
        region_to_segment[group.members] = index
    segment_indices = region_to_segment[region_indices]
    if background_area := segment_indices.size - sum(group.area for group in groups):
        groups.append(_Group(BACKGROUND, [0], background_area))
    hsv = np.asarray(image.convert("HSV"))
    positions = [_describe_position(segment_indices == index) for index in range(len(groups))]
    segments = [
        Segment(
            name=name,
            label=group.label,
            share=group.area / segment_indices.size,
            place=positions[index],
            colour=_describe_color(hsv[segment_indices == index]),
        )
        for index, (group, name) in enumerate(zip(groups, _name_groups(groups, positions), strict=True))
    ]
    return SegmentMap(image, segment_indices, segments)


def describe_segments(segments: Sequence[Segment]) -> str:
    return "; ".join(
        f"{segment.name} ({_describe_size(segment.share)}, {segment.colour}, {segment.place})" for segment in segments
    )


@cache
def pluralize(label: str) -> str:
    import inflect

    is_plural = re.search("[^su]s$", label)  # skis, scissors
    return label if is_plural or not label.strip() else inflect.engine().plural_noun(label)


def _sanitize_label(label: str) -> str:
    """Keep only words, so that a label cannot end a sentence or open a quotation."""
    words = "".join(char if char.isalnum() or char in "-'" else " " for char in label).split()
    return " ".join(words)[:40].strip().lower() or "unnamed part"


def _group_regions(labels: list[str], areas: NDArray[np.int64]) -> Iterator[_Group]:
    indices_by_label = defaultdict(list)
    for region_index in np.argsort(-areas, kind="stable").tolist():
        if region_index and areas[region_index]:
            indices_by_label[labels[region_index]].append(region_index)
    for label, members in indices_by_label.items():
        overflow_area = max(areas[members[_MAX_PER_LABEL:]], default=0)
        # A region gets its own segment only if it is comparable to the largest with its label (1/4 of the area), and
        # clearly larger (1.5 times) than every region beyond _MAX_PER_LABEL.
        min_area = max(_MIN_SEPARATE_SHARE * areas.sum(), areas[members[0]] / 4, 1.5 * overflow_area)
        separate_indices = [region_index for region_index in members if areas[region_index] >= min_area]
        for group in filter(
            None, [*([region_index] for region_index in separate_indices), members[len(separate_indices) :]]
        ):
            yield _Group(label, group, int(areas[group].sum()))


def _name_groups(groups: list[_Group], positions: list[str]) -> list[str]:
    counts = Counter(group.label for group in groups)
    position_counts = Counter(
        (group.label, position) for group, position in zip(groups, positions, strict=True) if not group.members[1:]
    )
    seen_counts: Counter[str] = Counter()
    names: list[str] = []
    for (label, members, _), position in zip(groups, positions, strict=True):
        if members[1:]:
            name = f"{'smaller ' if counts[label] > 1 else ''}{pluralize(label)}"
        else:
            seen_counts[label] += 1
            rank = _ORDINALS[seen_counts[label] - 1] if seen_counts[label] <= len(_ORDINALS) else "smallest"
            has_unique_position = position_counts[label, position] == 1 and position != "all around"
            name = label if counts[label] == 1 else f"{label} {position}" if has_unique_position else f"{rank} {label}"
        while name in names:
            name = f"other {name}"
        names.append(name)
    return names


def _describe_position(mask: NDArray[np.bool_]) -> str:
    center_y, center_x = (
        np.average((np.arange(len(sums)) + 0.5) / len(sums), weights=sums) for sums in _project_mask(mask)
    )
    # Locate the centroid in a 3x3 grid, whose middle band spans 38% to 62% of each side.
    row_index, column_index = (int(np.digitize(center, (0.38, 0.62))) for center in (center_y, center_x))
    if (row_index, column_index) == (1, 1) and all(sums[0] and sums[-1] for sums in _project_mask(mask)):
        return "all around"
    return _POSITIONS[row_index][column_index]


def _project_mask(mask: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return mask.sum(axis=1), mask.sum(axis=0)


def _describe_size(share: float) -> str:
    return "tiny" if share < 0.02 else "small" if share < 0.1 else "large" if share < 0.5 else "most of the picture"


def _describe_color(pixels: NDArray[np.uint8]) -> str:
    """Name the most frequent colors. The mean color would describe a zebra as grey."""
    # Subsample to about 2,000 pixels, for speed.
    hue, saturation, value = (pixels[:: max(1, len(pixels) // 2000)] / 255).T
    hue_names = np.array(list(_HUES.values()))[np.digitize(hue * 360, list(_HUES))]
    is_brown = (hue_names == "orange") & ((value < 0.7) | (saturation < 0.55))
    is_achromatic = saturation < 0.2
    words = np.select(
        [value < 0.2, is_achromatic & (value > 0.8), is_achromatic, is_brown],
        ["black", "white", "grey", "brown"],
        hue_names,
    )
    top_colors = Counter(words.tolist()).most_common(2)
    return " and ".join(word for index, (word, count) in enumerate(top_colors) if not index or count >= len(words) / 4)
