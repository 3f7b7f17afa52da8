"""The reader for rendered stories. It parses the text with the catalog's grammar, and compares it with the evidence."""

import re
from collections.abc import Iterator
from functools import cached_property

from plainwhy.data.schema import Schema
from plainwhy.evidence.types import Contribution, is_mismatch
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.checker.grammar import Grammar
from plainwhy.stories.checker.productions import create_grammar
from plainwhy.stories.checker.sentence_checks import NONE_FOUND_KEYS, SentenceChecker
from plainwhy.stories.checker.types import CheckInput, ParsedSentence, ParsedStory, Statement
from plainwhy.stories.checker.value_checks import ValueChecker
from plainwhy.stories.explanation import Finding, FindingKind
from plainwhy.stories.sentences import find_sentence_end, split_sentences

# The valid order of sentences, in the letters of `SENTENCE_TAGS`.
_ORDER = re.compile(r"D(N|FC?A?(RC?)*(WC?)?)(S?(IG?)?|IS)")


def parse_strict(case: CheckInput) -> ParsedStory:
    return _StrictReader(case).parse()


class _StrictReader:
    def __init__(self, case: CheckInput) -> None:
        self.case, self.vocabulary = case, case.vocabulary or Schema(features={})
        self.story = case.story.strip()
        self.is_third_person = case.audience != "person"
        self.values = ValueChecker(self.vocabulary, case.language, is_third_person=self.is_third_person)
        self.reading = ParsedStory(ordered=True)
        self.mentioned: list[Contribution] = []
        self.referent: Contribution | None = None
        self.grammar = self._create_grammar(alternatives=False)

    @cached_property
    def alternative_grammar(self) -> Grammar:
        return self._create_grammar(alternatives=True)

    def _create_grammar(self, *, alternatives: bool) -> Grammar:
        case = self.case
        return create_grammar(
            self.vocabulary,
            case.language,
            is_third_person=self.is_third_person,
            alternatives=alternatives,
            assumptions=case.assumptions,
        )

    def add_finding(self, kind: FindingKind, quote: str, detail: str, feature: str | None = None) -> None:
        self.reading.findings.append(Finding(kind=kind, feature=feature, quote=quote, detail=detail))

    def parse(self) -> ParsedStory:
        tags, start = "", 0
        while start < len(self.story):
            tag, end = self._parse_sentence(start)
            tags, start = tags + tag, len(self.story) - len(self.story[end:].lstrip())
        self.reading.is_recognized = bool(set(tags) & set("DMFRW")) or self.case.language != SOURCE_LANGUAGE
        if is_mismatch(self.case.recorded):
            self.reading.is_recognized = True
            if tags != "MU":
                self.add_finding(
                    "outcome", self.story, "The record is not the model's result, so no reason may be given."
                )
        elif not tags.startswith("D"):
            self.add_finding(
                "outcome", "".join(split_sentences(self.story)[:1]), "The story must open with the decision."
            )
        elif not self.reading.findings and not _ORDER.fullmatch(tags):
            self.add_finding("rank", self.story, "The sentences are out of order, or one is missing or repeated.")
        return self.reading

    def _parse_sentence(self, start: int) -> tuple[str, int]:
        """Check the sentence at `start`, and return its tag and its end. It passes if any of its readings does."""
        best: tuple[SentenceChecker, int] | None = None
        for checker, end in self._list_readings(start):
            if best is None or len(checker.findings) < len(best[0].findings):
                best = checker, end
            if not checker.findings:
                break
        if best is None:
            sentence = split_sentences(self.story[start:])[0]
            self._report_unknown_sentence(sentence, is_first=start == 0)
            self.referent = None
            return "?", start + len(sentence)
        checker, end = best
        self.reading.sentences.append(
            ParsedSentence(self.story[start:end], checker.node, checker.statements, self.referent)
        )
        self.reading.findings += checker.findings
        self.reading.statements += checker.statements
        self.reading.counterfactual = checker.counterfactual or self.reading.counterfactual
        self.reading.found_no_counterfactual |= checker.node.key in NONE_FOUND_KEYS
        self.mentioned += checker.items
        self.referent = checker.items[0] if len(checker.items) == 1 else None
        return checker.tag, end

    def _list_readings(self, start: int) -> Iterator[tuple[SentenceChecker, int]]:
        context = self.mentioned, self.referent, self.reading.counterfactual
        # A sentence alone is usually in the parser's cache. One with a date such as "1. Mai" runs past its period.
        limits = dict.fromkeys((find_sentence_end(self.story, start), len(self.story)))
        for uses_alternatives in (False, True) if self.case.language == SOURCE_LANGUAGE else (False,):
            grammar = self.alternative_grammar if uses_alternatives else self.grammar
            for limit in limits:
                for node, length in grammar.parse("sentence", self.story[start:limit]):
                    if not self.story[start + length : start + length + 1].strip():
                        yield SentenceChecker(node, self.case, self.values, *context).check(), start + length

    def _report_unknown_sentence(self, sentence: str, *, is_first: bool) -> None:
        """Report a sentence that the grammar lacks, under the kind of fault that its words suggest."""
        if is_first:
            return  # reported as a missing decision
        if re.search(r"\bwould\b", sentence):
            self.add_finding("counterfactual", sentence, "No rescored counterfactual says this.")
            return
        words = set(re.findall(r"\w+", sentence.casefold()))
        for item in self.case.contributions:
            feature = self.vocabulary.features.get(item.feature)
            if (
                feature
                and item not in self.mentioned
                and set(re.findall(r"\w+", feature.description.casefold())) <= words
            ):
                self.reading.statements.append(Statement(feature=item.feature, quote=sentence))
                self.mentioned.append(item)
                self.add_finding("value", sentence, "It does not state this as the evidence has it.", item.feature)
                return
        self.add_finding("invented", sentence, "It is not among the statements that the evidence supports.")
