import subprocess
import sys

import skops.io

TRAINING_SCRIPT = """
import sys
from pathlib import Path
from sklearn.ensemble import RandomForestClassifier
from plainwhy.models.serialization import save_reproducibly
model = RandomForestClassifier(5, random_state=0).fit([[index] for index in range(40)], ["no"] * 20 + ["yes"] * 20)
save_reproducibly(model, Path(sys.argv[1]))
"""


def test_model_file_is_identical_across_processes(tmp_path):
    first, second = tmp_path / "first.skops", tmp_path / "second.skops"
    for path in (first, second):
        subprocess.run([sys.executable, "-c", TRAINING_SCRIPT, path], check=True)
    assert first.read_bytes() == second.read_bytes()
    model = skops.io.load(first, trusted=skops.io.get_untrusted_types(file=first))
    assert model.predict([[0], [39]]).tolist() == ["no", "yes"]
