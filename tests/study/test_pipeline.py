from pathlib import Path

import pytest
import yaml

from plainwhy.errors import InputError
from plainwhy.files import validate_model, write_yaml
from plainwhy.stages.dvcfile import build_dvcfile
from plainwhy.stages.params import TabularParams
from plainwhy.stages.runner import get_stages, list_instances, run_stage

REPOSITORY_ROOT = Path(__file__).parents[2]
USER_PARAMS = {
    "data": {"background": "b.csv", "rows": "r.csv", "schema": "s.yaml"},
    "model": {"file": "m.skops"},
    "writer": {"spec": "local"},
}


def build_example_params(**study):
    content = yaml.safe_load((REPOSITORY_ROOT / "params.yaml").read_text())
    return content | {"study": content["study"] | study}


def parse_params(content):
    return validate_model(TabularParams, content, source="params.yaml")


def get_stage_instances(content):
    params = parse_params(content)
    return {instance.name: instance for stage in get_stages(params) for instance in list_instances(stage, params)}


def test_adding_llm_changes_only_its_instances_and_aggregate_stages():
    before, after = (
        get_stage_instances(build_example_params(llms={"a": "local:a"})),
        get_stage_instances(build_example_params(llms={"b": "local:b", "a": "local:a"})),
    )
    assert after.keys() - before.keys() == {"study-own-llm@b", "study-llm@adult-b", "study-llm@housing-b"}
    assert {name for name in before if before[name] != after[name]} == {"study"}
    assert after["study-llm@adult-b"].settings["llm_settings"].spec == "local:b"


def test_committed_dvc_yaml_is_independent_of_study_params():
    changed = build_example_params(llms={"a": "groq:a"}, tasks=[], models=["knn"], profile="paper")
    assert build_dvcfile(parse_params(changed), with_code=True) == yaml.safe_load(
        (REPOSITORY_ROOT / "dvc.yaml").read_text()
    )


def test_dvc_matrix_expansion_matches_stage_instances(tmp_path):
    from dvc.repo import Repo

    content = build_example_params(llms={"a": "local:a"})
    write_yaml(tmp_path / "params.yaml", content)
    (tmp_path / "dvc.yaml").write_text((REPOSITORY_ROOT / "dvc.yaml").read_text())
    (tmp_path / ".dvc").mkdir()
    (tmp_path / ".dvc/config").write_text("[core]\nno_scm = true\nanalytics = false\ncheck_update = false\n")
    with Repo(str(tmp_path)) as repo:
        dvc_outputs = {stage.name: {output.def_path for output in stage.outs} for stage in repo.index.stages}
        dependencies = {
            stage.name: {upstream.name for upstream in repo.index.graph[stage]} for stage in repo.index.stages
        }
    instances = get_stage_instances(content)
    assert dvc_outputs == {
        name: {path.as_posix() for path in instance.outputs.values()} for name, instance in instances.items()
    }
    assert {"study-llm@housing-a", "study-own-writer"} < dependencies["study"]
    assert "study" in dependencies["publish"]
    order = list(instances)
    assert all(
        order.index(dependency) < order.index(name) for name in dependencies for dependency in dependencies[name]
    )


def test_user_project_has_uncached_study_stages():
    stages = build_dvcfile(parse_params(USER_PARAMS), with_code=False)["stages"]
    study_stages = {name: stage for name, stage in stages.items() if name.startswith("study-")}
    assert list(study_stages) == ["study-own-references", "study-own-writer", "study-own-llm"]
    assert all(
        list(output.values()) == [{"cache": False}] for stage in study_stages.values() for output in stage["outs"]
    )


def test_template_writer_has_no_study_stages():
    assert not [name for name in get_stage_instances(USER_PARAMS | {"writer": {"spec": "template"}}) if "study" in name]


@pytest.mark.parametrize("name", ["gpt-4.1", "a b", "../a", "writer", 7])
def test_path_unsafe_llm_name_is_rejected(name):
    with pytest.raises(InputError, match="cannot name an LLM"):
        parse_params(build_example_params(llms={name: "local:a"}))


def test_unknown_stage_instance_is_rejected():
    with pytest.raises(InputError, match="Its items are: adult; housing"):
        run_stage("study-writer", parse_params(build_example_params()), ["iris"])


def test_misspelled_metric_is_rejected():
    with pytest.raises(InputError, match=r'Did you mean "stability\.overlap"'):
        parse_params(build_example_params(gate={"translator": {"at_least": {"stability.overlp": 0.5}}}))
