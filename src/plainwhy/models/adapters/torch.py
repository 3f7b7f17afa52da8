"""PyTorch modules."""

from typing import Any

from plainwhy.models.adapters.base import InputFormat, ModelAdapter, ScoreFunction
from plainwhy.models.introspection import is_instance


class TorchAdapter(ModelAdapter):
    is_self_contained = True

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "torch", "Module")

    def get_input_formats(self) -> list[InputFormat]:
        return ["tensor"]

    def get_score_function(self, model: Any, *, is_classifier: bool) -> ScoreFunction:
        import torch

        def predict(model_input: Any) -> Any:
            weights = next(model.parameters(), torch.empty(0))
            with torch.no_grad():
                return model(torch.tensor(model_input, dtype=weights.dtype, device=weights.device))

        return predict
