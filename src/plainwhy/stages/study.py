"""The stage functions of the property study."""

from dataclasses import dataclass
from pathlib import Path

from plainwhy.data.schema_io import load_schema
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_rows
from plainwhy.evidence.types import Evidence
from plainwhy.files import compute_file_sha256, read_json, read_jsonl, read_yaml, write_json, write_jsonl
from plainwhy.llm.settings import WriterSettings
from plainwhy.models.loader import load_model
from plainwhy.models.predictor import Predictor, build_predictor
from plainwhy.models.serialization import save_reproducibly
from plainwhy.report.study_report import write_study_page
from plainwhy.stages.artifacts import LLM_CACHE
from plainwhy.stages.evidence import ModelSource
from plainwhy.stories.generator import GenerationStats
from plainwhy.stories.phrasebook import Phrasebook
from plainwhy.stories.settings import StorySettings
from plainwhy.study import benchmarks
from plainwhy.study.baselines import score_controls
from plainwhy.study.encoding import rows_to_frame
from plainwhy.study.gate import run_study_gate
from plainwhy.study.properties import StudyRole
from plainwhy.study.references import build_benchmark_task, build_project_task
from plainwhy.study.settings import PRODUCTION_WRITER, PROJECT_TASK, BenchmarkName, ModelFamily, StudyGate, StudyProfile
from plainwhy.study.translator import ProductionWording, RecordingClient
from plainwhy.study.trial import run_trial
from plainwhy.study.types import BaselineScores, Exchange, StudyTask, Trial


def train_benchmark(
    *, table: Path, schema: Path, out: Path, task: BenchmarkName, model: ModelFamily, profile: StudyProfile
) -> None:
    train, _ = benchmarks.split_table(table, profile.seed)
    save_reproducibly(
        benchmarks.train_tuned_model(train, load_schema(schema), benchmarks.BENCHMARK_TARGETS[task], model, profile),
        out,
    )


def build_benchmark_references(
    *,
    table: Path,
    schema: Path,
    fitted: Path,  # directory of trained models
    references: Path,
    controls: Path,
    task: BenchmarkName,
    models: tuple[ModelFamily, ...],
    profile: StudyProfile,
) -> None:
    (train, test), target = benchmarks.split_table(table, profile.seed), benchmarks.BENCHMARK_TARGETS[task]
    columns, rule = ColumnSettings(target=target.target), DecisionRule(outcome=target.outcome)
    model_contexts: dict[str, ModelContext] = {
        name: ModelContext(
            fitted / f"{name}.skops", train, schema=schema, columns=columns, rule=rule, erased=ErasureList()
        )
        for name in models
    }
    predictors = {name: model_context.predictor for name, model_context in model_contexts.items()}
    _save_references(
        build_benchmark_task(task, model_contexts, test, profile), predictors, profile, references, controls
    )


def build_project_references(
    *, source: ModelSource, rows: Path, evidence: Path, references: Path, controls: Path, profile: StudyProfile
) -> None:
    model_context = source.load()
    task = build_project_task(model_context, score_rows(model_context, rows), read_jsonl(evidence, Evidence), profile)
    _save_references(task, dict.fromkeys(task.references, model_context.predictor), profile, references, controls)


def _save_references(
    task: StudyTask, predictors: dict[str, Predictor], profile: StudyProfile, references: Path, controls: Path
) -> None:
    write_jsonl(references, [task])
    write_json(controls, score_controls(task, predictors, profile))


@dataclass(frozen=True)
class TrialRunner:
    """The inputs, outputs and params of one LLM's trial on one task."""

    study_prompts: Path
    replies: Path
    scores: Path
    profile: StudyProfile
    stories: StorySettings
    writer: WriterSettings | None = None  # either the production writer, or a candidate's `llm_settings`
    llm_settings: WriterSettings | None = None
    phrasebook: Path | None = None
    telling: Path | None = None  # the GenerationStats; a released port name

    def run(self, task: StudyTask, predictors: dict[str, Predictor], *, personal: bool) -> None:
        (llm,) = filter(None, (self.writer, self.llm_settings))
        production_wording = None
        if self.phrasebook and self.telling:
            production_wording = ProductionWording(
                read_yaml(self.phrasebook, Phrasebook), read_json(self.telling, GenerationStats).attempts
            )

        def run_roles(settings: WriterSettings, skipped_roles: dict[StudyRole, str]) -> tuple[Trial, list[Exchange]]:
            is_template = settings.spec == "template"
            return run_trial(
                task,
                predictors,
                None if is_template else RecordingClient(settings, cache_dir=LLM_CACHE, personal=personal),
                prompts=self.study_prompts.parent,
                stories=self.stories,
                profile=self.profile,
                production=production_wording,
                skipped_roles=skipped_roles,
            )

        small_llm = self.profile.small_llm
        if self.writer and small_llm and llm.spec not in ("template", small_llm.spec):
            # The writer always translates on the project's model, since that verdict releases the stories.
            is_project = task.name == PROJECT_TASK
            roles: tuple[StudyRole, ...] = ("explainer",) if is_project else ("explainer", "translator")
            reason = f"{small_llm.spec} played this role (study.profile.small_llm)."
            trial, exchanges = run_roles(llm, dict.fromkeys(roles, reason))
            trial.small_llm_trial, small_exchanges = run_roles(
                small_llm, {"translator": "The production writer played this role."} if is_project else {}
            )
            exchanges += small_exchanges
        else:
            trial, exchanges = run_roles(llm, {})
        trial.phrasebook_sha256 = compute_file_sha256(self.phrasebook) if self.phrasebook else None
        write_jsonl(self.replies, exchanges)
        write_json(self.scores, trial)


def run_benchmark_trial(*, runner: TrialRunner, fitted: Path, references: Path, task: BenchmarkName) -> None:
    study_task, outcome = read_json(references, StudyTask), benchmarks.BENCHMARK_TARGETS[task].outcome
    sample = rows_to_frame(study_task.rows[:50], study_task.columns)
    predictors = {
        name: build_predictor(
            load_model(fitted / f"{name}.skops"), study_task.feature_schema, sample=sample, outcome=outcome
        )
        for name in study_task.references
    }
    runner.run(study_task, predictors, personal=False)


def run_project_trial(*, runner: TrialRunner, source: ModelSource, references: Path, personal: bool) -> None:
    task = read_json(references, StudyTask)
    runner.run(task, dict.fromkeys(task.references, source.load().predictor), personal=personal)


def aggregate_study(
    *,
    scores: Path,
    study: Path,
    page: Path,
    title: str,
    tasks: tuple[BenchmarkName, ...],
    llms: dict[str, WriterSettings],
    gate: StudyGate,
) -> None:
    # Read scores by name: the directory may still contain those of an LLM or task that was removed.
    task_names = (PROJECT_TASK, *tasks)
    results = run_study_gate(
        {task: read_json(scores / task / "controls.json", BaselineScores) for task in task_names},
        {
            llm: {task: read_json(scores / task / f"llms/{llm}.json", Trial) for task in task_names}
            for llm in (PRODUCTION_WRITER, *llms)
        },
        gate,
    )
    write_json(study, results)
    write_study_page(page, results, title=title)
