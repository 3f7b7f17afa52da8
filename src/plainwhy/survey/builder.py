"""Write the questionnaires as HTML pages, with the key that scores them."""

import base64
import hashlib
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from plainwhy.errors import ConfigError, InputError
from plainwhy.files import read_json, read_jsonl, read_text, write_json, write_text
from plainwhy.stories.explanation import Explanation
from plainwhy.survey.comprehension import build_comprehension_questionnaire
from plainwhy.survey.image_comparison import ImageStoryRecord, build_own_story_questionnaire
from plainwhy.survey.opinions import build_opinion_questionnaire, get_mentioned_contributions
from plainwhy.survey.types import Questionnaire, SurveyKey

KEY_FILE = "key.json"
_ASSETS = Path(__file__).with_name("assets")


def build_survey(
    directory: Path, *, stories: Path | None = None, images: Path | None = None, seed: int = 0
) -> tuple[list[Path], list[str]]:
    """Return the pages written, and the error of each questionnaire that could not be built."""
    builders: dict[str, Callable[[Random], Questionnaire]] = {}
    story_languages: set[str] = set()
    if images:
        builders["own-story"] = partial(
            build_own_story_questionnaire, list(read_jsonl(images, ImageStoryRecord)), images.parent
        )
    if stories:
        explanations = [
            item for item in read_jsonl(stories, Explanation) if get_mentioned_contributions(item) and not item.findings
        ]
        story_languages = {item.language for item in explanations}
        builders["lay"] = partial(build_opinion_questionnaire, explanations, scientists=False)
        builders["scientists"] = partial(build_opinion_questionnaire, explanations, scientists=True)
        builders["comprehension"] = partial(build_comprehension_questionnaire, explanations)
    questionnaires, errors = [], []
    for name, build in builders.items():
        try:
            questionnaires.append(build(Random(seed)))
        except InputError as error:
            errors.append(f"No {name} questionnaire: {error}")
    if not questionnaires:
        raise ConfigError("\n".join(errors) or "There is nothing to ask about. Give --stories, --pictures or both.")
    key = SurveyKey(questionnaires=questionnaires)
    if (directory / KEY_FILE).exists() and read_json(directory / KEY_FILE, SurveyKey) != key:
        raise ConfigError(
            f"{directory} contains another survey, whose answers only its key can score. Choose a new directory."
        )
    for page in (directory / f"{questionnaire.name}.html" for questionnaire in questionnaires):
        if page.exists() and not (directory / KEY_FILE).exists():
            raise ConfigError(f"{page} belongs to no survey, and would be overwritten. Choose a new directory.")
    write_json(directory / KEY_FILE, key)
    for questionnaire in questionnaires:
        languages = {"en"} if questionnaire.name == "own-story" else story_languages
        language = next(iter(languages)) if len(languages) == 1 else ""  # lang="" means unknown
        write_text(directory / f"{questionnaire.name}.html", _render_page(questionnaire, language))
    return [directory / f"{questionnaire.name}.html" for questionnaire in questionnaires], errors


def _format_bar_value(value: float, largest: float) -> str:
    """Format `value` with the decimals that give `largest` three significant digits."""
    text = f"{abs(value):,.{max(0, 2 - math.floor(math.log10(largest)))}f}"
    return ("+" if value > 0 else "−") + text if text.strip("0.") else text


def _render_page(questionnaire: Questionnaire, story_language: str) -> str:
    templates = Environment(loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined)
    script = read_text(_ASSETS / "survey.js")
    order = {
        "questionnaire": questionnaire.fingerprint,
        "name": questionnaire.name,
        "draws": [[[step.id for step in variant] for variant in draw] for draw in questionnaire.draws],
        "closing": [step.id for step in questionnaire.closing],
    }
    return templates.get_template("survey.html.j2").render(
        questionnaire=questionnaire,
        story_language=story_language,
        format_bar_value=_format_bar_value,
        order=order,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
