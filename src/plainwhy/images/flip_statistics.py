"""Count how often each segment label flips each class, which reveals shortcuts such as reliance on the background."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from plainwhy.images.types import ImageEvidence


class FlipCounts(NamedTuple):
    decision: str
    label: str
    flipped: int  # images in which blurring one segment with this label changed the class
    pictures: int  # images of this class with such a segment
    into: list[str]  # the new classes, most frequent first


def count_flips(evidence: Iterable[ImageEvidence]) -> list[FlipCounts]:
    """Return the counts by class and segment label, most flips first."""
    image_counts: Counter[tuple[str, str]] = Counter()
    flip_counts: Counter[tuple[str, str]] = Counter()
    new_classes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for record in evidence:
        class_name = record.names[record.decision]
        flipping_segments = [segment for segment in record.segments if segment.decision not in (None, record.decision)]
        image_counts.update({(class_name, segment.label) for segment in record.segments if segment.decision})
        flip_counts.update({(class_name, segment.label) for segment in flipping_segments})
        for segment in flipping_segments:
            new_classes[class_name, segment.label][record.names[str(segment.decision)]] += 1
    rows = [
        FlipCounts(*key, flip_counts[key], count, [*dict(new_classes[key].most_common())])
        for key, count in image_counts.items()
    ]
    return sorted(rows, key=lambda row: (-row.flipped, row.pictures, row.decision.casefold(), row.label))
