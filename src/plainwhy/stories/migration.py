"""Load review.yaml and the phrasebook, and migrate format 1, whose entries are keyed by the hash of a claim."""

import hashlib
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json

from plainwhy.data.schema import Feature, Schema, Voice
from plainwhy.files import read_yaml, validate_model
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.direction import OPPOSITE_EFFECT, Effect
from plainwhy.stories.phrase_types import PhrasebookEntry, PhraseKey
from plainwhy.stories.phrasebook import Phrasebook, list_fact_keys
from plainwhy.stories.phrases import find_target, format_dictionary_entry, list_words
from plainwhy.stories.review import ClaimReview, Review, ReviewedRole, ReviewedSentence, ReviewEntry
from plainwhy.stories.review_checks import classify_sentence
from plainwhy.stories.text import escape_inline
from plainwhy.stories.vocabulary import build_vocabulary

# Format 1's own wording. It enters the hashes, so it never changes.
_TEMPLATES = {
    "main": "The main reason is that {fact}",
    "lead": "{fact}, which {effect}",
    "second": "{fact}, which also {effect}",
    "further": "Another reason is that {fact}",
    "minor": "A smaller reason is that {fact}",
    "last": "Finally, {fact}, which also {effect}",
    "counterweight": "On the other side, {fact}, which {effect}",
}
_LATER_ROLES: dict[str, ReviewedRole] = {"further": "further", "last": "last"}
_EFFECTS = {
    "against": "counted against you",
    "for": "helped you",
    "raised": "raised the estimate",
    "lowered": "lowered the estimate",
}


class _Claim(NamedTuple):
    key: PhraseKey
    fact: str
    effect: Effect
    role: str
    because: str
    position: Literal["high", "low", "other"]

    def extract_edit(self, wording: str) -> str:
        """Return `wording` without its context, which now has its own sentence, or "" if it is the template's."""
        if self.because:
            context = re.sub(r"^that\\ ", "(?:that|it|this) ", re.escape(self.because))
            wording = re.sub(rf"(?:,? (?:as|because|since)|[:,]) {context}", "", wording, flags=re.I)
        effect = _EFFECTS.get(self.effect, f"made {{result}} {self.effect}")
        template = _TEMPLATES[self.role].format(fact=self.fact, effect=effect)
        return "" if list_words(wording) == list_words(template) else wording


def _build_fact(key: PhraseKey, schema: Schema) -> str:
    feature, target = schema.features[key.feature], find_target(key, schema)
    head = re.split(r" (?:of|in|on|at|per|for|to|with|since) | \(", feature.description)[0]
    is_plural = head.endswith("s") and not head.endswith(("ss", "us", "is"))
    subject = f"{'your' if schema.voice.verdicts else 'the'} {escape_inline(feature.description)}"
    if key.form == "missing":
        return f"{subject} {'were' if is_plural else 'was'} not provided"
    prefix, label = f"{subject} {'are' if is_plural else 'is'}", escape_inline(getattr(target, "label", ""))
    own_text = escape_inline(target.says if target else "") or ("" if label else escape_inline(feature.says))
    return own_text or f"{prefix} {label or '{value}'}"


def _list_contexts(feature: Feature, voice: Voice) -> dict[str, Literal["high", "low", "other"]]:
    cases = escape_inline(voice.cases)
    predicates = ["are rated {about} by the model", "turned out to be {about}"]
    predicates += [escape_inline(verdict.observed) for verdict in voice.verdicts.values() if verdict.observed]
    others = ["", escape_inline(feature.because_for), escape_inline(feature.because_against)]
    others.append(f"the model puts such {cases} at {{share}} on average, against {{overall}} overall")
    for predicate in predicates:
        others += [f"such {cases} {predicate} {comparative} often than others" for comparative in ("more", "less")]
        others.append(f"{{share}} {cases} in that position {predicate}, against {{overall}} overall")
    return {
        escape_inline(feature.more) or f"that is higher than for {{share}} {cases}": "high",
        escape_inline(feature.less) or f"that is lower than for {{share}} {cases}": "low",
        **dict.fromkeys(others, "other"),
    }


def _find_claims(claim_ids: set[str], schema: Schema) -> Iterator[tuple[str, _Claim]]:
    """Yield the claims of `schema` that have one of `claim_ids`. The levels of a feature may share a claim."""
    for key in list_fact_keys(schema):
        fact, contexts = _build_fact(key, schema), _list_contexts(schema.features[key.feature], schema.voice)
        for role, effect in product(_TEMPLATES, OPPOSITE_EFFECT):
            for because in contexts if role in ("main", "lead", "second") else ("",):
                fields = {"feature": key.feature, "fact": fact, "effect": effect, "role": role, "because": because}
                if (claim_id := hashlib.sha256(to_json(fields)).hexdigest()[:10]) in claim_ids:
                    yield claim_id, _Claim(key, fact, effect, role, because, contexts[because])


def load_review(path: Path | None, schema: Schema) -> Review:
    review = read_yaml(path, Review) if path else Review()
    claims, review = review.claims, review.model_copy(update={"format_version": 2})
    if not claims:
        return review
    vocabulary, migrated_ids = build_vocabulary(schema, SOURCE_LANGUAGE), set()
    for claim_id, claim in _find_claims(set(claims), schema):
        entries = _migrate_claim(claim, claims[claim_id], schema, vocabulary)
        if entries is not None and not any(_would_overwrite(entry, review) for entry in entries):
            migrated_ids.add(claim_id)
            for entry in entries:
                review = review.with_entry(entry)
    return review.model_copy(update={"claims": {key: item for key, item in claims.items() if key not in migrated_ids}})


def _would_overwrite(entry: ReviewEntry, review: Review) -> bool:
    other = review.find_sentence(entry) if isinstance(entry, ReviewedSentence) else None
    return other is not None and other.text != entry.text


def _migrate_claim(claim: _Claim, old: ClaimReview, schema: Schema, vocabulary: Schema) -> list[ReviewEntry] | None:
    """Return the entries that replace `old`, or None if its sentence cannot be read."""
    fields: dict[str, Any] = {"key": claim.key, "dictionary_entry": format_dictionary_entry(claim.key, schema)}
    entries = [ReviewEntry(**fields, text=claim.fact, approved=True)] if old.approved and old.wording else []
    if edit := claim.extract_edit(old.wording):
        if not (scope := classify_sentence(edit, claim.key, vocabulary)):
            return None
        role = scope.role if scope.role != "next" else _LATER_ROLES.get(claim.role, "next")
        entries.append(ReviewedSentence(**fields, text=edit, approved=old.approved, role=role, effect=claim.effect))
    if old.assumption:
        scope_fields = {"role": "assumption", "effect": claim.effect, "position": claim.position}
        entries.append(ReviewedSentence(**fields | scope_fields, text=old.assumption, approved=True))
    return entries


class _StoredPhrasebook(BaseModel):
    model_config = ConfigDict(extra="allow")

    format_version: int = 1
    entries: dict[str, dict[str, Any]]


def load_phrasebook(path: Path, schema: Schema) -> Phrasebook:
    """Load a phrasebook. Of format 1, a wording other than the template's becomes a suggestion for its fact."""
    stored = read_yaml(path, _StoredPhrasebook)
    content = stored.model_dump()
    if stored.format_version == 1:
        entries = {key.id: PhrasebookEntry(key=key) for key in list_fact_keys(schema)}
        for claim_id, claim in _find_claims(set(stored.entries), schema):
            old = stored.entries[claim_id]
            update = {"suggestion": claim.extract_edit(old.get("wording", "")), "assumption": old.get("assumption")}
            entries[claim.key.id] = entries[claim.key.id].model_copy(
                update={name: text for name, text in update.items() if text}
            )
        content |= {"format_version": 2, "entries": entries}
    return validate_model(Phrasebook, content, source=str(path))
