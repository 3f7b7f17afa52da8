import base64
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pydantic import ValidationError

from plainwhy.errors import InputError
from plainwhy.images.checker import check_guess, check_image_story, contains_mention
from plainwhy.images.gate import run_image_gate
from plainwhy.images.settings import ImageGateSettings
from plainwhy.images.types import SkippedImage
from plainwhy.llm.base import LLMRequest, WriterError
from tests.images import fakes
from tests.llm.fake_server import build_completion, build_error_response

VALID_GUESS = 'The cloud may look like the trail of a "missile".'


@pytest.fixture(scope="module")
def explanation(tmp_path_factory):
    return fakes.explain_single_image(tmp_path_factory.mktemp("explanation"))


def set_responses(server, *texts):
    server.respond = lambda request: build_completion(texts[min(request.index, len(texts) - 1)], request=request)


def test_template_story_matches_expected_text(explanation):
    assert explanation.story == (
        "The model classed this picture as “missile”, with 90% confidence. With the cloud blurred and nothing else "
        "changed, it says “beacon” instead, and its confidence in “missile” falls to 20%. We can only guess why: the "
        "model may link the look of the cloud with “missile”."
    )
    assert (explanation.writer, explanation.findings, explanation.sentences[-1].role) == ("template", [], "assumption")


def test_story_reports_narrow_margin_and_alternative_counterfactuals(tmp_path):
    def classify_near_threshold(images):
        probabilities = [
            0.52 - 0.3 * ("background" not in labels) - 0.1 * ("boat" not in labels)
            for labels in map(fakes.find_sharp_quadrants, images)
        ]
        return [{"dock": probability, "yawl": 1 - probability} for probability in probabilities]

    assert [
        sentence.text for sentence in fakes.explain_single_image(tmp_path, classify_near_threshold).sentences[2:-1]
    ] == [
        "The background here is everything but the lighthouse, the cloud and the boat.",
        "Blurring just the boat changes its answer too.",
        "It was a close call to begin with, as “yawl” had 48%.",
    ]


@pytest.mark.parametrize(
    ("original", "replacement", "kind"),
    [
        ("as “missile”", "as “beacon”", "outcome"),
        ("90%", "95%", "outcome"),
        ("With the cloud", "With the boat", "counterfactual"),
        ("says “beacon”", "says “church”", "counterfactual"),
        ("20%", "2%", "counterfactual"),
        ("We can only guess why: the", "The", "unclear"),
        ("of the cloud", "of the boat", "counterfactual"),
        ("20%.", "20%. Blurring just the boat changes its answer too.", "counterfactual"),
        ("20%.", "20%. Blurring any one part alone was not enough.", "counterfactual"),
        ("The model classed this picture as “missile”, with 90% confidence. ", "", "omitted"),
    ],
)
def test_check_story_detects_corruption(explanation, original, replacement, kind):
    corrupted = explanation.model_copy(update={"story": explanation.story.replace(original, replacement)})
    assert [finding.kind for finding in check_image_story(corrupted)] == [kind]


@pytest.mark.parametrize(
    ("guess", "kind"),
    [
        (VALID_GUESS, None),
        ("White clouds might be common in photos of missiles.", None),
        ("The cloud looks like the trail of a missile.", "unclear"),
        ("The cloud may not matter for a missile.", "unclear"),
        ("Blurring the cloud may make it a missile.", "unclear"),
        ("The cloud may be a missile, see https://example.org.", "unclear"),
        ("The lighthouse may look like a missile.", "counterfactual"),
        ("The cloud may look like smoke.", "outcome"),
        ("The cloud may turn a missile into a beacon.", "outcome"),
        ("The boat, more than the cloud, may look like a missile.", "invented"),
        ("The orange cloud may look like a missile.", "invented"),
        ("The cloud may suggest a missile, as missiles are seen with a missile.", "unclear"),
        ("The cloud may be 80% like a missile.", "value"),
    ],
)
def test_check_guess_classifies_errors(explanation, guess, kind):
    assert getattr(check_guess(guess, explanation), "kind", None) == kind


@pytest.mark.parametrize(
    ("responses", "first_try", "repair"),
    [
        ([VALID_GUESS], "passed", None),
        (["The boat may be a missile.", VALID_GUESS], "failed_check", "reworded"),
        (['The cloud may be a "missile." It surely is.'], "extra", "replaced"),
        ([""], "missing", "replaced"),
    ],
)
def test_failed_guess_is_retried_then_replaced(tmp_path, server, responses, first_try, repair):
    set_responses(server, *responses)
    explanation = fakes.explain_single_image(tmp_path, writer=server.build_settings(send_rows=True))
    assert (explanation.first_try, explanation.sentences[-1].repair, explanation.findings) == (first_try, repair, [])
    has_llm_guess = explanation.story.endswith(
        "We can only guess why: the cloud may look like the trail of a “missile”."
    )
    assert (has_llm_guess, explanation.writer) == (
        (False, "template") if repair == "replaced" else (True, "openai:test-model")
    )


def test_hosted_writer_receives_only_class_and_label_without_send_rows(tmp_path, server):
    set_responses(server, VALID_GUESS)
    fakes.explain_single_image(tmp_path, writer=server.build_settings())
    assert [request.prompt for request in server.requests] == ["Part: the cloud\nClass: missile"]
    for option in ("vision", "baseline"):
        with pytest.raises(InputError, match="--send-rows"):
            fakes.explain_single_image(tmp_path, writer=server.build_settings(), **{option: True})
    assert len(server.requests) == 1
    with pytest.raises(ValidationError, match="personal"):
        LLMRequest(messages=(), max_tokens=1, images=("data:,",))


@pytest.mark.parametrize("kind", ["openai", "groq"])
def test_vision_request_includes_image_and_baseline_omits_counterfactual(tmp_path, server, kind):
    set_responses(server, VALID_GUESS, "The lighthouse may look like a missile.")
    explanation = fakes.explain_single_image(
        tmp_path, writer=server.build_settings(kind, send_rows=True), vision=True, baseline=True
    )
    (guess, image_part), (baseline, _) = (request.prompt for request in server.requests)
    assert Image.open(BytesIO(base64.b64decode(image_part["image_url"]["url"].partition(",")[2]))).size == (64, 64)
    assert "Part: the cloud" in guess["text"]
    assert "Part" not in baseline["text"]
    assert "coast" not in server.traffic
    assert (explanation.saw_picture, explanation.baseline) == (True, "The lighthouse may look like a missile.")
    assert "0 of 1" in (tmp_path / "why.html").read_text()


def test_writer_error_propagates_and_leaves_no_files(tmp_path, server):
    server.respond = lambda request: build_error_response(401)
    with pytest.raises(WriterError):
        fakes.explain_single_image(tmp_path, writer=server.build_settings())
    assert not [*tmp_path.glob("why.jsonl"), *tmp_path.glob("why.pictures/*.png")]


def test_report_shows_flip_statistics_and_escapes_markup(tmp_path):
    name = "No. 5 <script>“x”</script> {{ 7 * 7 }}"
    image_paths = [fakes.write_image(tmp_path, f"<b>{n}.png") for n in range(3)]

    def classify_with_markup_label(images):
        return [{name: row["missile, projectile"], "beacon": row["beacon"]} for row in fakes.classify_by_cloud(images)]

    page = BeautifulSoup(
        fakes.explain_images(tmp_path, classify_with_markup_label, image_paths).report.read_text(), "html.parser"
    )
    rows = [[cell.get_text(strip=True) for cell in row.select("th, td")] for row in page.select(".flips tbody tr")]
    assert rows[0] == [name, "cloud", "3 of 3", "beacon"]
    assert [row[2] for row in rows[1:]] == ["0 of 3"] * 3
    assert not page.select("script, h3 b")
    assert [image["src"][:15] for image in page.select("article img")] == ["data:image/jpeg"] * 9


def test_gate_reports_failed_expectations(explanation):
    def get_failure_keys(explanations, skipped=()):
        verdict = run_image_gate(explanations, skipped, ImageGateSettings(), stories_sha256="")
        return [result.key for result in verdict.failures]

    assert get_failure_keys([explanation], [SkippedImage(id="a", cause="classified correctly", message="")]) == []
    corrupted = explanation.model_copy(
        update={"story": explanation.story.replace("beacon", "boat"), "first_try": "failed_check"}
    )
    unusable = SkippedImage(id="a", cause="unusable", message="")
    assert get_failure_keys([corrupted], [unusable]) == ["failed_check_rate", "findings", "set_aside_share"]


def test_mention_matches_either_spelling_of_grey():
    assert contains_mention("A gray whale", "gray whale") and contains_mention("A grey whale", "gray whale")


@pytest.mark.parametrize(
    ("sentence", "is_valid"),
    [
        ("It should have said “dock” or “pier”.", True),
        ("It should have said “dock” and certainly not “pier”.", False),
        ("It should have said “dock” or “pier”. Blurring any one of 0 other parts changes its answer too.", False),
    ],
)
def test_checker_rejects_altered_truth_and_empty_alternatives(explanation, sentence, is_valid):
    story = explanation.story.replace(" With the cloud", f" {sentence} With the cloud")
    names = explanation.names | {"dock": "dock", "pier": "pier"}
    findings = check_image_story(
        explanation.model_copy(update={"truth": ["dock", "pier"], "names": names, "story": story})
    )
    assert (not findings) == is_valid
