"""The trained layers of the tagger and the linker. scripts/prose_tagger trains them."""

from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn

from plainwhy.stories.checker.prose.labels import LABEL_SETS

INPUT_SIZE = 3 * 768  # the hidden states of `models.ENCODER_LAYERS`
HIDDEN_SIZE = 96
ADAPTED_LAYERS = (3, 4)  # zero-based
ADAPTER_RANK = 16
MEASURE_COUNT = 31  # from `linker.build_inputs`
LINKER_SIZE = 32


class TaggerNetwork(nn.Module):
    weights_path = Path(__file__).with_name("tagger.safetensors")

    def __init__(self) -> None:
        super().__init__()
        # Low-rank updates of the encoder's linear layers, in the order of `list_adapted_modules`.
        shapes = ([(768, 768)] * 4 + [(768, 3072), (3072, 768)]) * len(ADAPTED_LAYERS)
        self.adapters = nn.ModuleList(
            nn.Sequential(nn.Linear(inputs, ADAPTER_RANK, bias=False), nn.Linear(ADAPTER_RANK, outputs, bias=False))
            for inputs, outputs in shapes
        )
        self.projection = nn.Linear(INPUT_SIZE, 2 * HIDDEN_SIZE)
        self.layers = nn.ModuleList(
            nn.LSTM(2 * HIDDEN_SIZE, HIDDEN_SIZE, batch_first=True, bidirectional=True) for _ in range(2)
        )
        self.dropout = nn.Dropout(0.2)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(2 * HIDDEN_SIZE, len(labels)) for name, labels in LABEL_SETS.items()}
        )

    def forward(self, states: torch.Tensor) -> dict[str, torch.Tensor]:
        """Return each label set's logits by sentence and token, without the start and end tokens."""
        hidden = nn.functional.layer_norm(self.projection(states[:, 1:-1]), (2 * HIDDEN_SIZE,))
        for index, layer in enumerate(self.layers):
            output = layer(self.dropout(hidden))[0]
            hidden = output + hidden if index else output
        return {name: head(self.dropout(hidden)) for name, head in self.heads.items()}

    def merge_adapters(self, encoder: nn.Module) -> None:
        for module, (down, up) in zip(list_adapted_modules(encoder), self.adapters, strict=True):
            module.weight += up.weight @ down.weight


def list_adapted_modules(encoder: nn.Module) -> list[nn.Linear]:
    layers = (encoder.encoder.layer[index] for index in ADAPTED_LAYERS)
    return [module for layer in layers for module in layer.modules() if isinstance(module, nn.Linear)]


class LinkerNetwork(nn.Module):
    """Scores all of a story's references together, so that each can depend on its neighbours and its competitors."""

    weights_path = Path(__file__).with_name("linker.safetensors")

    def __init__(self) -> None:
        super().__init__()
        self.projection = nn.Sequential(
            nn.Linear(2 * MEASURE_COUNT, 2 * LINKER_SIZE), nn.GELU(), nn.Linear(2 * LINKER_SIZE, LINKER_SIZE)
        )
        self.layers = nn.ModuleList(nn.GRU(2 * LINKER_SIZE, LINKER_SIZE // 2, bidirectional=True) for _ in range(2))
        self.head = nn.Sequential(nn.Linear(2 * LINKER_SIZE, LINKER_SIZE), nn.GELU(), nn.Linear(LINKER_SIZE, 1))

    def forward(self, measures: torch.Tensor) -> torch.Tensor:
        """Return a logit for each reference and candidate. `measures` has those two axes first."""
        hidden = self.projection(_append_margins(measures))
        for layer in self.layers:  # along the story, separately for each candidate
            hidden = hidden + layer(_append_margins(hidden))[0]
        return self.head(_append_margins(hidden))[..., 0]


def _append_margins(values: torch.Tensor) -> torch.Tensor:
    """Append each candidate's distance from the maximum over the candidates."""
    return torch.cat([values, values - values.amax(dim=1, keepdim=True)], dim=-1)


@cache
def load_network(network_class: type[TaggerNetwork | LinkerNetwork]) -> nn.Module:
    network = network_class()
    network.load_state_dict(load_file(network.weights_path))
    return network.eval().requires_grad_(False)
