"""Which model forecasts: a hosted one, or the embedded one."""

from typing import Protocol

from mechsight_core.errors import SetupError
from mechsight_core.extras import has_extra, require_extra
from mechsight_core.models import has_hosted_model, named_model
from mechsight_core.request import Request
from mechsight_core.settings import Settings
from prediction_sentence_embedding.evidence.quoting import Evidence
from prediction_sentence_embedding.models.embedded import EmbeddedForecaster
from prediction_sentence_embedding.models.hosted import HostedForecaster, model_setting
from prediction_sentence_embedding.models.opinion import Opinion
from prediction_sentence_embedding.question import Question

NO_KEY = (
    "No language model is set up. The operator must set the openai key (OPENAI_API_KEY) "
    "or openai_base_url"
)


class NoModel(SetupError):
    """There is neither a key nor the embedded model."""


class Forecaster(Protocol):
    @property
    def model(self) -> str: ...

    def warm_up(self) -> None:
        """Load what the forecast will need, while the search runs."""

    def write_queries(self, question: Question) -> list[str]: ...

    def evidence_tokens(self, question: Question, price_note: str) -> int: ...

    def forecast(self, question: Question, evidence: Evidence, price_note: str) -> Opinion: ...


def choose_forecaster(request: Request) -> Forecaster:
    if uses_embedded_model(request.settings):
        return EmbeddedForecaster(request.settings.get("local_model"), request)
    return HostedForecaster.configured(request)


def model_for(settings: Settings, tool: str) -> str:
    """The operator's model for a tool name. It may be a path: show only its `public_name`."""
    if uses_embedded_model(settings):
        return settings.get("local_model")
    return named_model(settings, model_setting(tool))[0]


def uses_embedded_model(settings: Settings) -> bool:
    """Raise NoModel if there is none at all. A Mech sells a weak one's answers only by choice."""
    choice = settings.choice("forecaster")
    if choice == "local":
        try:
            require_extra("local", "The embedded model")
        except SetupError as missing:
            raise NoModel(str(missing)) from None
        return True
    if has_hosted_model(settings):
        return False
    if choice == "openai" or settings.on_mech:
        raise NoModel(f"{NO_KEY}, or set forecaster to local for the weak embedded model.")
    if not has_extra("local"):
        raise NoModel(f'{NO_KEY}, or add the weak embedded model: pip install ".[local]"')
    return True
