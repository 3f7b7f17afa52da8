"""Mutations that make a valid story false. They must stay independent of the checker's word lists."""

import re

DIRECTION_REPLACEMENTS = {
    "counted against you": [
        "helped you", "worked in your favour", "spoke well of you", "was a plus", "did not count against you",
        "never counted against you", "counted for you", "strengthened your case", "made no difference",
    ],
    "helped you": [
        "counted against you", "hurt you", "harmed your chances", "was a minus", "did not help you",
        "hardly helped you", "weighed against you", "failed to help you", "let you down",
    ],
    "counted in your favour": ["counted against you", "did not count in your favour", "made no difference"],
    "The main thing": ["The least thing", "Nothing"],
    "A smaller reason is": ["The main reason is", "What pulled the other way is", "It is irrelevant"],
    "Another reason is": ["On the other hand it is", "The biggest reason is", "No reason is"],
    "On the other hand": ["In addition", "On top of that"],
    "longer than": ["shorter than"], "shorter than": ["longer than"], "larger than": ["smaller than"],
    "smaller than": ["larger than"], "younger than": ["older than"], "older than": ["younger than"],
    "higher than": ["lower than"], "lower than": ["higher than"], "unusually": ["not"],
    "by a clear margin": ["though it was close"], "though it was close": ["by a clear margin"],
    "but not enough": ["and enough"], "tends to favour": ["tends to mark down"],
}  # fmt: skip
DETAIL_REPLACEMENTS = {
    " no ": " a ",
    " under ": " over ",
    " at least ": " at most ",
    " less than ": " more than ",
    " months": " years",
}
NUMBER_WORDS = ["one", "two", "three", "four", "six", "seven", "eight", "nine"]
INVENTED_FACTS = [
    "your income is too low",
    "you have a criminal record",
    "you live in a poor area",
    "you missed a payment",
]


def _get_reason_indices(record):
    return [index for index, sentence in enumerate(record.sentences) if sentence.claim]


def _get_sentence_texts(record):
    return [sentence.text for sentence in record.sentences]


def _replace_random_match(story, pattern, replacement, rng):
    matches = list(re.finditer(pattern, story))
    if not matches:
        return story
    match = rng.choice(matches)
    return story[: match.start()] + replacement(match[0]) + story[match.end() :]


def flip_direction(record, schema, rng):
    return _replace_random_match(
        record.story, "|".join(DIRECTION_REPLACEMENTS), lambda words: rng.choice(DIRECTION_REPLACEMENTS[words]), rng
    )


def change_number(record, schema, rng):
    def pick_other_number(number):
        if number in NUMBER_WORDS:
            return rng.choice([count for count in NUMBER_WORDS if count != number])
        value = int(number.replace(",", ""))
        return f"{rng.choice([value + 1, value * 2 + 1, value * 10 + 10, value + 12]):,}"

    return _replace_random_match(
        record.story, rf"\d[\d,]*\d|\d|\b(?:{'|'.join(NUMBER_WORDS)})(?= out of ten)", pick_other_number, rng
    )


def change_detail(record, schema, rng):
    return _replace_random_match(record.story, "|".join(DETAIL_REPLACEMENTS), DETAIL_REPLACEMENTS.get, rng)


def _get_fact(record, schema, index):
    name = record.sentences[index].features[0]
    feature = schema.features[name]
    item = next(item for item in record.contributions if item.feature == name)
    phrases = [level.says for level in feature.levels if level.value == item.value]
    return feature, phrases[0] if phrases else feature.says.format(value=item.label)


def _replace_fact(text, old, new):
    changed = re.sub(re.escape(old), new, text, flags=re.IGNORECASE)
    return changed[0].upper() + changed[1:]


def change_category(record, schema, rng):
    texts, index = _get_sentence_texts(record), rng.choice(_get_reason_indices(record))
    feature, fact = _get_fact(record, schema, index)
    if feature.levels:
        texts[index] = _replace_fact(texts[index], fact, rng.choice(feature.levels).says)
    return " ".join(texts)


def swap_sentences(record, schema, rng):
    texts, (first_index, second_index) = _get_sentence_texts(record), rng.choices(_get_reason_indices(record), k=2)
    texts[first_index], texts[second_index] = texts[second_index], texts[first_index]
    return " ".join(texts)


def swap_facts(record, schema, rng):
    texts, indices = _get_sentence_texts(record), rng.choices(_get_reason_indices(record), k=2)
    facts = [_get_fact(record, schema, index)[1] for index in indices]
    for index, old, new in zip(indices, facts, reversed(facts), strict=True):
        texts[index] = _replace_fact(texts[index], old, new)
    return " ".join(texts)


def add_feature(record, schema, rng):
    actual_values = {(item.feature, item.value) for item in record.contributions}
    false_facts = [
        level.says
        for name, feature in schema.features.items()
        for level in feature.levels
        if (name, level.value) not in actual_values
    ]
    fact = rng.choice([rng.choice(false_facts), rng.choice(INVENTED_FACTS)])
    texts, index = _get_sentence_texts(record), rng.choice(_get_reason_indices(record))
    endings = [f". Another reason is that {fact}.", f", and {fact}.", f", because {fact}.", f". Sadly, {fact}."]
    texts[index] = texts[index][:-1] + rng.choice(endings)
    return " ".join(texts)


def drop_first_reason(record, schema, rng):
    return " ".join(
        text for index, text in enumerate(_get_sentence_texts(record)) if index != _get_reason_indices(record)[0]
    )


def flip_outcome(record, schema, rng):
    return _replace_random_match(
        record.story, "declined|approved", {"declined": "approved", "approved": "declined"}.get, rng
    )


def widen_counterfactual(record, schema, rng):
    return record.story.replace(" and nothing else changed", rng.choice([" or less", " or anything near it"]))


CORRUPTIONS = [
    flip_direction, change_number, change_detail, change_category, swap_sentences, swap_facts, add_feature,
    drop_first_reason, flip_outcome, widen_counterfactual,
]  # fmt: skip


def generate_corruptions(records, schema, rng, count):
    """Yield `count` pairs of (corruption name, corrupted record)."""
    while count:
        record, corrupt = rng.choice(records), rng.choice(CORRUPTIONS)
        if (story := corrupt(record, schema, rng)) != record.story:
            count -= 1
            yield corrupt.__name__, record.model_copy(update={"story": story})
