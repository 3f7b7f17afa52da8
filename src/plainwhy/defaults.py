"""The names of the default pretrained models, read from defaults.yaml."""

from pathlib import Path

from plainwhy.files import StrictModel, read_yaml


class Defaults(StrictModel):
    writer: str
    checker: dict[str, str]
    pictures: dict[str, str]


DEFAULTS = read_yaml(Path(__file__).with_name("defaults.yaml"), Defaults)
