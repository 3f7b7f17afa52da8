"""A bug in the code that plans or renders a story must withhold it, in every language."""

from dataclasses import replace
from functools import cache

import pytest
from scipy.special import expit

from plainwhy import Explainer
from plainwhy.evidence.types import Evidence
from plainwhy.stories import composer, plan, renderer, values
from plainwhy.stories.catalog import list_languages
from plainwhy.stories.direction import OPPOSITE_EFFECT
from plainwhy.stories.generator import GenerationStats
from tests.models.policies import make_regional_policies
from tests.stories.factories import build_generator

FRAME, _ = make_regional_policies()
ROW_COUNT = 25


def estimate_risk(rows):
    return (rows.premium - 550) / 200 - (rows.discount - 15) / 10 + 2 * (rows.region == "west")


CLASSIFIER = {"model": lambda rows: expit(estimate_risk(rows)), "classes": ["kept", "lapsed"], "outcome": "lapsed"}
TASKS = {
    "neutral": CLASSIFIER,
    "verdicts": CLASSIFIER | {"about": "renewal", "class_labels": {"kept": "approved", "lapsed": "declined"}},
    "regression": {"model": estimate_risk},
}


@cache
def build_task(task):
    explainer = Explainer(background=FRAME, writer="template", **TASKS[task])
    explanations = explainer.explain(FRAME.head(ROW_COUNT)).explanations
    return explainer.schema, [Evidence(**dict(explanation)) for explanation in explanations]


def wrap(monkeypatch, owner, name, wrapper):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments, **options: wrapper(original, *arguments, **options))


def scale_numbers(monkeypatch):
    wrap(monkeypatch, values, "format_number", lambda original, number, **options: original(2 * number, **options))


def use_wrong_label(monkeypatch):
    rotation = {"east": "north", "north": "west", "west": "east"}
    wrap(
        monkeypatch,
        values.ValueRenderer,
        "render_value",
        lambda original, self, feature, value, **options: original(
            self, feature, rotation.get(value, value), **options
        ),
    )


def use_wrong_feature(monkeypatch):
    def render_other_fact(original, self, item):
        return original(
            self, item.model_copy(update={"feature": {"premium": "discount"}.get(item.feature, item.feature)})
        )

    wrap(monkeypatch, renderer.SentenceRenderer, "render_fact", render_other_fact)


def flip_direction(monkeypatch):
    def get_flipped_direction(original, *arguments):
        direction = original(*arguments)
        return replace(direction, supporting=OPPOSITE_EFFECT[direction.supporting])

    wrap(monkeypatch, plan, "get_direction", get_flipped_direction)


def flip_position(monkeypatch):
    wrap(
        monkeypatch,
        renderer.SentenceRenderer,
        "_get_side_word",
        lambda _, self, item, side: {"high": "low"}.get(side, "high"),
    )


def swap_order(monkeypatch):
    def plan_swapped_story(original, *arguments, **options):
        story_plan = original(*arguments, **options)
        reasons = [item for item in story_plan.claims if item.contribution * story_plan.direction.side > 0]
        swapped = dict(zip((item.feature for item in reasons), reasons[::-1], strict=True))
        sentences = (
            replace(sentence, items=tuple(swapped.get(item.feature, item) for item in sentence.items))
            for sentence in story_plan.sentences
            if sentence.role != "context"
        )
        return replace(story_plan, sentences=tuple(sentences)) if len(reasons) > 1 else story_plan

    wrap(monkeypatch, composer, "plan_story", plan_swapped_story)


def understate_shares(monkeypatch):
    def render_smaller_share(original, self, group, key, /, *seed, **slots):
        return original(self, group, str(max(1, int(key) - 2)) if group == "tenths" else key, *seed, **slots)

    wrap(monkeypatch, values.ValueRenderer, "render_message", render_smaller_share)


def flip_result(monkeypatch):
    def get_other_slots(original, self):
        other = {"kept": "lapsed", "lapsed": "kept"}.get(self.evidence.decision) or self.evidence.decision
        self.evidence = self.evidence.model_copy(update={"decision": other, "score": self.evidence.score + 1})
        return original(self)

    wrap(monkeypatch, renderer.SentenceRenderer, "_get_decision_slots", get_other_slots)


BUGS = [
    scale_numbers,
    use_wrong_label,
    use_wrong_feature,
    flip_direction,
    flip_position,
    swap_order,
    understate_shares,
    flip_result,
]


@pytest.mark.parametrize("language", list_languages())
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("plant_bug", BUGS)
def test_story_changed_by_planted_bug_is_withheld(task, language, plant_bug, monkeypatch):
    schema, evidence = build_task(task)

    def generate_stories():
        stories = build_generator(schema, language=language).generate_stories(evidence, GenerationStats())
        return {story.id: story.story for story in stories}

    correct_stories = generate_stories()
    plant_bug(monkeypatch)
    released_stories = generate_stories()
    assert len(released_stories) < len(correct_stories) == ROW_COUNT
    assert released_stories.items() <= correct_stories.items()
