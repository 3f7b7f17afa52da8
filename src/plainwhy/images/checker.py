"""Check a CFstory's text against its evidence. A sentence that cannot be parsed is a finding."""

import re
from collections.abc import Callable, Iterator

from plainwhy.images.segment_map import BACKGROUND, COLORS, pluralize
from plainwhy.images.templates import GUESS_PREFIX, build_guess_sentence, format_percent, format_segments, quote_class
from plainwhy.images.types import ImageEvidence, PictureExplanation
from plainwhy.stories.explanation import Finding, FindingKind
from plainwhy.stories.sentences import split_sentences

_HEDGE = re.compile(r"\b(may|might|could|perhaps|maybe|possibly)\b")
# Words with which a guess could restate or negate the measured facts.
_FORBIDDEN_WORDS = re.compile(
    r"\b(not|no|never|cannot|without|despite|ignor\w+|irrelevant|unrelated|unimportant|blur\w*|remov\w+|confiden\w+"
    r"|(?:in)?correct\w*|wrong\w*|rightly|mistak\w+|misclass\w+|certain\w*|definitely|clearly|prov(?:es?|en))\b|n['’]t\b"
)
_MARKUP = re.compile(r"[<>{}\[\]*#`\\|]|https?:|www\.")


def check_guess(guess: str, evidence: ImageEvidence, *, saw_image: bool = False) -> Finding | None:
    """Return a finding unless `guess` is hedged and consistent with the evidence. Its truth cannot be checked."""

    def build_finding(kind: FindingKind, detail: str) -> Finding:
        return Finding(kind=kind, quote=guess, detail=detail)

    text = guess.casefold().replace("gray", "grey")
    blurred_labels, class_name = (
        {segment.label for segment in evidence.blurred_segments},
        evidence.names[evidence.decision],
    )
    if not _compile_mention(class_name).search(text):
        return build_finding("outcome", "It does not name the class.")
    if not blurred_labels or not all(_compile_mention(label).search(text) for label in blurred_labels):
        return build_finding("counterfactual", "It does not name the part that was blurred.")
    remainder = text
    for phrase in sorted(
        {class_name, *blurred_labels, *(segment.name for segment in evidence.blurred_segments)}, key=len, reverse=True
    ):
        remainder = _compile_mention(phrase).sub(" ", remainder)
    if (
        not _HEDGE.search(remainder)
        or _FORBIDDEN_WORDS.search(remainder)
        or _MARKUP.search(remainder)
        or not guess.endswith((".", '."', ".”"))
    ):
        return build_finding("unclear", "It is not one plain, hedged guess.")
    if class_name.casefold() not in blurred_labels and len(_compile_mention(class_name).findall(text)) > 2:
        return build_finding("unclear", "It explains the class by itself.")
    if re.search(r"\d", remainder):
        return build_finding("value", "It gives a number.")
    if _compile_mention(evidence.names[evidence.counterfactuals[0].decision]).search(remainder):
        return build_finding("outcome", "It names the class of the blurred picture.")
    blurred_names = {name for counterfactual in evidence.counterfactuals for name in counterfactual.segments}
    decisive_labels = {segment.label for segment in evidence.segments if segment.name in blurred_names}
    irrelevant_labels = {segment.label for segment in evidence.segments} - decisive_labels
    if any(_compile_mention(label).search(remainder) for label in irrelevant_labels):
        return build_finding("invented", "It names a part whose blurring left the class as it was.")
    colors = {color for segment in evidence.blurred_segments for color in segment.colour.split(" and ")}
    if not saw_image and any(_compile_mention(color).search(remainder) for color in COLORS - colors):
        return build_finding("invented", "It names a colour that the part does not have.")
    return None


def contains_mention(text: str, phrase: str) -> bool:
    return bool(_compile_mention(phrase).search(text.casefold().replace("gray", "grey")))


def _compile_mention(phrase: str) -> re.Pattern[str]:
    phrase = phrase.casefold().replace("gray", "grey")
    forms = (r"[\W_]*".join(re.findall(r"[^\W_]+", form)) for form in (pluralize(phrase), phrase))
    return re.compile(rf"\b(?:{'|'.join(forms)})\b")


def check_image_story(explanation: PictureExplanation) -> list[Finding]:
    findings: list[Finding] = []
    stated_topics = set()
    rules = list(_iter_sentence_rules(explanation))
    for sentence in split_sentences(explanation.story):
        if explanation.blurred_segments and sentence == build_guess_sentence(explanation, None).text:
            continue  # the template guess, whose labels may be any words
        if sentence.startswith(GUESS_PREFIX):
            guess = sentence.removeprefix(GUESS_PREFIX)
            findings += filter(None, [check_guess(guess, explanation, saw_image=explanation.saw_picture)])
            continue
        for topic, kind, pattern, is_correct in rules:
            if match := re.fullmatch(pattern, sentence):
                stated_topics.add(topic)
                if not is_correct(*match.groups()):
                    findings.append(Finding(kind=kind, quote=sentence, detail="The evidence says otherwise."))
                break
        else:
            findings.append(Finding(kind="unclear", quote=sentence, detail="It is neither a fact nor a marked guess."))
    required_topics = ("class", "blurring" if explanation.counterfactuals else "none found")
    return findings + [
        Finding(kind="omitted", detail=f"It leaves out: {topic}.")
        for topic in required_topics
        if topic not in stated_topics
    ]


def _iter_sentence_rules(evidence: ImageEvidence) -> Iterator[tuple[str, FindingKind, str, Callable[..., bool]]]:
    """Yield each permitted sentence as its topic, finding kind, pattern, and a predicate on the matched groups."""
    class_name = quote_class(evidence, evidence.decision)
    counterfactuals = evidence.counterfactuals
    single_segments = [
        counterfactual.segments[0] for counterfactual in counterfactuals[1:] if len(counterfactual.segments) == 1
    ]

    def is_blur_statement_correct(
        segments_text: str, new_class: str, old_class: str, verb: str, remaining: str
    ) -> bool:
        matches = [
            counterfactual
            for counterfactual in counterfactuals[:1]
            if (segments_text, new_class)
            == (format_segments(counterfactual.segments), quote_class(evidence, counterfactual.decision))
        ]
        return old_class == class_name and any(
            item.decision != evidence.decision
            and remaining == format_percent(item.remaining)
            and (verb == "is" or item.remaining < evidence.score)
            for item in matches
        )

    yield (
        "class",
        "outcome",
        r"The model classed this picture as (“.*”), with (.+) confidence\.",
        lambda *groups: groups == (class_name, format_percent(evidence.score)),
    )
    yield (
        "truth",
        "outcome",
        r"It should have said (“.*”)\.",
        lambda truth_text: truth_text == " or ".join(quote_class(evidence, item) for item in evidence.truth),
    )
    yield (
        "blurring",
        "counterfactual",
        r"With (.+) blurred and nothing else changed, it says (“.*”) instead, and its confidence in (“.*”) "
        r"(falls to|is) (.+)\.",
        is_blur_statement_correct,
    )
    yield (
        "background",
        "value",
        r"The background here is everything but (.+)\.",
        lambda objects_text: (
            objects_text
            in (
                format_segments(segment.name for segment in evidence.segments if segment.name != BACKGROUND),
                "the things that we could pick out",
            )
        ),
    )
    yield (
        "area",
        "value",
        r"That blurs (.+) of the picture, so it says little about which detail matters\.",
        lambda share: share == format_percent(sum(segment.share for segment in evidence.blurred_segments)),
    )
    yield (
        "no single part",
        "counterfactual",
        r"Blurring any one part alone was not enough\.",
        lambda: all(segment.decision == evidence.decision for segment in evidence.segments),
    )
    yield (
        "others",
        "counterfactual",
        r"Blurring (.+) changes its answer too\.",
        lambda segments_text: (
            bool(single_segments)
            and segments_text
            in (
                " or ".join(f"just the {name}" for name in single_segments),
                f"any one of {len(single_segments)} other parts",
            )
        ),
    )
    yield (
        "close call",
        "value",
        r"It was a close call to begin with, as (“.*”) had (.+)\.",
        lambda *groups: groups == (quote_class(evidence, evidence.runner_up), format_percent(evidence.runner_up_score)),
    )
    yield (
        "none found",
        "counterfactual",
        r"(?:It gave the same answer for each of the (\d+) partly blurred copies that we tried, so we can name no "
        r"part as the"
        r"|We found no separate parts in it, so there was nothing to blur and we can name no) reason\.",
        lambda tried_count: not counterfactuals and int(tried_count or 0) == evidence.tried,
    )
