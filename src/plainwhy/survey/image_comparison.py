"""The image questionnaire, in which a respondent compares their own story with the generated one."""

import base64
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import BaseModel

from plainwhy.errors import DataError, FileAccessError, MissingExtraError
from plainwhy.stories.explanation import Sentence
from plainwhy.stories.text import join_with_and
from plainwhy.survey.questions import build_attention_check
from plainwhy.survey.types import Questionnaire, SurveyQuestion, SurveyStep

COMPARISON_OPTIONS = ["My own story", "They are about as convincing", "The computer's story"]
_MAX_IMAGES = 6


class _Segment(BaseModel):
    name: str
    label: str


class _Counterfactual(BaseModel):
    segments: list[str]
    decision: str
    picture: str


class ImageStoryRecord(BaseModel):
    """The fields of an `explain-image` record that the survey uses."""

    format_version: Literal[1]
    decision: str
    truth: list[str]
    names: dict[str, str]
    segments: list[_Segment]
    counterfactuals: list[_Counterfactual]
    picture: str
    sentences: list[Sentence]
    baseline: str | None


def build_own_story_questionnaire(stories: Sequence[ImageStoryRecord], directory: Path, rng: Random) -> Questionnaire:
    candidates = [story for story in stories if story.counterfactuals]
    if not candidates:
        raise DataError("No picture has a counterfactual. Explain more photographs.")
    sample = rng.sample(candidates, min(_MAX_IMAGES, len(candidates)))
    return Questionnaire(
        name="own-story",
        title="Why did the computer see that?",
        introduction="A computer model has named what it sees in some photographs, and it can be wrong. For each one, "
        "write a line or two on what may have led it to its answer. Then compare your story with a computer's.",
        draws=[
            *(_build_variants(item, directory, number) for number, item in enumerate(sample, start=1)),
            build_attention_check(),
        ],
    )


def _build_variants(story: ImageStoryRecord, directory: Path, number: int) -> list[list[SurveyStep]]:
    """Build one variant per story type. Only the CFstory variant shows the counterfactual image."""
    counterfactual = story.counterfactuals[0]
    class_name = story.names[story.decision]
    decision_text = f"The model classed this picture as “{class_name}”."
    decision_text += f" It should have said “{story.names[story.truth[0]]}”." if story.truth else ""
    segments_text = join_with_and([f"the {name}" for name in counterfactual.segments])
    blur_text = f" With {segments_text} blurred, it says “{story.names[counterfactual.decision]}”."
    original_url, blurred_url = (_read_data_url(directory / name) for name in (story.picture, counterfactual.picture))
    # Show only the LLM's guess at the cause, as the baseline does, since the step's text already states the facts.
    guess = story.sentences[-1].text.partition(": ")[2]
    arms = [("CFstory", decision_text + blur_text, [original_url, blurred_url], guess[:1].upper() + guess[1:])]
    arms += [("LLMstory", decision_text, [original_url], story.baseline)] if story.baseline else []
    keywords = [
        word
        for segment in story.segments
        if segment.name in counterfactual.segments
        for word in (segment.label, segment.name)
    ]
    item = f"{number}: {class_name} / {', '.join(counterfactual.segments)}"
    variants = []
    for arm_index, (group, text, images, story_text) in enumerate(arms):
        write_question = SurveyQuestion(
            text="What may have led the model to its answer?", measure="own story", right=keywords
        )
        compare_question = SurveyQuestion(
            text="Which story do you find more convincing?",
            options=COMPARISON_OPTIONS,
            measure="comparison",
            right=COMPARISON_OPTIONS[1:],
        )
        for question in (write_question, compare_question):
            question.group, question.item = group, item
        step = SurveyStep(id=f"{number}.{arm_index} write", text=text, pictures=images, questions=[write_question])
        compare_fields = {
            "id": f"{number}.{arm_index} compare",
            "follows": True,
            "echo": True,
            "story": story_text,
            "questions": [compare_question],
        }
        variants.append([step, step.model_copy(update=compare_fields)])
    return variants


def _read_data_url(path: Path) -> str:
    try:
        from PIL import Image
    except ImportError:
        raise MissingExtraError("images", needed_for="A questionnaire with photographs") from None
    buffer = BytesIO()
    try:
        with Image.open(path, formats=["PNG"]) as image:
            image.thumbnail((560, 560))
            image.convert("RGB").save(buffer, "JPEG", quality=80)
    except OSError:
        raise FileAccessError(
            f"Cannot read the image {path}. Keep the records next to their directory of images."
        ) from None
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
