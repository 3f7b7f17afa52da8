"""Image settings. This module imports without the `images` extra, so that params.yaml can always be read."""

from importlib.util import find_spec

from pydantic import Field, PositiveInt

from plainwhy.errors import MissingExtraError
from plainwhy.files import StrictModel
from plainwhy.gates.settings import Share


def require_images_extra() -> None:
    if not all(map(find_spec, ("PIL", "cv2"))):
        raise MissingExtraError("images", needed_for="Explaining photographs")


class SearchSettings(StrictModel):
    """Settings for the search for segments whose blurring changes an image's class."""

    blur: float = Field(0.04, gt=0, le=1)  # the Gaussian's standard deviation, as a fraction of the longer side
    min_confidence: float = Field(0.85, gt=0, lt=1)  # minimum score of a detected object
    max_segments: int = Field(12, ge=2, le=100)  # smaller segments beyond this count merge into the background
    max_blurred: PositiveInt = 4  # segments in one counterfactual
    sets_per_size: PositiveInt = 8  # candidate sets evaluated per set size
    batch_size: PositiveInt = 8


class GuessSettings(StrictModel):
    """Settings for the guess: the LLM's hypothesis on why a segment determines the class."""

    vision: bool = False  # send the image to the writer
    baseline: bool = False  # also ask for a story without the counterfactual


class ImageGateSettings(StrictModel):
    max_unusable_rate: Share = 0.1  # of the LLM's first replies
    max_failed_check_rate: Share = 0.5  # of the LLM's first replies
    max_skipped_share: Share = 0.05  # of the images, excluding those skipped as correctly classified
