"""Answer one request for each subject, and write the seconds of each answer to a JSON file.

    python answer_probe.py STORE CONTROLLER.yaml OUTPUT.json SUBJECT...

The baseline runs this script too, so it uses only what both revisions have.
"""

import json
import sys
import time
from pathlib import Path

from plainwhy.audit.letters import Controller
from plainwhy.audit.store import Store
from plainwhy.files import read_yaml


def main(location: str, controller_path: str, output_path: str, *subjects: str) -> None:
    controller, latencies = read_yaml(Path(controller_path), Controller), []
    with Store(location) as store:
        for subject in subjects:
            reference = store.requests.open(subject, actor="benchmark").reference
            start_time = time.perf_counter()
            request = store.requests.answer(reference, actor="benchmark", controller=controller)
            latencies.append(time.perf_counter() - start_time)
            assert list(request.replays.values()) == ["same"]
    Path(output_path).write_text(json.dumps(latencies))


if __name__ == "__main__":
    main(*sys.argv[1:])
