"""The files of a project that several stages share."""

from pathlib import Path

from plainwhy.stages.types import Artifact

# Never a stage's output: DVC deletes outputs before a rerun, and would cache copies.
LLM_CACHE = Path(".plainwhy/cache")
# In a project archive: the path of the project that was packed.
ORIGIN_FILE = ".origin"

SCHEMA = Artifact("${data.schema}")
DICTIONARY = Artifact("${data.dictionary}")
BACKGROUND = Artifact("${data.background}", "dataset", personal=True)
ROWS = Artifact("${data.rows}", "dataset", personal=True)
MODEL = Artifact("${model.file}", "model")
FINAL_SCHEMA = Artifact("build/schema.yaml")
EVIDENCE = Artifact("build/evidence.jsonl", "dataset", personal=True)
SET_ASIDE = Artifact("build/set-aside.jsonl", "dataset", personal=True)  # rejected rows, with their causes
SKIPPED_IMAGES = Artifact("build/skipped.jsonl", "dataset", personal=True)
QUALITY = Artifact("build/quality.json")
PHRASEBOOK = Artifact("build/phrasebook.yaml")
WORDING_USAGE = Artifact("build/wording-tally.json")  # LLM calls, tokens and cost of the wording stage
REVIEW = Artifact("review.yaml")
ERASED = Artifact("erased.yaml")
STORIES = Artifact("build/stories.jsonl", "dataset", personal=True)
GENERATION_STATS = Artifact("build/telling.json", personal=True)  # statistics of the stories stage
STORIES_USAGE = Artifact("build/stories-tally.json")  # LLM calls, tokens and cost of the stories stage
VERDICT = Artifact("build/verdict.json")  # the release gate's result
STUDY = Artifact("build/study/study.json")
PAGE = Artifact("reports/index.html", "html", personal=True)
METRICS = Artifact("reports/metrics.json", "metrics")
# `dvc checkout` would restore a cached copy after the gate has failed.
RELEASED = Artifact("reports/explanations.jsonl", "dataset", personal=True, cached=False)


def declare_prompts(*names: str) -> dict[str, Artifact]:
    return {f"{name}_prompt": Artifact(f"prompts/{name}.jinja") for name in names}


PHRASE_PROMPTS = declare_prompts("phrase", "comparative", "relevance")
STORY_PROMPTS = declare_prompts("planned_story", "counterfactual", "rewrite")
