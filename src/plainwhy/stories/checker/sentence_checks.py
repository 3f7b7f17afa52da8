"""Compare what one parsed sentence claims with the evidence. This shares no code with the renderer."""

from collections.abc import Sequence

from plainwhy.evidence.types import Contribution, Counterfactual, ValueContext
from plainwhy.stories import margins
from plainwhy.stories.checker.grammar import Node
from plainwhy.stories.checker.types import CheckInput, Statement
from plainwhy.stories.checker.value_checks import VALUE_TOLERANCE, ValueChecker
from plainwhy.stories.checker.verifier import get_sign, is_minor, outweighs, select_by_sign
from plainwhy.stories.explanation import Finding, FindingKind

# The kinds of sentence, each with its letter in the reader's order of sentences.
SENTENCE_TAGS = {
    kind: tag
    for tag, kinds in {
        "D": "decision close clear estimate_above estimate_below estimate_near",
        "M": "other_decision other_score",
        "U": "unexplained",
        "F": "main lead equal",  # the first reason
        "R": "next further minor equal_next theme pair",
        "W": "counterweight insufficient near slight",
        "N": "no_reason",
        "C": "position position_and_trend trend reversal interaction comparison cause rate average",
        "A": "assumption",
        "S": "unsupported outweighed_together many_small largest outweighed outweighed_by_rest",
        "I": "what_if what_if_several what_if_derived what_if_supplied no_what_if no_advice proven_none",
        "G": "interval",
    }.items()
    for kind in kinds.split()
}
NONE_FOUND_KEYS = ("no_what_if", "no_advice", "proven_none")
EFFECT_GROUPS = ("effect", "top_effect", "slight_effect")
_POSITION_GROUPS = ("aside", "tail", "position", "comparison", "extreme")
_CONTEXT_GROUPS = {*_POSITION_GROUPS, "cause", "side", "weight", "tendency", "sentence", "context"}
_CLASS_GROUPS = ("result", "verb", "would", "observed")


def _get_side_sign(key: str) -> int:
    return 1 if key.endswith(("high", "long", "old", "many")) else -1


class SentenceChecker:
    """Checks one parse of one sentence. `mentioned` holds the earlier reasons; `referent` is what "that" means."""

    def __init__(
        self,
        node: Node,
        case: CheckInput,
        values: ValueChecker,
        mentioned: Sequence[Contribution],
        referent: Contribution | None,
        counterfactual: Counterfactual | None = None,
    ) -> None:
        self.node, self.case, self.values, self.mentioned, self.referent = node, case, values, mentioned, referent
        self.features, self.tag = values.vocabulary.features, SENTENCE_TAGS[node.key]
        self.side = margins.get_side(case)
        self.findings: list[Finding] = []
        self.statements: list[Statement] = []
        self.items: list[Contribution] = []  # the facts that it states
        self.counterfactual = counterfactual  # the one that it, or else an earlier sentence, states

    def check(self) -> "SentenceChecker":
        if self.tag in "FRW":
            self._check_reasons()
        elif self.tag == "C":
            self.require(self.referent, "unclear", "It follows no single reason.")
            if self.referent:
                self._check_contexts(self.node, self.referent)
        elif self.tag == "S":
            self._check_summary()
        elif self.tag == "I":
            self._check_what_if()
        elif self.tag == "G":
            self.require(self._matches_interval(), "counterfactual", "No verified interval says this.")
        elif self.tag in "DM":
            self.require(self._matches_decision(), "outcome", "It differs from the model's result.")
        elif self.tag == "N":
            self.require(not any(map(get_sign, self.case.contributions)), "direction", "Some features had an effect.")
        return self

    def require(self, is_valid: object, kind: FindingKind, detail: str, item: Contribution | None = None) -> None:
        if not is_valid:
            self.findings.append(Finding(kind=kind, feature=item and item.feature, quote=self.node.text, detail=detail))

    def _find_item(self, node: Node) -> Contribution | None:
        """Return the contribution that a fact, a change or a name is about."""
        if node.payload is None:
            return self._find_item(node["name" if "name" in node.children else "description"])
        return next((item for item in self.case.contributions if item.feature == node.payload.feature), None)

    def _matches_classes(self, node: Node, name: object) -> bool:
        """Return whether `node`, or else each of its slots that names a class, names `name`."""
        nodes = [child for slot, child in node.children.items() if slot in _CLASS_GROUPS] or [node]
        return all(self.values.matches_class(child, name) for child in nodes)

    def _matches_decision(self) -> bool:
        node, case, values, recorded = self.node, self.case, self.values, self.case.recorded
        if node.key == "other_decision":
            return bool(recorded and recorded.decision) and all(
                values.matches_class(node[slot], name)
                for slot, name in (("result", case.decision), ("other_result", recorded and recorded.decision))
            )
        if node.key == "other_score":
            scores = (("amount", case.score), ("other_amount", recorded and recorded.score))
            return all(
                values.matches_amount(node[slot], score or 0, tolerance=VALUE_TOLERANCE) for slot, score in scores
            )
        if node.key.startswith("estimate") or case.units == "target":
            return node.key.startswith("estimate") and case.units == "target" and self._matches_estimate()
        verdict = node["verdict"]
        return (
            self._matches_classes(verdict, case.decision)
            and ("other_result" not in verdict.children or values.matches_class(verdict["other_result"], case.outcome))
            and node.key in ("decision", margins.get_closeness(case))
            and self._matches_score(node["score"])
        )

    def _matches_estimate(self) -> bool:
        node, base = self.node, self.case.base or 0
        difference = (self.case.output or 0) - base
        estimate = self.case.decision
        if not (isinstance(estimate, int | float) and self.values.matches_estimate(node["amount"], estimate)):
            return False
        if node.key == "estimate_near":
            return margins.is_near_baseline(self.case)
        return self.values.matches_estimate(node["other_amount"], base) and (node.key == "estimate_above") == (
            difference > 0
        )

    def _matches_score(self, node: Node) -> bool:
        case, values = self.case, self.values
        if node.key == "none":
            return True
        score, half_unit = values.parse_number(node["amount"])
        return (
            abs(score - (case.score or 0)) <= min(half_unit, 0.005) + 1e-12
            and values.matches_class(node["result"], case.outcome)
            and (
                node.key == "alone"
                or values.matches_amount(node["other_amount"], case.threshold or 0, tolerance=VALUE_TOLERANCE)
            )
        )

    def _check_reasons(self) -> None:
        kind, nodes = self.node.key, self.node.walk()
        signs = {self.values.get_effect_sign(node, self.case) for node in nodes if node.group in EFFECT_GROUPS}
        self.require(0 not in signs, "direction", "Its effect does not fit this decision.")
        # Its linking words also say which side it is on.
        signs |= set() if kind == "lead" else {-self.side if self.tag == "W" else self.side}
        is_slight = any(
            node.group == "slight_effect" or (node.group, node.key) == ("any_effect", "slight") for node in nodes
        )
        for node in nodes:
            if node.group == "fact":
                self._check_fact(node, signs, is_slight=is_slight or kind in ("minor", "slight"))
            elif self.items and node.group in _CONTEXT_GROUPS:
                self._check_context(node, self.items[-1])
        if not self.findings:
            self._check_relation()

    def _check_fact(self, node: Node, signs: set[int], *, is_slight: bool) -> None:
        if not (item := self._find_item(node)):
            self.require(False, "invented", "The model did not use this.")
            return
        self.require(id(item) not in map(id, (*self.mentioned, *self.items)), "rank", "It repeats a reason.", item)
        self.items.append(item)
        if node.payload and node.payload.values:
            value_agrees = node.payload.values == (item.value,)
        else:
            value_agrees = node.key == "missing" and item.value is None
        if "value" in node.children:
            value_agrees = self.values.matches_value(
                node["value"], self.features[item.feature], item.value, rounded=item.rounded
            )
        self.require(
            value_agrees,
            "value",
            f"Its value is {item.label or ('missing' if item.value is None else item.value)}.",
            item,
        )
        self.require(signs == {get_sign(item)}, "direction", "It gives another effect than the evidence.", item)
        if is_slight:
            reference = next(iter(select_by_sign(self.case.contributions, self.side)), item)
            self.require(is_minor(item, reference=reference), "rank", "It weighs too much to be called small.", item)
        is_top = self.node.key == "main" or any(child.group == "top_effect" for child in self.node.walk())
        self.statements += [
            Statement(
                item.feature, self.node.text, 1 if sign > 0 else -1, value_agrees or None, "main" if is_top else None
            )
            for sign in sorted(signs - {0})
        ]

    def _check_relation(self) -> None:
        kind, first, last = self.node.key, self.items[0], self.items[-1]
        if kind in ("equal", "equal_next"):
            self.require(margins.are_about_equal(first, last), "rank", "They do not weigh about the same.", last)
        if kind == "theme":
            themes = {
                self.features[name].theme for name in (first.feature, last.feature, self.node["theme"].payload.feature)
            }
            self.require(len(themes) == 1, "invented", "They do not share this theme.", last)
        if kind in ("main", "insufficient", "near"):
            self.require(margins.is_supported(self.case), "rank", "On balance the features push the other way.", first)
        if kind == "near":
            self.require(margins.is_almost_enough(first, self.case), "rank", "It did not come near.", first)

    def _check_contexts(self, root: Node, item: Contribution) -> None:
        for node in root.walk():
            if node.group in _CONTEXT_GROUPS:
                self._check_context(node, item)

    def _check_context(self, node: Node, item: Contribution) -> None:
        group, key, context = node.group, node.key, item.context
        if group in ("comparison", "cause", "side") and node.payload and node.payload.feature != item.feature:
            self.require(False, "invented", "This is said of another feature.", item)
        elif group == "cause":
            self.require(
                (key == "positive") == (item.contribution > 0), "direction", "It explains the opposite effect.", item
            )
        elif group == "weight" and key == "stated":
            is_valid = self.values.matches_amount(node["amount"], item.contribution, tolerance=0.0501)
            self.require(is_valid, "value", "Its contribution differs from the evidence.", item)
        elif group in _POSITION_GROUPS and key != "none":
            self.require(
                context and self._matches_position(node, context),
                "value",
                "Its position in the background differs.",
                item,
            )
        elif group == "tendency":
            self.require(
                context and self._matches_tendency(node, context), "direction", "The model's trend differs.", item
            )
        elif group in ("sentence", "context") and key in ("rate", "average", "more_often", "less_often"):
            self.require(
                context and self._matches_rates(node, context),
                "value",
                "Its comparison with the background differs.",
                item,
            )

    def _matches_position(self, node: Node, context: ValueContext) -> bool:
        if node.key == "typical" or not context.is_quantile:
            return node.key == "typical" and context.is_typical
        if (_get_side_sign(node.key) > 0) != (context.kind == "above"):
            return False
        if "tenths" in node.children:
            tenths = int(node["tenths"].key)
            return tenths <= context.share * 10 + 1e-9 < (tenths + 1 if tenths < 9 else 11)
        return node.group == "extreme" or (
            margins.is_unusual(context) if node.key.startswith("very") else context.share > 0.5
        )

    def _matches_tendency(self, node: Node, context: ValueContext) -> bool:
        side = _get_side_sign(node["side"].key)
        exception = {"reversal": "reverses", "interaction": "interacts"}.get(self.node.key)
        if exception and (context.pattern != exception or (side > 0) != (context.kind == "above")):
            return False
        is_concealed = not exception and context.pattern in ("reverses", "interacts")
        return (
            bool(context.trend)
            and not is_concealed
            and self.values.get_effect_sign(node, self.case) == side * context.trend
        )

    def _matches_rates(self, node: Node, context: ValueContext) -> bool:
        if context.overall is None or (node.key == "average") != (context.kind == "average"):
            return False
        if node.key == "average":
            return all(
                map(
                    self.values.matches_estimate,
                    (node["amount"], node["other_amount"]),
                    (context.share, context.overall),
                )
            )
        predicate = node["predicate"]
        if not predicate.key.startswith(context.kind) or not self._matches_classes(predicate, context.about):
            return False
        if node.key != "rate":
            return (node.key == "more_often") == (context.share > context.overall)
        return self._matches_rate(node["share"], context.share) and self._matches_rate(node["overall"], context.overall)

    def _matches_rate(self, node: Node, rate: float) -> bool:
        if node.key in ("under", "over"):
            return rate < 0.1 if node.key == "under" else rate > 0.9
        if "number" in node.children:
            percent, half_unit = self.values.parse_number(node)
            return abs(percent - 100 * rate) <= half_unit + 1e-6
        return abs((5 if node.key == "half" else int(node["tenths"].key)) - 10 * rate) <= 0.5 + 1e-6

    def _check_summary(self) -> None:
        node, case, side = self.node, self.case, self.side
        is_unsupported = node.key == "unsupported"
        signs = {self.values.get_effect_sign(child, self.case) for child in node.walk() if child.group in EFFECT_GROUPS}
        is_valid = is_unsupported != margins.is_supported(case) and signs <= {-side if is_unsupported else side}
        self.require(is_valid, "direction", "The balance of the features is misstated.")
        found = [self._find_item(child) for child in node.walk() if child.group == "name"]
        items = [item for item in found if item and item in self.mentioned]
        if len(items) < len(found):
            self.require(False, "invented", "It speaks of something that the story's reasons do not.")
            return
        loser = items.pop() if node.key.startswith("outweighed") else None
        is_valid = all(get_sign(item) == side for item in items) and (loser is None or get_sign(loser) == -side)
        self.require(is_valid, "direction", "It puts a feature on the wrong side.")
        supporting, opposing = (select_by_sign(case.contributions, sign) for sign in (side, -side))
        is_valid = len(set(map(id, items))) == len(items) and not any(map(outweighs, supporting, items))
        if node.key == "outweighed_together":
            is_valid = all(item is loser or (loser and outweighs(loser, item)) for item in case.contributions)
        elif node.key == "many_small":
            is_valid = margins.is_outweighed_by_rest([item for item in self.mentioned if get_sign(item) == side], case)
        elif node.key == "largest":
            is_valid &= not any(outweighs(item, items[-1]) for item in opposing)
        elif loser and items:
            is_valid &= sum(abs(item.contribution) for item in items) > abs(loser.contribution)
        self.require(is_valid, "rank", "The evidence does not weigh them so.")

    def _check_what_if(self) -> None:
        case = self.case
        if self.node.key in NONE_FOUND_KEYS:
            # Only "no_advice" allows for a change that alters the result, but is poor advice.
            has_nearest = case.nearest_counterfactual is not None
            is_valid = case.searched and not case.counterfactuals and (self.node.key == "no_advice" or not has_nearest)
            is_valid &= self.node.key != "proven_none" or case.none_proven
        else:
            self.counterfactual = next(filter(self._matches_counterfactual, self.case.counterfactuals or []), None)
            is_valid = self.counterfactual is not None
        self.require(is_valid, "counterfactual", "No rescored counterfactual says this.")

    def _matches_interval(self) -> bool:
        counterfactual = self.counterfactual
        if not (counterfactual and counterfactual.interval) or self.case.units == "target":
            return False
        (name, value), *others = counterfactual.feature_changes.items()
        low, high = counterfactual.interval
        return (
            not (others or isinstance(value, str))
            and low <= float(value) <= high
            and self.values.matches_value(self.node["value"], self.features[name], low, exact=True)
            and self.values.matches_value(self.node["other_value"], self.features[name], high, exact=True)
        )

    def _matches_counterfactual(self, counterfactual: Counterfactual) -> bool:
        changes, outcome = counterfactual.feature_changes, self.node["outcome"]
        if not changes.keys() <= self.features.keys():
            return False
        unstated = {name: value for name, value in changes.items() if not self.features[name].formula}
        if self.node.key != "what_if_derived" and len(unstated) < len(changes):
            return False
        for node in (node for node in self.node.walk() if node.group in ("change", "supplied")):
            if not (item := self._find_item(node)) or (value := unstated.pop(item.feature, None)) is None:
                return False
            if "value" in node.children:
                is_stated = self.values.matches_value(node["value"], self.features[item.feature], value, exact=True)
            else:
                is_stated = node.payload.values == (value,)
            if node.key in ("raised", "lowered"):
                are_numbers = isinstance(value, int | float) and isinstance(item.value, int | float)
                is_stated &= are_numbers and (node.key == "raised") == (float(value) > float(item.value or 0))
            if "supplied" in (node.group, node.key):
                is_stated &= item.value is None
            if not is_stated:
                return False
        if outcome.key == "estimate" or self.case.units == "target":
            return (
                not unstated
                and outcome.key == "estimate"
                and self.values.matches_estimate(outcome["amount"], counterfactual.score)
            )
        return not unstated and self._matches_classes(outcome, counterfactual.decision)
