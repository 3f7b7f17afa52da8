"""Benchmark drafting a phrasebook with a local model and a cold cache. The phrases go to stderr, for reading.

python benchmarks/writers.py MODEL SCHEMA... [--prompts DIRECTORY]

A SCHEMA is a project's build/schema.yaml. Peak memory is that of the process, so run one model at a time.
"""

import argparse
import resource
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from plainwhy.data.schema_io import load_schema
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.llm.settings import WriterSettings
from plainwhy.stories.drafting import draft_phrases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("schemas", type=Path, nargs="+")
    parser.add_argument("--prompts", type=Path)
    arguments = parser.parse_args()
    print("| Schema | Requests | Passed | Failed the check | Malformed | Seconds | CPU seconds | Peak GB |")
    print("|---|---|---|---|---|---|---|---|")
    with TemporaryDirectory() as cache_directory:
        client = LLMClient(WriterSettings(spec=f"local:{arguments.model}"), cache_dir=Path(cache_directory))
        for path in arguments.schemas:
            schema, start_time, start_cpu_time = load_schema(path), time.perf_counter(), time.process_time()
            entries = draft_phrases(schema, client, PromptLibrary(arguments.prompts))
            results = Counter(entry.first_try for entry in entries if entry.first_try)
            cells = (
                path.stem,
                str(results.total()),
                str(results.pop("passed", 0)),
                str(results.pop("failed_check", 0)),
                str(results.total()),
                f"{time.perf_counter() - start_time:.0f}",
                f"{time.process_time() - start_cpu_time:.0f}",
                f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f}",
            )
            print(f"| {' | '.join(cells)} |", flush=True)
            for entry in entries:
                key, rejected = entry.key, [rejection.wording for rejection in entry.rejected]
                subject = f"{key.feature or key.outcome} {'' if key.level is None else key.level}"
                print(key.form, subject, entry.first_try, entry.text, rejected, sep="\t", file=sys.stderr)


if __name__ == "__main__":
    main()
