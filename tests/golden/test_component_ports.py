"""Users' pipelines connect generated components by port name, and stored components call their task by name."""

import ast
from pathlib import Path

import pytest
import yaml

REPOSITORY_ROOT = Path(__file__).parents[2]
RELEASED_COMPONENTS = yaml.safe_load((Path(__file__).parent / "format-1/component-ports.yaml").read_text())
# Each has its upgrade step in CHANGELOG.md.
REMOVED_PORTS = {"components/wording.py": {"evidence"}}


@pytest.mark.parametrize("path", RELEASED_COMPONENTS)
def test_component_keeps_released_task_and_ports(path):
    function = ast.parse((REPOSITORY_ROOT / path).read_text()).body[-1]
    assert function.body[-1].value.func.id == RELEASED_COMPONENTS[path]["task"]
    assert {argument.arg for argument in function.args.args} >= set(
        RELEASED_COMPONENTS[path]["ports"]
    ) - REMOVED_PORTS.get(path, set())
