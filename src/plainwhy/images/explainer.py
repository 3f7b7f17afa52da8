"""The Python API for images, which the command line also uses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from plainwhy.defaults import DEFAULTS
from plainwhy.errors import ConfigError, SchemaError
from plainwhy.files import FilePath, require_replaceable, validate_model, write_jsonl
from plainwhy.images.settings import GuessSettings, SearchSettings, require_images_extra
from plainwhy.images.types import PictureExplanation, SkippedImage
from plainwhy.llm.client import LLMClient, Usage
from plainwhy.llm.settings import WriterSettings

if TYPE_CHECKING:
    from plainwhy.images.classifiers import ClassifyFunction
    from plainwhy.images.labels import TrueLabels
    from plainwhy.images.segmenters import SegmentFunction


@dataclass(frozen=True)
class PictureResult:
    """The result of `PictureExplainer.explain`.

    Attributes:
        explanations: One per explained image.
        skipped: The images without an explanation, each with its cause.
        report: The path of the HTML report, or None if no image was usable and nothing was written.
        tally: The writer's cumulative calls, tokens and cost.
    """

    explanations: list[PictureExplanation]
    skipped: list[SkippedImage]
    report: Path | None
    tally: Usage


class PictureExplainer:
    """Explains an image classifier's decisions by the segments that change the class when blurred.

    Args:
        classifier: A Hugging Face model name or directory, or a function from a list of PIL images to probabilities.
        classes: Class names for the columns of the array that `classifier` returns.
        segmenter: A model name or directory, or a function from one image to `{label: mask}`.
        masks: A directory of precomputed masks, instead of `segmenter`.
        search: The blur strength and the limits of the counterfactual search.
        writer: "template", "local:MODEL", "openai:MODEL", "groq:MODEL" or a `WriterSettings`.
        vision: Whether to send the image to the writer.
        baseline: Whether to also ask the writer for a guess without the evidence, for comparison.
        personal: Whether the images are personal data. If so, they reach a hosted LLM only with `send_rows`.
        prompts: A directory of prompt templates that override the built-in ones.
        cache: The directory that caches LLM replies about these images.

    Raises:
        MissingExtraError: The `images` extra is not installed.
        ConfigError: An argument is invalid, or both `segmenter` and `masks` are given.
    """

    def __init__(
        self,
        classifier: "str | ClassifyFunction | None" = None,
        *,
        classes: Sequence[str] = (),
        segmenter: "str | SegmentFunction | None" = None,
        masks: FilePath | None = None,
        search: SearchSettings | None = None,
        writer: str | WriterSettings = DEFAULTS.pictures["writer"],
        vision: bool = False,
        baseline: bool = False,
        personal: bool = True,
        prompts: FilePath | None = None,
        cache: FilePath | None = None,
    ) -> None:
        require_images_extra()
        from plainwhy.images.evidence_builder import ImageEvidenceBuilder
        from plainwhy.images.generator import ImageStoryGenerator

        if segmenter and masks:
            raise ConfigError("Both a segmenter and masks were given. Leave one out.")
        if isinstance(writer, str):
            writer = validate_model(WriterSettings, {"spec": writer}, source="The writer cannot be used")
        self._client = create_image_client(writer, cache=Path(cache) if cache else None, personal=personal)
        self._generator = ImageStoryGenerator(
            self._client, GuessSettings(vision=vision, baseline=baseline), prompts=Path(prompts) if prompts else None
        )
        self._builder = ImageEvidenceBuilder(
            classifier or DEFAULTS.pictures["classifier"],
            segmenter or DEFAULTS.pictures["segmenter"],
            search or SearchSettings(),
            masks=Path(masks) if masks else None,
            classes=classes,
        )

    def explain(
        self, photos: FilePath | Iterable[FilePath], out: FilePath, *, labels: "TrueLabels | None" = None
    ) -> PictureResult:
        """Explain the class of each image, and write the records, the blurred images and a report.

        Args:
            photos: Image files, or directories to search recursively.
            out: The output path. For why.jsonl, the images go to why.pictures/ and the report to why.html.
            labels: The true class of each image. If given, only misclassified images are explained.

        Returns:
            The explanations and the skipped images.

        Raises:
            ConfigError: `out` is not a JSON Lines path.
            ModelError: The classifier or segmenter cannot be loaded, or returns invalid output.
            SchemaError: A class or segment name makes a story fail the checker.
            WriterError: The LLM cannot be reached, or may not receive these images.
        """
        from plainwhy.images.html_report import write_image_report
        from plainwhy.images.image_store import ImageStore

        out = Path(out)
        validate_output_path(out)
        paths = [Path(photos)] if isinstance(photos, str | PathLike) else list(map(Path, photos))
        image_store = ImageStore(out.with_suffix(".pictures"), records_directory=out.parent)
        with image_store.rollback_on_error() as rollback:
            evidence, skipped = self._builder.build_evidence(paths, image_store, labels=labels)
            explanations = self._generator.generate_stories(evidence, image_store)
            usage = self._client.usage if self._client else Usage()
            if all(item.cause == "unusable" for item in skipped) and not explanations:
                rollback()
                return PictureResult([], skipped, None, usage)
            if failed_explanation := next((explanation for explanation in explanations if explanation.findings), None):
                raise SchemaError(
                    f"The story of {failed_explanation.id} fails its check, so nothing was written. "
                    f"{failed_explanation.findings[0].detail} Give the classes and segments plainer names."
                )
            write_jsonl(out, explanations)
        image_store.remove_unreferenced(explanations)
        write_image_report(out.with_suffix(".html"), explanations, skipped, image_store)
        return PictureResult(explanations, skipped, out.with_suffix(".html"), usage)


def create_image_client(writer: WriterSettings, *, cache: Path | None, personal: bool) -> LLMClient | None:
    writer = writer.with_default_llm(DEFAULTS.pictures["writer"])
    return None if writer.kind == "template" else LLMClient(writer, cache_dir=cache, personal=personal)


def validate_output_path(out: Path) -> None:
    """Raise ConfigError if `out`, or the report beside it, would replace anything but an earlier run's output."""
    if out.suffix.lower() not in (".jsonl", ".json", ".ndjson") or out.is_dir():
        raise ConfigError(f"The output {out} is not a .jsonl file. Pass a path that ends in .jsonl.")
    require_replaceable(out, rb'\{.*"segments":.*"story":', description="a file of image explanations")
    require_replaceable(out.with_suffix(".html"), rb"(?s).*\.flips\b", description="an image report")
