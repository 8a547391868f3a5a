"""Exchanges as people name them, by the suffix that Yahoo gives their symbols."""

from mechsight_core.markets.exchanges import exchange_of

VENUES = {
    "": "new york|nyse|nasdaq|us|usa|united states|wall street|america|adr|adrs",
    "L": "london|lse|lon|uk|ftse",
    "DE": "frankfurt|xetra|germany|german|etr",
    "PA": "paris|euronext paris|france|epa",
    "AS": "amsterdam|euronext amsterdam|netherlands",
    "BR": "brussels",
    "MI": "milan|italy|borsa italiana",
    "MC": "madrid|spain",
    "HE": "helsinki|finland",
    "IR": "dublin",
    "SW": "zurich|swiss|switzerland|six swiss",
    "ST": "stockholm|sweden",
    "CO": "copenhagen|denmark",
    "OL": "oslo|norway",
    "TO": "toronto|tsx|canada|canadian",
    "SA": "sao paulo|brazil",
    "T": "tokyo|japan|japanese|tse|tyo",
    "HK": "hong kong|hkex|hk",
    "SS": "shanghai",
    "SZ": "shenzhen",
    "KS": "seoul|korea|south korea|korean|krx",
    "TW": "taipei|taiwan|twse",
    "NS": "nse|india|mumbai",
    "BO": "bse|bombay",
    "SI": "singapore|sgx",
    "AX": "sydney|asx|australia|australian",
    "JO": "johannesburg|jse",
    "SR": "riyadh|tadawul",
}
SUFFIXES = {name: suffix for suffix, names in VENUES.items() for name in names.split("|")}


def suffix_of(symbol: str) -> str:
    return symbol.partition(".")[2]


def currency_of(symbol: str) -> str:
    """The ISO code, so that pence count as pounds; empty if it is not known."""
    return (exchange_of(symbol).currency or "").upper()
