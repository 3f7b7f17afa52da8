"""Compare the statements parsed from a story with the evidence."""

from collections.abc import Iterator
from itertools import pairwise

from pydantic import BaseModel

from plainwhy.evidence.types import Contribution, is_mismatch
from plainwhy.stories.checker.types import CheckInput, ParsedStory, Statement
from plainwhy.stories.explanation import Finding


class Agreement(BaseModel):
    """Shares of the story's features that are correct. Invented and omitted features count as incorrect."""

    rank: float | None
    sign: float | None
    value: float | None


class StoryVerdict(BaseModel):
    ok: bool
    findings: list[Finding]
    agreement: Agreement

    def merge(self, other: "StoryVerdict") -> "StoryVerdict":
        seen_keys = {(finding.kind, finding.feature) for finding in self.findings}
        findings = self.findings + [
            finding for finding in other.findings if (finding.kind, finding.feature) not in seen_keys
        ]
        return StoryVerdict(ok=not findings, findings=findings, agreement=self.agreement)


def get_sign(item: Contribution) -> int:
    """Return the contribution's sign, or 0 if it is within the sampling noise."""
    return 0 if abs(item.contribution) <= item.noise else (1 if item.contribution > 0 else -1)


def outweighs(larger: Contribution, smaller: Contribution) -> bool:
    """Return whether `larger` exceeds `smaller` in magnitude by more than their sampling noise."""
    # The relative tolerance of 1e-9 absorbs floating-point error.
    return abs(larger.contribution) - abs(smaller.contribution) > larger.noise + smaller.noise + 1e-9 * abs(
        larger.contribution
    )


def is_minor(item: Contribution, *, reference: Contribution) -> bool:
    return abs(item.contribution) < abs(reference.contribution) / 2 and outweighs(reference, item)


def select_by_sign(contributions: list[Contribution], sign: int) -> list[Contribution]:
    """Return the contributions with `sign`, largest first."""
    return sorted((item for item in contributions if get_sign(item) == sign), key=lambda item: -abs(item.contribution))


def verify_reading(case: CheckInput, parsed: ParsedStory) -> StoryVerdict:
    findings = list_findings(case, parsed)
    return StoryVerdict(ok=not findings, findings=findings, agreement=_compute_agreement(case, parsed, findings))


def list_findings(case: CheckInput, parsed: ParsedStory) -> list[Finding]:
    evidence = {item.feature: item for item in case.contributions}
    findings = [*parsed.findings]
    # The prompts for these story types ask for reasons in order of weight.
    is_ordered = parsed.ordered or case.story_type in ("whole", "baseline")
    for statement in parsed.statements:
        findings += _check_statement(statement, evidence[statement.feature], case, strict=is_ordered)
    if is_ordered:
        findings += _check_order(parsed, evidence)
    if case.story_type != "counterfactual" and not is_mismatch(case.recorded):
        findings += _check_omissions(case, [evidence[name] for name in parsed.features], strict=is_ordered)
    return list({(finding.kind, finding.feature, finding.quote): finding for finding in findings}.values())


def _check_statement(statement: Statement, item: Contribution, case: CheckInput, *, strict: bool) -> Iterator[Finding]:
    def build_finding(kind: str, detail: str) -> Finding:
        return Finding.model_validate(
            {"kind": kind, "feature": item.feature, "quote": statement.quote, "detail": detail}
        )

    if statement.sign is not None and statement.sign != get_sign(item):
        actual_effect = {1: "pushes towards", -1: "pushes away from", 0: "has no clear effect on"}[get_sign(item)]
        yield build_finding("direction", f'It {actual_effect} "{case.outcome}".')
    if statement.value_agrees is False:
        yield build_finding("value", f"Its value is {item.label or ('missing' if item.value is None else item.value)}.")
    if statement.weight == "main" and (
        same_sign := [other for other in select_by_sign(case.contributions, get_sign(item)) if other is not item]
    ):
        if outweighs(same_sign[0], item):
            yield build_finding("rank", f"{same_sign[0].feature} weighs more.")
        elif strict and not outweighs(item, same_sign[0]):
            yield build_finding("rank", f"It is too close to {same_sign[0].feature} to be called the main reason.")
    if statement.weight == "minor" and not any(outweighs(other, item) for other in case.contributions):
        yield build_finding("rank", "No feature weighs more.")


def _check_order(parsed: ParsedStory, evidence: dict[str, Contribution]) -> Iterator[Finding]:
    first_mentions: dict[str, Statement] = {}
    for statement in parsed.statements:
        first_mentions.setdefault(statement.feature, statement)
    for sign in (1, -1):
        statements = [statement for name, statement in first_mentions.items() if get_sign(evidence[name]) == sign]
        for earlier, later in pairwise(statements):
            if outweighs(evidence[later.feature], evidence[earlier.feature]):
                detail = f"It weighs more than {earlier.feature}, which comes first."
                yield Finding(kind="rank", feature=later.feature, quote=later.quote, detail=detail)


def _check_omissions(case: CheckInput, mentioned_items: list[Contribution], *, strict: bool) -> Iterator[Finding]:
    """Report an omitted largest feature and, if `strict`, any feature that outweighs a mentioned one."""
    names = {item.feature for item in mentioned_items}
    largest = max(case.contributions, key=lambda item: abs(item.contribution), default=None)
    # Whatever outweighs a mentioned item also outweighs the one of its sign with the lowest upper bound.
    by_bound = sorted(mentioned_items, key=lambda item: -abs(item.contribution) - item.noise)
    weakest_by_sign = {get_sign(item): item for item in by_bound} if strict else {}
    for item in case.contributions:
        if item.feature in names or not (sign := get_sign(item)):
            continue
        is_skipped = sign in weakest_by_sign and outweighs(item, weakest_by_sign[sign])
        if is_skipped or (item is largest and all(outweighs(item, other) for other in mentioned_items)):
            yield Finding(kind="omitted", feature=item.feature, detail="It weighs more than features that are told.")


def _compute_agreement(case: CheckInput, parsed: ParsedStory, findings: list[Finding]) -> Agreement:
    unmatched_count = sum(finding.kind in ("invented", "omitted") for finding in findings)

    def compute_share(is_correct: list[bool]) -> float | None:
        return sum(is_correct) / (len(is_correct) + unmatched_count) if is_correct or unmatched_count else None

    def list_correct(names: set[str], kind: str) -> list[bool]:
        return [not any(finding.kind == kind and finding.feature == name for finding in findings) for name in names]

    evidence = {item.feature: item for item in case.contributions}
    rank_matches = []
    for sign in (1, -1):
        items = [evidence[name] for name in parsed.features if get_sign(evidence[name]) == sign]
        rank_matches += [
            not outweighs(expected, item) and not outweighs(item, expected)
            for item, expected in zip(items, select_by_sign(case.contributions, sign), strict=False)
        ]
    return Agreement(
        rank=compute_share(rank_matches),
        sign=compute_share(
            list_correct(
                {statement.feature for statement in parsed.statements if statement.sign is not None}, "direction"
            )
        ),
        value=compute_share(
            list_correct(
                {statement.feature for statement in parsed.statements if statement.value_agrees is not None}, "value"
            )
        ),
    )
