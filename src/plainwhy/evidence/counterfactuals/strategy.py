"""Combine the stages of the search. Row i of n has search i, and with advice also n + i for the nearest result."""

from collections.abc import Callable

import numpy as np

from plainwhy.data.arrays import IndexArray
from plainwhy.evidence.counterfactuals.candidates import Candidates
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator
from plainwhy.evidence.counterfactuals.grouping import select_smallest
from plainwhy.evidence.counterfactuals.postprocess import refine_candidates, select_diverse
from plainwhy.evidence.counterfactuals.robustness import NeighborSampler, stabilize_candidates

# Takes the number of feature sets to find, by search. Returns the candidates that reach the goal.
CandidateFinder = Callable[[IndexArray], Candidates]
_RAISED_MARGIN_FACTOR, _LOWERED_MARGIN_FACTOR = 2.5, 0.5


def find_nearest(evaluator: CandidateEvaluator, find_candidates: CandidateFinder, count: int) -> Candidates:
    """Return the smallest changes that reach the goal, whether or not they are good advice."""
    counts = np.full(len(evaluator.rows), count)
    reached = find_candidates(counts)
    return refine_candidates(evaluator, reached[evaluator.find_usable(reached)], counts)


def find_advice(
    evaluator: CandidateEvaluator, find_candidates: CandidateFinder, count: int, sampler: NeighborSampler
) -> tuple[Candidates, Candidates]:
    """Return the robust results within the limits of advice, and the nearest one within the schema's."""
    ranges, is_advice = evaluator.ranges, evaluator.is_advice
    counts = np.where(is_advice, count, 1)
    reached = find_candidates(counts)
    hits = reached[evaluator.find_usable(reached)]
    # Advice reaches the goal too, so it may shrink to a nearer result than the other search found.
    shared = hits[is_advice[hits.searches]]
    shared = shared[select_smallest(shared.searches, *ranges.get_costs(shared))]
    shared.searches += len(is_advice) // 2
    refined = refine_candidates(evaluator, Candidates.concatenate([hits, shared]), counts)
    advice = stabilize_candidates(evaluator, sampler, refined[is_advice[refined.searches]])
    needs_retry = (evaluator.required_margins > 0) & ~evaluator.mark_searches(advice.searches)
    if needs_retry.any():
        # Where hits were unstable, the model is rougher than the required margin assumed.
        is_rough = needs_retry & evaluator.mark_searches(hits.searches)
        factors = np.where(is_rough, _RAISED_MARGIN_FACTOR, _LOWERED_MARGIN_FACTOR)
        evaluator.required_margins[needs_retry] *= factors[needs_retry]
        reached = Candidates.concatenate([reached[needs_retry[reached.searches]], find_candidates(counts * is_rough)])
        retried = refine_candidates(evaluator, reached[evaluator.find_usable(reached)], counts)
        advice = Candidates.concatenate([advice, stabilize_candidates(evaluator, sampler, retried)])
    advice = select_diverse(ranges, advice, counts)
    results = Candidates.concatenate([refined[~is_advice[refined.searches]], advice])
    return advice, results[select_smallest(evaluator.rows[results.searches], *ranges.get_costs(results))]
