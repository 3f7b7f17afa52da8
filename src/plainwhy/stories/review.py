"""A reviewer's edits and approvals, stored separately from the phrasebook so that a rerun preserves them."""

from pathlib import Path
from typing import Literal, Self

from plainwhy.files import StrictModel, write_yaml
from plainwhy.stories.direction import Effect
from plainwhy.stories.phrase_types import PhraseKey

# The places in a story that a reviewer's own sentence can take.
ReviewedRole = Literal["main", "lead", "next", "further", "last", "minor", "counterweight", "assumption"]

_HEADER = """Edits and approvals. Change them with `plainwhy phrasebook`, and commit this file.
Each holds its full text and its dictionary entry, so an approval never passes to what the reviewer has not seen."""


class ReviewEntry(StrictModel):
    key: PhraseKey
    dictionary_entry: str  # as the reviewer saw it; if it changes, this entry no longer applies
    text: str
    approved: bool = False


class ReviewedSentence(ReviewEntry):
    """A whole sentence about the fact `key`. An assumption is released verbatim, so it is stored only once approved."""

    role: ReviewedRole
    effect: Effect | None = None  # if set, it applies only where the fact has this effect
    position: Literal["high", "low", "other"] | None = None  # if set, only where the number lies there


class ClaimReview(StrictModel):
    """An entry of format 1, which reviewed one sentence for each claim."""

    wording: str = ""
    approved: bool = False
    assumption: str = ""


class Review(StrictModel):
    format_version: Literal[1, 2] = 2
    phrases: dict[str, ReviewEntry] = {}  # by the id of their key
    sentences: tuple[ReviewedSentence, ...] = ()
    claims: dict[str, ClaimReview] = {}  # each is migrated once the schema has its fact, and kept until then

    def save(self, path: Path) -> None:
        content: dict[str, object] = {"format_version": self.format_version, "phrases": {}}
        write_yaml(path, content | self.model_dump(mode="json", exclude_defaults=True), header=_HEADER)

    def find_sentence(self, other: ReviewedSentence) -> ReviewedSentence | None:
        """Return the sentence that has the same place in a story as `other`."""
        scope = {"key", "role", "effect", "position"}
        return next(
            (item for item in self.sentences if item.model_dump(include=scope) == other.model_dump(include=scope)), None
        )

    def with_entry(self, entry: ReviewEntry) -> Self:
        """Return the review with `entry` in place of any for the same phrase, or for the same place in a story."""
        if not isinstance(entry, ReviewedSentence):
            return self.model_copy(update={"phrases": self.phrases | {entry.key.id: entry}})
        replaced = self.find_sentence(entry)
        others = (sentence for sentence in self.sentences if sentence is not replaced)
        return self.model_copy(update={"sentences": (entry, *others)})

    def without_key(self, key: PhraseKey) -> Self:
        phrases = {phrase_id: entry for phrase_id, entry in self.phrases.items() if entry.key != key}
        sentences = tuple(sentence for sentence in self.sentences if sentence.key != key)
        return self.model_copy(update={"phrases": phrases, "sentences": sentences})
