from itertools import combinations, count

import numpy as np
import pytest
from PIL import Image

from plainwhy.errors import InputError
from plainwhy.images.settings import SearchSettings
from tests.images import fakes

SEGMENT_NAMES = ("lighthouse", "cloud", "boat", "background")


def test_search_finds_decisive_segment_and_saves_valid_image(tmp_path):
    explanation = fakes.explain_single_image(tmp_path)
    (counterfactual,) = explanation.counterfactuals
    assert (explanation.decision, counterfactual.segments, counterfactual.decision) == (
        "missile, projectile",
        ["cloud"],
        "beacon",
    )
    before, after = (Image.open(tmp_path / name) for name in (explanation.picture, counterfactual.picture))
    assert fakes.classify_by_cloud([after])[0]["beacon"] == counterfactual.score == 0.8
    changed = (np.asarray(before) != np.asarray(after)).any(axis=2)
    assert (changed == fakes.make_quadrant_mask(before, 0, 1)).all()


def test_single_segments_are_scored_in_one_batch(tmp_path):
    batch_sizes = []
    fakes.explain_single_image(
        tmp_path, fakes.make_classifier(lambda sharp_labels: "cloud" in sharp_labels, batch_sizes)
    )
    assert batch_sizes == [1, 1, 4, 1]  # trial call, original image, single segments, confirmation


@pytest.mark.parametrize("required", [*combinations(SEGMENT_NAMES, 2), *combinations(SEGMENT_NAMES, 3)], ids="+".join)
@pytest.mark.parametrize("sets_per_size", [2, 8])
def test_counterfactual_contains_exactly_required_segments(tmp_path, required, sets_per_size):
    model = fakes.make_classifier(lambda sharp_labels: bool(sharp_labels & set(required)))
    explanation = fakes.explain_single_image(tmp_path, model, search=SearchSettings(sets_per_size=sets_per_size))
    segment_sets = [set(counterfactual.segments) for counterfactual in explanation.counterfactuals]
    # All candidates tie, so `sets_per_size=2` keeps the first two of each size. None has both of these segments.
    exceeds_budget = sets_per_size == 2 and {"boat", "background"} <= set(required)
    assert segment_sets == ([] if exceeds_budget else [set(required)])
    assert ("one part alone was not enough" in explanation.story) == bool(segment_sets)


def test_triple_is_pruned_to_pair_outside_search_budget(tmp_path):
    model = fakes.make_classifier(lambda sharp_labels: bool(sharp_labels & {"cloud", "boat"}))
    explanation = fakes.explain_single_image(tmp_path, model, search=SearchSettings(sets_per_size=1))
    assert [set(counterfactual.segments) for counterfactual in explanation.counterfactuals] == [{"cloud", "boat"}]


def test_blurring_all_segments_is_not_a_counterfactual(tmp_path):
    explanation = fakes.explain_single_image(tmp_path, fakes.make_classifier(bool))
    assert (explanation.counterfactuals, explanation.tried, explanation.writer) == ([], 14, "template")
    assert explanation.story.endswith("14 partly blurred copies that we tried, so we can name no part as the reason.")
    unsegmented = fakes.explain_single_image(tmp_path, segmenter=lambda image: {})
    assert (unsegmented.counterfactuals, unsegmented.tried) == ([], 0)
    assert "no separate parts" in unsegmented.story


def test_nondeterministic_classifier_skips_image(tmp_path):
    call_counter = count()
    result = fakes.explain_images(tmp_path, fakes.make_classifier(lambda sharp_labels: next(call_counter) != 3))
    assert not result.explanations
    assert "evaluation mode" in result.skipped[0].message
    assert not list(tmp_path.glob("why.pictures/*.png"))


def test_downscaling_preserves_predicted_class(tmp_path):
    fakes.make_checkerboard(2560).save(tmp_path / "large.png")

    def make_size_classifier(min_width):
        return lambda images: [{"a": 0.1 + 0.8 * (image.width > min_width), "b": 0.5} for image in images]

    for min_width, expected_width in ((0, 1024), (1500, 2048)):
        explanation = fakes.explain_single_image(
            tmp_path,
            make_size_classifier(min_width),
            image_paths=[tmp_path / "large.png"],
            search=SearchSettings(max_blurred=1),
        )
        assert (explanation.decision, Image.open(tmp_path / explanation.picture).width) == ("a", expected_width)


def test_array_output_requires_class_names(tmp_path):
    def classify_as_array(images):
        return np.array([list(row.values()) for row in fakes.classify_by_cloud(images)])

    assert (
        fakes.explain_single_image(tmp_path, classify_as_array, classes=["x", "y"]).counterfactuals[0].decision == "y"
    )
    with pytest.raises(InputError, match="classes= names"):
        fakes.explain_single_image(tmp_path, classify_as_array)


@pytest.mark.parametrize(
    ("prediction", "message"),
    [({"a": 3.2, "b": -1}, "softmax"), ({"a": float("nan"), "b": 0}, "softmax"), ("a", "each picture")],
)
def test_non_probability_output_is_rejected(tmp_path, prediction, message):
    with pytest.raises(InputError, match=message):
        fakes.explain_single_image(tmp_path, lambda images: [prediction] * len(images))


def test_labels_select_misclassified_images(tmp_path):
    image_paths = [fakes.write_image(tmp_path, f"{name}.png") for name in ("right", "wrong", "unlabelled")]
    (tmp_path / "labels.csv").write_text("Photo;Label\nright.png;Projectile\nwrong;beacon\nelsewhere.png;x\n")
    result = fakes.explain_images(tmp_path, image_paths=image_paths, labels=tmp_path / "labels.csv")
    (explanation,) = result.explanations
    assert (explanation.id, explanation.truth) == (str(image_paths[1]), ["beacon"])
    assert "It should have said “beacon”." in explanation.story
    assert [skipped.cause for skipped in result.skipped] == ["classified correctly", "unusable"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"a/x.png": "beakon"}, 'Did you mean "beacon"'),
        ({"x.png": "beacon"}, "fits 2 files"),
        ({"y.png": "beacon"}, "none of the photographs"),
    ],
)
def test_invalid_or_ambiguous_labels_are_rejected(tmp_path, labels, message):
    with pytest.raises(InputError, match=message):
        fakes.explain_images(
            tmp_path, image_paths=[fakes.write_image(tmp_path, f"{name}/x.png") for name in "ab"], labels=labels
        )


def test_story_warns_when_most_of_image_is_blurred(tmp_path):
    small_mask = np.zeros((64, 64), dtype=bool)
    small_mask[:8, :8] = True
    explanation = fakes.explain_single_image(tmp_path, segmenter=lambda image: {"gull": small_mask})
    assert "That blurs 98% of the picture, so it says little about which detail matters." in explanation.story
