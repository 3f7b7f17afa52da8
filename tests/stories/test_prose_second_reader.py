import json

import pytest

from plainwhy.llm.base import LLMReply
from plainwhy.stories.checker import check_stories
from plainwhy.stories.checker.prose.second_reader import parse_with_llm
from plainwhy.stories.checker.types import CheckInput
from tests.stories.prose_cases import LOAN

STORY = "The loan term counted against you."


def build_reply_json(direction="towards", feature="dur_m", quote="loan term counted"):
    return json.dumps({"reasons": [{"feature": feature, "direction": direction, "quote": quote}]})


def get_findings(story, reply):
    (verdict,) = check_stories(
        [CheckInput(story=story, **LOAN)], second_reader=lambda requests: [reply] * len(requests)
    )
    return {(finding.kind, finding.feature) for finding in verdict.findings}


def test_agreeing_second_reader_adds_no_findings():
    assert get_findings(STORY, LLMReply(text=f"```json\n{build_reply_json()}\n```")) == set()


def test_disagreeing_second_reader_adds_findings():
    assert get_findings(STORY, LLMReply(text=build_reply_json("away"))) == {("direction", "dur_m")}
    assert ("invented", None) in get_findings(STORY, LLMReply(text=build_reply_json(feature=None)))


def test_second_reader_never_removes_findings():
    assert get_findings("The loan term counted in your favour.", LLMReply(text=build_reply_json())) == {
        ("direction", "dur_m")
    }


@pytest.mark.parametrize(
    "reply",
    [
        LLMReply(text="It looks fine."),
        LLMReply(text='{"reasons": []}'),
        LLMReply(text=build_reply_json(), failure="truncated"),
        LLMReply(text=build_reply_json(feature="postcode")),
        LLMReply(text=build_reply_json(quote="words that are not there")),
    ],
)
def test_invalid_reply_is_reported_unclear(reply):
    assert ("unclear", None) in get_findings(STORY, reply)


def test_request_is_personal_and_independent_of_evidence():
    sent_requests = []
    altered_contributions = [
        item | {"value": 7, "contribution": -item["contribution"]} for item in reversed(LOAN["contributions"])
    ]
    cases = [
        CheckInput(story=STORY, **case_fields)
        for case_fields in (LOAN, LOAN | {"contributions": altered_contributions, "score": 0.1})
    ]
    parse_with_llm(cases, lambda requests: sent_requests.extend(requests) or [LLMReply()] * len(requests))
    assert sent_requests[0] == sent_requests[1]
    assert sent_requests[0].personal
    assert STORY in sent_requests[0].messages[-1].content
