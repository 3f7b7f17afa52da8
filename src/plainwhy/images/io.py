"""Find and open image files."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from plainwhy.errors import DataError

STORED_IMAGE_NAME = re.compile(r"[0-9a-f]{24}\.png")  # file names in an ImageStore


class ImageError(DataError):
    """One image cannot be explained; the rest of the batch is unaffected."""


def find_images(paths: Iterable[Path]) -> list[Path]:
    """Return the distinct image files in `paths`. Directories are searched recursively, except earlier outputs."""
    suffixes = {suffix for suffix, image_format in Image.registered_extensions().items() if image_format in Image.OPEN}
    suffixes |= {".heic", ".heif"}  # unsupported, but reported instead of ignored
    files: dict[Path, Path] = {}
    for path in paths:
        nested_files = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in suffixes
            and not any(part[0] == "." for part in file.relative_to(path).parts)
            and not (
                file.parent != path and file.parent.name.endswith("pictures") and STORED_IMAGE_NAME.fullmatch(file.name)
            )
        ]
        if path.is_dir() and not nested_files:
            raise DataError(f"{path} contains no picture. Pass a directory of images, or the files themselves.")
        for file in nested_files or [path]:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def open_upright(path: Path) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_list_safe_formats()) as image:
            return ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:  # Pillow raises this at twice MAX_IMAGE_PIXELS
        max_megapixels = 2 * (Image.MAX_IMAGE_PIXELS or 0) // 10**6
        raise ImageError(f"{path} has more than {max_megapixels} million pixels. Make it smaller.") from None
    except UnidentifiedImageError:
        raise ImageError(f"{path} is not a picture that can be read. Save it as JPEG or PNG.") from None
    except (OSError, ValueError, SyntaxError) as error:
        if reason := getattr(error, "strerror", None):
            raise ImageError(f"Cannot read {path}: {reason}. Check the path.") from None
        raise ImageError(f"{path} is damaged or truncated. Copy it again from its source.") from None


def _list_safe_formats() -> list[str]:
    """Return Pillow's formats except EPS, which it reads by executing PostScript."""
    Image.init()
    return [image_format for image_format in Image.ID if image_format != "EPS"]


def read_image(path: Path) -> Image.Image:
    """Return the image as displayed: upright, RGB, on a white background and without metadata."""
    image = open_upright(path)
    if image.mode.startswith(("I", "F")):
        # Rescale, since Pillow would clip values at 255. The range is inferred: 0-1, or 8, 12 or 16 bits.
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32)).clip(min=0)
        max_level = next((bound for bound in (1, 255, 4095, 65535) if levels.max() <= bound), levels.max())
        image = Image.fromarray((levels * (255 / max_level)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image if image.mode == "RGB" else image.convert("RGB")
    image.info = {}
    return image


def shrink_image(image: Image.Image, max_side: int) -> Image.Image:
    """Return `image` scaled down so that neither side exceeds `max_side`."""
    scale = max_side / max(image.size)
    if scale >= 1:
        return image
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
