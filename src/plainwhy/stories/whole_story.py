"""Whole stories: the LLM rewords a planned story, and the planned sentence replaces one that fails its check."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plainwhy.llm.base import AttemptResult, LLMReply, LLMRequest, get_reply_failure
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories.checker.grammar import Node
from plainwhy.stories.checker.paraphrases import matches_claims
from plainwhy.stories.checker.whole_reader import parse_planned_story
from plainwhy.stories.explanation import Explanation, Sentence
from plainwhy.stories.explanation_builder import to_check_input
from plainwhy.stories.phrases import list_words
from plainwhy.stories.tagged_reply import REPLY_SCHEMA, TaggedSentence, parse_tagged_sentences
from plainwhy.stories.text import capitalize_first
from plainwhy.stories.values import fill_template

PROMPT_NAME = "planned_story"
TOKENS_PER_CLAIM = 70
# The catalog groups that hold a row's value, a figure or a quoted label, with the names of their slots.
_SLOT_NAMES = {
    "value": "value",
    "amount": "amount",
    "result": "result",
    "share": "share",
    "tenths": "share",
    "overall": "overall",
}
_SLOT = re.compile(r"\{\w+\}")


class WholeStory(NamedTuple):
    explanation: Explanation
    results: list[AttemptResult]  # of the reply, for each claim that the LLM was given


def write_whole_stories(
    planned_stories: Sequence[Explanation],
    client: LLMClient,
    prompts: PromptLibrary,
    *,
    diagnose: bool = False,
    repair: bool = True,
) -> list[WholeStory]:
    """Reword verified stories of type claims. Without `repair`, failed sentences stay, so never release the result."""
    rewriters = [_StoryRewriter(story) for story in planned_stories]
    requests = [rewriter.build_request(prompts, diagnose=diagnose) for rewriter in rewriters]
    replies = client.generate_replies(requests, title="Writing stories")
    return [
        rewriter.apply_reply(reply, client.name, repair=repair)
        for rewriter, reply in zip(rewriters, replies, strict=True)
    ]


class _StoryRewriter:
    def __init__(self, planned: Explanation) -> None:
        self._planned = planned.model_copy(update={"story_type": "whole", "planned_story": planned.story})
        _, claims = parse_planned_story(to_check_input(self._planned))
        self._claims = dict(enumerate(claims, start=1))
        self._sentences = dict(enumerate(planned.sentences, start=1))
        self._slots: dict[str, str] = {}
        # A reviewer's sentence is kept as it is, so the LLM does not get it.
        self._templates = {
            number: self._mask_values(claim.sentence.node, claim.sentence.text)
            for number, claim in self._claims.items()
            if self._sentences[number].source != "reviewer"
        }

    def _mask_values(self, node: Node, text: str) -> str:
        """Return `text` with slots. It differs from `node.text` only in its no-break spaces, which the slots keep."""
        if node.group in _SLOT_NAMES:
            name = f"{_SLOT_NAMES[node.group]}_{len(self._slots) + 1}"
            self._slots[name] = text
            return f"{{{name}}}"
        template, position = "", 0
        for child in node.children.values():
            start = node.text.index(child.text, position)
            end = start + len(child.text)
            template, position = template + text[position:start] + self._mask_values(child, text[start:end]), end
        return template + text[position:]

    def build_request(self, prompts: PromptLibrary, *, diagnose: bool) -> LLMRequest:
        messages = prompts.render(
            PROMPT_NAME,
            claims=list(self._templates.items()),
            audience=self._planned.audience,
            truth=self._planned.truth if diagnose else None,
        )
        max_tokens = TOKENS_PER_CLAIM * (len(self._templates) + 1)
        return LLMRequest(messages=messages, max_tokens=max_tokens, personal=True, json_schema=REPLY_SCHEMA)

    def apply_reply(self, reply: LLMReply, writer: str, *, repair: bool) -> WholeStory:
        drafts = parse_tagged_sentences(reply.text)
        failure = get_reply_failure(reply) or ("missing" if drafts else "invalid", "")
        results: dict[int, AttemptResult] = dict.fromkeys(self._templates, failure[0])
        if repair:
            sentences = self._select_sentences(drafts, results)
        else:
            sentences = [Sentence(text=self._fill_slots(draft), role="free", source="llm") for draft in drafts]
            sentences = sentences or [Sentence(text=reply.text, role="free", source="llm")]
        update = {"sentences": sentences, "story": " ".join(sentence.text for sentence in sentences)}
        if any(sentence.source == "llm" for sentence in sentences):
            update["writer"] = writer
        return WholeStory(self._planned.model_copy(update=update), list(results.values()))

    def _select_sentences(self, drafts: list[TaggedSentence], results: dict[int, AttemptResult]) -> list[Sentence]:
        """Return the drafts that pass and the planned sentences of the other claims, and update `results`."""
        sentences = {
            number: sentence.model_copy(update={"repair": "replaced"}) if number in results else sentence
            for number, sentence in self._sentences.items()
        }
        last_number = 0
        for draft in drafts:
            numbers = sorted(set(draft.claims))
            if numbers and numbers[0] > last_number and self._verify_draft(draft, numbers):
                for number in numbers:
                    results[number] = "passed"
                    del sentences[number]
                sentences[numbers[0]], last_number = self._build_sentence(draft, numbers), numbers[-1]
            else:
                results |= {number: "failed_check" for number in numbers if results.get(number, "passed") != "passed"}
        return [sentences[number] for number in sorted(sentences)]

    def _verify_draft(self, draft: TaggedSentence, numbers: list[int]) -> bool:
        # Consecutive claims keep each context next to its reason.
        if numbers[-1] - numbers[0] >= len(numbers) or not set(numbers) <= self._templates.keys():
            return False
        expected_slots = [slot for number in numbers for slot in _SLOT.findall(self._templates[number])]
        return sorted(_SLOT.findall(draft.text)) == sorted(expected_slots) and matches_claims(
            self._fill_slots(draft), [self._claims[number] for number in numbers]
        )

    def _fill_slots(self, draft: TaggedSentence) -> str:
        # As in a rendered sentence, an inner period must not end the sentence.
        template = re.sub(r"(?<=[.!?]) ", "\N{NO-BREAK SPACE}", " ".join(draft.text.split()))
        return capitalize_first(fill_template(template, **self._slots))

    def _build_sentence(self, draft: TaggedSentence, numbers: list[int]) -> Sentence:
        text, planned = self._fill_slots(draft), [self._sentences[number] for number in numbers]
        if len(planned) == 1 and list_words(text) == list_words(planned[0].text):
            return planned[0].model_copy(update={"repair": None})
        return Sentence(
            text=text,
            role=planned[0].role if len(planned) == 1 else "free",
            features=list(dict.fromkeys(name for sentence in planned for name in sentence.features)),
            source="llm",
            claim=next((sentence.claim for sentence in planned if sentence.claim), None),
        )
