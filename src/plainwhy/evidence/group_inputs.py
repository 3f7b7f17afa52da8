"""Decide which group columns are inputs of a model that does not name its inputs."""

import logging
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from plainwhy.data.raw_table import RawTable
from plainwhy.data.schema_inference import infer_schema
from plainwhy.data.validation import validate_rows
from plainwhy.errors import ConfigError, DataError, ModelError, ModelUnavailableError
from plainwhy.models.dtype_probe import resolve_dtypes
from plainwhy.models.input_metadata import get_input_count
from plainwhy.models.predictor import build_predictor

logger = logging.getLogger(__name__)

MAX_PROBED_GROUPS = 5  # each subset costs a trial call
PROBE_ROWS = 50


def find_unread_groups(model: Any, table: RawTable, groups: Sequence[str], exclude: Sequence[str]) -> list[str]:
    """Return the largest subset of `groups` without which `model` scores `table`. `exclude` are never inputs."""
    present = [name for name in dict.fromkeys(groups) if name not in exclude and table.find_matching_columns(name)]
    if not present:
        return []
    counts = range(len(present), -1, -1) if len(present) <= MAX_PROBED_GROUPS else (len(present), 0)
    for count in counts:
        subsets = [names for names in combinations(present, count) if _can_score(model, table, [*exclude, *names])]
        if len(subsets) > 1:
            raise ConfigError(
                f"The model does not name its inputs, and reads {len(present) - count} of the group columns "
                f"{', '.join(present)}. Give a schema that lists its inputs."
            )
        if subsets:
            if count and get_input_count(model) is None:
                logger.warning(
                    f"The model does not name its inputs and runs without {', '.join(subsets[0])}, so it is not given "
                    "them. If it reads a group column, give a schema that lists its inputs."
                )
            return list(subsets[0])
    return present  # the model fails for another cause, which binding it reports


def _can_score(model: Any, table: RawTable, exclude: Sequence[str]) -> bool:
    try:
        schema = infer_schema(table, exclude=exclude)
        frame = validate_rows(table, schema).frame
        schema = resolve_dtypes(model, schema, table, frame, is_inferred=True, hints=[])
        build_predictor(model, schema, sample=frame.head(PROBE_ROWS))
    except ModelUnavailableError:
        raise
    except (ModelError, DataError):
        return False
    except ConfigError:  # the model ran, but its outputs need the decision rule
        return True
    return True
