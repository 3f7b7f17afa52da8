"""Build the evidence for a batch of images."""

from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plainwhy.errors import ConfigError
from plainwhy.files import compute_file_sha256
from plainwhy.images.classifiers import ClassifyFunction, ImageClassifier
from plainwhy.images.image_store import ImageStore, draw_outlines
from plainwhy.images.io import ImageError, find_images, read_image, shrink_image
from plainwhy.images.labels import TrueLabels, resolve_true_labels
from plainwhy.images.search import SegmentSearch, SegmentSet
from plainwhy.images.segment_map import SegmentMap, build_segment_map
from plainwhy.images.segmenters import (
    FunctionSegmenter,
    MaskDirectorySegmenter,
    ModelSegmenter,
    Segmenter,
    SegmentFunction,
)
from plainwhy.images.settings import SearchSettings
from plainwhy.images.types import ImageCounterfactual, ImageEvidence, SkippedImage
from plainwhy.progress import track_progress

WORKING_SIDES = (1024, 2048, 4096)  # maximum side lengths in pixels, tried in order
_MIN_SIDE, _MAX_ASPECT_RATIO = 16, 40


class ImageEvidenceBuilder:
    def __init__(
        self,
        classifier: str | ClassifyFunction,
        segmenter: str | SegmentFunction,
        settings: SearchSettings,
        *,
        masks: Path | None = None,
        classes: Sequence[str] = (),
    ) -> None:
        self._settings = settings
        self.classifier = ImageClassifier(classifier, classes=classes, batch_size=settings.batch_size)
        self.segmenter: Segmenter
        if masks:
            self.segmenter = MaskDirectorySegmenter(masks)
        elif callable(segmenter):
            self.segmenter = FunctionSegmenter(segmenter)
        else:
            self.segmenter = ModelSegmenter(segmenter, min_confidence=settings.min_confidence)

    def build_evidence(
        self,
        paths: Iterable[Path],
        image_store: ImageStore,
        *,
        labels: TrueLabels | None = None,
        is_excluded: Callable[[Path], bool] = lambda _: False,
    ) -> tuple[list[ImageEvidence], list[SkippedImage]]:
        """Return the evidence and the skipped images. With `labels`, only misclassified images are explained."""
        image_paths = find_images(paths)
        if any(image_path.resolve().parent == image_store.directory.resolve() for image_path in image_paths):
            raise ConfigError(
                f"Some photographs are in {image_store.directory}, which this run rewrites. Write elsewhere."
            )
        true_labels = None if labels is None else resolve_true_labels(labels, image_paths, self.classifier.classes)
        # An excluded image is not listed as skipped, which would name it.
        image_paths = [image_path for image_path in image_paths if not is_excluded(image_path)]
        results: list[ImageEvidence | SkippedImage] = []
        with track_progress("Blurring", len(image_paths)) as advance:
            for image_path in image_paths:
                try:
                    if true_labels is not None and image_path not in true_labels:
                        raise ImageError(f"{image_path} has no label. Add it to the labels.")
                    results.append(
                        self._build_image_evidence(
                            image_path, image_store, true_labels[image_path] if true_labels else []
                        )
                    )
                except ImageError as error:
                    results.append(
                        SkippedImage(
                            id=_to_valid_unicode(image_path), cause="unusable", message=_to_valid_unicode(error)
                        )
                    )
                advance(1)
        return (
            [result for result in results if isinstance(result, ImageEvidence)],
            [result for result in results if isinstance(result, SkippedImage)],
        )

    def _build_image_evidence(
        self, image_path: Path, image_store: ImageStore, truth: list[str]
    ) -> ImageEvidence | SkippedImage:
        classifier = self.classifier
        image, scores = self._load_working_copy(image_path)
        decision = classifier.get_top_class(scores)
        if decision in truth:
            return SkippedImage(
                id=_to_valid_unicode(image_path), cause="classified correctly", message=f"It is {decision}."
            )
        segment_map = build_segment_map(
            image, self.segmenter.find_regions(image, image_path), max_segments=self._settings.max_segments
        )
        search = SegmentSearch(segment_map, scores, classifier, self._settings)
        # Prefer counterfactuals that yield the true class, then those with the lowest original-class score.
        flipping_sets = sorted(
            search.run(),
            key=lambda item: (
                classifier.get_top_class(search.evaluated[item]) not in truth,
                search.get_remaining_score(item),
            ),
        )
        counterfactuals = [
            self._verify_counterfactual(segment_set, search, segment_map, image_store, image_path)
            for segment_set in flipping_sets
        ]
        for index, segment in enumerate(segment_map.segments):
            if (index,) in search.evaluated:
                segment.decision = classifier.get_top_class(search.evaluated[index,])
                segment.remaining = search.get_remaining_score((index,))
        runner_up_index = next((i for i in np.argsort(-scores, kind="stable") if classifier.classes[i] != decision), 0)
        named_classes = [
            decision,
            classifier.classes[runner_up_index],
            *truth,
            *(counterfactual.decision for counterfactual in counterfactuals),
        ]
        return ImageEvidence(
            id=_to_valid_unicode(image_path),
            decision=decision,
            score=scores.max(),
            runner_up=classifier.classes[runner_up_index],
            runner_up_score=scores[runner_up_index],
            truth=truth,
            names={label: classifier.display_names[label] for label in named_classes},
            segments=segment_map.segments,
            counterfactuals=counterfactuals,
            tried=len(search.evaluated),
            picture=image_store.save(image),
            outline=image_store.save(draw_outlines(segment_map, flipping_sets[0] if flipping_sets else ())),
            provenance={
                "photo_sha256": compute_file_sha256(image_path),
                "classifier": classifier.name,
                "classifier_revision": classifier.revision,
                "segmenter": self.segmenter.name,
                "segmenter_revision": self.segmenter.revision,
                "blur": str(self._settings.blur),
                "plainwhy": version("plainwhy"),
            },
        )

    def _load_working_copy(self, image_path: Path) -> tuple[Image.Image, NDArray[np.float64]]:
        """Return the smallest resized copy that gets the same class as the original, and its scores."""
        original = read_image(image_path)
        if min(original.size) < max(_MIN_SIDE, max(original.size) / _MAX_ASPECT_RATIO):
            raise ImageError(
                f"{image_path} is {original.width} by {original.height} pixels: too thin to split. Use another."
            )
        scores = self.classifier.predict_scores([original])[0]
        for side in WORKING_SIDES:
            image = shrink_image(original, side)
            resized_scores = scores if image is original else self.classifier.predict_scores([image])[0]
            if self.classifier.get_top_class(resized_scores) == self.classifier.get_top_class(scores):
                return image, resized_scores
        raise ImageError(
            f"{image_path} gets another class at {side} pixels. Shrink it as production does, and try again."
        )

    def _verify_counterfactual(
        self,
        segment_set: SegmentSet,
        search: SegmentSearch,
        segment_map: SegmentMap,
        image_store: ImageStore,
        image_path: Path,
    ) -> ImageCounterfactual:
        """Save the blurred image, and verify its class by classifying the saved file on its own."""
        blurred_path = image_store.save(search.render_blurred(segment_set))
        scores = self.classifier.predict_scores([image_store.open(blurred_path)])[0]
        if self.classifier.get_top_class(scores) != self.classifier.get_top_class(search.evaluated[segment_set]):
            raise ImageError(
                f"A blurred copy of {image_path} got two different classes, so no reason can be trusted. Put the "
                "classifier "
                "in evaluation mode, and turn off random augmentation."
            )
        return ImageCounterfactual(
            segments=[segment_map.segments[index].name for index in segment_set],
            decision=self.classifier.get_top_class(scores),
            score=scores.max(),
            remaining=search.get_remaining_score(segment_set),
            picture=blurred_path,
        )


def _to_valid_unicode(text: object) -> str:
    """Escape surrogates, since a file name may not be valid UTF-8 but JSON must be."""
    return str(text).encode(errors="backslashreplace").decode()
