"""Reduce the candidates that reach the goal to a few minimal and diverse ones."""

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.counterfactuals.candidates import REMOVED_STEP, Candidates, Ranges
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator
from plainwhy.evidence.counterfactuals.grouping import contains_keys, find_first_occurrences, select_smallest
from plainwhy.evidence.counterfactuals.robustness import NEIGHBOR_COUNT

_EXTRA_CANDIDATES = 2  # shrinking can reorder candidates or make two of them equal
_SUBDIVISIONS = 6


def refine_candidates(evaluator: CandidateEvaluator, hits: Candidates, counts: IndexArray) -> Candidates:
    """Return up to `counts` candidates for each search, as `select_diverse` does."""
    ranges = evaluator.ranges
    sizes = ranges.get_costs(hits)[1]
    shortlist = hits[
        _select_diverse(ranges, hits, _estimate_min_sizes(evaluator, hits, sizes), counts + _EXTRA_CANDIDATES)
    ]
    # Start from the cheapest hit of each shortlisted feature set.
    keys = ranges.hash_columns(hits)[0]
    cheapest = select_smallest(keys, sizes)
    candidates = hits[cheapest[keys[cheapest].searchsorted(ranges.hash_columns(shortlist)[0])]]
    # Reserve enough budget to verify that each change of each candidate is necessary, and that advice is stable.
    change_counts = candidates.count_changes()
    reserves = np.bincount(candidates.searches, change_counts * (change_counts + 1) // 2, len(counts)).astype(np.intp)
    reserves += evaluator.is_advice * counts * NEIGHBOR_COUNT
    return select_diverse(ranges, _shrink_candidates(evaluator, candidates, reserves), counts)


def _estimate_min_sizes(evaluator: CandidateEvaluator, hits: Candidates, sizes: FloatArray) -> FloatArray:
    """Return the sizes to which `hits` would shrink if the model were linear."""
    original_margins = evaluator.original_margins[hits.searches]
    needed_gains, gains = evaluator.required_margins[hits.searches] - original_margins, hits.margins - original_margins
    return sizes * np.divide(needed_gains, gains, np.ones(len(hits)), where=(gains > needed_gains) & (needed_gains > 0))


def select_diverse(ranges: Ranges, candidates: Candidates, counts: IndexArray) -> Candidates:
    """Return the best `counts` candidates of each search, sorted by search and cost.

    No candidate's features are a superset of another's, and none has two changes more than another.
    """
    return candidates[_select_diverse(ranges, candidates, ranges.get_costs(candidates)[1], counts)]


def _select_diverse(ranges: Ranges, candidates: Candidates, sizes: FloatArray, counts: IndexArray) -> IndexArray:
    searches, change_counts = candidates.searches, candidates.count_changes()
    keys, subset_keys = ranges.hash_columns(candidates)
    min_counts = np.full(len(counts), candidates.ranges.shape[1])
    np.minimum.at(min_counts, searches, change_counts)
    is_superset = (contains_keys(np.sort(keys), subset_keys) & (candidates.ranges > 0)).any(axis=1)
    kept = np.flatnonzero((change_counts <= min_counts[searches] + 1) & ~is_superset)
    return kept[select_smallest(searches[kept], change_counts[kept], sizes[kept], count=counts, distinct=keys[kept])]


def _shrink_candidates(evaluator: CandidateEvaluator, candidates: Candidates, reserves: IndexArray) -> Candidates:
    """Return the smallest variant of each candidate whose changes were all verified as necessary, if it has one."""
    identifiers, failed_steps = np.arange(len(candidates)), np.full_like(candidates.steps, -1)
    is_stale = np.zeros(failed_steps.shape, dtype=bool)  # another move has changed since `failed_steps` failed
    verified, verified_identifiers = [candidates[identifiers[:0]]], [identifiers[:0]]
    while len(candidates):
        owners, positions, steps = _list_reductions(candidates, failed_steps, is_stale)
        variants, is_subset = candidates.replace_moves(owners, positions, steps), steps == REMOVED_STEP
        evaluator.score_candidates(variants, np.where(is_subset, 0, reserves[variants.searches]))
        is_failure = ~(evaluator.find_sufficient(variants) | np.isnan(variants.margins))
        is_verified = np.bincount(owners[is_subset & ~is_failure], minlength=len(candidates)) == 0
        verified.append(candidates[is_verified])
        verified_identifiers.append(identifiers[is_verified])
        usable = np.flatnonzero(evaluator.find_usable(variants))
        best = usable[select_smallest(owners[usable], *evaluator.ranges.get_costs(variants[usable]))]
        new_steps = candidates.steps.copy()
        new_steps[owners[best]] = variants.steps[best]
        failed_steps[failed_steps >= new_steps] = -1
        is_failure &= steps < new_steps[owners, positions]
        np.maximum.at(failed_steps, (owners[is_failure], positions[is_failure]), steps[is_failure])
        candidates, identifiers, failed_steps = variants[best], identifiers[owners[best]], failed_steps[owners[best]]
        is_stale = np.arange(failed_steps.shape[1]) != positions[best, None]
    identifiers = np.concatenate(verified_identifiers[::-1])
    latest = find_first_occurrences(identifiers)
    return Candidates.concatenate(verified[::-1])[latest[identifiers[latest].argsort()]]


def _list_reductions(
    candidates: Candidates, failed_steps: IndexArray, is_stale: BoolArray
) -> tuple[IndexArray, IndexArray, IndexArray]:
    """Return the candidate, move and new step of each variant, with all removals first.

    A move tries its previous step, and evenly spaced steps above its failed one. Monotonicity is not assumed.
    """
    gaps = (candidates.steps - failed_steps)[:, :, None]
    offsets = np.minimum(gaps * np.arange(_SUBDIVISIONS + 1) // _SUBDIVISIONS, gaps - 1)
    is_tried = offsets > 0
    is_tried[:, :, 1:] &= offsets[:, :, 1:] != offsets[:, :, :-1]
    is_tried[:, :, 0] = is_stale & (gaps[:, :, 0] == 1) & (failed_steps >= 0)
    moves = owners, positions, _ = is_tried.nonzero()
    steps = failed_steps[owners, positions] + offsets[moves]
    removed_owners, removed_positions = candidates.find_removable_moves().nonzero()
    return (
        np.concatenate([removed_owners, owners]),
        np.concatenate([removed_positions, positions]),
        np.concatenate([np.full(len(removed_owners), REMOVED_STEP), steps]),
    )
