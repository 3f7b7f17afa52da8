"""Generate CFstories. The LLM's guess is checked, retried once, and otherwise replaced by a template."""

import re
from collections.abc import Sequence
from pathlib import Path

from plainwhy.errors import ConfigError
from plainwhy.images.checker import check_guess, check_image_story
from plainwhy.images.image_store import ImageStore
from plainwhy.images.segment_map import describe_segments, pluralize
from plainwhy.images.settings import GuessSettings
from plainwhy.images.templates import build_guess_sentence, format_segments, iter_fact_sentences
from plainwhy.images.types import ImageEvidence, PictureExplanation
from plainwhy.llm.base import AttemptResult, LLMReply, LLMRequest, get_reply_failure
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import DEFAULT_PROMPTS_DIRECTORY, PromptLibrary
from plainwhy.stories.sentences import split_sentences

_MAX_TOKENS = 70  # a reply is one sentence
_PROMPT_IMAGE_SIDE = 512


class ImageStoryGenerator:
    def __init__(self, client: LLMClient | None, settings: GuessSettings, *, prompts: Path | None = None) -> None:
        self._client, self._settings = client, settings
        self._prompts = PromptLibrary(prompts or DEFAULT_PROMPTS_DIRECTORY / "pictures")
        if settings.vision and not (client and client.hosted):
            raise ConfigError("Only a hosted writer can see pictures. Use openai:MODEL or groq:MODEL, or drop vision.")
        if settings.baseline and not client:
            raise ConfigError("A baseline story needs an LLM. Name a writer other than template, or drop baseline.")
        # Without send_rows, a hosted writer receives only a class and a segment label.
        self._may_describe = client is None or client.may_send_rows
        if client and not self._may_describe and (settings.vision or settings.baseline):
            raise ConfigError(
                f"This would send photographs or their descriptions to {client.name}, so nothing was sent. Drop "
                "vision and baseline, or opt in with --send-rows (writer.send_rows in params.yaml)."
            )

    def generate_stories(self, evidence: Sequence[ImageEvidence], image_store: ImageStore) -> list[PictureExplanation]:
        client = self._client
        pending_indices = [index for index, item in enumerate(evidence) if client and item.counterfactuals]
        first_results: dict[int, AttemptResult] = {}
        guesses: dict[int, str] = {}
        baselines: dict[int, str] = {}
        if client:
            for title, include_description in (("Guessing why", True), ("Guessing again", False)):
                pending_indices = [index for index in pending_indices if index not in guesses]
                requests = [
                    self._build_guess_request(evidence[index], image_store, include_description=include_description)
                    for index in pending_indices
                ]
                for index, reply in zip(pending_indices, client.generate_replies(requests, title=title), strict=True):
                    result = self._assess_guess(reply, evidence[index])
                    first_results.setdefault(index, result)
                    if result == "passed":
                        guesses[index] = re.sub(r'"([^"]*)"', r"“\1”", reply.text.replace('."', '".'))
                if not self._may_describe:
                    break  # the retry would repeat the first request
        if client and self._settings.baseline:
            replies = client.generate_replies(
                [self._build_baseline_request(item, image_store) for item in evidence], title="Writing baselines"
            )
            baselines = {index: reply.text for index, reply in enumerate(replies) if not get_reply_failure(reply)}
        return [
            self._build_explanation(item, guesses.get(index), first_results.get(index), baselines.get(index))
            for index, item in enumerate(evidence)
        ]

    def _build_explanation(
        self, evidence: ImageEvidence, guess: str | None, first_try: AttemptResult | None, baseline: str | None
    ) -> PictureExplanation:
        sentences = list(iter_fact_sentences(evidence))
        if evidence.counterfactuals:
            sentences.append(build_guess_sentence(evidence, guess))
            if first_try not in (None, "passed"):
                sentences[-1].repair = "reworded" if guess else "replaced"
        explanation = PictureExplanation(
            **dict(evidence),
            story=" ".join(sentence.text for sentence in sentences),
            writer=self._client.name if self._client and guess else "template",
            sentences=sentences,
            saw_picture=self._settings.vision and bool(first_try or baseline),
            first_try=first_try,
            baseline=baseline,
        )
        if self._client and guess:
            writer_provenance = {
                "writer_revision": self._client.revision,
                "prompts_sha256": self._prompts.compute_sha256("guess"),
            }
            explanation.provenance = evidence.provenance | writer_provenance
        explanation.findings = check_image_story(explanation)
        return explanation

    def _assess_guess(self, reply: LLMReply, evidence: ImageEvidence) -> AttemptResult:
        if failure := get_reply_failure(reply):
            return failure[0]
        # A second sentence would not be covered by the guess prefix.
        if len(split_sentences(re.sub(r'["”]', "", reply.text))) > 1 or "\n" in reply.text:
            return "extra"
        return "failed_check" if check_guess(reply.text, evidence, saw_image=self._settings.vision) else "passed"

    def _build_guess_request(
        self, evidence: ImageEvidence, image_store: ImageStore, *, include_description: bool
    ) -> LLMRequest:
        include_description = include_description and self._may_describe
        # Omit the position: given "the pizza at the bottom", a small LLM explains the position instead.
        labels = [
            pluralize(item.label) if pluralize(item.label) in item.name else item.label
            for item in evidence.blurred_segments
        ]
        images = self._get_prompt_images(evidence, image_store)
        messages = self._prompts.render(
            "guess",
            decision=evidence.names[evidence.decision],
            part=format_segments(dict.fromkeys(labels)),
            label=evidence.blurred_segments[0].label,
            scene=describe_segments(evidence.segments) if include_description else "",
            seen=bool(images),
        )
        personal = include_description or bool(images)
        return LLMRequest(messages=messages, max_tokens=_MAX_TOKENS, one_line=True, personal=personal, images=images)

    def _build_baseline_request(self, evidence: ImageEvidence, image_store: ImageStore) -> LLMRequest:
        images = self._get_prompt_images(evidence, image_store)
        messages = self._prompts.render(
            "baseline",
            decision=evidence.names[evidence.decision],
            scene=describe_segments(evidence.segments),
            seen=bool(images),
        )
        return LLMRequest(messages=messages, max_tokens=_MAX_TOKENS, one_line=True, personal=True, images=images)

    def _get_prompt_images(self, evidence: ImageEvidence, image_store: ImageStore) -> tuple[str, ...]:
        return (image_store.to_data_url(evidence.picture, side=_PROMPT_IMAGE_SIDE),) if self._settings.vision else ()
