"""Factories for hard-coded evidence, fake LLM clients and generated stories."""

from plainwhy.evidence.types import Contribution, Counterfactual, Evidence, ValueContext
from plainwhy.llm.base import LLMReply
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.llm.settings import WriterSettings
from plainwhy.stories.generator import GenerationStats, StoryGenerator
from plainwhy.stories.phrasebook import build_phrasebook
from plainwhy.stories.review import Review
from plainwhy.stories.settings import StorySettings
from tests.credit import SCHEMA


def build_contribution(feature, value, contribution, **fields):
    description = SCHEMA.features[feature].description if feature in SCHEMA.features else feature
    return Contribution(feature=feature, description=description, value=value, contribution=contribution, **fields)


def build_evidence(contributions, *, base=0.3, **overrides):
    output = base + sum(entry.contribution for entry in contributions)
    defaults = {
        "id": "00123", "decision": "bad", "outcome": "bad", "opposite": "good", "score": output, "threshold": 0.35,
        "units": "probability", "base": base, "output": output, "method": "by hand",
    }  # fmt: skip
    return Evidence(contributions=contributions, **defaults | overrides)


DECLINED = build_evidence(
    [
        build_contribution(
            "checking_account",
            "A12",
            0.16,
            context=ValueContext(kind="observed", share=0.49, overall=0.3, about="bad", peers=210),
        ),
        build_contribution("duration", 48, 0.12, context=ValueContext(kind="above", share=0.93, peers=80)),
        build_contribution("credit_history", "A34", -0.06),
        build_contribution("savings", "A62", 0.04),
        build_contribution("housing", "A152", 0.01),
    ],
    counterfactuals=[Counterfactual(changes={"duration": 24}, score=0.31, decision="good")],
    searched=True,
)


class ScriptedBackend:
    """Fake LLM backend that records each request and replies with `respond(request)`."""

    name, hosted, revision = "local:scripted", False, "1"

    def __init__(self, respond):
        self.respond, self.requests = respond, []

    def write(self, requests):
        for index, request in enumerate(requests):
            self.requests.append(request)
            reply = self.respond(request)
            yield index, reply if isinstance(reply, LLMReply) else LLMReply(text=reply)


def build_client(respond, cache_directory):
    return LLMClient(WriterSettings(), cache_dir=cache_directory, writer=ScriptedBackend(respond))


def build_generator(schema=SCHEMA, *, llm=None, phrasebook=None, review=None, **settings):
    story_settings, prompts = StorySettings(**settings), PromptLibrary()
    client = llm if story_settings.type == "claims" else None
    phrasebook = phrasebook or build_phrasebook(schema, client, prompts, assumptions=story_settings.assumptions)
    return StoryGenerator(schema, phrasebook, review or Review(), story_settings, llm, prompts)


def generate_story(decision_evidence, schema=SCHEMA, **options):
    (story,) = build_generator(schema, **options).generate_stories([decision_evidence], GenerationStats())
    return story
