"""Rebuild stories/syllables.txt from a copy of https://github.com/cmusphinx/cmudict.

Usage: python scripts/build_syllables.py CMUDICT_DIRECTORY
"""

import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

from plainwhy.stories import readability

HEADER = """Written by scripts/build_syllables.py: the words of the CMU Pronouncing Dictionary that estimate_syllables
miscounts. Each line has a syllable count, followed by words with that count.

"""


def main(cmudict_directory: Path) -> None:
    irregular_words = defaultdict(list)
    for entry in (cmudict_directory / "cmudict.dict").read_text(encoding="utf-8").splitlines():
        word, *phonemes = entry.partition("#")[0].split()
        syllable_count = sum(phoneme[-1].isdigit() for phoneme in phonemes)
        # Skip alternative pronunciations, which are written "word(2)".
        if (
            syllable_count
            and re.fullmatch(r"[a-z]+('[a-z]+)?", word)
            and syllable_count != readability.estimate_syllables(word)
        ):
            irregular_words[syllable_count].append(word)
    notice = HEADER + (cmudict_directory / "LICENSE").read_text(encoding="utf-8")
    lines = [f"# {line}".rstrip() for line in notice.splitlines()]
    for syllable_count, words in sorted(irregular_words.items()):
        lines += [f"{syllable_count} {line}" for line in textwrap.wrap(" ".join(words), width=116)]
    Path(readability.__file__).with_name("syllables.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
