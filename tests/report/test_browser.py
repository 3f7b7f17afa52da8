import csv
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from plainwhy.data.schema import Feature, Level, Schema, VerdictWording, Voice
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.evidence.model_metrics import ModelQuality
from plainwhy.evidence.types import Contribution, Counterfactual, RecordedResult, ValueContext
from plainwhy.parallel import MAX_CHUNK_ROWS
from plainwhy.report.study_report import write_study_page
from plainwhy.study.types import BaselineScores, MetricScore
from tests.gates.factories import make_attempts, make_explanation, make_reason, make_scored_explanation
from tests.report.factories import build_report
from tests.study.factories import NO_REPLY_SCORES, PASSING_SCORES, evaluate_study

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MARKUP = "</script><img src=marker.png><b class=injected>\"'{{ 7 * 7 }}"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_report(browser):
    """Yield a function that opens a report. Script errors, CSP violations and subresource requests fail the test."""
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or errors.append(request.url))

    def load_page(path, fragment=""):
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector("#detail > *")
        return page

    yield load_page
    page.close()
    assert errors == []


@pytest.fixture(scope="module")
def loans_report(tmp_path_factory):
    savings = make_reason("You gave no savings.", "template", features=["savings"], repair="replaced")
    assumption = make_reason("We assume that money is tight.", role="assumption")
    explanations = [make_explanation(f"a{n}") for n in range(MAX_CHUNK_ROWS + 100)]
    explanations += [
        make_explanation("b 1/ü&", [savings, assumption], counterfactuals=[]),
        make_scored_explanation("a", 0.49996, decision="good"),
        make_explanation("c", recorded=RecordedResult(decision="good", matches=False)),
    ]
    explanations += [make_explanation(f"d{n}", recorded=RecordedResult(matches=True)) for n in range(100)]
    return build_report(tmp_path_factory.mktemp("loans"), explanations)


def locate_row_ids(page):
    return page.locator("#rows b")


def export_rows(page):
    with page.expect_download() as download:
        page.click("#export")
    with download.value.path().open(encoding="utf-8-sig", newline="") as csv_file:
        return list(csv.DictReader(csv_file))


def test_search_covers_all_chunks_and_ranks_exact_id_first(open_report, loans_report):
    page = open_report(loans_report)
    expect(page.locator("#count")).to_have_text("1–50 of 703")
    page.fill("#search", "TIGHT money")
    expect(locate_row_ids(page)).to_have_text(["b 1/ü&"])
    page.fill("#search", "a")
    expect(page.locator("#detail h3")).to_have_text("Decision a")
    expect(page.locator(".score")).to_have_text("49.996% probability of “bad”, threshold 50%")
    page.fill("#search", "zebra")
    expect(page.locator("#detail")).to_contain_text("No decision matches")


def test_filters_apply_to_list_and_export(open_report, loans_report):
    page = open_report(loans_report)
    for filter_id, row_id, text in [
        ("fallback", "b 1/ü&", "Template wording"),
        ("none_found", "b 1/ü&", "None found"),
        ("mismatch", "c", "Production recorded good"),
    ]:
        page.check(f"#{filter_id}")
        expect(locate_row_ids(page)).to_have_text([row_id])
        expect(page.locator("#detail")).to_contain_text(text)
        page.uncheck(f"#{filter_id}")
    page.select_option("#reason", "savings")
    expect(locate_row_ids(page)).to_have_text(["b 1/ü&"])
    page.select_option("#reason", "")
    page.select_option("#decision", "good")
    assert [(row["id"], row["story"]) for row in export_rows(page)] == [("a", make_explanation().story)]


def test_sentence_highlights_evidence_on_hover_click_and_focus(open_report, loans_report):
    page = open_report(loans_report)
    sentences, highlighted = page.locator(".sentence"), page.locator(".bar.lit, .change.lit")
    sentences.nth(1).hover()
    expect(highlighted).to_have_text(["loan term 48 months+30.0"])
    sentences.nth(2).click()
    page.hover("h1")
    expect(highlighted).to_have_text(["credit history all repaid−5.0"])
    page.keyboard.press("Tab")
    expect(highlighted).to_have_text(["loan term: 48 months → 24good40% probability of “bad”"])


def test_deep_link_opens_decision_with_repairs_and_assumptions(open_report, loans_report):
    page = open_report(loans_report, "#id=b%201%2F%C3%BC%26")
    expect(page.locator("#count")).to_have_text("601–650 of 703")
    page.locator(".sentence").first.focus()
    expect(page.locator(".basis")).to_contain_text("put in place of LLM wording that failed")
    expect(page.locator(".basis")).to_contain_text("savings (no record)")
    expect(page.locator(".assumption")).to_have_text("We assume that money is tight.")
    page.locator("#rows [aria-current=true]").press("ArrowDown")
    expect(page.locator("#detail h3")).to_have_text("Decision a")
    assert page.url.endswith("#id=a")
    expect(open_report(loans_report, "#id=nobody").locator("#detail")).to_contain_text(
        "no decision with the id “nobody”"
    )


def test_narrow_viewport_has_no_horizontal_overflow(open_report, loans_report):
    page = open_report(loans_report)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_markup_is_escaped(open_report, tmp_path):
    explanation = make_explanation(
        MARKUP,
        [make_reason(MARKUP, features=[MARKUP])],
        decision=MARKUP,
        outcome=MARKUP,
        contributions=[Contribution(feature=MARKUP, value=MARKUP, contribution=0.4)],
        counterfactuals=[Counterfactual(changes={MARKUP: MARKUP}, score=0.1, decision=MARKUP)],
        provenance={MARKUP: MARKUP},
    )
    quality = ModelQuality(model=MARKUP, measured_on="rows", confusion={MARKUP: {MARKUP: 1}})
    rows = [SetAsideRow(row=2, id=MARKUP, column=MARKUP, cause=MARKUP, message=MARKUP)]
    page = open_report(build_report(tmp_path, [explanation], title=MARKUP, quality=quality, set_aside=rows))
    page.locator(".sentence").focus()
    for selector in ("h1", ".lead", ".story", ".bar", ".basis", ".change", "#rows", "#drivers", "#model", "#set-aside"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    assert page.locator("img, .injected").count() == 0


def test_exact_id_is_shown_before_search_ends(open_report, loans_report):
    page = open_report(loans_report)
    expect(page.locator("#detail h3")).to_contain_text("a0")
    # Only the chunk that is already open can be read from now on.
    page.evaluate("() => { Response.prototype.json = () => new Promise(() => {}); }")
    page.fill("#search", "a7")
    expect(page.locator("#detail h3")).to_contain_text("a7")
    expect(page.locator("#rows li")).to_have_count(50)


def test_csv_export_escapes_formulas(open_report, tmp_path):
    ids = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "a;=1", 'say "hi",\nplease']
    page = open_report(
        build_report(tmp_path, [make_scored_explanation(id, -2.5, units="target", decision=-2.5) for id in ids])
    )
    rows = export_rows(page)
    assert [row["id"] for row in rows] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "a;'=1", ids[-1]]
    assert {row["score"] for row in rows} == {"-2.5"}


def test_csv_export_has_reason_codes(open_report, tmp_path):
    explanations = [make_explanation("1", reason_codes=["R02", "R11"]), make_explanation("2")]
    rows = export_rows(open_report(build_report(tmp_path, explanations)))
    assert [row["reason_codes"] for row in rows] == ["R02 | R11", ""]


def test_failed_study_disables_export(open_report, tmp_path):
    study = evaluate_study(PASSING_SCORES, NO_REPLY_SCORES)
    page = open_report(build_report(tmp_path, [make_explanation()], study=study))
    expect(page.locator("main > :first-child")).to_contain_text("These stories are withheld")
    expect(page.locator("#export")).to_be_disabled()


def test_failed_gate_withholds_stories(open_report, tmp_path):
    page = open_report(build_report(tmp_path, [make_explanation()], attempts=make_attempts(passed=1, invalid=3)))
    expect(page.locator("main > :first-child")).to_contain_text("could not be used: 75%, expected at most 50%")
    expect(page.locator("#detail")).to_contain_text("Withheld")
    expect(page.locator("#export")).to_be_disabled()


@pytest.mark.parametrize(
    ("overrides", "expected_score", "expected_total"),
    [
        (
            {"units": "log-odds", "score": 0.66819},
            "66.8% probability of “bad”, threshold 50%",
            "0.3 log-odds, these add up to 0.7 log-odds",
        ),
        ({"threshold": None, "opposite": None}, "70% probability of “bad”", "30%, these add up to 70%"),
        ({"units": "target", "outcome": "price", "decision": 0.7}, "price: 0.7", "0.3, these add up to 0.7"),
    ],
)
def test_scores_use_model_units(open_report, tmp_path, overrides, expected_score, expected_total):
    page = open_report(build_report(tmp_path, [make_explanation(**overrides)]))
    expect(page.locator(".score")).to_have_text(expected_score)
    expect(page.locator(".total")).to_contain_text(expected_total)


def test_referenced_small_contribution_is_not_collapsed(open_report, tmp_path):
    context = ValueContext(kind="observed", share=0.49, overall=0.3, about="bad", peers=274)
    contributions = [Contribution(feature=f"f{n}", value=n, contribution=0.02, context=context) for n in range(20)]
    page = open_report(
        build_report(
            tmp_path, [make_explanation(sentences=[make_reason(features=["f19"])], contributions=contributions)]
        )
    )
    page.locator(".sentence").focus()
    expect(page.locator(".bar.lit")).to_be_visible()
    expect(page.locator(".chart summary")).to_have_text("11 more together+22.0")
    expect(page.locator(".basis")).to_contain_text("49% of 274 background cases like this have the true outcome “bad”")


def test_nearest_counterfactual_is_marked_as_not_advice(open_report, tmp_path):
    nearest = Counterfactual(changes={"duration": 6}, score=0.4, decision="good")
    explanation = make_explanation(counterfactuals=[], searched=True, nearest_counterfactual=nearest)
    page = open_report(build_report(tmp_path, [explanation]))
    expect(page.locator(".change")).to_contain_text("It is not advice")
    expect(page.locator(".counterfactuals")).to_contain_text("No realistic change found")


def test_unreferenced_counterfactual_uses_schema_labels(open_report, tmp_path):
    savings = Feature(kind="category", description="savings", levels=(Level(value="A64", label="500 DM or more"),))
    explanation = make_explanation()
    explanation.counterfactuals.insert(0, Counterfactual(changes={"savings": "A64"}, score=0.2))
    page = open_report(build_report(tmp_path, [explanation], schema=Schema(features={"savings": savings})))
    expect(page.locator(".change").first).to_contain_text("savings: no record → 500 DM or more")
    page.locator(".sentence.counterfactual").focus()
    expect(page.locator(".change.lit")).to_contain_text("loan term")


def test_percentile_is_relative_to_full_background(open_report, tmp_path):
    context = ValueContext(kind="above", share=0.9, peers=80)
    contribution = Contribution(feature="duration", value=48, contribution=0.4, context=context)
    page = open_report(
        build_report(tmp_path, [make_explanation(sentences=[make_reason()], contributions=[contribution])])
    )
    page.locator(".sentence").focus()
    expect(page.locator(".basis")).to_contain_text("above 90% of the background cases that have a value")


LOAN_SCHEMA = Schema(
    voice=Voice(
        verdicts={
            "bad": VerdictWording(label="declined", welcome=False, observed="had trouble repaying"),
            "good": VerdictWording(label="approved", welcome=True),
        }
    ),
    features={},
)
PRICE_SCHEMA = Schema(voice=Voice(unit="$"), features={})


def make_price_explanation():
    contributions = [Contribution(feature="duration", value=48, contribution=-46_612_345)]
    scores = dict.fromkeys(("decision", "score", "output"), 153_387_655.0) | {"base": 2e8, "truth": 1.5e8}
    return make_explanation(units="target", outcome="price", contributions=contributions, counterfactuals=[], **scores)


def test_classes_use_schema_labels_and_csv_keeps_class_values(open_report, tmp_path):
    page = open_report(build_report(tmp_path, [make_explanation(truth="bad")], schema=LOAN_SCHEMA))
    expect(page.locator(".lead")).to_contain_text("1 declined. It decides declined when")
    expect(page.locator(".heading > :not(h3)")).to_have_text(
        ["declined", "70% probability of “declined”, threshold 50%", "True outcome: had trouble repaying"]
    )
    expect(page.locator(".confusion thead th")).to_have_text(["True outcome", "Decided declined", "Decided approved"])
    expect(page.locator(".confusion tbody th")).to_have_text(["had trouble repaying", "good, which calls for approved"])
    assert "bad" not in page.inner_text("#decisions") + page.inner_text("#drivers")
    (row,) = export_rows(page)
    assert (row["decision"], row["decision_label"], row["score_of"]) == ("bad", "declined", "bad")


def test_probability_names_its_own_class_among_three(open_report, tmp_path):
    counterfactual = Counterfactual(changes={"duration": 24}, score=0.325, decision="pass")
    fields = {"outcome": "fail", "opposite": "not fail", "threshold": None, "counterfactuals": [counterfactual]}
    explanations = [
        make_explanation("1", decision="fail", **fields),
        make_scored_explanation("2", 0.02, decision="distinction", **fields),
    ]
    page = open_report(build_report(tmp_path, explanations))
    expect(page.locator(".after p")).to_have_text(["pass", "32.5% probability of “fail”"])
    expect(page.locator("#rows a > :last-child")).to_have_text(["70% fail", "2% fail"])


def test_drivers_separate_decisions_and_directions(open_report, tmp_path):
    contributions = [
        Contribution(feature="savings", description="savings", contribution=-0.2),
        Contribution(feature="duration", description="loan term", contribution=0.1),
    ]
    # One sentence gives two reasons, the smaller first.
    sentences = [make_reason(features=["duration", "savings"])]
    approval = make_scored_explanation("2", 0.2, sentences=sentences, decision="good", contributions=contributions)
    page = open_report(build_report(tmp_path, [make_explanation(), approval], schema=LOAN_SCHEMA))
    groups = page.locator(".decision-group")
    expect(groups.locator("h3")).to_have_text(["Decided “declined” 1 row", "Decided “approved” 1 row"])
    savings_cells = groups.locator("tr", has_text="savings").locator(".number")
    expect(savings_cells).to_have_text(["0.00", "15.00", "0%", "20.00", "0.00", "100%"])


def test_back_navigation_reapplies_filters(open_report, loans_report, tmp_path):
    page = open_report(loans_report)
    page.select_option("#decision", "good")
    expect(locate_row_ids(page)).to_have_text(["a"])
    page.goto(build_report(tmp_path, [make_explanation()]).as_uri())
    page.go_back()
    expect(page.locator("#decision")).to_have_value("good")
    expect(locate_row_ids(page)).to_have_text(["a"])
    assert [row["id"] for row in export_rows(page)] == ["a"]


def test_search_ignores_separators_and_accents_and_updates_url(open_report, tmp_path):
    amount = Contribution(feature="duration", value=14555, label="14,555 DM", contribution=0.4)
    explanations = [
        make_explanation("1"),
        make_explanation("2", contributions=[amount]),
        make_explanation("3", [make_reason("L’âge a compté.")], language="fr"),
    ]
    page = open_report(build_report(tmp_path, explanations), "#id=1")
    for query, row_id, language in [("14555", "2", "en"), ("l'age", "3", "fr"), ("14,555", "2", "en")]:
        page.fill("#search", query)
        expect(page.locator("#detail h3")).to_have_text(f"Decision {row_id}")
        expect(page.locator(".story")).to_have_attribute("lang", language)
        assert page.url.endswith(f"#id={row_id}")
    page.fill("#search", "zebra")
    expect(page.locator("#detail")).to_contain_text("No decision matches")
    assert "#" not in page.url


def test_regression_amounts_have_the_unit(open_report, tmp_path):
    quality = ModelQuality(model="Forest", measured_on="rows", count=20, scores={"r2": 0.5, "mae": 1234.0})
    page = open_report(build_report(tmp_path, [make_price_explanation()], schema=PRICE_SCHEMA, quality=quality))
    page.locator(".sentence.reason").focus()
    expect(page.locator(".heading > :not(h3)")).to_have_text(["price: $153,387,655", "True outcome: $150,000,000"])
    expect(page.locator(".basis")).to_contain_text("−$46,612,345")
    expect(page.locator("#model td.number")).to_have_text(["0.5", "$1,234"])
    expect(page.locator(".histogram figcaption")).to_contain_text("$153,000,000")
    expect(page.locator(".decision-group h3")).to_have_text("Estimates below the baseline 1 row")


@pytest.mark.parametrize(
    ("fields", "expected_text"),
    [
        ({"share": 0.3}, "; typical of the background cases that have a value."),
        ({"share": 0.9, "trend": -1, "pattern": "reverses"}, "“bad” tends to fall as this input rises, but the trend"),
    ],
)
def test_context_sentence_shows_exact_value_position_and_trend(open_report, tmp_path, fields, expected_text):
    context = ValueContext(kind="above", peers=80, **fields)
    item = Contribution(
        feature="duration", value=162.834, rounded=163, label="about 163 months", contribution=0.4, context=context
    )
    explanation = make_explanation(sentences=[make_reason(role="context")], contributions=[item])
    page = open_report(build_report(tmp_path, [explanation]))
    page.locator(".sentence").focus()
    expect(page.locator(".bar.lit")).to_have_count(1)
    expect(page.locator(".basis")).to_contain_text("about 163 months, rounded from 162.834")
    expect(page.locator(".basis")).to_contain_text(expected_text)


def write_study(directory):
    score = MetricScore(value=-0.12, low=-0.34, high=-0.05, valid=1000, asked=1000)
    scores = PASSING_SCORES.model_copy(update={"scores": {"all": {"completeness.rank_correlation": score}}})
    study = evaluate_study(scores, scores, candidate=scores)
    controls = BaselineScores.model_construct(rows=40, random=scores, reference=scores, quality={})
    write_study_page(directory / "study.html", study.model_copy(update={"tasks": {"own": controls}}), title="Loans")
    return directory / "study.html"


@pytest.mark.parametrize(("media", "width"), [("screen", 375), ("print", 700)])
def test_phone_and_print_clip_nothing(open_report, tmp_path, media, width):
    study = evaluate_study(PASSING_SCORES, PASSING_SCORES)
    page = open_report(build_report(tmp_path, [make_price_explanation()], schema=PRICE_SCHEMA, study=study))
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(media=media)
    list_clipped = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.innerText)"
    assert page.locator(".card, .bar, .bar .number, #rows a > :last-child").evaluate_all(list_clipped) == []
    assert page.locator(".origin dd").first.evaluate("node => node.checkVisibility()") == (media == "print")
    page.goto(write_study(tmp_path).as_uri())
    assert page.locator(".card, .figures td").evaluate_all(list_clipped) == []
    cell = page.locator(".figures td").first
    interval, count = (cell.locator("small").nth(index).bounding_box() for index in (0, 1))
    assert count["y"] >= interval["y"] + interval["height"]


def test_study_verdict_keeps_each_rate_in_its_column(open_report, tmp_path):
    limits = {"explainer": {"max_column_error_rate": None}, "translator": {"max_column_error_rate": 0.5}}
    study = evaluate_study(PASSING_SCORES, PASSING_SCORES, **limits)
    rows = open_report(build_report(tmp_path, [make_explanation()], study=study)).locator("#study tbody tr")
    expect(rows.nth(0).locator(".number").nth(1)).to_have_text("no limit")
    expect(rows.nth(1).locator(".number").nth(1)).to_contain_text("failed the fact check, at most 50%")
