"""Find the versions of a project's outputs in DVC's cache."""

import json
import subprocess
import sys
from pathlib import Path

import yaml

from plainwhy.errors import FileAccessError


def find_cached_outputs(directory: Path, outputs: set[Path]) -> set[Path]:
    """Return every version of `outputs` in DVC's cache, according to dvc.lock and the run cache."""
    if not (directory / ".dvc").is_dir():
        return set()
    # Use a subprocess, since importing DVC reconfigures logging.
    process = subprocess.run(
        [sys.executable, "-m", "dvc", "cache", "dir"], cwd=directory, capture_output=True, text=True
    )
    if process.returncode:
        raise FileAccessError(f"Cannot locate DVC's cache. {process.stderr.strip()}")
    cache = Path(process.stdout.strip())
    runs = [yaml.safe_load(path.read_bytes()) for path in cache.glob("runs/*/*/*")]
    if (directory / "dvc.lock").is_file():
        runs += yaml.safe_load((directory / "dvc.lock").read_bytes())["stages"].values()
    outs = (out for run in runs for out in (run or {}).get("outs", ()))
    hashes = {str(out["md5"]) for out in outs if (directory / out["path"]).resolve() in outputs and "md5" in out}

    def locate_objects(object_hashes: set[str]) -> set[Path]:
        return {path for md5 in object_hashes if (path := cache / "files/md5" / md5[:2] / md5[2:]).is_file()}

    # A directory's object lists the hashes of its files.
    listings = [path for path in locate_objects(hashes) if path.suffix == ".dir"]
    return locate_objects(hashes | {entry["md5"] for path in listings for entry in json.loads(path.read_bytes())})
