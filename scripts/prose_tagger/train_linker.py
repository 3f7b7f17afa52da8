"""Train the prose reader's linker on the corpus: python scripts/prose_tagger/train_linker.py."""

import argparse
import random
from pathlib import Path

import corpus
import torch
from safetensors.torch import save_file

from plainwhy.stories.checker.prose.features import FeatureIndex
from plainwhy.stories.checker.prose.linker import Reference, build_inputs
from plainwhy.stories.checker.prose.network import LinkerNetwork
from plainwhy.stories.checker.prose.text import get_content_stems
from plainwhy.stories.checker.types import CheckInput

VARIANT_COUNT = 5
BATCH_SIZE = 8

Example = tuple[torch.Tensor, torch.Tensor]  # the network's input, and whether each candidate is referred to


def draw_contributions(story: corpus.LabelledStory, *, is_perturbed: bool) -> list[dict]:
    """Return the story's evidence with small untold features. A perturbed copy may disagree with the story."""
    told = [dict(item) for item in story.record["contributions"]]
    smallest = min(abs(item["contribution"]) for item in told)
    untold = [
        {"feature": name, "description": description, "contribution": smallest * random.uniform(0, 1.1)}
        for name, description in story.descriptions.items()
        if all(item["feature"] != name for item in told)
    ]
    if not is_perturbed:
        return told + untold
    if len(told) > 1 and random.random() < 0.4:  # an invented reason
        removed = told.pop(random.randrange(len(told)))
        if untold and random.random() < 0.6:  # while a large feature is left out
            told.append(untold.pop(random.randrange(len(untold))) | {"contribution": removed["contribution"]})
    for item in told:
        if not isinstance(item.get("value"), str) and random.random() < 0.2:  # a wrong value
            item["value"] = None
    items = told + untold if random.random() < 0.75 else told
    ranked = random.choices([[], told, items], [5, 3, 2])[0]  # wrong ranks
    sizes = random.sample([item["contribution"] for item in ranked], len(ranked))
    for item, size in zip(ranked, sizes, strict=True):
        item["contribution"] = size
    return items


def build_example(story: corpus.LabelledStory, *, is_perturbed: bool) -> Example:
    references, names = [], []
    # Some writers return to each feature many times, and some stop early.
    repeatable = [each for each in story.sentences if not any(span.label[0] == "~" for span in each.annotations)]
    repeated = random.choices(repeatable, k=random.choice((0, 0, 0, 3, 8))) if is_perturbed and repeatable else []
    length = random.choice((None, None, None, 3, 5)) if is_perturbed and len(story.sentences) > 6 else None
    for index, sentence in enumerate((story.sentences + repeated)[:length]):
        _, characters = corpus.label_characters(sentence, story.valence)
        for span in sorted(sentence.annotations, key=lambda span: span.start):
            if span.kind == "reason":
                labels = characters[span.start]
                flags = (labels["modality"] == "asserted", labels.get("effect") == "described")
                references.append(Reference(index, sentence.text, span.start, span.end, labels["role"], *flags))
                names.append(span.label.split()[0].lstrip("~").split(","))
    if not references and length:
        return build_example(story, is_perturbed=False)
    case = CheckInput(**story.record | {"contributions": draw_contributions(story, is_perturbed=is_perturbed)})
    candidates, inputs = build_inputs(
        references, FeatureIndex(case, get_content_stems(f"{case.outcome} {case.opposite}"))
    )
    expected = [[item.feature in group for item in candidates] for group in names]
    return torch.from_numpy(inputs), torch.tensor(expected, dtype=torch.float32)


def train_network(examples: list[Example], epoch_count: int) -> LinkerNetwork:
    network = LinkerNetwork()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    step_count = epoch_count * len(examples) // BATCH_SIZE
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 8e-3, total_steps=step_count, pct_start=0.1)
    for _ in range(step_count):
        for inputs, expected in random.sample(examples, BATCH_SIZE):
            torch.nn.functional.binary_cross_entropy_with_logits(network(inputs), expected, reduction="sum").backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return network.eval().requires_grad_(False)


def print_accuracy(network: LinkerNetwork, examples: list[Example]) -> None:
    predicted = torch.cat([network(inputs).flatten() > 0 for inputs, _ in examples])
    expected = torch.cat([labels.flatten() > 0 for _, labels in examples])
    print(f"Precision {expected[predicted].float().mean():.1%}, recall {predicted[expected].float().mean():.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--hold-out", nargs="+", default=[], metavar="SUBJECT", help="validate on these corpus files")
    parser.add_argument("--output", type=Path, default=LinkerNetwork.weights_path)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    training, validation = corpus.split_stories(arguments.hold_out)
    examples = [build_example(story, is_perturbed=index > 0) for story in training for index in range(VARIANT_COUNT)]
    network = train_network(examples, arguments.epochs)
    save_file(network.state_dict(), arguments.output)
    if validation:
        print_accuracy(network, [build_example(story, is_perturbed=False) for story in validation])


if __name__ == "__main__":
    main()
