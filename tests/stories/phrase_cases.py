"""Build a one-feature schema from a dictionary entry."""

from plainwhy.data.schema import Feature, Level, Schema, VerdictWording, Voice
from plainwhy.stories.phrase_types import PhraseKey

VOICE = Voice(about="review", verdicts={"1": VerdictWording(welcome=False, label="likely to leave")})


def build_case(entry, form="says", voice=VOICE):
    """Return the key and schema for "description: label", or for a number's "description [unit]"."""
    text, _, label = entry.partition(": ")
    description, _, unit = text.removesuffix("]").partition(" [")
    levels = (Level(value="A1", label=label),) if label else ()
    feature = Feature(kind="category" if label else "number", description=description, unit=unit, levels=levels)
    return PhraseKey(feature="x", level="A1" if label else None, form=form), Schema(
        voice=voice, features={"x": feature}
    )
