"""Benchmark time and memory per image, and the batched segment search against a batch size of 1.

To use other images than the example's, set BENCHMARK_PHOTOS to their directory.
"""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import call_in_subprocess, format_number, get_peak_gigabytes, print_header, print_row
from benchmarks.tasks import REPOSITORY_ROOT
from plainwhy.defaults import DEFAULTS
from plainwhy.images.classifiers import ImageClassifier
from plainwhy.images.evidence_builder import WORKING_SIDES, ImageEvidenceBuilder
from plainwhy.images.image_store import ImageStore
from plainwhy.images.io import find_images, read_image, shrink_image
from plainwhy.images.search import SegmentSearch
from plainwhy.images.segment_map import build_segment_map
from plainwhy.images.settings import SearchSettings

# Measurements by step name.
wall_seconds: defaultdict[str, float] = defaultdict(float)
cpu_seconds: defaultdict[str, float] = defaultdict(float)
call_counts: Counter[str] = Counter()
peak_gigabytes: dict[str, float] = {}


@contextmanager
def measure_step(step: str) -> Iterator[None]:
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    yield
    wall_seconds[step] += time.perf_counter() - wall_start
    cpu_seconds[step] += time.process_time() - cpu_start
    call_counts[step] += 1
    peak_gigabytes[step] = get_peak_gigabytes()


def run_benchmark(image_paths: list[Path]) -> None:
    settings, classifier_name = SearchSettings(), DEFAULTS.pictures["classifier"]
    with measure_step("Loading the models, once"):
        builder = ImageEvidenceBuilder(classifier_name, DEFAULTS.pictures["segmenter"], settings)
    with TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        image_store = ImageStore(directory / "images", records_directory=directory)
        for image_path in image_paths:
            with measure_step("All the evidence for a picture"):
                builder.build_evidence([image_path], image_store)
        read_image(image_paths[0]).resize((8000, 6000)).save(directory / "large.jpg")
        with measure_step("The same at 48 million pixels"):
            builder.build_evidence([directory / "large.jpg"], image_store)
    # Report memory only up to here, because the search comparison loads a second classifier.
    memory_cells = {step: format_number(gigabytes) for step, gigabytes in peak_gigabytes.items()}

    variants = [
        ("Search, in batches", builder.classifier),
        ("Search, one at a time", ImageClassifier(classifier_name, batch_size=1)),
    ]
    for image_path in image_paths:
        image = shrink_image(read_image(image_path), WORKING_SIDES[0])
        regions = builder.segmenter.find_regions(image, image_path)
        segment_map = build_segment_map(image, regions, max_segments=settings.max_segments)
        scores, search_results = builder.classifier.predict_scores([image])[0], []
        variants.reverse()  # alternate the order, so that neither variant always runs with warm caches
        for step, classifier in variants:
            with measure_step(step):
                search_results.append(SegmentSearch(segment_map, scores, classifier, settings).run())
        assert search_results[0] == search_results[1]

    print_header(f"{len(image_paths)} photographs", "Seconds", "CPU seconds", "Peak (GB)")
    for step, call_count in call_counts.items():
        mean_seconds = wall_seconds[step] / call_count, cpu_seconds[step] / call_count
        print_row(step, *map(format_number, mean_seconds), memory_cells.get(step, ""))


def main() -> None:
    image_directory = Path(os.environ.get("BENCHMARK_PHOTOS", REPOSITORY_ROOT / "examples/pictures/photos"))
    call_in_subprocess(run_benchmark, find_images([image_directory]))
