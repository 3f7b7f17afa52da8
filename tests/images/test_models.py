"""Tests with the default pretrained models, and tiny untrained models of the other architectures."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers
from PIL import Image
from safetensors.torch import load_file, save_file
from skimage import data
from torch.nn import functional
from typer import Typer
from typer.testing import CliRunner

from plainwhy.cli.images import explain_image
from plainwhy.defaults import DEFAULTS
from plainwhy.errors import InputError
from plainwhy.hub import resolve_model_directory
from plainwhy.images.pretrained import load_pretrained
from plainwhy.images.segmenters import ModelSegmenter
from tests.images import fakes

app = Typer()
app.command()(explain_image)


def test_explain_image_with_pretrained_vit_and_detr(tmp_path):
    Image.fromarray(data.chelsea()).save(tmp_path / "cat.jpg")
    (tmp_path / "broken.jpg").write_text("no picture")
    result = CliRunner().invoke(app, [str(tmp_path), "--out", str(tmp_path / "why.jsonl"), "--writer", "template"])
    assert result.exit_code == 0, result.exception
    assert "broken.jpg is not a picture" in result.stderr
    record = json.loads((tmp_path / "why.jsonl").read_text())
    assert record["decision"] == "Egyptian cat"
    assert record["segments"][0]["name"] == "cat"
    assert record["counterfactuals"][0]["segments"] == ["cat"]
    classify = transformers.pipeline(
        "image-classification", resolve_model_directory(DEFAULTS.pictures["classifier"], "*.safetensors").as_posix()
    )
    for counterfactual in record["counterfactuals"]:
        assert (
            classify(Image.open(tmp_path / counterfactual["picture"]))[0]["label"]
            == counterfactual["decision"]
            != "Egyptian cat"
        )


def test_detr_backbone_matches_checkpoint():
    name = DEFAULTS.pictures["segmenter"]
    weights = load_file(resolve_model_directory(name, "*.safetensors") / "model.safetensors")

    def apply_conv_norm(features, convolution, norm, stride=1):
        kernel, *statistics = (
            weights[f"model.backbone.conv_encoder.model.{key}"]
            for key in (
                f"{convolution}.weight",
                *(f"{norm}.{part}" for part in ("running_mean", "running_var", "weight", "bias")),
            )
        )
        return functional.batch_norm(
            functional.conv2d(features, kernel, None, stride, kernel.shape[-1] // 2), *statistics
        )

    pixels = torch.randn(1, 3, 70, 90, generator=torch.Generator().manual_seed(0))
    features = functional.max_pool2d(apply_conv_norm(pixels, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for stage, depth in enumerate((3, 4, 6, 3), start=1):
        for block in range(depth):
            prefix, stride = f"layer{stage}.{block}.", 2 if stage > 1 and not block else 1
            residual = apply_conv_norm(
                apply_conv_norm(features, prefix + "conv1", prefix + "bn1").relu(),
                prefix + "conv2",
                prefix + "bn2",
                stride,
            ).relu()
            shortcut = (
                features
                if block
                else apply_conv_norm(features, prefix + "downsample.0", prefix + "downsample.1", stride)
            )
            features = (apply_conv_norm(residual, prefix + "conv3", prefix + "bn3") + shortcut).relu()
    backbone = load_pretrained(name, tasks=("ObjectDetection",), role="detector").model.model.backbone.model
    assert torch.allclose(backbone(pixels).feature_maps[-1], features, atol=1e-4)


@pytest.fixture
def semantic_model_path(tmp_path):
    config = transformers.SegformerConfig(
        hidden_sizes=[8] * 4, num_attention_heads=[1] * 4, depths=[1] * 4, id2label={0: "wall", 1: "sky, heaven"}
    )
    model = transformers.SegformerForSemanticSegmentation(config)
    model.decode_head.classifier.bias.data[1] = 50
    model.save_pretrained(tmp_path / "semantic")
    transformers.SegformerImageProcessorPil(size={"height": 64, "width": 64}).save_pretrained(tmp_path / "semantic")
    return tmp_path / "semantic"


def summarize_regions(directory):
    regions = ModelSegmenter(str(directory), min_confidence=0.85).find_regions(
        fakes.make_checkerboard().resize((80, 50)), Path()
    )
    return [(label, mask.shape, mask.all()) for label, mask in regions]


def test_semantic_segmenter_returns_labeled_regions(semantic_model_path):
    assert summarize_regions(semantic_model_path) == [("sky", (50, 80), True)]


def test_panoptic_segmenter_names_coco_stuff_classes(tmp_path):
    stages = [f"stage{n}" for n in range(1, 5)]
    backbone = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8] * 4, depths=[1] * 4, out_features=stages)
    layers = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}
    config = transformers.DetrConfig(backbone_config=backbone, num_queries=1, num_labels=250, **layers)
    model = transformers.DetrForSegmentation(config)
    model.detr.class_labels_classifier.bias.data[187] = 50
    list(model.mask_head.parameters())[-1].data[:] = 50
    model.save_pretrained(tmp_path)
    size = {"shortest_edge": 64, "longest_edge": 128}
    transformers.DetrImageProcessorPil(format="coco_panoptic", size=size).save_pretrained(tmp_path)
    assert summarize_regions(tmp_path) == [("sky", (50, 80), True)]


def test_wrong_model_type_or_missing_weights_are_rejected(tmp_path, semantic_model_path):
    with pytest.raises(InputError, match="not a picture classifier"):
        fakes.explain_images(tmp_path, str(semantic_model_path))
    weights = load_file(semantic_model_path / "model.safetensors")
    del weights["decode_head.classifier.weight"]
    save_file(weights, semantic_model_path / "model.safetensors")
    with pytest.raises(InputError, match="lacks weights"):
        summarize_regions(semantic_model_path)


def test_image_is_rejected_as_output_path(tmp_path):
    image_path = fakes.write_image(tmp_path)
    assert "not a .jsonl file" in str(CliRunner().invoke(app, [str(image_path), "--out", str(image_path)]).exception)


def test_tabular_modules_do_not_import_image_modules():
    script = (
        "import sys, plainwhy.api, plainwhy.cli, plainwhy.stages.runner\n"
        "print([name for name in sys.modules if name.startswith(('plainwhy.images', 'plainwhy.survey', 'cv2'))])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
