import numpy as np
import pytest
from PIL import Image, ImageDraw

from plainwhy.errors import InputError
from plainwhy.images.boxes import boxes_to_masks
from plainwhy.images.segment_map import build_segment_map, describe_segments, pluralize
from plainwhy.images.segmenters import Region
from tests.images import fakes


def make_square_region(label, left, top, side):
    mask = np.zeros((100, 100), dtype=bool)
    mask[top : top + side, left : left + side] = True
    return Region(label, mask)


def build_segments(*regions, image=None, max_segments=12):
    return build_segment_map(image or Image.new("RGB", (100, 100)), regions, max_segments=max_segments).segments


def test_description_includes_name_size_color_and_position():
    image = Image.new("RGB", (100, 100), "white")
    image.paste("saddlebrown", (0, 50, 50, 100))
    image.paste("red", (5, 85, 15, 95))
    image.paste("royalblue", (75, 5, 95, 25))
    segments = build_segments(
        make_square_region("cup", 5, 85, 10),
        make_square_region("table", 0, 50, 50),
        make_square_region("kite", 75, 5, 20),
        image=image,
    )
    assert describe_segments(segments) == (
        "table (large, brown, at the bottom left); kite (small, blue, at the top right); "
        "cup (tiny, red, at the bottom left); background (most of the picture, white, all around)"
    )
    assert [segment.share for segment in segments] == [0.24, 0.04, 0.01, 0.71]


def test_same_label_segments_are_disambiguated_or_merged():
    person_regions = [
        make_square_region("person", 0, 35, 30),
        make_square_region("person", 75, 40, 25),
        make_square_region("person", 40, 0, 4),
    ]
    small_regions = [
        make_square_region("person", 50, 0, 4),
        make_square_region("cow", 0, 95, 3),
        make_square_region("cow", 9, 95, 3),
    ]
    assert [segment.name for segment in build_segments(*person_regions, *small_regions)] == [
        "person on the left",
        "person on the right",
        "smaller people",
        "cows",
        "background",
    ]
    dog_segments = build_segments(make_square_region("dog", 0, 0, 15), make_square_region("dog", 16, 0, 14))
    assert [segment.name for segment in dog_segments] == ["largest dog", "second largest dog", "background"]


def test_segments_over_limit_merge_into_background():
    segments = build_segments(
        make_square_region("a", 0, 0, 30),
        make_square_region("b", 50, 50, 10),
        make_square_region("Background", 90, 90, 5),
        max_segments=2,
    )
    assert [(segment.name, segment.share) for segment in segments] == [("a", 0.09), ("background", 0.91)]


def test_pluralize_inflects_labels():
    words = ["bus", "skis", "wine glass", "bench", "puppy", "toy", "mouse"]
    assert list(map(pluralize, words)) == ["buses", "skis", "wine glasses", "benches", "puppies", "toys", "mice"]


def compute_box_mask(image, box):
    return boxes_to_masks(image, [box])[0]


def test_box_mask_fits_object_or_falls_back_to_box():
    noise = np.random.default_rng(0).integers(0, 30, (300, 300, 3), dtype=np.uint8)
    image, disc = Image.fromarray(noise), Image.new("1", (300, 300))
    assert compute_box_mask(image, (-5, -5, 400, 400)).all()
    for canvas, color in ((image, "orange"), (disc, 1)):
        ImageDraw.Draw(canvas).ellipse((60, 60, 240, 240), fill=color)
    mask = compute_box_mask(image, (60, 60, 240, 240))
    assert mask[np.asarray(disc)].all()
    assert not mask[62, 62]
    # The disc fills only part of this box, so the mask is assumed incomplete and the full box is used.
    assert compute_box_mask(image, (20, 20, 290, 290))[285, 285]
    _, overlapping_mask, nested_mask = boxes_to_masks(
        image, [(60, 60, 240, 240), (220, 145, 290, 155), (140, 140, 150, 150)]
    )
    assert (overlapping_mask[150, 230], overlapping_mask[150, 280], nested_mask.sum()) == (False, True, 100)


@pytest.mark.parametrize("mask_format", ["white", "ones", "alpha", "jpeg, larger"])
def test_user_masks_define_segments(tmp_path, mask_format):
    mask = fakes.make_quadrant_mask(fakes.make_checkerboard(), 0, 1).astype(np.uint8)
    mask_image = Image.fromarray(mask * (1 if mask_format == "ones" else 255))
    if mask_format == "alpha":
        mask_image = Image.merge("LA", (Image.new("L", mask_image.size), mask_image))
    (tmp_path / "masks/coast").mkdir(parents=True)
    if "jpeg" in mask_format:
        mask_image.resize((256, 256)).save(tmp_path / "masks/coast/Rain_cloud.2.jpg")
    else:
        mask_image.save(tmp_path / "masks/coast/Rain_cloud.2.png")
    explanation = fakes.explain_single_image(tmp_path, masks=tmp_path / "masks")
    assert [(segment.name, segment.share) for segment in explanation.segments] == [
        ("rain cloud", 0.25),
        ("background", 0.75),
    ]
    assert [item.segments for item in explanation.counterfactuals] == [["rain cloud"]]


def test_invalid_masks_are_reported(tmp_path):
    for name, mask_image in (("wide", Image.new("L", (64, 32), 255)), ("blank", Image.new("L", (64, 64)))):
        (tmp_path / "masks" / name).mkdir(parents=True)
        mask_image.save(tmp_path / "masks" / name / "cloud.png")
    image_paths = [fakes.write_image(tmp_path, f"{name}.png") for name in ("wide", "blank", "none")]
    skipped = fakes.explain_images(tmp_path, image_paths=image_paths, masks=tmp_path / "masks").skipped
    for entry, cause in zip(skipped, ("shape of its photograph", "marks nothing", "has no masks"), strict=True):
        assert cause in entry.message
    with pytest.raises(InputError, match=r"shape \(64, 64\)"):
        fakes.explain_images(tmp_path, segmenter=lambda image: {"cloud": np.ones((3, 3))})
