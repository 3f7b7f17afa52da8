"""Generate counterfactuals for a batch of rows, with the built-in search or DiCE."""

import logging
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.evidence.counterfactuals import dice
from plainwhy.evidence.counterfactuals.advice_space import AdviceSpace
from plainwhy.evidence.counterfactuals.background import BackgroundRowIndex, SortedColumns
from plainwhy.evidence.counterfactuals.beam_search import BeamSearch
from plainwhy.evidence.counterfactuals.candidates import Candidates
from plainwhy.evidence.counterfactuals.codes import Columns, RowCodec, list_columns, select_rows
from plainwhy.evidence.counterfactuals.effects import FeatureEffects, measure_effects
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator, RowJudge
from plainwhy.evidence.counterfactuals.goals import ClassGoal, build_goal
from plainwhy.evidence.counterfactuals.intervals import IntervalFinder
from plainwhy.evidence.counterfactuals.proofs import prove_unreachable
from plainwhy.evidence.counterfactuals.robustness import NeighborSampler, compute_required_margin
from plainwhy.evidence.counterfactuals.row_scorer import RowScorer, SearchModel
from plainwhy.evidence.counterfactuals.search_space import RangeLimits, SearchSpace
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.counterfactuals.strategy import find_advice, find_nearest
from plainwhy.evidence.counterfactuals.support import BackgroundSupport
from plainwhy.evidence.counterfactuals.verification import Edit, list_edits, verify_edits
from plainwhy.evidence.response_curves import SAMPLE_ROWS, select_sample_rows
from plainwhy.evidence.types import Counterfactual
from plainwhy.models.compiled.scorer import CompiledScorer
from plainwhy.models.predictor import Predictor

logger = logging.getLogger(__name__)

_MAX_CHUNK_SIZE = 500_000  # rows times the larger of the budget and the number of range templates
_MARGIN_SAMPLE_ROWS = 500
_NEAREST_BUDGET_SHARE = 0.3


@dataclass
class SearchResult:
    counterfactuals: list[Counterfactual] = field(default_factory=list)  # best first
    nearest: Counterfactual | None = None  # None if the search is not robust: `counterfactuals` are then the nearest
    is_none_proven: bool = False  # no permitted candidate reaches the goal


@dataclass
class _UnverifiedResult:
    edits: list[Edit] = field(default_factory=list)  # best first
    nearest: Edit | None = None
    interval_ends: tuple[Edit, ...] = ()  # of the first edit
    is_none_proven: bool = False


class CounterfactualGenerator:
    def __init__(
        self,
        predictor: Predictor,
        background: pd.DataFrame,
        settings: CounterfactualSettings,
        compiled: CompiledScorer | None = None,
    ) -> None:
        """If given, `compiled` scores the candidates, and `predictor` only verifies the results."""
        if settings.method == "dice":
            dice.require_dice()
        self._predictor, self._background, self._settings, self._compiled = predictor, background, settings, compiled
        self._goal, self._codec = build_goal(predictor, settings), RowCodec(predictor.schema)
        if settings.method != "none" and isinstance(self._goal, ClassGoal) and not self._goal.targets.any():
            logger.info("There are no counterfactuals, since no class is named as the adverse one. Give an outcome.")
        self._required_margins: dict[int, float] = {}  # by original decision

    def generate(
        self, frame: pd.DataFrame, scores: FloatArray, contributions: FloatArray | None = None
    ) -> list[SearchResult | None]:
        """Return each row's result, or None for a row that needs no search.

        Advice agrees with `contributions`, which are by row and feature, and 0 where they are within their noise.
        """
        results: list[SearchResult | None] = [None] * len(frame)
        if self._settings.method == "none" or not len(frame):
            return results
        rows = np.flatnonzero(self._goal.is_needed(scores))
        if not len(rows):
            return results
        scores, contributions = scores[rows], (np.zeros(frame.shape) if contributions is None else contributions)[rows]
        scorer = RowScorer(self._model, select_rows(list_columns(frame), rows))
        judge = RowJudge(scorer, self._goal, self._goal.get_original_decisions(scores))
        chunk_rows = max(_MAX_CHUNK_SIZE // max(self._settings.budget, len(self._search_space.templates.column)), 1)
        found: list[_UnverifiedResult] = []
        for start in range(0, len(rows), chunk_rows):
            chunk = slice(start, start + chunk_rows)
            found += self._search_chunk(self._build_evaluator(judge, chunk, scores[chunk], contributions[chunk]))
        edits = (edit for item in found for edit in (*item.edits, item.nearest, *item.interval_ends) if edit)
        verified = verify_edits(judge, edits)
        for row, item in zip(rows.tolist(), found, strict=True):
            results[row] = self._build_result(item, verified)
        return results

    def _build_evaluator(
        self, judge: RowJudge, chunk: slice, scores: FloatArray, contributions: FloatArray
    ) -> CandidateEvaluator:
        settings, codes, rows = self._settings, judge.scorer.codes[chunk], np.arange(len(scores)) + chunk.start
        limits, margins, rules = self._search_space.get_limits(codes), judge.judge_scores(scores, rows)[0], None
        # Each result is scored again for verification.
        budgets, required_margins = [settings.budget - settings.count], np.zeros(len(rows))
        if settings.robust:
            rules = self._advice_space.build_rules(codes, contributions, *self._goal.get_directions(scores))
            limits = RangeLimits._make(map(np.vstack, zip(rules.limits, limits, strict=True)))
            nearest_budget = int(_NEAREST_BUDGET_SHARE * (budgets[0] - 1))
            budgets = [budgets[0] - 1 - nearest_budget, nearest_budget]
            decisions = judge.original_decisions[chunk].tolist()
            required_margins = np.append(list(map(self._get_required_margin, decisions)), required_margins)
        return CandidateEvaluator(
            judge,
            self._search_space.build_ranges(limits),
            self._background_index,
            rules,
            rows=np.tile(rows, len(budgets)),
            is_advice=np.arange(len(required_margins)) < len(rows) * settings.robust,
            original_margins=np.tile(margins, len(budgets)),
            required_margins=required_margins,
            budgets=np.repeat(budgets, len(rows)),
        )

    def _search_chunk(self, evaluator: CandidateEvaluator) -> list[_UnverifiedResult]:
        settings, find_candidates = self._settings, partial(self._find_candidates, evaluator)
        found = {row: _UnverifiedResult() for row in evaluator.rows.tolist()}
        if settings.robust:
            candidates, nearest = find_advice(evaluator, find_candidates, settings.count, self._neighbor_sampler)
            for edit in list_edits(evaluator, nearest):
                found[edit[0]].nearest = edit
            if self._interval_finder:
                for ends in self._interval_finder.find_intervals(evaluator, candidates):
                    found[ends[0][0]].interval_ends = ends
        else:
            candidates = find_nearest(evaluator, find_candidates, settings.count)
        for edit in list_edits(evaluator, candidates):
            found[edit[0]].edits.append(edit)
        is_truncated = self._search_space.find_truncated_rows(evaluator.judge.scorer.codes[list(found)])
        for index, (row, item) in enumerate(found.items()):
            if not (item.edits or item.nearest or is_truncated[index]):
                item.is_none_proven = prove_unreachable(evaluator, row, settings.max_changes)
        return list(found.values())

    def _find_candidates(self, evaluator: CandidateEvaluator, counts: IndexArray) -> Candidates:
        reserves = np.maximum(evaluator.budgets // 5, np.minimum(evaluator.budgets // 2, 50))  # for refining the hits
        if self._settings.method == "dice":
            return dice.propose_with_dice(evaluator, self._settings, counts, reserves)
        return BeamSearch(evaluator, self._settings, self._effects.influence, reserves).run(counts)

    def _build_result(self, found: _UnverifiedResult, verified: dict[Edit, Counterfactual]) -> SearchResult:
        counterfactuals = [verified[edit] for edit in found.edits if edit in verified]
        for counterfactual in counterfactuals:
            counterfactual.robust = self._settings.robust
        if found.interval_ends and all(edit in verified for edit in (found.edits[0], *found.interval_ends)):
            low, high = (code for _, [(_, code)] in found.interval_ends)
            counterfactuals[0].interval = low, high
        return SearchResult(counterfactuals, found.nearest and verified.get(found.nearest), found.is_none_proven)

    def _get_required_margin(self, original_decision: int) -> float:
        if original_decision not in self._required_margins:
            scores = self._build_sample_scorer(_MARGIN_SAMPLE_ROWS).predict_unchanged()
            self._required_margins[original_decision] = compute_required_margin(self._goal, scores, original_decision)
        return self._required_margins[original_decision]

    def _build_sample_scorer(self, row_count: int) -> RowScorer:
        rows = select_sample_rows(len(self._background), row_count)
        return RowScorer(self._model, select_rows(self._background_columns, rows))

    @cached_property
    def _background_columns(self) -> Columns:
        return list_columns(self._background)

    @cached_property
    def _sorted_columns(self) -> SortedColumns:
        return SortedColumns(self._codec, self._background_columns)

    @cached_property
    def _search_space(self) -> SearchSpace:
        return SearchSpace(self._codec, self._sorted_columns)

    @cached_property
    def _model(self) -> SearchModel:
        return SearchModel(self._predictor, self._compiled, self._codec, self._search_space.levels)

    @cached_property
    def _background_index(self) -> BackgroundRowIndex:
        return BackgroundRowIndex(self._codec, self._background_columns)

    @cached_property
    def _effects(self) -> FeatureEffects:
        return measure_effects(self._build_sample_scorer(SAMPLE_ROWS), self._sorted_columns, self._search_space)

    @cached_property
    def _advice_space(self) -> AdviceSpace:
        support = BackgroundSupport(self._codec, self._sorted_columns, self._background_columns)
        return AdviceSpace(
            self._predictor.schema, self._codec, self._sorted_columns, support, self._search_space, self._effects
        )

    @cached_property
    def _neighbor_sampler(self) -> NeighborSampler:
        return NeighborSampler(self._codec, self._sorted_columns, self._settings.seed)

    @cached_property
    def _interval_finder(self) -> IntervalFinder | None:
        schema, grids = self._predictor.schema, self._search_space.grids
        return IntervalFinder(schema, self._compiled, grids) if self._compiled else None
