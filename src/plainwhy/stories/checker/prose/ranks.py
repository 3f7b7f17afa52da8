"""Check claims about the size of an effect: that it is the largest, larger than another, negligible or absent."""

from collections.abc import Iterator

from plainwhy.evidence.types import Contribution
from plainwhy.stories.checker.prose.sentence import Mention, Sentence
from plainwhy.stories.checker.prose.text import compile_pattern, get_content_stems
from plainwhy.stories.checker.types import Statement
from plainwhy.stories.checker.verifier import outweighs
from plainwhy.stories.explanation import Finding

_ORDINALS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5}
_SUPERLATIVE = compile_pattern(rf"""
    (?<!one of )\b(?:the|its|their|your) (?:single |by far )?(?:(?P<ordinal>{"|".join(_ORDINALS)})[ -])?
    (?:most (?:influential|important|significant|impactful|decisive|critical)|main|primary|chief|dominant|top|biggest
    |largest|strongest|greatest)
    (?: \w+)? (?:factor|feature|reason|driver|contributor|contribution|influence|impact|effect)\b
    |\b(?:matter|count|weigh|help|hurt)\w*(?: \w+){{0,2}}? (?:the )?most\b(?! of| \w+ (?:factor|feature))
""")
_COMPARATIVE = compile_pattern(r"""
    \b(?:(?:matter|count|weigh|contribut)\w*(?: \w+)? (?:more|(?P<less>less))(?: \w+)?
    |(?:more|bigger|larger|greater|stronger|(?P<smaller>less|smaller|weaker))
    [ ](?:important|influential|significant|impactful|effect|impact|influence|role|weight)) than\b
    |(?P<negated>(?:\bnot|n't|\bnone|insufficient|unable|\bfail\w*)(?: \w+){0,4}? )?
    (?P<partial>(?:part\w+|nearly|almost) )?
    \b(?:outweigh|overshadow|overr[io]d|overc[ao]m|overpower|eclips)\w*(?P<passive>(?: \w+ly)? by)?
""")
_COPULA = compile_pattern(r"[^,;]*?(?:\b(?:was|is|being|c[ao]mes? from)\b|:)")
_CLAUSE_END = compile_pattern(r"[;:]|\b(?:but|while|whereas|although|though|despite)\b|$")
_MIN_PROBABILITY = 0.7


def check_ranks(sentence: Sentence, ranked: list[Contribution]) -> Iterator[Statement | Finding]:
    """`ranked` holds every contribution, largest first."""
    yield from _check_superlative(sentence, ranked)
    yield from _check_comparison(sentence)
    for mention in sentence.list_asserted():
        item, effects = mention.item, sentence.get_effects(mention)
        if mention.confidence * effects["absent"] > _MIN_PROBABILITY:
            if abs(item.contribution) > max(abs(ranked[0].contribution) / 10, item.noise):
                yield Finding(kind="direction", feature=item.feature, quote=sentence.quote, detail="It had an effect.")
        elif mention.confidence * effects["negligible"] > _MIN_PROBABILITY:
            yield Statement(item.feature, sentence.quote, weight="minor")


def _find_next_group(sentence: Sentence, start: int) -> list[Mention]:
    """Return the first mention after offset `start` in the same clause, with those that are listed with it."""
    clause_end = next(_CLAUSE_END.finditer(sentence.text, start)).start()
    group: list[Mention] = []
    for mention in sentence.list_asserted():
        if start <= mention.start < clause_end:
            if group and get_content_stems(sentence.text[group[-1].end : mention.start]):
                break
            group.append(mention)
    return group


def _check_superlative(sentence: Sentence, ranked: list[Contribution]) -> Iterator[Statement | Finding]:
    claim = _SUPERLATIVE.search(sentence.text)
    if not claim or sentence.tags.get_modality(*claim.span()) != "asserted":
        return
    copula = _COPULA.match(sentence.text, claim.end())
    subjects = _find_next_group(sentence, copula.end()) if copula else []
    subjects = subjects or sentence.find_last_group(claim.start())
    if len(subjects) != 1 or subjects[0].confidence < _MIN_PROBABILITY:
        return
    item, rank = subjects[0].item, _ORDINALS.get((claim["ordinal"] or "").lower(), 1)
    if rank == 1:
        yield Statement(item.feature, sentence.quote, weight="main")
        return
    # A rank may count all features, or only those of the same sign.
    same_sign = [other for other in ranked if other.contribution * item.contribution > 0]
    holders = [items[rank - 1] for items in (ranked, same_sign) if len(items) >= rank]
    if all(outweighs(holder, item) or outweighs(item, holder) for holder in holders):
        detail = f"It is number {ranked.index(item) + 1} by weight."
        yield Finding(kind="rank", feature=item.feature, quote=sentence.quote, detail=detail)


def _check_comparison(sentence: Sentence) -> Iterator[Finding]:
    claim = _COMPARATIVE.search(sentence.text)
    if not claim or claim["partial"] or sentence.tags.get_modality(*claim.span()) != "asserted":
        return
    larger, smaller = sentence.find_last_group(claim.start()), _find_next_group(sentence, claim.end())
    if claim["less"] or claim["smaller"] or bool(claim["passive"]) != bool(claim["negated"]):
        larger, smaller = smaller, larger
    if any(mention.kind == "pronoun" for mention in larger):
        return  # its antecedent may be a longer list
    # The sums are unknown if the sentence also names something that is no single feature.
    is_complete = not sentence.unmatched and not sentence.tags.find_roles("summary")
    if not (larger and smaller and is_complete) or min(m.confidence for m in larger + smaller) < _MIN_PROBABILITY:
        return
    noise = sum(mention.item.noise for mention in larger + smaller)
    larger_sum, smaller_sum = (
        abs(sum({mention.item.feature: mention.item.contribution for mention in group}.values()))
        for group in (larger, smaller)
    )
    if larger_sum + noise < smaller_sum:
        detail = f"{' and '.join(mention.item.feature for mention in smaller)} weighs more."
        yield Finding(kind="rank", feature=larger[0].item.feature, quote=sentence.quote, detail=detail)
