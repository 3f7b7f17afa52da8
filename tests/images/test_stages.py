import json
import shutil
from pathlib import Path

import pytest
import transformers
import yaml
from PIL import Image

from plainwhy.files import read_jsonl
from plainwhy.gates import GateError
from plainwhy.images.types import PictureExplanation
from plainwhy.kubeflow.compiler import PipelineJob
from plainwhy.llm.prompts import DEFAULT_PROMPTS_DIRECTORY
from plainwhy.stages.dvcfile import build_dvcfile, write_dvcfile
from plainwhy.stages.images import ImageParams, get_image_stages
from plainwhy.stages.runner import read_params, run_stage
from tests.images import fakes
from tests.projects import find_files_containing

EXAMPLE_DIRECTORY = Path(__file__).parents[2] / "examples/pictures"


def run_all_stages(params):
    for stage in get_image_stages(params):
        run_stage(stage.name, params)


@pytest.fixture
def params(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLE_DIRECTORY / "prompts", "prompts")
    model_dimensions = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    transformers.ViTForImageClassification(transformers.ViTConfig(**model_dimensions)).save_pretrained("model")
    transformers.ViTImageProcessorPil().save_pretrained("model")
    Path("masks/coast").mkdir(parents=True)
    Image.fromarray(fakes.make_quadrant_mask(fakes.make_checkerboard(), 0, 1)).save("masks/coast/cloud.png")
    fakes.write_image(tmp_path, "photos/coast.png")
    data = {"photos": "photos", "masks": "masks"}
    return ImageParams.model_validate({"data": data, "classifier": "./model", "writer": {"spec": "template"}})


def test_stages_release_passing_explanations(params):
    assert set(get_image_stages(params)[0].inputs) == {"photos", "masks", "classifier", "erased"}
    run_all_stages(params)
    record = json.loads(Path("reports/explanations.jsonl").read_text())
    assert record["id"] == "coast.png"
    assert Image.open(Path("reports", record["picture"])).tobytes() == fakes.make_checkerboard().tobytes()
    assert json.loads(Path("reports/metrics.json").read_text())["gate_passed"]


def test_failed_gate_writes_report_and_releases_nothing(params):
    Path("photos/broken.jpg").touch()
    with pytest.raises(GateError, match="Photographs skipped: 50%"):
        run_all_stages(params)
    assert "These stories are withheld" in Path("reports/index.html").read_text()
    assert not Path("reports/explanations.jsonl").exists()


def test_example_matches_packaged_prompts_and_pipeline():
    for prompt in (DEFAULT_PROMPTS_DIRECTORY / "pictures").iterdir():
        assert (EXAMPLE_DIRECTORY / "prompts" / prompt.name).read_text() == prompt.read_text()
    assert yaml.safe_load((EXAMPLE_DIRECTORY / "dvc.yaml").read_text()) == build_dvcfile(
        read_params(EXAMPLE_DIRECTORY), with_code=False
    )


def test_example_compiles_to_kubeflow():
    compiled = next(yaml.safe_load_all(PipelineJob.from_project(EXAMPLE_DIRECTORY, production=False).compile()))["root"]
    assert {"evidence", "stories", "gate", "report", "publish"} <= compiled["dag"]["tasks"].keys()
    assert list(compiled["inputDefinitions"]["parameters"]) == ["photos"]


def test_erase_removes_photograph_from_project(params, run_cli, tmp_path):
    Path("photos/ann").mkdir()
    fakes.make_checkerboard().rotate(90).point(lambda level: level // 2).save("photos/ann/portrait.png")
    shutil.copytree("masks/coast", "masks/portrait")
    Path("params.yaml").write_text(yaml.safe_dump(params.model_dump(mode="json") | {"classifier": "./model"}))
    run_all_stages(params)
    _, kept_record = records = list(read_jsonl(Path("reports/explanations.jsonl"), PictureExplanation))
    assert "photos: your own input" in run_cli("erase ann")
    assert not Path("reports/index.html").exists()

    def assert_only_other_photograph_remains():
        assert find_files_containing(tmp_path, "portrait") == []
        assert [Path("reports", record.picture).exists() for record in records] == [False, True]
        assert list(read_jsonl(Path("reports/explanations.jsonl"), PictureExplanation)) == [kept_record]

    assert_only_other_photograph_remains()
    run_all_stages(params)
    assert_only_other_photograph_remains()


def test_erase_removes_photograph_from_single_run(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (explanation,) = fakes.explain_images(tmp_path).explanations
    (output,) = tmp_path.glob("*.jsonl")
    run_cli(f"erase {Path(explanation.id).with_suffix('')} --also {output}")
    assert (output.read_text(), list(tmp_path.glob("*.html")), list(tmp_path.glob("*.pictures/*.png"))) == ("", [], [])


def test_setting_that_dvc_yaml_lacks_stops_run(params, run_cli):
    content = params.model_dump(mode="json") | {"classifier": "./model"}
    Path("params.yaml").write_text(yaml.safe_dump(content))
    write_dvcfile(Path(), params)
    Path("params.yaml").write_text(yaml.safe_dump(content | {"data": content["data"] | {"labels": "labels.csv"}}))
    assert "data.labels is set" in run_cli("stage publish", exit_code=2)
