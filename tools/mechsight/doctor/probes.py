"""Try each part as a request would. A probe says what it saw, or raises a ToolError."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from mechsight_core.errors import ServiceError, SetupError
from mechsight_core.llm import ChatModel
from mechsight_core.markets.source import price_source
from mechsight_core.request import Request
from prediction_sentence_embedding import ALLOWED_TOOLS
from prediction_sentence_embedding.evidence import Evidence, warm_up
from prediction_sentence_embedding.evidence.tokens import load_encoding
from prediction_sentence_embedding.models.choice import choose_forecaster
from prediction_sentence_embedding.models.hosted import HostedForecaster
from prediction_sentence_embedding.models.replies import Queries
from prediction_sentence_embedding.pooling.calibration import SHIPPED, load_calibration
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.research.folder import read_folder
from prediction_sentence_embedding.web.choice import provider_name
from prediction_sentence_embedding.web.crawl import Crawl
from stock_price_chat.understand import model_at_hand, model_planner

SERVICE_S = 30  # a download gets the whole of the doctor's deadline; a service, this


def forecast_models(request: Request) -> str:
    forecasters = [choose_forecaster(replace(request, tool=tool)) for tool in ALLOWED_TOOLS]
    hosted = [each for each in forecasters if isinstance(each, HostedForecaster)]
    if not hosted:
        forecasters[0].forecast(Question("Will it rain tomorrow?"), Evidence(), "")
        return f"{forecasters[0].model}, embedded and weak; set OPENAI_API_KEY for a hosted model"
    names = dict.fromkeys(name for each in hosted for name in (each.model, each.query_model))
    for name in names:
        model = ChatModel(name, request.settings, request.deadline.within(SERVICE_S), request.usage)
        model.ask(
            "Reply in JSON.", "Write one short query.", Queries, max_tokens=500, temperature=0
        )
    return f"{', '.join(names)} answered"


def search(request: Request) -> str:
    if folder := request.settings.folder("pages_dir"):
        return f"{len(read_folder(folder, request.deadline))} saved pages"
    provider = provider_name(request.settings)
    with Crawl(request.settings, None, request.deadline.within(SERVICE_S)) as crawl:
        crawl.search(["central bank interest rate decision"])
        pages = crawl.finish()
    if not pages:
        raise ServiceError(f"{provider} found nothing. Check its address, or choose another.")
    return f"{provider} found {len(pages)} pages"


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
    name = request.settings.choice("stock_planner")
    if name == "auto":
        name = model_at_hand(request) or "rules"
    if name == "rules":
        return "rules, with no model"
    model_planner(name, request)("What did Apple close at?", ())
    return f"the {name} model answered"


PROBES: dict[str, Callable[[Request], str]] = {
    "Forecast model": forecast_models,
    "Search": search,
    "Evidence": evidence,
    "Calibration": calibration,
    "Prices": prices,
    "Stock planner": stock_planner,
}
