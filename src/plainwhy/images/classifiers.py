"""A uniform interface to image classifiers: images in, class probabilities out."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray
from PIL import Image

from plainwhy.errors import ModelError
from plainwhy.images import pretrained

# Returns {class: probability} per image, or a row of probabilities in the order of `classes`.
ClassifyFunction = Callable[[list[Image.Image]], Any]


class ImageClassifier:
    def __init__(self, source: str | ClassifyFunction, *, classes: Sequence[str] = (), batch_size: int = 8) -> None:
        self._batch_size = batch_size
        if callable(source):
            self.name, self.revision = getattr(source, "__name__", type(source).__name__), ""
            self._function, self.classes = source, [str(name) for name in classes]
        else:
            self._loaded = pretrained.load_pretrained(
                source, tasks=("ImageClassification", "ImageClassificationWithTeacher"), role="picture classifier"
            )
            labels = self._loaded.model.config.id2label
            self.name, self.revision = source, self._loaded.revision
            self._function, self.classes = (
                self._predict_pretrained,
                list(classes) or [labels[index] for index in range(len(labels))],
            )
        self.predict_scores([Image.new("RGB", (224, 224), "grey")])  # fail early, before the segmenter is loaded

    def predict_scores(self, images: Iterable[Image.Image]) -> NDArray[np.float64]:
        """Return the class probabilities of each image, holding one batch in memory at a time."""
        batches = chunked(images, self._batch_size)
        return np.concatenate([self._validate_output(self._function(batch), len(batch)) for batch in batches])

    def get_top_class(self, scores: NDArray[np.float64]) -> str:
        return self.classes[scores.argmax()]

    @cached_property
    def display_names(self) -> dict[str, str]:
        """The display name of each class: its first ImageNet synonym ("tabby, tabby cat"), if that is unique."""
        short_names = {label: label.split(", ")[0].replace("_", " ") for label in self.classes}
        name_counts = Counter(name.casefold() for name in short_names.values())
        return {label: name if name_counts[name.casefold()] == 1 else label for label, name in short_names.items()}

    def _predict_pretrained(self, images: list[Image.Image]) -> Any:
        logits = self._loaded.run(images).logits
        is_multilabel = self._loaded.model.config.problem_type == "multi_label_classification"
        return (logits.sigmoid() if is_multilabel else logits.softmax(dim=-1)).cpu().numpy()

    def _validate_output(self, output: Any, image_count: int) -> NDArray[np.float64]:
        try:
            if len(output) and isinstance(output[0], Mapping):
                rows = [{str(name): probability for name, probability in row.items()} for row in output]
                self.classes = self.classes or list(rows[0])
                output = [[row[name] for name in self.classes] for row in rows]
            scores = np.asarray(output, dtype=np.float64)
        except (TypeError, ValueError, KeyError):
            scores = np.empty(0)
        if scores.shape != (image_count, len(self.classes)) or len(self.classes) < 2:
            raise ModelError(
                f"Given {image_count} pictures and {len(self.classes)} class names, the classifier {self.name} did not "
                "return a probability for each picture and each of two or more classes. Return a "
                "{class: probability} with every class for each picture, or an array whose columns classes= names."
            )
        if not ((scores >= 0) & (scores <= 1 + 1e-6)).all():
            raise ModelError(f"The classifier {self.name} returned scores that are not probabilities. Apply a softmax.")
        return scores
