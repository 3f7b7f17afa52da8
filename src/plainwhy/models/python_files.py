"""Load the formats that store Python objects. Those that can execute code require `trust_pickle`."""

import re
import sys
import zipfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from plainwhy.errors import ModelError, suggest_close_match

# Types that common models need in addition to skops's defaults. Whole libraries cannot be trusted: they contain
# functions that read files or evaluate code, which a FunctionTransformer could call.
_TRUSTED_TYPES = re.compile(
    r"""collections\.(OrderedDict|defaultdict) | functools\.partial | numpy\.dtype
    | xgboost\.(core\.Booster | sklearn\.XGB(RF)?(Classifier|Regressor) | callback\.EarlyStopping)
    | lightgbm\.(basic\.Booster | sklearn\.LGBM(Classifier|Regressor))
    | scipy\.(interpolate\._bsplines\.BSpline | _lib\.array_api_compat\.numpy\._aliases\.asarray
        | stats\.(_(continuous|discrete)_distns\.\w+_gen | _distn_infrastructure\.rv_(continuous|discrete)_frozen))
    | sklearn\.(
        (_loss\.\w+ | ensemble\._gb_losses | calibration | gaussian_process\.kernels | metrics\._(scorer|dist_metrics)
            | model_selection\._split | neural_network\._stochastic_optimizers | utils\._metadata_requests)\._?[A-Z]\w+
        | metrics\._(classification|ranking|regression)\.\w+_(score|loss|error|deviance|corrcoef)
        | feature_selection\._(univariate_selection|mutual_info)\.(chi2|(f|r|mutual_info)_(classif|regression))
        | compose\._column_transformer\.make_column_selector
        | ensemble\._hist_gradient_boosting\.predictor\.TreePredictor
        | neighbors\.(_kd_tree\.KDTree|_ball_tree\.BallTree) | tree\._tree\.Tree
        | utils\.(_bunch\.Bunch|validation\.check_array))""",
    re.VERBOSE,
)
_TYPE_FIELDS = re.compile(r'"__class__": "(\w+)",\s*"__module__": "([\w.]+)"')  # in skops' schema.json
# The magic bytes of pickle and of joblib's compressors: zlib, gzip, bz2, xz, lzma and lz4.
PICKLE_SIGNATURE = re.compile(
    rb"\x80[\x02-\x05]|x[\x01\x5e\x9c\xda]|\x1f\x8b|BZh|\xfd7zXZ|\]\x00\x00|\x04\x22M|c[\w.]+\n\w+\n"
)


def require_trust(trust_pickle: bool, reason: str) -> None:
    if not trust_pickle:
        raise ModelError(f"{reason} If you trust where it came from, add --trust-pickle.")


def _import_skops() -> Any:
    """Import skops.io without torch. skops imports all of scikit-learn, whose torch adapter takes seconds to load."""
    torch_adapter = "sklearn.externals.array_api_compat.torch"
    is_blocked = sys.modules.setdefault(torch_adapter, None) is None  # type: ignore[arg-type]
    try:
        return import_module("skops.io")
    finally:
        if is_blocked:
            sys.modules.pop(torch_adapter, None)


def load_skops(path: Path, *, trust_pickle: bool) -> Any:
    skops_io = _import_skops()
    with zipfile.ZipFile(path) as archive:
        if "schema.json" not in archive.namelist():
            raise ModelError(f"{path} is not a skops file. Load it in a Python function, and give model.py:function.")
        schema = archive.read("schema.json").decode(errors="replace")
    # Parsing a large forest twice is slow, so first try with the types that are known to be safe. Whatever the pattern
    # misses, skops refuses before it constructs anything.
    listed_types = {f"{module}.{name}" for name, module in _TYPE_FIELDS.findall(schema)}
    with suppress(skops_io.exceptions.UntrustedTypesFoundException):
        return skops_io.load(path, trusted=list(filter(_TRUSTED_TYPES.fullmatch, listed_types)))
    required_types = skops_io.get_untrusted_types(file=path)
    if unknown := [name for name in required_types if not _TRUSTED_TYPES.fullmatch(name)]:
        require_trust(trust_pickle, f"{path} uses code that is not known to be safe: {', '.join(unknown)}.")
    return skops_io.load(path, trusted=required_types)


def load_pickle(path: Path, *, trust_pickle: bool) -> Any:
    import joblib

    require_trust(
        trust_pickle,
        f"{path} is a pickle or joblib file, and loading one runs any code inside it (skops files do not).",
    )
    return joblib.load(path)


def load_attribute(file: Path, name: str | None, *, trust_pickle: bool) -> Any:
    from importlib.util import module_from_spec, spec_from_file_location

    require_trust(trust_pickle, f"{file} is Python, and loading it runs it.")
    spec = spec_from_file_location(f"plainwhy_model_{file.stem}", file)
    if name is None or not file.is_file() or spec is None or spec.loader is None:
        raise ModelError(f"Give an existing Python file and the function in it, as {file}:predict.")
    sys.path.append(str(file.resolve().parent))  # so that it can import sibling modules
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    if not hasattr(module, name):
        raise ModelError(
            f'{file} has no "{name}".{suggest_close_match(name, vars(module)) or " Name its scoring function."}'
        )
    return getattr(module, name)
