import numpy as np
import pytest
from PIL import Image
from skimage import data

from plainwhy.errors import InputError
from plainwhy.images.io import read_image
from tests.images import fakes

CAT_IMAGE = Image.fromarray(data.chelsea()).resize((90, 60))
GRAY_IMAGE = CAT_IMAGE.convert("L")


@pytest.mark.parametrize(
    ("image", "name", "expected"),
    [
        (GRAY_IMAGE, "grey.png", GRAY_IMAGE),
        (GRAY_IMAGE.convert("LA"), "grey-alpha.png", GRAY_IMAGE),
        (Image.fromarray(np.asarray(GRAY_IMAGE).astype(np.uint16) * 257), "16-bit.png", GRAY_IMAGE),
        (Image.fromarray(np.asarray(GRAY_IMAGE).astype(np.float32) / 255), "float.tif", GRAY_IMAGE),
        (CAT_IMAGE.convert("CMYK"), "print.tif", CAT_IMAGE),
        (CAT_IMAGE.convert("RGBA"), "opaque.png", CAT_IMAGE),
        (CAT_IMAGE.quantize(), "palette.gif", CAT_IMAGE.quantize()),
    ],
)
def test_all_image_modes_convert_to_rgb(tmp_path, image, name, expected):
    image.save(tmp_path / name)
    assert read_image(tmp_path / name).tobytes() == expected.convert("RGB").tobytes()


def test_transparent_pixels_become_white(tmp_path):
    transparent_image = CAT_IMAGE.convert("RGBA")
    transparent_image.putalpha(0)
    transparent_image.save(tmp_path / "hidden.png")
    assert read_image(tmp_path / "hidden.png").getcolors() == [(90 * 60, (255, 255, 255))]


@pytest.mark.parametrize("name", ["phone.png", "phone.tif", "phone.webp"])
def test_exif_orientation_is_applied_and_metadata_is_stripped(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "planted owner"
    CAT_IMAGE.rotate(90, expand=True).save(tmp_path / name, exif=exif, lossless=True)
    explanation = fakes.explain_single_image(tmp_path, image_paths=[tmp_path / name])
    assert Image.open(tmp_path / explanation.picture).tobytes() == CAT_IMAGE.tobytes()
    assert not any(b"planted" in file.read_bytes() for file in (tmp_path / "why.pictures").iterdir())


def test_unreadable_files_are_reported_and_skipped(tmp_path, monkeypatch):
    directory = fakes.write_image(tmp_path, "photos/good.png").parent
    CAT_IMAGE.save(directory / "cut.jpg")
    (directory / "cut.jpg").write_bytes((directory / "cut.jpg").read_bytes()[:900])
    (directory / "empty.jpg").touch()
    (directory / "phone.heic").write_text("not a picture")
    (directory / "notes.txt").write_text("passed over")
    (directory / "._good.png").write_text("passed over")
    Image.new("RGB", (300, 2)).save(directory / "line.png")
    Image.new("1", (2000, 2000)).save(directory / "huge.png")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10**6)
    result = fakes.explain_images(tmp_path, image_paths=[directory, directory / "good.png", tmp_path / "gone.jpg"])
    assert [entry.id for entry in result.explanations] == [str(directory / "good.png")]
    causes = ["truncated", "not a picture", "2 million pixels", "too thin", "not a picture", "No such file"]
    for entry, cause in zip(result.skipped, causes, strict=True):
        assert entry.id in entry.message
        assert cause in entry.message


def test_rerun_removes_stale_copies_and_excludes_them_from_input(tmp_path):
    first = fakes.explain_single_image(tmp_path)
    fakes.write_image(tmp_path, "why.pictures/.mine.png")
    second = fakes.explain_single_image(
        tmp_path, fakes.make_classifier(lambda sharp_labels: "boat" in sharp_labels), image_paths=[tmp_path]
    )
    assert not (tmp_path / first.counterfactuals[0].picture).exists()
    assert (tmp_path / second.counterfactuals[0].picture).exists()
    assert (tmp_path / "why.pictures/.mine.png").exists()
    assert (tmp_path / "why.pictures").stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="which this run rewrites"):
        fakes.explain_images(tmp_path, image_paths=[tmp_path / second.picture])


def test_empty_run_preserves_previous_output(tmp_path):
    first = fakes.explain_single_image(tmp_path)
    records = (tmp_path / "why.jsonl").read_text()
    assert fakes.explain_images(tmp_path, image_paths=[tmp_path / "typo.jpg"]).report is None
    assert (tmp_path / "why.jsonl").read_text() == records
    assert (tmp_path / first.picture).exists()
