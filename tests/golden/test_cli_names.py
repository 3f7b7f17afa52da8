"""The released command, argument, flag and environment variable names still exist."""

from pathlib import Path

import pytest
import typer.main
import yaml

from plainwhy.cli import app

RELEASED_COMMANDS = yaml.safe_load((Path(__file__).parent / "format-1/cli-names.yaml").read_text(encoding="utf-8"))


def describe_commands(command, command_path="plainwhy"):
    """Return the user-visible names of `command` and all its subcommands, keyed by command path."""
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    options = [param for param in command.params if param.param_type_name == "option"]
    descriptions = {
        command_path: {
            # The name in the usage line, so a Python parameter may be renamed if `metavar` keeps the released name.
            "arguments": [(param.metavar or param.name).strip("[]{}.").upper() for param in arguments],
            "flags": sorted(flag for param in options for flag in (*param.opts, *param.secondary_opts)),
            "environment": {param.opts[0]: param.envvar for param in options if param.envvar},
        }
    }
    for name, subcommand in getattr(command, "commands", {}).items():
        descriptions |= describe_commands(subcommand, f"{command_path} {name}")
    return descriptions


@pytest.fixture(scope="module")
def current_commands():
    return describe_commands(typer.main.get_command(app))


@pytest.mark.parametrize("command_path", RELEASED_COMMANDS)
def test_command_keeps_released_names(current_commands, command_path):
    """New commands and flags are compatible; removed or renamed ones are not."""
    assert command_path in current_commands
    actual, expected = current_commands[command_path], RELEASED_COMMANDS[command_path]
    assert actual["arguments"] == expected["arguments"]
    assert set(actual["flags"]) >= set(expected["flags"])
    assert actual["environment"].items() >= expected["environment"].items()
