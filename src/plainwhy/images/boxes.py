"""Refine a detector's bounding boxes into object masks."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from plainwhy.images.io import shrink_image

_CONTEXT_MARGIN = 0.25  # fraction of the box added per side, to sample background colors
_GRABCUT_MAX_SIDE = 192  # pixels; crops are downscaled to bound GrabCut's run time
_MIN_FILL, _MIN_SPAN = 0.2, 0.8  # fractions of the box's area, and of each side, that a mask must cover
_MAX_OVERLAP = 0.75  # an object that covers this fraction of an unrefined box is not subtracted from it


def boxes_to_masks(image: Image.Image, boxes: Iterable[Sequence[float]]) -> list[NDArray[np.bool_]]:
    refinements = [_refine_box(image, box) for box in boxes]
    refined_masks = [mask for mask, is_refined in refinements if is_refined]
    for box_mask in (mask for mask, is_refined in refinements if not is_refined):
        # Subtract overlapping objects from an unrefined box, unless they cover most of it, as a table under a spoon
        # does.
        for refined_mask in refined_masks:
            if np.count_nonzero(box_mask & refined_mask) < _MAX_OVERLAP * np.count_nonzero(box_mask):
                box_mask &= ~refined_mask
    return [mask for mask, _ in refinements]


def _refine_box(image: Image.Image, box: Sequence[float]) -> tuple[NDArray[np.bool_], bool]:
    """Return the object's mask, and whether it was refined or is the plain box.

    The mask is biased to be too large: any omitted part would be attributed to the background.
    """
    upper_bounds = np.array(image.size * 2)
    pixel_box = np.clip(box, 0, upper_bounds).round().astype(int)
    width, height = pixel_box[2:] - pixel_box[:2]
    mask = np.zeros(image.size[::-1], dtype=bool)
    mask[pixel_box[1] : pixel_box[3], pixel_box[0] : pixel_box[2]] = True
    if min(width, height) < 12:  # pixels; too small to refine
        return mask, False
    margin = np.array([-width, -height, width, height]) * _CONTEXT_MARGIN
    left, top, right, bottom = np.clip(pixel_box + margin, 0, upper_bounds).round().astype(int).tolist()
    crop = shrink_image(image.crop((left, top, right, bottom)), _GRABCUT_MAX_SIDE)
    foreground = _run_grabcut(np.array(crop), resize_mask(mask[top:bottom, left:right], crop.size))
    if foreground is not None:
        mask[top:bottom, left:right] = resize_mask(foreground, (right - left, bottom - top))
    return mask, foreground is not None


def resize_mask(mask: NDArray[np.bool_], size: tuple[int, int]) -> NDArray[np.bool_]:
    return np.asarray(Image.fromarray(mask).convert("L").resize(size, Image.Resampling.BILINEAR)) > 127


def _run_grabcut(pixels: NDArray[np.uint8], box_mask: NDArray[np.bool_]) -> NDArray[np.bool_] | None:
    """Return the GrabCut foreground, or None if the result is implausible."""
    if min(box_mask.sum(), (~box_mask).sum()) < 25:  # too few pixels to fit GrabCut's two color models
        return None
    # Each iteration shrinks the mask, so retry with 1 iteration if 3 remove too much.
    for iterations in (3, 1):
        pixel_labels = np.where(box_mask, cv2.GC_PR_FGD, cv2.GC_BGD).astype(np.uint8)
        cv2.setRNGSeed(0)
        # OpenCV requires two 1x65 buffers, for the background and foreground models.
        cv2.grabCut(
            pixels, pixel_labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), iterations, cv2.GC_INIT_WITH_MASK
        )
        foreground = ndimage.binary_fill_holes(ndimage.binary_dilation(pixel_labels == cv2.GC_PR_FGD, iterations=4))
        if ndimage.label(foreground)[1] > 1:  # join disconnected parts of one object
            hull = cv2.convexHull(np.argwhere(foreground)[:, ::-1].astype(np.int32))
            foreground = cv2.fillConvexPoly(np.zeros_like(pixel_labels), hull, (1,)) > 0
        # Detector boxes are tight, so the mask must span most of the box.
        spans_box = all(foreground.any(axis).sum() >= _MIN_SPAN * box_mask.any(axis).sum() for axis in (0, 1))
        if spans_box and foreground.sum() >= _MIN_FILL * box_mask.sum():
            return foreground
    return None
