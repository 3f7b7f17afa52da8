"""The forms that a model's location can take."""

import re
from urllib.parse import urlsplit

from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from plainwhy.files import StrictModel

PYTHON_SOURCE = re.compile(r"(.+\.py)(?::(\w+))?")
REGISTRY_URI = re.compile(r"(models|runs):/.*")
SCORING_URL = re.compile(r"https?:/.*", re.IGNORECASE)
TOKEN_VARIABLE = "PLAINWHY_MODEL_TOKEN"
_PATH = re.compile(r".*(/invocations|/v2/models/[^/]+(/versions/[^/]+)?(/infer)?)")


class ScoringEndpoint(StrictModel):
    """A model behind MLflow's /invocations or the Open Inference Protocol."""

    url: str
    batch_rows: PositiveInt = 5000  # the maximum per request; halved while the server rejects that many
    timeout_seconds: PositiveFloat = Field(60.0, allow_inf_nan=False)

    @field_validator("url")
    @classmethod
    def _validate_url(cls, url: str) -> str:
        parts = urlsplit(url := url.rstrip("/"))
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError(
                f"a URL is saved in params.yaml, so give credentials as a bearer token in {TOKEN_VARIABLE}"
            )
        if parts.scheme not in ("http", "https") or not parts.hostname or not _PATH.fullmatch(parts.path):
            raise ValueError("a scoring URL ends in /invocations (MLflow) or /v2/models/NAME/infer (Open Inference)")
        return url


def is_remote(source: str) -> bool:
    return bool(REGISTRY_URI.fullmatch(source) or SCORING_URL.fullmatch(source))
