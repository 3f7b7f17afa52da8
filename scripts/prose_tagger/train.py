"""Train the prose reader's tagger on generated and written sentences: python scripts/prose_tagger/train.py."""

import argparse
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import corpus
import torch
from generator import generate_sentence
from more_itertools import chunked
from safetensors.torch import load_file, save_file

from plainwhy.stories.checker.prose import models
from plainwhy.stories.checker.prose.labels import LABEL_SETS
from plainwhy.stories.checker.prose.network import ADAPTED_LAYERS, TaggerNetwork, list_adapted_modules

START_RULES = ("sentence", "construction")
IGNORED = -100
BATCH_SIZE = 20
REPLAY_COUNT = 750  # sentences of each start rule that are also used to train the adapters
RESUME_REPEAT_COUNT = 5
LOSS_WEIGHTS = {"role": 1.0, "effect": 2.0, "valence": 0.4, "modality": 0.5, "number": 1.0}

Example = tuple[str, list[dict[str, str]]]  # a text, and each character's labels by label set
Batch = tuple[torch.Tensor, torch.Tensor]


def build_labels(characters: list[dict[str, str]], offsets: Sequence[tuple[int, int]]) -> torch.Tensor:
    """Return each token's label indices, in the order of LABEL_SETS."""
    return torch.tensor(
        [
            [values.index(labels[name]) if name in labels else IGNORED for name, values in LABEL_SETS.items()]
            for labels in (characters[end - 1] for _, end in offsets)
        ]
    )


def build_batches(examples: list[Example], tokenizer: Any, encoder: Any) -> list[Batch]:
    """Return batches of sentences with equal token counts, since the network takes no padding."""
    by_length: dict[int, list[Batch]] = {}
    for chunk in chunked(examples, 512):
        encoded = models.encode_tokens([text for text, _ in chunk], tokenizer, encoder)
        for (_, characters), tokens in zip(chunk, encoded, strict=True):
            pair = (tokens.states.half(), build_labels(characters, tokens.offsets))
            by_length.setdefault(len(tokens.offsets), []).append(pair)
    for group in by_length.values():
        random.shuffle(group)
    return [
        (torch.stack([states for states, _ in pairs]), torch.stack([labels for _, labels in pairs]))
        for group in by_length.values()
        for pairs in chunked(group, BATCH_SIZE)
    ]


def list_examples(stories: list[corpus.LabelledStory]) -> list[Example]:
    return [corpus.label_characters(sentence, story.valence) for story in stories for sentence in story.sentences]


def generate_examples(seeds: range) -> list[Example]:
    return [generate_sentence(rule, seed) for rule in START_RULES for seed in seeds]


def attach_adapters(network: TaggerNetwork, encoder: Any) -> None:
    """Add each adapter's output to its module's."""
    for module, adapter in zip(list_adapted_modules(encoder), network.adapters, strict=True):
        module.register_forward_hook(lambda _, inputs, output, adapter=adapter: output + adapter(inputs[0]))


def recompute_states(encoder: Any, states: torch.Tensor) -> torch.Tensor:
    """Return `states` with the top layer's computed again from the middle layer's, through the adapted layers."""
    low, middle, _ = states.chunk(3, dim=-1)
    hidden, stack = middle, encoder.encoder
    mask = stack.get_attention_mask(torch.ones(states.shape[:2], dtype=torch.long))
    positions = {"relative_pos": stack.get_rel_pos(middle), "rel_embeddings": stack.get_rel_embedding()}
    for index in ADAPTED_LAYERS:
        hidden = stack.layer[index](hidden, mask, **positions)[0]
    return torch.cat([low, middle, hidden], dim=-1)


def train_network(
    network: TaggerNetwork, epochs: list[list[Batch]], learning_rate: float, transform: Callable = torch.clone
) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, learning_rate, sum(map(len, epochs)), pct_start=0.1)
    network.train()
    for index, batches in enumerate(epochs):
        for states, labels in random.sample(batches, len(batches)):
            logits = network(transform(states.float()))
            losses = [
                LOSS_WEIGHTS[name]
                * torch.nn.functional.cross_entropy(
                    logits[name].flatten(0, 1), expected.flatten(), reduction="sum", label_smoothing=0.02
                )
                for name, expected in zip(LABEL_SETS, labels.unbind(-1), strict=True)
            ]
            optimizer.zero_grad()
            (sum(losses) / (BATCH_SIZE * states.shape[1])).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimizer.step()
            schedule.step()
        print(f"Finished epoch {index + 1} of {len(epochs)}.", flush=True)
    network.eval()


def print_accuracy(network: TaggerNetwork, batches: list[Batch], transform: Callable) -> None:
    with torch.no_grad():
        outputs = [network(transform(states.float())) for states, _ in batches]
    for index, name in enumerate(LABEL_SETS):
        predicted = torch.cat([logits[name].argmax(-1).flatten() for logits in outputs])
        expected = torch.cat([labels[..., index].flatten() for _, labels in batches])
        print(f"{name}: {(predicted == expected)[expected != IGNORED].float().mean():.1%} of validation tokens")


def train_from_start(network: TaggerNetwork, build: Callable, encoder: Any, arguments: argparse.Namespace) -> None:
    examples = list_examples(corpus.split_stories(arguments.hold_out)[0])
    batches = build(examples) + build(generate_examples(range(REPLAY_COUNT)))
    generated = build(generate_examples(range(REPLAY_COUNT, arguments.sentences)))
    for _, up in network.adapters:
        torch.nn.init.zeros_(up.weight)
    # Training on stored states is ten times faster, so the adapters are trained last.
    train_network(network, [batches + generated] * arguments.epochs, 3e-3)
    train_network(network, [batches] * arguments.adapter_epochs, 1.2e-3, partial(recompute_states, encoder))


def resume_training(network: TaggerNetwork, build: Callable, encoder: Any, subjects: list[str]) -> None:
    """Teach the shipped weights the corpus files `subjects`, among half of the rest so that they forget nothing."""
    others, added = map(list_examples, corpus.split_stories(subjects))
    others += generate_examples(range(REPLAY_COUNT))
    batches = build(RESUME_REPEAT_COUNT * added + random.sample(others, len(others) // 2))
    network.load_state_dict(load_file(network.weights_path))
    train_network(network, [batches], 6e-4, partial(recompute_states, encoder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=4_500, help="the number to generate from each start rule")
    parser.add_argument("--epochs", type=int, default=7, help="on the frozen encoder")
    parser.add_argument("--adapter-epochs", type=int, default=4)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--hold-out", nargs="+", default=[], metavar="SUBJECT", help="validate on these corpus files")
    mode.add_argument("--resume", nargs="+", metavar="SUBJECT", help="teach the shipped weights these corpus files")
    parser.add_argument("--output", type=Path, default=TaggerNetwork.weights_path)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    network, (tokenizer, encoder) = TaggerNetwork(), models.load_encoder()
    build = partial(build_batches, tokenizer=tokenizer, encoder=models.load_encoder()[1])  # without the adapters
    attach_adapters(network, encoder)
    if arguments.resume:
        resume_training(network, build, encoder, arguments.resume)
    else:
        train_from_start(network, build, encoder, arguments)
    save_file({name: weights.half() for name, weights in network.state_dict().items()}, arguments.output)
    if arguments.hold_out:
        validation = build(list_examples(corpus.split_stories(arguments.hold_out)[1]))
        print_accuracy(network, validation, partial(recompute_states, encoder))


if __name__ == "__main__":
    main()
