"""Segmenters: a transformers model, a function, or a directory of masks."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plainwhy.errors import ConfigError, DataError, ModelError
from plainwhy.files import StrictModel, read_yaml
from plainwhy.images import boxes, pretrained
from plainwhy.images.io import ImageError, find_images, open_upright

# Returns {label: mask}, or (label, mask) pairs where a label occurs twice.
SegmentFunction = Callable[[Image.Image], Mapping[str, Any] | Iterable[tuple[str, Any]]]


class Region(NamedTuple):
    label: str
    mask: NDArray[np.bool_]


class Segmenter(Protocol):
    name: str
    revision: str

    def find_regions(self, image: Image.Image, image_path: Path) -> list[Region]: ...


class _CocoLabels(StrictModel):
    stuff: dict[int, str]


class ModelSegmenter:
    def __init__(self, name: str, *, min_confidence: float) -> None:
        self._loaded = pretrained.load_pretrained(
            name, tasks=("Segmentation", "ObjectDetection"), role="segmenter or detector"
        )
        self._threshold = min_confidence
        self.name, self.revision = name, self._loaded.revision
        self._labels = dict(self._loaded.model.config.id2label)
        # DETR's panoptic checkpoints have no names for COCO's "stuff" classes, such as sky and road.
        self._stuff: dict[int, str] = {}
        if getattr(self._loaded.processor, "format", None) == "coco_panoptic":
            stuff = read_yaml(Path(__file__).with_name("coco.yaml"), _CocoLabels).stuff
            self._stuff = {
                index: label for index, label in stuff.items() if self._labels.get(index) == f"LABEL_{index}"
            }
        self._labels |= self._stuff

    def find_regions(self, image: Image.Image, image_path: Path) -> list[Region]:
        output, processor = self._loaded.run([image]), self._loaded.processor
        task, sizes = type(self._loaded.model).__name__, [image.size[::-1]]
        if task.endswith("ObjectDetection"):
            result = processor.post_process_object_detection(output, threshold=self._threshold, target_sizes=sizes)[0]
            masks = list(
                zip(result["labels"].tolist(), boxes.boxes_to_masks(image, result["boxes"].tolist()), strict=True)
            )
        elif task.endswith("SemanticSegmentation"):
            label_map = processor.post_process_semantic_segmentation(output, target_sizes=sizes)[0].cpu().numpy()
            masks = [(int(label), label_map == label) for label in np.unique(label_map)]
        else:
            result = processor.post_process_panoptic_segmentation(
                output, threshold=self._threshold, label_ids_to_fuse=set(self._stuff), target_sizes=sizes
            )[0]
            segment_ids = result["segmentation"].cpu().numpy()
            labels_by_id = {info["id"]: info["label_id"] for info in result["segments_info"]}
            masks = [(label, segment_ids == segment_id) for segment_id, label in labels_by_id.items()]
        return [
            Region(_simplify_label(self._labels[label]), mask) for label, mask in masks if self._labels[label] != "N/A"
        ]


def _simplify_label(label: str) -> str:
    """Simplify "sky-other-merged" to "sky", and "person, individual" to "person"."""
    return re.sub(r"-(other|merged|stuff)\b", "", re.split("[,;]", label)[0])


class FunctionSegmenter:
    revision = ""

    def __init__(self, function: SegmentFunction) -> None:
        self._function = function
        self.name = getattr(function, "__name__", type(function).__name__)

    def find_regions(self, image: Image.Image, image_path: Path) -> list[Region]:
        result = self._function(image)
        try:
            pairs = result.items() if isinstance(result, Mapping) else result
            regions = [Region(str(label), _binarize(np.asarray(mask, dtype=float))) for label, mask in pairs]
        except (TypeError, ValueError):
            regions = None
        if regions is None or any(region.mask.shape != image.size[::-1] for region in regions):
            raise ModelError(
                f"The segmenter {self.name} did not return labelled masks of the picture that it was given. Return "
                f"{{label: mask}} or (label, mask) pairs, with masks of shape {image.size[::-1]}."
            )
        return regions


class MaskDirectorySegmenter:
    """Reads DIRECTORY/<image stem>/<label>.png, and <label>.2.png for a second object with that label."""

    name, revision = "own masks", ""

    def __init__(self, directory: Path) -> None:
        if not directory.is_dir():
            raise ConfigError(f"The masks path {directory} is not a directory. Check the path.")
        self._directory = directory
        self._images_by_stem: dict[str, Path] = {}

    def find_regions(self, image: Image.Image, image_path: Path) -> list[Region]:
        directory = self._directory / image_path.stem
        if (other_path := self._images_by_stem.setdefault(image_path.stem, image_path)) != image_path:
            raise DataError(f"{other_path} and {image_path} would share the masks in {directory}. Rename one of them.")
        if not directory.is_dir() or not any(directory.iterdir()):
            raise ImageError(f"{image_path} has no masks. Put them in {directory}, as LABEL.png.")
        return [
            Region(re.sub(r"\.\d+$", "", file.stem), self._read_mask(file, image)) for file in find_images([directory])
        ]

    def _read_mask(self, file: Path, image: Image.Image) -> NDArray[np.bool_]:
        mask_image = open_upright(file)
        # The aspect ratios must match within 2%, which allows for rounding in a resized mask.
        if abs(mask_image.width * image.height / (mask_image.height * image.width) - 1) > 0.02:
            raise ImageError(f"{file} does not have the shape of its photograph. Draw it on the upright picture.")
        if (
            mask_image.has_transparency_data
            and (alpha := np.asarray(mask_image.convert("RGBA").getchannel("A"))).min() < 255
        ):
            mask = _binarize(alpha)
        else:
            mask = _binarize(np.asarray(mask_image.convert("F")))
        if not mask.any():
            raise ImageError(f"{file} marks nothing. Paint the segment white on black, or remove the file.")
        return boxes.resize_mask(mask, image.size)


def _binarize(levels: NDArray[Any]) -> NDArray[np.bool_]:
    """Threshold at half the maximum, which handles 0-1 and 0-255 masks and JPEG artifacts."""
    return levels > levels.max() / 2
