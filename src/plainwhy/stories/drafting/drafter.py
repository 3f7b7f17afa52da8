"""Ask the LLM for the facts and comparatives that fit none of the template writer's frames."""

import re
from collections.abc import Iterator

from plainwhy.data.schema import Schema
from plainwhy.llm.base import LLMReply, LLMRequest, get_reply_failure
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories.drafting.checks import check_draft, check_form
from plainwhy.stories.drafting.terms import check_numbers_and_negation, is_on_topic
from plainwhy.stories.frames.builder import (
    build_template_phrases,
    find_duplicates,
    list_described_features,
    list_open_keys,
)
from plainwhy.stories.frames.entries import SLOT, get_entry
from plainwhy.stories.frames.grammar import PLACEHOLDER
from plainwhy.stories.frames.wordings import list_wordings, to_noun_phrase, to_opposite
from plainwhy.stories.phrase_types import PhrasebookEntry, PhraseKey, Rejection

PROMPT_NAMES = ("phrase", "comparative", "relevance")
MAX_TOKENS = 40
MAX_ENTRY_WORDS = 14
_ASSUMPTION = re.compile(r"[A-Z][^\d{}.!?\n]* may [^\d{}.!?\n]+\.")

Entries = dict[PhraseKey, PhrasebookEntry]


def draft_phrases(
    schema: Schema, client: LLMClient, prompts: PromptLibrary, *, assumptions: bool = False
) -> list[PhrasebookEntry]:
    """Return an entry for each phrase that the LLM was asked for, or that is derived from one of its answers."""
    open_keys = dict.fromkeys(key for key in list_open_keys(schema) if not list_wordings(key, schema))
    keys = [key for key in open_keys if _is_draftable(key, schema)]
    replies = client.generate_replies([build_request(key, schema, prompts) for key in keys], title="Drafting phrases")
    entries = {key: judge_reply(key, reply, schema) for key, reply in zip(keys, replies, strict=True)}
    _withdraw_duplicates(entries, schema)
    for key, text in list(_derive_phrases(entries)):
        if key in open_keys and not check_draft(key, text, schema):
            entries[key] = PhrasebookEntry(key=key, text=text)
    if assumptions:
        _add_assumptions(entries, schema, client, prompts)
    return list(entries.values())


def _is_draftable(key: PhraseKey, schema: Schema) -> bool:
    """Return whether one short phrase could keep all of the entry's terms, and improve on the catalog's wording."""
    if key.outcome or key.form not in ("says", "high"):
        return False
    entry = get_entry(key, schema)
    text = f"{entry.description} {entry.value}"
    is_short = len(text.split()) <= MAX_ENTRY_WORDS and not re.search(r"[;()]|\.(?!\d)", text)
    return is_short and not PLACEHOLDER.search(entry.value) and entry.description != "age"


def build_request(key: PhraseKey, schema: Schema, prompts: PromptLibrary) -> LLMRequest:
    entry = get_entry(key, schema)
    messages = prompts.render(
        "phrase" if key.form == "says" else "comparative",
        description=entry.description,
        value=entry.value,
        unit=entry.unit,
        personal=entry.is_personal,
    )
    return LLMRequest(messages=messages, max_tokens=MAX_TOKENS, one_line=True)


def judge_reply(key: PhraseKey, reply: LLMReply, schema: Schema) -> PhrasebookEntry:
    first_line, _, extra_text = reply.text.partition("\n")
    text = first_line.strip().strip('"').removesuffix(".").replace("’", "'")
    text = re.sub(r"^[A-Z](?=[a-z]*\b)", lambda match: match[0].lower(), text)
    if unit := re.escape(get_entry(key, schema).unit):  # the slot includes the unit
        text = re.sub(rf"(?:(?<!\w){unit} ?)?\{{value\}}(?: ?{unit}(?!\w))?", SLOT, text)
    if failure := get_reply_failure(reply):
        result, reason = failure
    elif extra_text.strip():
        result, reason = "extra", "The answer has more than one line."
    elif cause := check_form(key, text, schema):
        result, reason = "invalid", cause
    elif cause := check_draft(key, text, schema):
        result, reason = "failed_check" if is_on_topic(get_entry(key, schema), text) else "invalid", cause
    else:
        return PhrasebookEntry(key=key, text=text, first_try="passed")
    is_suggestion = result == "failed_check" and not check_numbers_and_negation(get_entry(key, schema), text)
    rejection = Rejection(wording=text, why=reason)
    return PhrasebookEntry(key=key, first_try=result, rejected=(rejection,), suggestion=text if is_suggestion else "")


def _derive_phrases(entries: Entries) -> Iterator[tuple[PhraseKey, str]]:
    for key, entry in entries.items():
        if key.form == "says":
            yield key.model_copy(update={"form": "phrase"}), to_noun_phrase(entry.text)
        else:
            yield key.model_copy(update={"form": "low"}), to_opposite(entry.text)


def _withdraw_duplicates(entries: Entries, schema: Schema) -> None:
    drafts = {key: entry.text for key, entry in entries.items() if entry.text}
    for key in find_duplicates(build_template_phrases(schema) | drafts) & drafts.keys():
        rejection = Rejection(wording=drafts[key], why="Another fact has the same wording.")
        entries[key] = entries[key].model_copy(update={"text": "", "rejected": (rejection,)})


def _add_assumptions(entries: Entries, schema: Schema, client: LLMClient, prompts: PromptLibrary) -> None:
    keys = [PhraseKey(feature=name, form="says") for name in list_described_features(schema)]
    about = schema.voice.about or schema.voice.estimate
    chats = [prompts.render("relevance", about=about, description=get_entry(key, schema).description) for key in keys]
    requests = [LLMRequest(messages=chat, max_tokens=MAX_TOKENS, one_line=True) for chat in chats]
    for key, reply in zip(keys, client.generate_replies(requests, title="Drafting assumptions"), strict=True):
        if not reply.failure and _ASSUMPTION.fullmatch(reply.text):
            entries[key] = entries.get(key, PhrasebookEntry(key=key)).model_copy(update={"assumption": reply.text})
