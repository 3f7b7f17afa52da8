import pytest

from plainwhy.errors import FormatError
from plainwhy.files import add_to_gitignore, load_yaml, read_yaml
from plainwhy.stages.params import RecordSettings


@pytest.mark.parametrize("text", ["decided_on: 2024-13-45", "store: [unclosed"])
def test_invalid_yaml_error_names_file(tmp_path, text):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(FormatError, match=r"params\.yaml is not valid YAML"):
        read_yaml(tmp_path / "params.yaml", RecordSettings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("monitor: {}\ntitle: a\nmonitor: null", '"monitor" is given twice, on lines 1 and 3'),
        ("gate:\n  max_sentences: 4\n  'max_sentences': 8", '"max_sentences" is given twice, on lines 2 and 3'),
        ("labels:\n  yes: a\n  true: b", '"true" is given twice, on lines 2 and 3'),
        ("task:\n  <<:\n    cpu: 1\n    cpu: 2", '"cpu" is given twice, on lines 3 and 4'),
    ],
)
def test_duplicate_yaml_key_is_rejected(tmp_path, text, expected):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(FormatError, match=rf"params\.yaml is not valid YAML: the key {expected}"):
        read_yaml(tmp_path / "params.yaml", RecordSettings)


def test_merged_yaml_key_can_be_overridden(tmp_path):
    (tmp_path / "kubeflow.yaml").write_text(
        "tasks: {gate: &gate {<<: {cpu: 1, gpus: 0}, cpu: 2}}\ndefaults: {<<: *gate}"
    )
    expected = {"cpu": 2, "gpus": 0}
    assert load_yaml(tmp_path / "kubeflow.yaml") == {"tasks": {"gate": expected}, "defaults": expected}


def test_gitignore_patterns_are_literal_and_added_once(tmp_path):
    (tmp_path / ".gitignore").write_text("*.log")
    for _ in range(2):
        add_to_gitignore(tmp_path, ["release[1]*.zip"])
    assert (tmp_path / ".gitignore").read_text() == "*.log\n/release\\[1\\]\\*.zip\n"
