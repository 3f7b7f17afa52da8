"""Limit a counterfactual story to known words, so that its release does not rest on the tagger alone."""

from collections.abc import Iterator

from plainwhy.stories.checker.prose.features import FeatureIndex
from plainwhy.stories.checker.prose.numbers import parse_numbers
from plainwhy.stories.checker.prose.sentence import Sentence
from plainwhy.stories.checker.prose.text import get_content_stems, get_content_words, remove_speculation, stem_word
from plainwhy.stories.checker.types import CheckInput
from plainwhy.stories.explanation import Finding

# Words for a decision, an effect or a change. None states a fact about a person.
_ALLOWED_STEMS = get_content_stems("""
    model system decide decision result outcome answer predict prediction estimate score chance probability likely
    application request case approve approval accept decline reject refuse deny turn sorry unfortunately said say given
    reason main factor count against towards toward favour favor help hurt weigh matter led lead
    raise lower increase decrease reduce higher
    larger smaller longer shorter change alter reverse different differently opposite instead nothing else everything
    thing stay remain keep kept unchanged current currently now today present stand stood actual test tested set put
    value figure amount level number ask asked make made enough sufficient based percent point example record recorded
    close narrowly clear margin work shorten lengthen unknown missing day week month year
""")


def check_words(sentence: Sentence, features: FeatureIndex, case: CheckInput) -> Iterator[Finding]:
    """Report the words that belong neither to the record's wordings nor to an account of a decision."""
    wordings = [str(case.outcome), str(case.opposite), str(case.decision)]
    if case.vocabulary:
        voice = case.vocabulary.voice
        wordings += [voice.about, voice.estimate, voice.unit, *voice.labels.values()]
        wordings += [text for each in voice.verdicts.values() for text in (each.says, each.would, each.label)]
    known_stems = _ALLOWED_STEMS | get_content_stems(" ".join(wordings))
    mentioned = [mention.item for mention in sentence.mentions]
    for entry in (entry for entry in features.entries if entry.item in mentioned):
        feature = features.schema.get(entry.item.feature)
        known_stems |= entry.stems | get_content_stems(f"{entry.item.description} {feature.unit if feature else ''}")
    text = remove_speculation(sentence.text)  # the story marks that as an assumption
    for number in reversed(list(parse_numbers(text))):
        text = f"{text[: number.start]} {text[number.end :]}"
    if words := [word for word in get_content_words(text) if stem_word(word) not in known_stems]:
        detail = f'The evidence does not show this: "{" ".join(words)}".'
        yield Finding(kind="unsupported", quote=sentence.quote, detail=detail)
