"""End-to-end study of a user project, with hosted LLMs on a loopback server."""

import json
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import pytest
import skops.io
from bs4 import BeautifulSoup
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.files import read_yaml, validate_model
from plainwhy.gates import GateError
from plainwhy.stages.params import TabularParams
from plainwhy.stages.runner import get_stages, run_stage
from plainwhy.stages.scaffold import create_project
from plainwhy.study.settings import StudyGate
from tests.llm.fake_server import FakeServer, build_completion
from tests.study.tasks import generate_applicants

TITLE = "<b class=injected>Loans</b>"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Run a project whose LLMs return off-topic text. Only the candidate has `send_rows=True`."""
    directory = tmp_path_factory.mktemp("own")
    table = generate_applicants(120)
    preprocessor = make_column_transformer((StandardScaler(), ["debt", "years"]), (OneHotEncoder(), ["home"]))
    model = make_pipeline(preprocessor, LogisticRegression()).fit(table, table.debt > 75_000)
    skops.io.dump(model, directory / "model.skops")
    table[:114].to_csv(directory / "background.csv", index=False)
    table[114:].to_csv(directory / "rows.csv", index=False)
    (directory / "dictionary.csv").write_text(
        "column,description\ndebt,Amount of outstanding debt\nyears,Years at present job\nhome,Type of housing\n"
    )

    def respond_off_topic(request):
        return build_completion("Bananas are yellow.", request=request)

    with FakeServer(respond_off_topic) as writer, FakeServer(respond_off_topic) as candidate:
        content = {
            "title": TITLE,
            "data": {
                "background": directory / "background.csv",
                "rows": directory / "rows.csv",
                "dictionary": directory / "dictionary.csv",
            },
            "model": {"file": directory / "model.skops"},
            "writer": writer.build_settings(),
            "gate": {"max_failed_check_rate": 1, "max_invalid_rate": 1, "min_llm_share": 0, "max_flesch_kincaid": 30},
            "study": {"llms": {"trusted": candidate.build_settings(send_rows=True)}},
        }
        params = validate_model(TabularParams, content, source="the test")
        deployment_options = {"schema": None, "columns": params.columns, "rule": params.decision}
        create_project(
            directory / "project",
            params,
            ModelContext(params.model.file, params.data.background, **deployment_options, erased=ErasureList()).schema,
        )
        with chdir(directory / "project"):
            params = read_yaml(Path("params.yaml"), TabularParams)
            for stage in get_stages(params)[:-1]:
                run_stage(stage.name, params)
            debts = [str(int(debt)) for debt in table.debt[114:]]
            yield SimpleNamespace(params=params, writer=writer.traffic, candidate=candidate.traffic, debts=debts)


def test_rows_are_sent_only_to_llm_with_send_rows(project):
    assert not [debt for debt in project.debts if debt in project.writer.replace(",", "")]
    assert sum(debt in project.candidate for debt in project.debts) >= 4
    published_text = "".join(Path(name).read_text() for name in ("build/study/study.json", "reports/study.html"))
    assert not [debt for debt in project.debts if f"{debt} " in published_text.replace(",", "")]
    assert "Bananas are yellow." in Path("build/study/replies/own/trusted.jsonl").read_text()


def test_metrics_include_study_properties(project):
    properties = json.loads(Path("reports/metrics.json").read_text())["properties"]
    assert properties["llms"]["writer"]["explainer"] == {"passed": None}
    explainer = properties["llms"]["trusted"]["explainer"]
    assert (explainer["passed"], len(explainer["own"])) == (False, 11)
    assert explainer["own"]["robustness"] == {"row_error_rate": 1, "column_error_rate": None, "invalid_rate": None}
    assert properties["controls"]["reference"]["own"]["completeness"]["sign_agreement"] == 1


def test_report_explains_unmeasured_properties(project):
    index, page = (
        BeautifulSoup(Path(f"reports/{name}.html").read_text(), "html.parser") for name in ("index", "study")
    )
    assert index.select("#study a[href='study.html']")
    assert "failed the property study" in index.select_one(".alert").text
    assert page.select_one("#own h2").text == TITLE
    assert "set send_rows: true" in page.select_one("#own .note").text
    headers = [" ".join(cell.text.split()) for cell in page.select(".figures thead th")]
    cells = page.find("th", string="Sign agreement").parent.select("td")
    cells_by_header = dict(zip(headers[1:], (" ".join(cell.text.split()) for cell in cells), strict=True))
    assert cells_by_header["trusted as explainer"] == "unmeasurable 0/4 scored"
    assert cells_by_header["Reference control"] == "1.00 1.00 to 1.00 4/4 scored"


def test_failed_translator_gate_blocks_publish(project):
    params = project.params
    with pytest.raises(GateError, match="failed the property study as a translator"):
        run_stage("publish", params)
    assert not Path("reports/explanations.jsonl").exists()
    lenient_settings = params.study.model_copy(
        update={"gate": StudyGate(translator={"max_column_error_rate": 1, "max_invalid_rate": 1})}
    )
    for stage in ("study", "publish"):
        run_stage(stage, params.model_copy(update={"study": lenient_settings}))
    assert Path("reports/explanations.jsonl").exists()


def test_small_llm_is_reported_under_its_own_name(project):
    with FakeServer(lambda request: build_completion("Bananas are yellow.", request=request)) as server:
        small_llm = server.build_settings(send_rows=True).model_copy(update={"spec": "openai:small"})
        profile = project.params.study.profile.model_copy(update={"small_llm": small_llm})
        params = project.params.model_copy(
            update={"study": project.params.study.model_copy(update={"profile": profile})}
        )
        for stage in ("study-own-writer", "study"):
            run_stage(stage, params)
    llms = json.loads(Path("build/study/study.json").read_text())["llms"]
    verdicts = {name: [verdict["passed"] for verdict in llms[name]["verdicts"].values()] for name in llms}
    assert (verdicts["writer"], verdicts["small_llm"]) == ([None, False], [False, None])
    assert (llms["writer"]["spec"], llms["small_llm"]["spec"]) == (params.writer.spec, "openai:small")
    assert "openai:small played this role" in Path("reports/study.html").read_text()
