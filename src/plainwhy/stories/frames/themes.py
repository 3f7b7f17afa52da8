"""Find the subjects that the descriptions of several features share."""

import re
from collections import defaultdict

from plainwhy.data.schema import Schema

# Closed, since a shared word may be anything: "your current", "your total", "your week".
_THEME = re.compile(
    r"\b(credit lines?|credit cards?|alcohol consumption|educational support|blood pressure|loan|credit|account"
    r"|mortgage|property|family|mother|father|job|contract|vehicle|policy|charges|income|payments)\b(?!-)"
)
_PLURAL_THEMES = {"credit line": "credit lines", "credit card": "credit cards"}


def find_themes(schema: Schema) -> dict[str, list[str]]:
    """Return the features of each theme. A feature's theme is the first subject that its description names."""
    features_by_theme: defaultdict[str, list[str]] = defaultdict(list)
    for name, feature in schema.features.items():
        match = _THEME.search(feature.description)
        # In "partner's income", the income is not the reader's.
        if match and not re.search(
            r"['’]s? |“|\b(other|co-?\w+|spouse|partner|median|average|percent\w*) ",
            feature.description[: match.start()],
        ):
            theme = _PLURAL_THEMES.get(match[1], match[1])
            features_by_theme[f"{'your' if schema.voice.verdicts else 'the'} {theme}"].append(name)
    return {theme: names for theme, names in features_by_theme.items() if len(names) > 1}
