"""The image report: a self-contained HTML page without scripts."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from plainwhy.files import open_atomic, read_text
from plainwhy.gates.release_decision import ReleaseDecision
from plainwhy.images.checker import contains_mention
from plainwhy.images.flip_statistics import count_flips
from plainwhy.images.image_store import ImageStore
from plainwhy.images.templates import format_percent
from plainwhy.images.types import PictureExplanation, SkippedImage
from plainwhy.report.templating import ASSETS_DIRECTORY, create_environment

_ASSETS = Path(__file__).with_name("assets")
_STYLES = (ASSETS_DIRECTORY / "report.css", _ASSETS / "pictures.css")
MAX_DISPLAYED_IMAGES = 300  # each adds about 100 kB
_THUMBNAIL_SIDE = 440


def write_image_report(
    path: Path,
    explanations: Sequence[PictureExplanation],
    skipped: Sequence[SkippedImage],
    image_store: ImageStore,
    *,
    title: str = "Why these pictures got their class",
    release: ReleaseDecision | None = None,
) -> None:
    environment = create_environment(_ASSETS)
    environment.filters.update(percent=format_percent, thumbnail=partial(image_store.to_data_url, side=_THUMBNAIL_SIDE))
    baseline_explanations = [
        explanation for explanation in explanations if explanation.baseline and explanation.counterfactuals
    ]
    with open_atomic(path) as out:
        out.writelines(
            environment.get_template("pictures.html.j2").generate(
                title=title,
                style="\n".join(map(read_text, _STYLES)),
                explanations=explanations,
                displayed=explanations[:MAX_DISPLAYED_IMAGES],
                flips=count_flips(explanations),
                unusable=[item for item in skipped if item.cause == "unusable"],
                correct_count=sum(item.cause == "classified correctly" for item in skipped),
                compared_count=len(baseline_explanations),
                matching_count=sum(map(_baseline_mentions_blurred_segment, baseline_explanations)),
                verdict=release and release.verdict,
                is_withheld=release and not release.is_released,
            )
        )


def _baseline_mentions_blurred_segment(explanation: PictureExplanation) -> bool:
    blurred_names = {name for counterfactual in explanation.counterfactuals for name in counterfactual.segments}
    labels = {segment.label for segment in explanation.segments if segment.name in blurred_names}
    return any(contains_mention(explanation.baseline or "", label) for label in labels)
