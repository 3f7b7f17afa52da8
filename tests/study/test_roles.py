import re
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from plainwhy.data.schema import Feature
from plainwhy.llm.base import WriterError
from plainwhy.llm.prompts import DEFAULT_PROMPTS_DIRECTORY, PromptLibrary
from plainwhy.llm.settings import WriterSettings
from plainwhy.stories.phrase_types import PhraseKey
from plainwhy.stories.settings import StorySettings
from plainwhy.study.explainer import _format_row, evaluate_explainer, format_answer
from plainwhy.study.phrase_sample import draft_facts, remove_fact_wording
from plainwhy.study.translator import NOT_APPLICABLE, RecordingClient, Translator, evaluate_translator, extract_answers
from plainwhy.study.trial import run_trial
from tests.stories.factories import ScriptedBackend

STUDY_PROMPTS = PromptLibrary(DEFAULT_PROMPTS_DIRECTORY / "study")
KIND_BY_PROMPT_PHRASE = {
    "You predict": "predictions",
    "the probability": "probabilities",
    "mattered most": "influential",
    "how much each value matters": "importance",
    "share out": "contributions",
    "coefficients": "coefficients",
    "change one to three": "counterfactuals",
    "no technical training": "explanations",
}


def build_recording_client(respond, cache_directory):
    writer = ScriptedBackend(respond)
    return RecordingClient(WriterSettings(), cache_dir=cache_directory, writer=writer), writer


def build_oracle(task):
    """Return a responder that gives the linear model's reference answer for each row in the prompt."""
    expected = task.references["linear"].answers
    row_indices = {_format_row(row, None, task)["cells"]: index for index, row in enumerate(task.rows)}

    def respond(request):
        (kind,) = [kind for phrase, kind in KIND_BY_PROMPT_PHRASE.items() if phrase in request.messages[0].content]
        if kind == "coefficients":
            return f"1: {expected.coefficients[0]}"
        rows = re.findall(r"^(\d+): (.*?)(?: => .*)?$", request.messages[-1].content, re.MULTILINE)
        if kind == "explanations":
            return "\n".join(f"{number}: The cat sat." for number, _ in rows)
        return "\n".join(
            f"{number}: {format_answer(getattr(expected, kind)[row_indices[cells]], kind, task)}"
            for number, cells in rows
        )

    return respond


def select_linear_model(benchmark):
    task, predictors, profile = benchmark
    return task.model_copy(update={"references": {"linear": task.references["linear"]}}), predictors, profile


def test_oracle_explainer_gets_best_scores(adult, tmp_path):
    task, predictors, profile = select_linear_model(adult)
    client, writer = build_recording_client(build_oracle(task), tmp_path)
    role_scores, exchanges = evaluate_explainer(task, predictors, client, STUDY_PROMPTS, profile)
    scores = {key: score.value for key, score in role_scores.scores["all"].items()}
    best_scores = dict.fromkeys(["certainty.rmse", "robustness.row_error_rate", "robustness.column_error_rate"], 0)
    best_scores |= dict.fromkeys(["accuracy.agreement", "contrastness.flipped", "completeness.cosine"], 1)
    best_scores |= {f"{name}.paper_cosine": 1 for name in ("selectivity", "fidelity", "importance", "stability")}
    assert {key: scores[key] for key in best_scores} == approx(best_scores)
    assert {exchange.kind for exchange in exchanges} == {*KIND_BY_PROMPT_PHRASE.values(), "stability"}
    assert max(len(exchange.rows) for exchange in exchanges) == 25
    assert all(request.personal for request in writer.requests)
    assert "=>" not in next(exchange.question for exchange in exchanges if exchange.kind == "predictions")


def test_stability_repeats_shuffled_rows_and_bypasses_cache(adult, tmp_path):
    task, predictors, profile = select_linear_model(adult)
    for _ in range(2):
        client, writer = build_recording_client(build_oracle(task), tmp_path)
        _, exchanges = evaluate_explainer(task, predictors, client, STUDY_PROMPTS, profile)
    repeated_rows = [row for exchange in exchanges if exchange.kind == "stability" for row in exchange.rows]
    assert Counter(repeated_rows) == dict.fromkeys(range(20), 5)
    assert repeated_rows != list(range(20)) * 5
    assert len(writer.requests) == 4


def test_cell_value_cannot_inject_row_or_column(adult):
    task = adult[0]
    row = [*task.rows[0][:1], "x | y\n2: z", *task.rows[0][2:]]
    cells = _format_row(row, None, task)["cells"]
    assert (cells.count("|"), "\n" in cells) == (7, False)


def test_translator_is_scored_on_text_not_evidence(adult):
    task, *_ = select_linear_model(adult)
    stories = Translator(task, None, PromptLibrary(), StorySettings()).translate_rows(range(30)).stories
    index, story = next(
        (index, entry)
        for index, entry in enumerate(stories["linear"])
        if entry.counterfactuals and any(sentence.role == "counterweight" for sentence in entry.sentences)
    )
    full_answers = extract_answers([story], task)
    contributions = {
        item.feature: item.contribution for item in task.references["linear"].evidence[index].contributions
    }
    expected_signs = {
        name: np.sign(contributions[name])
        for sentence in story.sentences
        if sentence.role in ("reason", "counterweight")
        for name in sentence.features
    }
    weights = dict(zip(task.names, full_answers.contributions[0], strict=True))
    assert set(expected_signs.values()) == {-1, 1}
    assert {name: np.sign(weight) for name, weight in weights.items() if weight is not None} == expected_signs
    assert full_answers.counterfactuals == [story.counterfactuals[0].changes]

    kept_sentences = [
        sentence for sentence in story.sentences if sentence.role not in ("counterweight", "counterfactual", "summary")
    ]
    truncated_answers = extract_answers(
        [story.model_copy(update={"story": " ".join(sentence.text for sentence in kept_sentences)})], task
    )
    assert (truncated_answers.influential[0], truncated_answers.counterfactuals) == (
        full_answers.influential[0][:-1],
        [None],
    )


def score_translator(benchmark, respond, cache_directory, *, max_phrases=None, **settings):
    task, predictors, profile = benchmark
    client, _ = build_recording_client(respond, cache_directory)
    translator = Translator(task, client, PromptLibrary(), StorySettings(**settings), max_phrases)
    return evaluate_translator(translator, predictors, profile.model_copy(update={"repeats": 2}))


@pytest.mark.parametrize("language", ["en", "de"])
def test_failed_draft_is_not_conveyed(adult, tmp_path, language):
    role_scores, exchanges = score_translator(
        select_linear_model(adult), lambda request: "bananas weigh {value}", tmp_path, language=language
    )
    scores = role_scores.scores["all"]
    assert role_scores.faults.columns + role_scores.faults.invalid == role_scores.faults.asked > 0
    assert scores["completeness.conveyed"].value == 0
    assert {"accuracy", "fidelity", "certainty"} < role_scores.unmeasured.keys()
    assert "completeness.paper_cosine" not in scores
    assert {exchange.kind for exchange in exchanges} == {"wording", "stability"}


@pytest.mark.parametrize("expected", [0, 1])
def test_whole_story_is_scored_before_repair(housing, tmp_path, expected):
    def respond(request):
        claims = request.messages[-1].content
        return claims if expected else re.sub(r"(?m)\.$", ", which is a red flag.", claims)

    scores = score_translator(housing, respond, tmp_path, type="whole")[0].scores["all"]
    assert scores["completeness.conveyed"].value == 1 - scores["robustness.column_error_rate"].value == expected
    assert (scores["completeness.sign_agreement"].valid, scores["contrastness.on_target"].valid) == (6 * expected,) * 2


def test_only_stated_facts_are_drafted_up_to_limit(adult, tmp_path):
    client, writer = build_recording_client(lambda request: "", tmp_path)
    translation = Translator(adult[0], client, PromptLibrary(), StorySettings(), 6).translate_rows(range(30))
    assert 0 < len(writer.requests) <= 6
    assert translation.stories["linear"][0] and None in translation.stories["linear"]


def test_requests_to_hosted_llm_reveal_no_level_of_sampled_row(adult, tmp_path):
    schema, questions = remove_fact_wording(adult[0].feature_schema), []
    for level in ("Doctorate", "Masters"):
        client, writer = build_recording_client(lambda request: "", tmp_path / level)
        writer.hosted = True
        draft_facts(schema, [PhraseKey(feature="education", level=level, form="says")], client, PromptLibrary())
        questions.append(writer.requests)
    assert questions[0] == questions[1] != []


def test_translator_is_not_applicable_without_descriptions(housing, tmp_path):
    task, predictors, profile = housing
    columns = [
        column.model_copy(update={"feature": Feature(kind="number", description=column.name.replace("_", " "))})
        for column in task.columns
    ]
    benchmark = task.model_copy(update={"name": "own", "columns": columns}), predictors, profile
    role_scores, exchanges = score_translator(benchmark, pytest.fail, tmp_path)
    assert (role_scores.skipped, role_scores.faults, exchanges) == (NOT_APPLICABLE, None, [])


def run_scripted_trial(benchmark, respond, cache_directory, **profile_overrides):
    task, predictors, profile = benchmark
    options = {"prompts": DEFAULT_PROMPTS_DIRECTORY, "stories": StorySettings()}
    return run_trial(
        task,
        predictors,
        build_recording_client(respond, cache_directory)[0],
        profile=profile.model_copy(update=profile_overrides),
        **options,
    )[0]


def test_column_limit_skips_explainer_but_not_translator(adult, tmp_path):
    roles = run_scripted_trial(select_linear_model(adult), lambda request: "", tmp_path, max_columns=7, repeats=2).roles
    assert "more than 7 columns" in roles["explainer"].skipped
    assert roles["translator"].faults.rows == roles["translator"].faults.asked > 0


def test_outage_raises_instead_of_scoring(housing, tmp_path):
    def raise_outage(request):
        raise WriterError("The server is down.")

    with pytest.raises(WriterError, match="down"):
        run_scripted_trial(housing, raise_outage, tmp_path)
