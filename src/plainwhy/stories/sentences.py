"""Sentence splitting, shared by the checker's readers, the writers' validation and the readability scores."""

import re

# Only ASCII whitespace ends a sentence: `text.escape_inline` puts a no-break space after a period inside a value.
# After a closing quote or bracket, a lowercase word or a parenthesis continues the sentence.
_BOUNDARY = r"""[.!?]+(?:[ \t\r\n]+|["'”’)*]+[ \t\r\n]++(?![a-z(]))"""
_MARKDOWN_BREAK = r"\n\s*\n|\n(?=[ \t]*(?:(?:[-*•]|\d+[.)]|#+)\s|\||\*\*))|(?<=[:|*])[ \t\r]*\n"
_CLAIM_BOUNDARY = re.compile(_BOUNDARY)
_PROSE_BOUNDARY = re.compile(f"{_BOUNDARY}|{_MARKDOWN_BREAK}")
_HEADING = re.compile(r"(?m)^#+ .*[^\s.]")
_ABBREVIATION = re.compile(r"(?i)(?:\b(?:vs|e\.g|i\.e|approx|avg|dr|mr|mrs|ms|prof|st|sq|cf|incl)|^\s*\d{1,2})$")
_INITIALS = re.compile(r"\.\w\. [a-z]")  # "3 a.m. start"


def split_sentences(text: str, *, free_prose: bool = False) -> list[str]:
    """Return the sentences of `text`.

    If `free_prose`, also split at Markdown blocks, and not after abbreviations. Stories built from claims have neither,
    and may end a sentence with a unit such as "ms".
    """
    text = _HEADING.sub(r"\g<0>\n", text) if free_prose and "#" in text else text
    pattern = _PROSE_BOUNDARY if free_prose and "\n" in text else _CLAIM_BOUNDARY
    sentences, start = [], 0
    for boundary in pattern.finditer(text):
        position = boundary.start()
        if not (free_prose and text[position] == "." and _is_abbreviation(text, start, position)):
            sentences.append(text[start : boundary.end()])
            start = boundary.end()
    return list(filter(None, map(str.strip, (*sentences, text[start:]))))


def find_sentence_end(text: str, start: int) -> int:
    """Return the index after the sentence at `start`, in a story built from claims."""
    boundary = _CLAIM_BOUNDARY.search(text, start)
    return boundary.start() + len(boundary[0].rstrip()) if boundary else len(text)


def _is_abbreviation(text: str, sentence_start: int, period_index: int) -> bool:
    # 12 characters cover the longest abbreviation.
    prefix = text[max(sentence_start, period_index - 12) : period_index]
    return bool(_ABBREVIATION.search(prefix) or _INITIALS.match(text, max(0, period_index - 2)))
