"""The labels that the tagger gives each token. Their order is that of the trained weights."""

# reason: a fact about the row. pronoun: refers to an earlier reason. summary: several unnamed reasons.
# target: what becomes more or less likely. verdict: the decision that the story states.
ROLES = ("other", "reason", "pronoun", "summary", "target", "verdict")
SUBJECT_ROLES = ("reason", "pronoun", "summary")

# What a reason's direction is relative to. target: "raised the risk of default". score: "raised the prediction".
# polar: "contributed positively". benefit: "helped". decision: "supported this decision". previous: "did the same".
FRAMES = ("target", "score", "polar", "benefit", "decision", "previous")
EFFECTS = ("described", "mattered", "negligible", "absent", *(frame + sign for frame in FRAMES for sign in "+-"))

# Whether a target or a verdict is good news, ignoring any negation.
VALENCES = ("neutral", "good", "bad")

# claim: a cause, or a general statement about the world. guess: speculation that the story marks as such.
# hypothetical: a what-if.
MODALITIES = ("asserted", "claim", "guess", "hypothetical")

# value: a feature's value in this row. effect: the size of an effect. score: the model's probability or estimate.
NUMBER_ROLES = ("other", "value", "effect", "score")

LABEL_SETS = {"role": ROLES, "effect": EFFECTS, "valence": VALENCES, "modality": MODALITIES, "number": NUMBER_ROLES}
