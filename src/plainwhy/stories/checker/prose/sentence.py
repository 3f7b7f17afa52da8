"""A tagged sentence, with the features that it mentions."""

from dataclasses import dataclass, field
from itertools import pairwise

from plainwhy.evidence.types import Contribution
from plainwhy.stories.checker.prose.features import FeatureIndex
from plainwhy.stories.checker.prose.labels import SUBJECT_ROLES
from plainwhy.stories.checker.prose.linker import Reference, link_references
from plainwhy.stories.checker.prose.numbers import Number
from plainwhy.stories.checker.prose.tagger import Span, TaggedText
from plainwhy.stories.checker.prose.text import compile_pattern, get_content_stems, mask_parentheses

_COMPARISON = compile_pattern(r"\b(?:than|compared (?:to|with)) (?:[\w']+ (?:and|or) )?$")
_CHANGE_BEFORE = compile_pattern(r"\bby(?: about| around| roughly| nearly| only| just)? $")
_ADDITION = compile_pattern(r"\b(?:also|too|another)\b")  # announces a new reason
_UNTAGGED_CONFIDENCE = 0.35
_MIN_LINK = 0.3  # for the best feature
_MIN_FURTHER_LINK = 0.5
# An invented reason must not pass as a paraphrase of a feature that the story never identifies.
_MIN_PARAPHRASE = 0.85
_MIN_PARAPHRASE_AT_GATE = 0.95


@dataclass(frozen=True)
class Mention:
    item: Contribution
    start: int
    end: int
    confidence: float
    # named: the phrase shares words with the feature. untagged: its title occurs outside any reason.
    kind: str  # named, paraphrase, pronoun or untagged


@dataclass
class Sentence:
    quote: str  # as written
    tags: TaggedText
    mentions: list[Mention] = field(default_factory=list)
    unmatched: list[Span] = field(default_factory=list)  # reasons that are no feature

    @property
    def text(self) -> str:
        return self.tags.text

    def get_modality(self, part: Mention | Span) -> str:
        return self.tags.get_modality(part.start, part.end)

    def get_effects(self, part: Mention | Span) -> dict[str, float]:
        return self.tags.get_effects(part.start, part.end)

    def get_phrase(self, part: Mention | Span) -> str:
        return self.text[part.start : part.end]

    def get_number_role(self, number: Number) -> str:
        is_change = number.is_percent and _CHANGE_BEFORE.search(self.text, 0, number.start)
        return "effect" if is_change else self.tags.get_number_role(number.start, number.end)

    def list_asserted(self) -> list[Mention]:
        return [mention for mention in self.mentions if self.get_modality(mention) == "asserted"]

    def find_last_group(self, end: int) -> list[Mention]:
        """Return the last mention before offset `end`, with those that are listed with it."""
        earlier = [mention for mention in self.mentions if mention.end <= end and mention.kind != "untagged"]
        earlier = [mention for mention in earlier if not _COMPARISON.search(self.text, 0, mention.start)]
        earlier = [mention for mention in earlier if self.get_modality(mention) == "asserted"] or earlier[:1]
        group = earlier[-1:]
        for later, previous in pairwise(reversed(earlier)):
            if get_content_stems(self.text[previous.end : later.start]):
                break
            group.insert(0, previous)
        return group


def parse_sentences(
    quotes: list[str], tags: dict[str, TaggedText], features: FeatureIndex, *, is_gated: bool
) -> list[Sentence]:
    """Return each of `quotes` with the features that it mentions."""
    sentences = [Sentence(quote, tags[quote]) for quote in quotes]
    references = [
        Reference(
            index,
            sentence.text,
            span.start,
            span.end,
            span.label,
            is_asserted=sentence.get_modality(span) == "asserted",
            is_described=sentence.get_effects(span)["described"] > 0.5,
        )
        for index, sentence in enumerate(sentences)
        for span in sentence.tags.find_roles(*SUBJECT_ROLES)
    ]
    all_links = link_references(references, features)
    identified_names = {
        link.item.feature
        for reference, links in zip(references, all_links, strict=True)
        for link in links
        if reference.role == "reason" and link.probability >= (_MIN_LINK if link.shares_words else _MIN_PARAPHRASE)
    }
    for reference, links in zip(references, all_links, strict=True):
        sentence, mentions = sentences[reference.sentence_index], []
        for link in links:
            kind = "pronoun" if reference.role != "reason" else "named" if link.shares_words else "paraphrase"
            threshold = _MIN_LINK if link is links[0] else _MIN_FURTHER_LINK
            if kind == "paraphrase" and (is_gated or _ADDITION.search(sentence.text)):
                threshold = _MIN_PARAPHRASE_AT_GATE if is_gated else _MIN_PARAPHRASE
            if link.probability >= threshold and link.item.feature in identified_names:
                mentions.append(Mention(link.item, reference.start, reference.end, link.probability, kind))
        sentence.mentions += mentions
        if reference.role == "reason" and not mentions and features.is_specific(reference.phrase):
            sentence.unmatched.append(Span(reference.role, reference.start, reference.end))
    for sentence in sentences if is_gated else ():  # a gate must not depend on the tagger alone
        _add_untagged_mentions(sentence, features)
    return sentences


def _add_untagged_mentions(sentence: Sentence, features: FeatureIndex) -> None:
    occupied: list[Span | Mention] = [*sentence.tags.find_roles("target", "verdict"), *sentence.mentions]
    titles = features.find_titles(mask_parentheses(sentence.text))
    for item, start, end in sorted(titles, key=lambda found: found[1] - found[2]):
        is_new = all(mention.item is not item for mention in sentence.mentions)
        if is_new and not any(part.start < end and start < part.end for part in occupied):
            occupied.append(mention := Mention(item, start, end, _UNTAGGED_CONFIDENCE, "untagged"))
            sentence.mentions.append(mention)
    sentence.mentions.sort(key=lambda mention: mention.start)
