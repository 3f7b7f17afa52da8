"""A checkerboard image with four quadrants, and fake classifiers with known decision rules."""

import numpy as np
from PIL import Image

from plainwhy.images.explainer import PictureExplainer

QUADRANTS = {"lighthouse": (0, 0), "cloud": (0, 1), "boat": (1, 0)}  # the fourth is background


def make_checkerboard(side_length=64):
    squares = (np.indices((side_length, side_length)) * 32 // side_length).sum(axis=0) % 2 * 255
    return Image.fromarray(squares.astype(np.uint8)).convert("RGB")


def make_quadrant_mask(image, row, column):
    mask = np.zeros(image.size[::-1], dtype=bool)
    height, width = image.height // 2, image.width // 2
    mask[row * height : (row + 1) * height, column * width : (column + 1) * width] = True
    return mask


def segment_quadrants(image):
    return {label: make_quadrant_mask(image, *position) for label, position in QUADRANTS.items()}


def find_sharp_quadrants(image):
    """Return the labels of the quadrants that are not blurred."""
    grayscale = np.asarray(image.convert("L"), dtype=float)
    positions = QUADRANTS | {"background": (1, 1)}
    return {
        label for label, position in positions.items() if grayscale[make_quadrant_mask(image, *position)].std() > 60
    }


def make_classifier(is_missile, batch_sizes=None):
    """Build a classifier from `is_missile`, a predicate on the set of unblurred quadrant labels."""

    def classify(images):
        if batch_sizes is not None:
            batch_sizes.append(len(images))
        probabilities = [0.9 if is_missile(find_sharp_quadrants(image)) else 0.2 for image in images]
        return [{"missile, projectile": probability, "beacon": 1 - probability} for probability in probabilities]

    return classify


classify_by_cloud = make_classifier(lambda sharp_labels: "cloud" in sharp_labels)


def write_image(directory, name="coast.png"):
    (directory / name).parent.mkdir(parents=True, exist_ok=True)
    make_checkerboard().save(directory / name)
    return directory / name


def explain_images(directory, model=classify_by_cloud, image_paths=None, *, labels=None, **options):
    defaults = {"writer": "template"} | ({} if "masks" in options else {"segmenter": segment_quadrants})
    explainer = PictureExplainer(model, **defaults | options)
    return explainer.explain(image_paths or [write_image(directory)], directory / "why.jsonl", labels=labels)


def explain_single_image(directory, model=classify_by_cloud, **options):
    (explanation,) = explain_images(directory, model, **options).explanations
    return explanation
