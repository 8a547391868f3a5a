"""Try each part as a request would. A probe says what it saw, or raises a ToolError."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from mechsight_core.errors import ServiceError, SetupError
from mechsight_core.llm import ChatModel, hosted_model
from mechsight_core.markets.source import price_source
from mechsight_core.models import has_hosted_model, public_name
from mechsight_core.request import Request
from prediction_sentence_embedding.evidence import warm_up
from prediction_sentence_embedding.evidence.tokens import load_encoding
from prediction_sentence_embedding.models.choice import choose_forecaster
from prediction_sentence_embedding.models.hosted import HostedForecaster
from prediction_sentence_embedding.models.replies import Queries
from prediction_sentence_embedding.pooling.calibration import SHIPPED, load_calibration
from prediction_sentence_embedding.research import choose_research
from prediction_sentence_embedding.research.folder import read_folder
from prediction_sentence_embedding.web.searcher import provider_names
from stock_price_chat.local import at_hand, local_planner

Probe = Callable[[Request], str]

SERVICE_S = 30  # a download gets the whole of the doctor's deadline; a service, this


def probes_for(forecasters: Sequence[str], stock_chat: bool) -> dict[str, Probe]:
    """The parts that these tools use, by name. `forecasters` are tool names."""
    forecasting: dict[str, Probe] = {
        "Forecast model": partial(forecast_models, forecasters),
        "Search": search,
        "Evidence": evidence,
        "Calibration": calibration,
    }
    return {
        **(forecasting if forecasters else {}),
        "Prices": prices,
        **({"Stock planner": stock_planner} if stock_chat else {}),
    }


def forecast_models(tools: Sequence[str], request: Request) -> str:
    forecasters = [choose_forecaster(replace(request, tool=tool)) for tool in tools]
    models = [each.chat for each in forecasters if isinstance(each, HostedForecaster)]
    if models:
        return _answered([*models, hosted_model(request, "query_model")])
    forecasters[0].warm_up()
    return f"{forecasters[0].model}, embedded and weak; set OPENAI_API_KEY for a hosted model"


def _answered(models: Sequence[ChatModel]) -> str:
    by_name: dict[str, ChatModel] = {}
    for model in models:
        by_name.setdefault(model.name, model)
    for model in by_name.values():
        model.within(SERVICE_S).ask(
            "Reply in JSON.", "Write one short query.", Queries, max_tokens=500, temperature=0
        )
    return f"{', '.join(map(public_name, by_name))} answered"


def search(request: Request) -> str:
    if folder := request.settings.folder("pages_dir"):
        return f"{len(read_folder(folder, request.deadline))} saved pages"
    provider, *_ = provider_names(request.settings)
    within = request.deadline.within(SERVICE_S)
    found = choose_research(request).search(["central bank interest rate decision"], within)
    if found.failed_searches:  # though another service stood in
        raise ServiceError(found.failed_searches[0]["error"])
    if not found.pages:
        raise ServiceError(f"{provider} found nothing. Check its address, or choose another.")
    return f"{provider} found {len(found.pages)} pages"


def evidence(request: Request) -> str:
    warm_up(request.settings)
    try:
        request.deadline.within(SERVICE_S).result(load_encoding()[0], "tiktoken")
    except (OSError, ValueError, ServiceError):
        return "loaded; tokens are estimated, since tiktoken could not download its encoding"
    return "loaded"


def calibration(request: Request) -> str:
    found = load_calibration(request.settings, request.settings.get("forecast_model"))
    return "as shipped" if found is SHIPPED else "your own"


def prices(request: Request) -> str:
    source = price_source(request.settings, request.deadline.within(SERVICE_S))
    if not (folder := request.settings.folder("prices_dir")):
        history = source.history("SPY", request.as_of.date() - timedelta(days=10))
        return f"Yahoo gave {len(history.bars)} days of SPY"
    symbols = sorted(
        path.stem.upper() for path in folder.iterdir() if path.suffix.lower() == ".csv"
    )
    if not symbols:
        raise SetupError(
            "prices_dir holds no SYMBOL.csv files. Add some, or unset it to use Yahoo."
        )
    for symbol in symbols:
        # File names spell ^GSPC as _GSPC, and GC=F as GC_F.
        source.history(symbol.replace("_", "^" if symbol.startswith("_") else "="))
    return f"{len(symbols)} price files read"


def stock_planner(request: Request) -> str:
    settings = request.settings
    name = settings.choice("stock_planner")
    if name in ("auto", "openai") and has_hosted_model(settings):
        return _answered([hosted_model(request, "stock_model")])
    if name == "openai":
        raise SetupError("No model is set up. Set the openai key, or set stock_planner to auto.")
    if name == "local" or (name == "auto" and at_hand(settings)):
        local_planner(settings, request.deadline)("What did Apple close at?")
        return "the local model answered"
    return "rules, with no model"
