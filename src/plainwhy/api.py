"""The Python API for tabular models, which the command line also uses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from plainwhy.data.schema import Schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.errors import ConfigError
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.erasure_list import ERASED_FILE, ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_rows
from plainwhy.evidence.types import Evidence
from plainwhy.files import FilePath, validate_model
from plainwhy.governance.validation.settings import JSON_FILE, PAGE_FILE, ValidationSettings
from plainwhy.llm.client import DryRunExit, LLMClient, Usage
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.llm.settings import WriterSettings
from plainwhy.stories import checker
from plainwhy.stories.checker.types import CheckInput
from plainwhy.stories.checker.verifier import StoryVerdict
from plainwhy.stories.comparison import Comparison, compare_story_types
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.explanation_builder import to_check_input
from plainwhy.stories.generator import GenerationStats, StoryGenerator, create_client
from plainwhy.stories.migration import load_review
from plainwhy.stories.phrasebook import Phrasebook, build_phrasebook
from plainwhy.stories.settings import StorySettings
from plainwhy.threads import limit_threads

if TYPE_CHECKING:
    from plainwhy.governance.validation.types import Validation


@dataclass(frozen=True)
class Result:
    """The result of `Explainer.explain`.

    Attributes:
        explanations: One per explained row, in input order.
        set_aside: The rows without an explanation, each with its cause.
        phrasebook: The checked phrases that the stories were composed from.
    """

    explanations: list[Explanation]
    set_aside: list[SetAsideRow]
    phrasebook: Phrasebook


class Explainer:
    """Explains the decisions of one model. Construct it once, and call `explain` for each batch of rows.

    Args:
        model: A fitted estimator, a scoring function, the path of a model file or MLflow directory, a models:/
            URI, a scoring URL, or a `ScoringEndpoint`.
        background: Typical rows, such as the training data. Every attribution is relative to them.
        target: The column of true labels. It is never passed to the model.
        id: The column that identifies a row. Defaults to the row's position.
        subject: The column that identifies the data subject in the audit store. Defaults to `id`.
        outcome: The class to explain. Defaults to each row's predicted class.
        threshold: The probability at or above which the decision is `outcome`.
        classes: Class names for the outputs of a native booster or a function.
        about: What is decided, such as "loan application".
        class_labels: The name of each class for the person, such as {1: "declined", 0: "approved"}.
        dictionary: A table with the columns `column`, `description` and optionally `unit`. The schema's own words
            take precedence.
        immutable: Columns that no counterfactual may change, in addition to those marked in the schema.
        groups: Columns to compare groups by. The model need not read them.
        recorded_decision: The column of decisions made in production. "" disables its detection by name.
        recorded_score: The column of scores computed in production. "" disables its detection by name.
        recorded_labels: Maps each value of `recorded_decision` to a class, such as {"approved": "good"}.
        schema: A `Schema`, or the path of a schema.yaml. Inferred from `background` by default.
        writer: "template", "local:MODEL", "openai:MODEL", "groq:MODEL" or a `WriterSettings`. Defaults to
            "template", or to a local LLM for what needs one.
        stories: The story type, audience, length and language.
        attributions: The SHAP method and its sample sizes.
        counterfactuals: The search method and its limits.
        prompts: A directory of prompt templates that override the built-in ones.
        review: The path of a review.yaml with approved and edited phrases.
        cache: The directory that caches LLM replies about this model's rows.
        erased: The path of the erasure list, whose rows are excluded. The file need not exist.
        personal: Whether the rows are personal data. If so, they reach a hosted LLM only with `send_rows`.
        trust_pickle: Whether to load a model file that can execute code (pickle, joblib or Python).

    Raises:
        ConfigError: An argument is invalid or conflicts with another.
        FileAccessError: A file cannot be read.
        FormatError: The schema, review or erasure file is malformed.
        DataError: `background` cannot be parsed, or has too few valid rows.
        SchemaError: The schema does not match the model.
        ModelError: The model cannot be loaded or called.
        WriterError: The LLM is misconfigured, for example without an API key.
    """

    def __init__(
        self,
        model: Any,
        background: FilePath | pd.DataFrame,
        *,
        target: str | None = None,
        id: str | None = None,
        subject: str | None = None,
        outcome: str | int | float | bool | None = None,
        threshold: float | None = None,
        classes: Sequence[object] = (),
        about: str = "",
        class_labels: Mapping[object, str] | None = None,
        dictionary: FilePath | pd.DataFrame | None = None,
        immutable: Sequence[str] = (),
        groups: Sequence[str] = (),
        recorded_decision: str | None = None,
        recorded_score: str | None = None,
        recorded_labels: Mapping[str, object] | None = None,
        schema: FilePath | Schema | None = None,
        writer: str | WriterSettings | None = None,
        stories: StorySettings | None = None,
        attributions: AttributionSettings | None = None,
        counterfactuals: CounterfactualSettings | None = None,
        prompts: FilePath | None = None,
        review: FilePath | None = None,
        cache: FilePath | None = None,
        erased: FilePath | None = ERASED_FILE,
        personal: bool = True,
        trust_pickle: bool = False,
    ) -> None:
        limit_threads()
        if not isinstance(writer, WriterSettings):
            writer = validate_model(WriterSettings, {"spec": writer} if writer else {}, source="writer")
        self._stories = validate_model(StorySettings, stories or {}, source="stories")
        writer = writer.with_default_llm() if self._stories.needs_llm else writer
        self._create_comparison_client = partial(
            create_client, writer.with_default_llm(), "claims", cache=_to_path(cache), personal=personal
        )
        # Created before the model is loaded, so that a missing API key or a disallowed story type fails fast.
        self._client = create_client(writer, self._stories.type, cache=_to_path(cache), personal=personal)
        self._prompts = PromptLibrary(_to_path(prompts))
        columns = {
            "target": target,
            "id": id,
            "subject": subject,
            "immutable": immutable,
            "groups": groups,
            "recorded_decision": recorded_decision,
            "recorded_score": recorded_score,
            "recorded_labels": {value: str(label) for value, label in (recorded_labels or {}).items()},
        }
        rule = {
            "outcome": outcome,
            "threshold": threshold,
            "classes": list(map(str, classes)),
            "about": about,
            "class_labels": {str(name): label for name, label in (class_labels or {}).items()},
        }
        self._model_context = ModelContext(
            model,
            _to_path(background),
            schema=_to_path(schema),
            columns=validate_model(ColumnSettings, columns, source="Explainer"),
            rule=validate_model(DecisionRule, rule, source="Explainer"),
            dictionary=_to_path(dictionary),
            trust_pickle=trust_pickle,
            erased=ErasureList.load(_to_path(erased)),
        )
        self._review = load_review(_to_path(review), self.schema)
        self._generator: StoryGenerator | None = None
        self._attributions = validate_model(AttributionSettings, attributions or {}, source="attributions")
        self._counterfactuals = validate_model(CounterfactualSettings, counterfactuals or {}, source="counterfactuals")
        self._evidence_builder = EvidenceBuilder.from_model_context(
            self._model_context, self._attributions, self._counterfactuals
        )

    @property
    def schema(self) -> Schema:
        """The schema in use, whether given or inferred."""
        return self._model_context.schema

    @property
    def tally(self) -> Usage:
        """The writer's cumulative calls, tokens and cost."""
        return self._client.usage if self._client else Usage()

    @property
    def request_count(self) -> int:
        """The number of requests sent to a scoring URL so far; 0 for any other model."""
        return self._model_context.predictor.adapter.get_request_count()

    def explain(self, rows: FilePath | pd.DataFrame) -> Result:
        """Explain the model's decision for each row.

        Args:
            rows: A DataFrame, or the path of a table.

        Returns:
            The explanations, each of which passed the checker, and the rows that have none.

        Raises:
            DataError: `rows` cannot be parsed, lacks a model input, or has no valid row.
            ModelError: The model fails on valid rows.
            WriterError: The LLM cannot be reached, or its budget is exhausted.
        """
        explanations: list[Explanation] = []
        set_aside, phrasebook = self.stream(rows, explanations.extend)
        return Result(explanations, set_aside, phrasebook)

    def stream(
        self, rows: FilePath | pd.DataFrame, sink: Callable[[Iterator[Explanation]], object]
    ) -> tuple[list[SetAsideRow], Phrasebook]:
        """Explain each row lazily, so that the explanations of a large batch need not fit in memory.

        Args:
            rows: A DataFrame, or the path of a table.
            sink: Called once with an iterator of explanations, which it must consume before it returns.

        Returns:
            The rows without an explanation, and the phrasebook.

        Raises:
            DataError: `rows` cannot be parsed, lacks a model input, or has no valid row.
            ModelError: The model fails on valid rows.
            WriterError: The LLM cannot be reached, or its budget is exhausted.
        """
        batch = self._evidence_builder.score_rows(self._model_context, _to_path(rows))
        self._stories.require_truth(
            has_labels=not pd.isna(batch.truth).all(), is_classifier=bool(self._model_context.predictor.classes)
        )
        evidence = self._evidence_builder.build_evidence(batch)
        generator = self._get_generator(evidence)
        stats = GenerationStats()
        sink(generator.generate_stories(evidence, stats))
        return batch.set_aside + stats.withheld, generator.phrasebook

    def compare(self, rows: FilePath | pd.DataFrame) -> list[Comparison]:
        """Generate stories for the same rows with each method, and measure them. None is released.

        Args:
            rows: A DataFrame, or the path of a table.

        Returns:
            The fault rate, readability and cost of each method.

        Raises:
            ConfigError: The writer is "template".
            WriterError: The LLM cannot be reached, or may not receive these rows.
        """
        if (client := self._client or self._create_comparison_client()) is None:
            raise ConfigError("The template writer supports only one story type. Set the writer to an LLM.")
        client.require_rows_allowed()
        evidence = list(self._evidence_builder.build_evidence(score_rows(self._model_context, _to_path(rows))))
        return compare_story_types(evidence, self.schema, self._stories, client, self._prompts)

    def validate(
        self,
        rows: FilePath | pd.DataFrame,
        *,
        champion: Any = None,
        settings: ValidationSettings | None = None,
        out: FilePath | None = None,
        store: FilePath | None = None,
        mlflow_experiment: str | None = None,
    ) -> "Validation":
        """Measure the model's quality, its drivers and the properties of its explanations, and judge them.

        Args:
            rows: Rows that the model was not trained on, with the `target` column if quality is to be measured.
            champion: The model that this one would replace, in any form that `model` takes. It may read other columns.
            settings: The sample sizes and limits.
            out: A directory to write validation.html and validation.json to.
            store: An audit store, as a directory or a database URL, to record the verdict in. Needs `out`.
            mlflow_experiment: The name of an MLflow experiment to log the validation to. Needs `out`.

        Returns:
            The verdict, its alerts and every figure. An alert does not raise an exception.

        Raises:
            ConfigError: `out` holds other files of those names, or MLflow cannot be reached.
            DataError: `rows` cannot be parsed, lacks a model input, or has fewer than 20 valid rows.
            ModelError: The model fails on valid rows.
        """
        # Imported here, since scipy.stats and fairlearn would slow the start of every explanation.
        from plainwhy.governance.validation.champion.loader import load_champion
        from plainwhy.governance.validation.output import require_writable, write_validation
        from plainwhy.governance.validation.tracking import log_validation
        from plainwhy.governance.validation.validator import ValidationTarget, validate_target

        if out is not None:
            require_writable(Path(out))
        elif store or mlflow_experiment:
            raise ConfigError("store and mlflow_experiment record the validation's files. Give out, their directory.")
        target = ValidationTarget(
            self._model_context,
            self._attributions,
            self._counterfactuals,
            self._stories.length,
            None if champion is None else load_champion(champion, self._model_context),
        )
        validation = validate_target(target, _to_path(rows), settings or ValidationSettings())
        if out is not None:
            write_validation(validation, Path(out))
            files = {"json_file": Path(out, JSON_FILE), "page": Path(out, PAGE_FILE)}
            if store:
                from plainwhy.audit.validations import record_validation

                record_validation(store, **files)
            if mlflow_experiment:
                log_validation(mlflow_experiment, **files)
        return validation

    def _get_generator(self, evidence: Iterable[Evidence]) -> StoryGenerator:
        """Return the generator, drafting the phrasebook on the first call. Only a dry run reads `evidence`."""

        def create_generator(client: LLMClient | None) -> StoryGenerator:
            phrasebook = build_phrasebook(
                self.schema,
                client,
                self._prompts,
                language=self._stories.language,
                assumptions=self._stories.assumptions,
            )
            return StoryGenerator(self.schema, phrasebook, self._review, self._stories, self._client, self._prompts)

        try:
            self._generator = self._generator or create_generator(self._client)
        except DryRunExit as phrasebook_exit:
            # A dry run must also list the free-form story requests, which a later step sends.
            try:
                create_generator(None).request_freeform(list(evidence))
            except DryRunExit as stories_exit:
                raise phrasebook_exit + stories_exit from None
            raise
        return self._generator


def check(stories: Iterable[Explanation | Mapping[str, Any]]) -> list[StoryVerdict]:
    """Verify each story against its evidence.

    Args:
        stories: Explanations, or mappings with at least the keys `story`, `outcome` and `contributions`.

    Returns:
        One verdict per story, in input order.

    Raises:
        InputError: A mapping lacks a required key, or has an invalid value.
    """
    limit_threads()
    cases = (
        to_check_input(story)
        if isinstance(story, Explanation)
        else validate_model(CheckInput, story, source=f"story {number}")
        for number, story in enumerate(stories, start=1)
    )
    return list(checker.check_stories(cases))


def _to_path(source: Any) -> Any:
    return Path(source) if isinstance(source, str | PathLike) else source
