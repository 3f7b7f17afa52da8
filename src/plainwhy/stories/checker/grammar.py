"""A backtracking parser for message templates. Each slot is a nonterminal, named after its group."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from more_itertools import map_reduce

from plainwhy.row_caches import register_row_cache

# A list of ambiguous items has exponentially many readings, and one level of recursion for each item.
MAX_READINGS, MAX_DEPTH = 16, 40
MAX_CACHED_LENGTH = 400  # characters of a text whose readings are kept
_SLOT = re.compile(r"\{(\w+)\}")


class Production(NamedTuple):
    key: str
    prefix: str  # the literal text before the first slot
    slots: tuple[tuple[str, str, str], ...]  # each slot's name, its group, and the literal text after it
    payload: Any = None  # what a phrase of the vocabulary stands for
    keyword: str = ""  # the longest literal, less a first letter whose case may vary; a text without it cannot match


Productions = Mapping[str, list[Production]]  # by group
Phrase = tuple[str, Production]  # a production of the vocabulary, and its group


@dataclass(slots=True)
class Node:
    """A parsed message. Equal texts share their nodes, so a node must not be changed."""

    group: str
    key: str
    text: str
    children: dict[str, "Node"]  # by slot name, in the text's order
    payload: Any = None
    _descendants: tuple["Node", ...] | None = field(default=None, init=False, repr=False, compare=False)

    def __getitem__(self, slot: str) -> "Node":
        return self.children[slot]

    def walk(self) -> tuple["Node", ...]:
        if self._descendants is None:
            self._descendants = tuple(node for child in self.children.values() for node in child.walk())
        return (self, *self._descendants)


def normalize_spaces(text: str) -> str:
    return text.replace("\N{NO-BREAK SPACE}", " ")


def compile_production(key: str, template: str, slot: str | None = None, payload: Any = None) -> Production:
    """Compile `template`. If given, the pattern `slot` matches the only slots, and other braces are literal."""
    template = normalize_spaces(template)
    parts = (_SLOT if slot is None else re.compile(rf"\{{({slot or '(?!)'})\}}")).split(template)
    names = [name.lower() for name in parts[1::2]]
    slots = tuple(
        (name if name not in names[:index] else f"{name}_{index}", name.removeprefix("other_"), literal)
        for index, (name, literal) in enumerate(zip(names, parts[2::2], strict=True))
    )
    return Production(key, parts[0], slots, payload, max((parts[0][1:], *parts[2::2]), key=len))


@dataclass(frozen=True, eq=False)
class Syntax:
    """The part of a grammar that all vocabularies share. A terminal is a regular expression."""

    messages: Productions
    alternatives: Productions  # tried after the vocabulary's phrases
    terminals: Mapping[str, re.Pattern[str]]


class Grammar:
    def __init__(self, syntax: Syntax, phrases: Iterable[Phrase]) -> None:
        self._syntax, self._phrases = syntax, [(phrase[1].keyword, phrase) for phrase in phrases]

    def parse(self, group: str, text: str) -> list[tuple[Node, int]]:
        """Return each message of `group` that `text` begins with, and its end."""
        text = normalize_spaces(text)
        # The other phrases cannot match. Without them, stories with different vocabularies share cache entries.
        phrases = tuple([phrase for keyword, phrase in self._phrases if keyword in text])
        parse = _parse_text if len(text) <= MAX_CACHED_LENGTH else _parse_text.__wrapped__
        return parse(self._syntax, phrases, group, text)


@register_row_cache
@lru_cache(maxsize=8192)
def _parse_text(syntax: Syntax, phrases: tuple[Phrase, ...], group: str, text: str) -> list[tuple[Node, int]]:
    vocabulary = map_reduce(phrases, keyfunc=itemgetter(0), valuefunc=itemgetter(1))
    return _Parser(text, (syntax.messages, vocabulary, syntax.alternatives), syntax.terminals).parse(group, 0)


class _Parser:
    """Parses one text. A group's messages come from each of `grammars`."""

    def __init__(self, text: str, grammars: Iterable[Productions], terminals: Mapping[str, re.Pattern[str]]) -> None:
        self.text, self._grammars, self._terminals = text, tuple(grammars), terminals
        self._depth = 0
        self._memo: dict[tuple[str, int], list[tuple[Node, int]]] = {}

    def parse(self, group: str, start: int) -> list[tuple[Node, int]]:
        """Return each message of `group` that begins at `start`, with its end."""
        if (results := self._memo.get((group, start))) is not None:
            return results
        text = self.text
        results = self._memo[group, start] = []
        if pattern := self._terminals.get(group):
            if match := pattern.match(text, start):
                results.append((Node(group, "", match[0], {}), match.end()))
            return results
        if self._depth >= MAX_DEPTH:
            return results
        self._depth += 1
        initial = text[start : start + 1]
        initials = (initial, initial.lower())  # a message may start a sentence
        for grammar in self._grammars:
            for key, prefix, slots, payload, keyword in grammar.get(group, ()):
                if prefix and not (prefix[0] in initials and text.startswith(prefix[1:], start + 1)):
                    continue
                if not slots:
                    results.append(
                        (Node(group, key, text[start : start + len(prefix)], {}, payload), start + len(prefix))
                    )
                    continue
                if keyword not in text:
                    continue
                states: list[tuple[dict[str, Node], int]] = [({}, start + len(prefix))]
                for name, slot_group, literal in slots:
                    states = [
                        (children | {name: node}, end + len(literal))
                        for children, position in states
                        for node, end in self.parse(slot_group, position)
                        if text.startswith(literal, end)
                    ]
                    if not states:
                        break
                for children, end in states:
                    results.append((Node(group, key, text[start:end], children, payload), end))
        self._depth -= 1
        if len(results) > MAX_READINGS:
            by_end = map_reduce(results, keyfunc=itemgetter(1))
            results[:] = [result for readings in by_end.values() for result in readings[:MAX_READINGS]]
        return results
