"""Compute in float32 with weights stored in 16 bits, which halves the memory of a model on a CPU without bfloat16."""

import torch

BLOCK_ROWS = 256  # a converted block of this size is still in the CPU cache when it is multiplied
MAX_FLOAT32_PARAMETERS = 10**9  # a smaller model is converted once, which decodes faster


class _UpcastLinear(torch.nn.Linear):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        columns = input.reshape(-1, self.in_features).T
        output = torch.cat([block.float() @ columns for block in self.weight.split(BLOCK_ROWS)]).T.contiguous()
        return (output if self.bias is None else output + self.bias).view(*input.shape[:-1], -1)


def upcast_model(model: torch.nn.Module) -> None:
    """Convert `model` to float32 in place, except a large model's linear weights, which are converted per call."""
    if sum(parameter.numel() for parameter in model.parameters()) <= MAX_FLOAT32_PARAMETERS:
        model.float()
        return
    for module in model.modules():
        if type(module) is torch.nn.Linear:
            module.__class__ = _UpcastLinear
            continue
        # Assign a new parameter, so that an output layer that is tied to the embedding keeps its 16-bit weight.
        for name, parameter in list(module.named_parameters(recurse=False)):
            setattr(module, name, torch.nn.Parameter(parameter.float(), requires_grad=False))
