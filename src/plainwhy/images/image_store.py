"""The content-addressed directory of images that records refer to."""

import base64
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from plainwhy.errors import FileAccessError, FormatError
from plainwhy.files import write_text
from plainwhy.images.io import STORED_IMAGE_NAME, shrink_image
from plainwhy.images.segment_map import SegmentMap
from plainwhy.images.types import ImageEvidence

_OUTLINE_SIDE = 640


class ImageStore:
    def __init__(self, directory: Path, *, records_directory: Path) -> None:
        self.directory = directory
        self._prefix = Path(os.path.relpath(directory.resolve(), records_directory.resolve()))

    def create(self) -> None:
        """Create the directory, readable only by its owner and ignored by git."""
        if not self.directory.is_dir():
            write_text(self.directory / ".gitignore", "*\n")
            self.directory.chmod(0o700)

    def save(self, image: Image.Image) -> str:
        """Save `image` as a lossless PNG, so that the file gets the same class, and return its reference."""
        content = BytesIO()
        image.save(content, "PNG", compress_level=1)
        name = _compute_file_name(content.getvalue())
        self.create()
        try:
            (self.directory / name).write_bytes(content.getvalue())
        except OSError as error:
            raise FileAccessError(
                f"Cannot write to {self.directory}: {error.strerror}. Choose another directory."
            ) from None
        return (self._prefix / name).as_posix()

    def open(self, reference: str) -> Image.Image:
        path = self.directory / Path(reference).name
        content = path.read_bytes() if path.is_file() else b""
        if _compute_file_name(content) != path.name:
            raise FormatError(f"{path} is missing or has been changed. Explain the photographs again.")
        return Image.open(BytesIO(content))

    def to_data_url(self, reference: str, *, side: int) -> str:
        """Return a thumbnail as a data URL."""
        content = BytesIO()
        shrink_image(self.open(reference), side).save(content, "JPEG", quality=80)
        return f"data:image/jpeg;base64,{base64.b64encode(content.getvalue()).decode()}"

    def remove_unreferenced(self, records: Iterable[ImageEvidence]) -> None:
        """Delete the images that `records` do not refer to, since they may be personal data."""
        referenced_names = {
            Path(reference).name
            for record in records
            for reference in (
                record.picture,
                record.outline,
                *(counterfactual.picture for counterfactual in record.counterfactuals),
            )
        }
        self._remove_all_but(referenced_names)

    @contextmanager
    def rollback_on_error(self) -> Iterator[Callable[[], None]]:
        """Delete newly saved images if the block raises. Yields the rollback function, for other failures."""
        rollback = partial(self._remove_all_but, {path.name for path in self.directory.glob("*.png")})
        try:
            yield rollback
        except BaseException:
            rollback()
            raise

    def _remove_all_but(self, names: set[str]) -> None:
        for path in self.directory.glob("*.png"):
            if STORED_IMAGE_NAME.fullmatch(path.name) and path.name not in names:
                path.unlink()


def _compute_file_name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:24]}.png"


def draw_outlines(segment_map: SegmentMap, selected: Iterable[int]) -> Image.Image:
    """Draw all segment edges in white and the `selected` segments' edges in yellow, dimming the rest."""
    image = shrink_image(segment_map.image, _OUTLINE_SIDE)
    segment_indices = np.asarray(
        Image.fromarray(segment_map.segment_indices).resize(image.size, Image.Resampling.NEAREST)
    )
    mask = np.isin(segment_indices, list(selected))
    pixels = np.array(image)
    if mask.any():
        pixels[~mask] //= 3
    pixels[ndimage.morphological_gradient(segment_indices, size=3) > 0] = 255
    pixels[mask & ~ndimage.binary_erosion(mask, iterations=4)] = (255, 214, 0)
    return Image.fromarray(pixels)
