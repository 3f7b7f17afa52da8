"""Complete a schema's voice with the decision's subject and class labels."""

from collections.abc import Mapping

from plainwhy.data.schema import VerdictWording, Voice
from plainwhy.errors import ConfigError
from plainwhy.evidence.settings import DecisionRule
from plainwhy.models.outputs import get_label_index
from plainwhy.models.predictor import Predictor

# Labels that complete "your application was ...", and whether that is good news.
_IS_WELCOME_BY_VERB = dict.fromkeys(
    ("approved", "accepted", "granted", "cleared", "shortlisted"), True
) | dict.fromkeys(("declined", "rejected", "denied", "refused", "referred", "flagged", "blocked"), False)
_CASES_BY_SUBJECT = {"application": "applicants"} | {
    subject: f"{subject}s" for subject in ("claim", "order", "payment", "request", "transaction")
}


def build_voice(predictor: Predictor, rule: DecisionRule, outcomes: Mapping[str, str]) -> Voice:
    """`outcomes` holds the dictionary's words for the target's values."""
    voice, classes = predictor.schema.voice, predictor.classes
    if not classes:
        if rule.class_labels:
            raise ConfigError("The model is a regression, so it has no classes. Leave out the class labels.")
        if not rule.about or voice.estimate != Voice().estimate:
            return voice
        return voice.model_copy(update={"about": rule.about, "estimate": f"estimate of the {rule.about}"})
    labels = dict(zip(classes, classes, strict=True))
    labels |= {classes[get_label_index(classes, name)]: label.strip() for name, label in rule.class_labels.items()}
    if len({label.casefold() for label in labels.values() if label}) < len(classes):
        raise ConfigError("Each class needs its own label. Write them as CLASS=LABEL,CLASS=LABEL.")
    if voice.verdicts or not (rule.about or rule.class_labels):
        return voice
    is_welcome = _resolve_welcome_classes(predictor, labels)
    outcomes = {**outcomes, **voice.outcomes}
    verdicts = {
        name: VerdictWording(
            welcome=is_welcome[name],
            observed=outcomes.get(name, ""),
            label=label.casefold() if label.casefold() in _IS_WELCOME_BY_VERB else label,
        )
        for name, label in labels.items()
    }
    subject = rule.about.rpartition(" ")[2]
    cases = _CASES_BY_SUBJECT.get(subject, voice.cases) if voice.cases == Voice().cases else voice.cases
    return voice.model_copy(update={"about": rule.about, "cases": cases, "verdicts": verdicts})


def _resolve_welcome_classes(predictor: Predictor, labels: dict[str, str]) -> dict[str, bool]:
    """Return whether each class is good news: by its label if that is a known verb, else by the adverse outcome."""
    by_verb = {name: _IS_WELCOME_BY_VERB.get(label.casefold()) for name, label in labels.items()}
    known = {value for value in by_verb.values() if value is not None}
    if None not in by_verb.values() or (len(labels) == 2 and known):
        return {name: True not in known if value is None else value for name, value in by_verb.items()}
    if predictor.outcome is None or predictor.is_outcome_implicit or len(labels) > 2:
        raise ConfigError(
            f"Nothing says which of {', '.join(labels.values())} is good news for the person. With two classes, give "
            "the adverse one as the outcome; otherwise write voice.verdicts in the schema."
        )
    return {name: index != predictor.outcome for index, name in enumerate(labels)}
