import pytest
from pydantic import BaseModel, Field

from plainwhy.canonical import dump_canonical


class Released(BaseModel):
    name: str
    size: float = 1.5


class Extended(Released):
    color: str = "red"
    tags: list[str] = Field(default_factory=list)


class Reordered(BaseModel):
    size: float = 1.5
    name: str


LAYOUT = {Released: "name size", Reordered: "name size"}


@pytest.mark.parametrize("model_type", [Released, Extended, Reordered])
def test_added_default_fields_and_field_order_do_not_change_canonical_form(model_type):
    assert dump_canonical(model_type(name="a"), LAYOUT) == b'{"name":"a","size":1.5}'


def test_added_fields_with_other_values_change_canonical_form():
    model = Extended(name="a", tags=["x"], color="blue")
    assert dump_canonical(model, LAYOUT) == b'{"name":"a","size":1.5,"color":"blue","tags":["x"]}'
