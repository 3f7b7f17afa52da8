"""The prose reader's pretrained models, loaded on first use."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from plainwhy.defaults import DEFAULTS
from plainwhy.errors import ModelError
from plainwhy.hub import resolve_model_directory, split_revision
from plainwhy.row_caches import register_row_cache
from plainwhy.stories.checker.prose.text_cache import TextCache

ENCODER_LAYERS = (1, 3, 5)
_MAX_PHRASE_TOKENS = 96
_BATCH_CHARACTERS = 2_500  # bounds the memory for attention


class Inference(NamedTuple):
    entailment: float
    contradiction: float


class EncodedText(NamedTuple):
    offsets: list[tuple[int, int]]  # each token's character range
    states: Any  # a tensor with one row per token, including the start and end tokens


def load_encoder() -> tuple[Any, Any]:
    """Return the tokenizer and a new copy of the entailment model, without its head and its unused top layer."""
    return _load_model("entailment", num_hidden_layers=ENCODER_LAYERS[-1])


@cache
def _get_model(task: str) -> tuple[Any, Any]:
    return _load_model(task)


def _load_model(task: str, **config: int) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()  # the encoder leaves weights unused on purpose
    name = DEFAULTS.checker[task]
    model_class = AutoModel if task == "embedding" or config else AutoModelForSequenceClassification
    if not (directory := resolve_model_directory(name, "model*.safetensors")):
        repository, revision = split_revision(name)
        raise ModelError(
            f"The checker's model {name} is not on this machine and cannot be downloaded. "
            f"Run once with a connection: hf download {repository} --revision {revision}"
        )
    # float32 on the CPU everywhere, so that a verdict does not depend on the hardware.
    model = model_class.from_pretrained(directory, dtype=torch.float32, **config)
    return AutoTokenizer.from_pretrained(directory), model.eval().requires_grad_(False)


def _split_batches(texts: Sequence[str]) -> Iterator[list[str]]:
    """Yield batches of similar length, each within _BATCH_CHARACTERS after padding to its longest text."""
    remaining = sorted(set(texts), key=lambda text: (-len(text), text))
    while remaining:
        size = max(1, _BATCH_CHARACTERS // len(remaining[0]))
        yield remaining[:size]
        remaining = remaining[size:]


def encode_tokens(texts: Sequence[str], tokenizer: Any, model: Any) -> list[EncodedText]:
    """Return the hidden states of ENCODER_LAYERS for each text."""
    import torch

    encoded = {}
    for batch in _split_batches(texts):
        inputs = tokenizer(batch, verbose=False, padding=True, return_offsets_mapping=True, return_tensors="pt")
        offsets = inputs.pop("offset_mapping")
        layers = model(**inputs, output_hidden_states=True).hidden_states
        states = torch.cat([layers[index] for index in ENCODER_LAYERS], dim=-1)
        for index, text in enumerate(batch):
            length = int(inputs["attention_mask"][index].sum())
            encoded[text] = EncodedText(offsets[index, 1 : length - 1].tolist(), states[index, :length])
    return [encoded[text] for text in texts]


@TextCache
def _embed_batch(texts: list[str]) -> np.ndarray:
    import torch

    tokenizer, model = _get_model("embedding")
    batch = tokenizer(texts, padding=True, truncation=True, max_length=_MAX_PHRASE_TOKENS, return_tensors="pt")
    states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
    return torch.nn.functional.normalize(states.sum(dim=1)).numpy()


def embed_texts(texts: Sequence[str]) -> np.ndarray:
    """Return a unit vector for each text."""
    return np.stack(_embed_batch(texts))


@register_row_cache
@lru_cache(maxsize=4096)
def infer(premise: str, hypothesis: str) -> Inference:
    tokenizer, model = _get_model("entailment")
    batch = tokenizer(premise, hypothesis, truncation=True, max_length=_MAX_PHRASE_TOKENS, return_tensors="pt")
    probabilities = model(**batch).logits.softmax(dim=-1)[0].tolist()
    by_name = {name.lower(): probabilities[index] for index, name in model.config.id2label.items()}
    return Inference(by_name["entailment"], by_name["contradiction"])
