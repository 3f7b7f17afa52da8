"""Read a story: tag its sentences, match their reasons to features, and collect statements and findings."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from plainwhy.stories.checker.prose.allowlist import check_words
from plainwhy.stories.checker.prose.classes import ClassResolver
from plainwhy.stories.checker.prose.counterfactuals import check_what_if, find_what_if
from plainwhy.stories.checker.prose.directions import (
    collect_votes,
    compute_directed_share,
    infer_favorable_side,
    judge_directions,
)
from plainwhy.stories.checker.prose.features import FeatureIndex
from plainwhy.stories.checker.prose.figures import check_numbers
from plainwhy.stories.checker.prose.numbers import parse_numbers
from plainwhy.stories.checker.prose.outcome import check_decision, check_score
from plainwhy.stories.checker.prose.ranks import check_ranks
from plainwhy.stories.checker.prose.sentence import Sentence, parse_sentences
from plainwhy.stories.checker.prose.tagger import Span, TaggedText, tag_texts
from plainwhy.stories.checker.prose.text import (
    compile_pattern,
    get_content_stems,
    is_speculative,
    is_summary,
    remove_glosses,
    split_prose,
    strip_markup,
)
from plainwhy.stories.checker.prose.values import check_value
from plainwhy.stories.checker.types import CheckInput, ParsedStory, Statement
from plainwhy.stories.explanation import Finding

MAX_STORY = 20_000
MAX_SENTENCE = 1_200
_MIN_PROBABILITY = 0.7
_COORDINATOR = compile_pattern(
    r"\b(?:and|n?or|but|while|whereas|plus|also|(?:along|together|combined) with|as well as)\b|;"
)
_DECISION_WORD = compile_pattern(r"\b(?:decision|model|estimate|prediction)\b")


def parse_prose(cases: Sequence[CheckInput]) -> list[ParsedStory]:
    stories = list(map(_prepare_sentences, cases))
    tag_texts([text for story in stories for text in story.values()])  # fills the cache in large batches
    return [
        _read_story(case, dict(zip(story, tag_texts(list(story.values())), strict=True)))
        for case, story in zip(cases, stories, strict=True)
    ]


def _prepare_sentences(case: CheckInput) -> dict[str, str]:
    """Return the text to tag for each readable sentence."""
    quotes = split_prose(case.story) if len(case.story) <= MAX_STORY else []
    descriptions = {item.description.lower().strip(".") for item in case.contributions}
    texts = {quote: remove_glosses(strip_markup(quote), descriptions) for quote in quotes if len(quote) <= MAX_SENTENCE}
    return {quote: text for quote, text in texts.items() if re.search(r"[^\W_]", text)}


def _build_unclear(text: str, detail: str) -> Finding:
    return Finding(kind="unclear", quote=text[:200], detail=detail)


def _read_story(case: CheckInput, tags: dict[str, TaggedText]) -> ParsedStory:
    if len(case.story) > MAX_STORY:
        return ParsedStory(findings=[_build_unclear(case.story, f"It is longer than {MAX_STORY:,} characters.")])
    quotes = split_prose(case.story)
    detail = f"The sentence is longer than {MAX_SENTENCE:,} characters."
    reading = ParsedStory(findings=[_build_unclear(quote, detail) for quote in quotes if len(quote) > MAX_SENTENCE])
    quotes = [quote for quote in quotes if quote in tags]
    classes = ClassResolver(case, [tags[quote] for quote in quotes])
    features = FeatureIndex(case, classes.stems)
    sentences = parse_sentences(quotes, tags, features, is_gated=case.story_type is not None)
    classes.favorable_side = infer_favorable_side(sentences, classes)

    what_if_names: set[str] = set()
    for sentence in sentences:
        end = find_what_if(sentence, is_gated=case.story_type is not None)
        if end is not None and (case.counterfactuals is not None or case.story_type is not None):
            reading.findings += filter(None, [check_what_if(sentence, end, features, classes)])
            what_if_names |= {mention.item.feature for mention in sentence.mentions if mention.end > end}
        for result in _check_sentence(
            sentence, len(sentence.text) if end is None else end, sentences, features, classes
        ):
            if isinstance(result, Finding):
                reading.findings.append(result)
            else:
                reading.statements.append(result)
    votes = collect_votes(sentences, classes)
    judge_directions(votes, classes, reading, exempt_names=what_if_names)
    reading.statements.sort(key=lambda statement: quotes.index(statement.quote))

    has_reason = any(statement.sign or statement.weight for statement in reading.statements) or any(
        vote.mention.confidence * (1 - vote.sentence.get_effects(vote.mention)["described"]) > 0.5 for vote in votes
    )
    has_what_if = case.counterfactuals is not None and any(
        find_what_if(s, is_gated=False) is not None for s in sentences
    )
    if not (has_reason or has_what_if or any(finding.kind != "unsupported" for finding in reading.findings)):
        reading.findings.append(_build_unclear(case.story, "It gives no feature as a reason."))
    return reading


def _check_sentence(
    sentence: Sentence, end: int, story: list[Sentence], features: FeatureIndex, classes: ClassResolver
) -> Iterator[Statement | Finding]:
    """Check everything but directions in the text before offset `end`, where a what-if starts."""
    yield from check_decision(sentence, classes)
    other_numbers = []
    for number in parse_numbers(sentence.text[:end]):
        if finding := check_score(sentence, number, classes):
            yield finding
        else:
            other_numbers.append(number)
    yield from check_numbers(sentence, classes.case, other_numbers)
    for mention in sentence.list_asserted():
        if mention.start < end and mention.kind in ("named", "paraphrase") and mention.confidence > _MIN_PROBABILITY:
            agrees = check_value(
                sentence,
                mention,
                features.schema.get(mention.item.feature),
                story,
                is_gated=classes.case.story_type is not None,
            )
            if agrees is not None:
                yield Statement(mention.item.feature, sentence.quote, value_agrees=agrees)
    yield from check_ranks(sentence, features.ranked)
    yield from _find_inventions(sentence, story, classes.case)
    claims = list(_find_unsupported_claims(sentence, story[0], is_gated=classes.case.story_type is not None))
    yield from claims
    if classes.case.story_type == "counterfactual" and not claims:
        yield from check_words(sentence, features, classes.case)


def _find_inventions(sentence: Sentence, story: list[Sentence], case: CheckInput) -> Iterator[Finding]:
    for span in sentence.unmatched:
        phrase, is_invented = sentence.get_phrase(span), sentence.get_modality(span) == "asserted"
        if is_invented and case.story_type is None:
            # Another tool's story may describe the row, or restate its reasons in loose words.
            is_invented = (
                compute_directed_share(sentence.get_effects(span)) > _MIN_PROBABILITY
                and not is_summary(sentence.text)
                and not _is_restatement(span, sentence, story)
            )
        if is_invented:
            yield Finding(kind="invented", quote=sentence.quote, detail=f'"{phrase}" is no feature.')


def _is_restatement(span: Span, sentence: Sentence, story: list[Sentence]) -> bool:
    """Return whether `span` is in apposition to a feature, or repeats words from an earlier sentence about one."""
    gaps = [sentence.text[min(span.start, each.start) : max(span.start, each.start)] for each in sentence.mentions]
    if gaps and not any(map(_COORDINATOR.search, gaps)):
        return True
    stems, earlier = get_content_stems(sentence.get_phrase(span)), takewhile(lambda other: other is not sentence, story)
    return any(other.mentions and stems <= get_content_stems(other.text) for other in earlier)


def _find_unsupported_claims(sentence: Sentence, opening: Sentence, *, is_gated: bool) -> Iterator[Finding]:
    """Report causes and claims about the world, unless their own words mark them as speculation."""
    tags = sentence.tags
    spans = tags.find_modality("claim") + (tags.find_modality("guess") if is_gated else [])
    states_decision = _DECISION_WORD.search(sentence.text) or (sentence is opening and tags.find_roles("verdict"))
    if is_gated and not (
        spans or sentence.mentions or sentence.unmatched or states_decision or tags.find_roles("target")
    ):
        spans = [Span("claim", 0, len(sentence.text))]  # nothing in the sentence can be checked
    for span in spans:
        claim = sentence.get_phrase(span).strip(" ,.;:—")
        if len(get_content_stems(claim)) > 1 and not is_speculative(sentence.text[: span.end]):
            detail = f'The evidence does not show this: "{claim}".'
            yield Finding(kind="unsupported", quote=sentence.quote, detail=detail)
