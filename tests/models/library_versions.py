"""Skip what the oldest supported libraries lack. `make test-oldest` runs the model tests with them."""

from importlib import import_module

import pytest


def require_version(module, minimum_version):
    return pytest.importorskip(module, minversion=minimum_version)


def make_fixed_threshold(*arguments, **options):
    require_version("sklearn", "1.5")
    return import_module("sklearn.model_selection").FixedThresholdClassifier(*arguments, **options)


def make_tuned_threshold(*arguments, **options):
    require_version("sklearn", "1.5")
    return import_module("sklearn.model_selection").TunedThresholdClassifierCV(*arguments, **options)


def freeze_estimator(estimator):
    require_version("sklearn", "1.6")
    return import_module("sklearn.frozen").FrozenEstimator(estimator)
