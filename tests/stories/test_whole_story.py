import json
from pathlib import Path

import pytest
import yaml

from plainwhy import check
from plainwhy.data.schema import Voice
from plainwhy.evidence.types import RecordedResult
from plainwhy.llm.base import LLMReply
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories.generator import GenerationStats
from plainwhy.stories.tagged_reply import parse_tagged_sentences
from plainwhy.stories.values import ValueRenderer
from plainwhy.stories.whole_story import write_whole_stories
from tests.credit import SCHEMA
from tests.stories.factories import DECLINED, build_client, build_generator, generate_story
from tests.stories.rewrite_cases import get_planned_story

REWRITES = yaml.safe_load(Path(__file__).with_name("rewrites.yaml").read_text())
REPLY_LINES = [
    "[1, 2] Your loan application was declined, mainly because your checking account is {value_1}.",
    "[3] In such cases, {share_2} applicants had trouble repaying, compared with {overall_3} overall.",
    "[4] Your unusually long loan term of {value_4} also worked against you.",
    "[5] To a lesser extent, your savings of {value_5} also counted against you.",
    "[6] Still, you have repaid all your loans at this bank on time, which helped a little.",
    "[7] Had your term been {value_6}, with everything else the same, the model would have approved it.",
]


def list_rewrites(split, label):
    return [(name, line) for name, lines in REWRITES[split][label].items() for line in lines]


def rewrite_story(reply, cache_directory, name="declined"):
    client = build_client(lambda request: reply, cache_directory)
    return write_whole_stories([get_planned_story(name)], client, PromptLibrary())[0]


def is_accepted(name, line, cache_directory):
    story, results = rewrite_story(line, cache_directory, name)
    assert check([story])[0].ok
    return "passed" in results


def echo_claims(request):
    return request.messages[-1].content


@pytest.mark.parametrize(("name", "line"), list_rewrites("development", "faithful"))
def test_faithful_rewrite_is_accepted(tmp_path, name, line):
    assert is_accepted(name, line, tmp_path)


@pytest.mark.parametrize(("name", "line"), [item for split in REWRITES for item in list_rewrites(split, "unfaithful")])
def test_unfaithful_rewrite_is_replaced(tmp_path, name, line):
    assert not is_accepted(name, line, tmp_path)


def test_most_held_out_faithful_rewrites_are_accepted(tmp_path):
    rewrites = enumerate(list_rewrites("held_out", "faithful"))
    assert sum(is_accepted(name, line, tmp_path / str(index)) for index, (name, line) in rewrites) >= 17


def test_request_is_personal_and_holds_no_value(tmp_path):
    requests = []
    generate_story(DECLINED, llm=build_client(lambda request: requests.append(request) or "", tmp_path), type="whole")
    (request,) = requests
    assert request.personal and request.json_schema
    assert not [text for text in ("48", "24", "100", "overdrawn", "out of ten") if text in echo_claims(request)]


def test_json_reply_is_released_and_passes_check(tmp_path):
    sentences = [sentence.model_dump() for sentence in parse_tagged_sentences("\n".join(REPLY_LINES))]
    reply = f"```json\n{json.dumps({'sentences': sentences})}\n```"
    story = generate_story(DECLINED, llm=build_client(lambda request: reply, tmp_path), type="whole")
    assert (story.story_type, story.writer) == ("whole", "local:scripted")
    assert [(sentence.source, sentence.repair) for sentence in story.sentences] == [("llm", None)] * 6
    assert story.sentences[2].features == ["duration"]
    assert check([json.loads(story.model_dump_json())])[0].ok


def test_only_failed_or_missing_sentence_is_replaced(tmp_path):
    lines = [line.replace("also worked against you", "helped you") for line in REPLY_LINES[:-1]]
    generator = build_generator(llm=build_client(lambda request: "\n".join(lines), tmp_path), type="whole")
    (story,) = generator.generate_stories([DECLINED], stats := GenerationStats())
    assert [sentence.repair for sentence in story.sentences] == [None, None, "replaced", None, None, "replaced"]
    assert story.sentences[2].text == get_planned_story("declined").sentences[3].text
    assert [item.result for item in stats.attempts] == [*["passed"] * 3, "failed_check", "passed", "passed", "missing"]


def test_repeated_or_reordered_claim_is_told_once_in_order(tmp_path):
    story, results = rewrite_story("\n".join(REPLY_LINES[index] for index in (0, 0, 2, 1, 3, 4, 5)), tmp_path)
    assert [sentence.repair for sentence in story.sentences] == [None, "replaced", None, None, None, None]
    assert results.count("failed_check") == 1 and check([story])[0].ok


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("Bananas.", "invalid"), (LLMReply(failure="refused"), "missing"), ("[0, 99] Bananas.", "missing")],
)
def test_unusable_reply_gives_planned_story(tmp_path, reply, expected):
    story, results = rewrite_story(reply, tmp_path)
    assert (story.story, story.writer, set(results)) == (story.planned_story, "template", {expected})


@pytest.mark.parametrize("audience", ["person", "scientist"])
@pytest.mark.parametrize("schema", [SCHEMA, SCHEMA.model_copy(update={"voice": Voice()})])
def test_copied_sentence_has_source_template(tmp_path, schema, audience):
    story = generate_story(DECLINED, schema, llm=build_client(echo_claims, tmp_path), type="whole", audience=audience)
    assert {(sentence.source, sentence.repair) for sentence in story.sentences} == {("template", None)}
    assert check([story])[0].ok


@pytest.mark.parametrize("fields", [("story",), ("story", "planned_story")])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("48 months", "148 months"),
        ("unusually long", "unusually short"),
        ("declined", "approved"),
        ("24 months", "30 months"),
        ("overdrawn.", "overdrawn. This is a red flag for lenders."),
    ],
)
def test_tampered_record_fails_check(tmp_path, old, new, fields):
    record = json.loads(rewrite_story("\n".join(REPLY_LINES), tmp_path).explanation.model_dump_json())
    assert not check([record | {field: record[field].replace(old, new) for field in fields}])[0].ok


@pytest.mark.parametrize("order", [(0, 2, 1, 3, 4, 5), (0, 1, 3, 4, 5), (0, 1, 2, 2, 3, 4, 5)])
def test_moved_removed_or_repeated_sentence_fails_check(tmp_path, order):
    story = rewrite_story("\n".join(REPLY_LINES), tmp_path).explanation
    text = " ".join(story.sentences[index].text for index in order)
    assert not check([story.model_copy(update={"story": text})])[0].ok


def test_renderer_bug_withholds_whole_story(tmp_path, monkeypatch):
    render_number = ValueRenderer.render_number
    monkeypatch.setattr(
        ValueRenderer, "render_number", lambda self, number, **options: render_number(self, 2 * number, **options)
    )
    generator = build_generator(llm=build_client(echo_claims, tmp_path), type="whole")
    assert not list(generator.generate_stories([DECLINED], GenerationStats()))


def test_recorded_mismatch_is_not_sent(tmp_path):
    evidence = DECLINED.model_copy(update={"recorded": RecordedResult(decision="good", matches=False)})
    story = generate_story(evidence, llm=build_client(pytest.fail, tmp_path), type="whole")
    assert story.story_type == "claims"


def test_whole_story_without_plan_is_read_as_prose():
    text = "Your loan application was declined. Your overdrawn checking account counted against you."
    record = {"story": text, "story_type": "whole", "vocabulary": SCHEMA} | DECLINED.model_dump()
    assert check([record])[0].ok
