"""Every setting, declared once. `Settings`, `mechsight doctor` and docs/settings.md read this."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    meaning: str
    default: str = ""
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (0, 0)  # of a number
    variable: str = ""  # the usual environment variable, besides ours
    is_secret: bool = False


def _key(name: str, meaning: str, variable: str) -> Setting:
    return Setting(name, meaning, variable=variable, is_secret=True)


SERVICES = (
    _key("openai", "key for hosted models", "OPENAI_API_KEY"),
    _key("serperapi", "key for Serper search", "SERPER_API_KEY"),
    _key("tavily", "key for Tavily search, which lifts its hourly cap", "TAVILY_API_KEY"),
    _key("google_api_key", "key for Google Custom Search", "GOOGLE_API_KEY"),
    _key("google_engine_id", "its search engine", "GOOGLE_ENGINE_ID"),
    Setting("openai_base_url", "any OpenAI-compatible server", variable="OPENAI_BASE_URL"),
    Setting("searxng_base_url", "a SearXNG server with JSON enabled"),
    Setting("serper_base_url", "Serper's server", "https://google.serper.dev"),
    Setting("tavily_base_url", "Tavily's server", "https://api.tavily.com"),
    Setting("google_base_url", "Google's server", "https://customsearch.googleapis.com"),
    Setting("polymarket_base_url", "Polymarket's server", "https://gamma-api.polymarket.com"),
    Setting("yahoo_base_url", "stands in for Yahoo: `https://HOST/PATH` goes to `URL/HOST/PATH`"),
)
BOTH_TOOLS = (
    Setting("deadline_s", "seconds for a request, downloads included", "120", bounds=(0.1, 3600)),
    Setting("allowed_models", "models that a requester may ask for, separated by commas"),
    Setting("prices_dir", "a folder of price files, read instead of Yahoo"),
)
FORECASTER = (
    Setting(
        "forecaster",
        "`auto` is hosted if a key or server is set, else local, though never on a Mech",
        "auto",
        ("auto", "openai", "local"),
    ),
    Setting("forecast_model", "the hosted model that forecasts", "gpt-6-luna"),
    Setting("strong_model", "for `-strong`; `forecast_model` if only that is set", "gpt-6.2-sol"),
    Setting("query_model", "writes queries; on another server, `forecast_model`", "gpt-6-luna"),
    Setting(
        "local_model",
        "the embedded entailment model, by hub name or folder",
        "cross-encoder/nli-deberta-v3-small",
    ),
    Setting("samples", "calls for each forecast", "3", bounds=(1, 15)),
    Setting("strong_samples", "the same for `-strong`; `samples` + 2 if unset", bounds=(1, 15)),
    Setting(
        "context_tokens",
        "the model's context. Ollama cuts a longer prompt silently: match `OLLAMA_CONTEXT_LENGTH`",
        "32000",
        bounds=(2048, 10**7),
    ),
    Setting("evidence_tokens", "the most evidence in a prompt", "3000", bounds=(100, 100_000)),
    Setting("calibration", "a file from `mechsight calibrate`, or its text"),
    Setting(
        "search_provider",
        "the search service to try first",
        choices=("serper", "tavily", "searxng", "google"),
    ),
    Setting("second_search", "search once more when the model asks to", "true"),
    Setting("reuse_s", "seconds for which research is reused; 0 is off", "1800", bounds=(0, 86400)),
    Setting("pages_dir", "a folder of saved pages, searched instead of the web"),
    Setting("allow_private_hosts", "let search hits lead to private addresses", "false"),
    Setting("source_hosts", "private hosts that a market's rules may name, separated by commas"),
    Setting("return_source_content", "put the pages read in the metadata, for a replay", "false"),
    Setting("embedder", "what embeds sentences", "wordllama", ("wordllama", "spacy")),
    Setting("spacy_model", "the model for `embedder=spacy`", "en_core_web_md"),
)
STOCK_CHAT = (
    Setting("stock_planner", "what reads questions", "auto", ("auto", "rules", "local", "openai")),
    Setting("stock_model", "plans; on another server, `forecast_model`", "gpt-6-luna"),
    Setting("stock_adapter", "the folder of another adapter; a Mech has none without it"),
    Setting("stock_sentence", "what words a single figure", "code", ("code", "model")),
)
GROUPS = {
    "Keys and servers": SERVICES,
    "Both tools": BOTH_TOOLS,
    "Forecaster": FORECASTER,
    "Stock chat": STOCK_CHAT,
}
SETTINGS = {setting.name: setting for group in GROUPS.values() for setting in group}
