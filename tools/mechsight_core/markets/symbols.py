"""How Yahoo spells a symbol, and the other spellings that brokers and websites use."""

import re

from mechsight_core.markets.catalog import catalog
from mechsight_core.markets.exchanges import BY_SUFFIX, COIN, SYMBOL
from mechsight_core.markets.listing import Kind
from mechsight_core.markets.names import is_english

# As in NASDAQ:AAPL, by the suffix that Yahoo gives.
PREFIXES = {
    "": "NASDAQ NYSE NYSEARCA NYSEAMERICAN AMEX BATS CBOE OTC OTCMKTS MUTF",
    "L": "LON LSE", "DE": "ETR XETR XETRA", "F": "FRA FWB", "PA": "EPA", "AS": "AMS", "BR": "EBR",
    "LS": "ELI", "MI": "BIT MIL", "MC": "BME", "SW": "SWX SIX", "VI": "VIE", "ST": "STO OMXSTO",
    "CO": "CPH OMXCOP", "HE": "HEL OMXHEX", "OL": "OSL", "WA": "WSE GPW", "IS": "IST BIST",
    "TO": "TSX", "V": "TSXV CVE", "SA": "BVMF", "MX": "BMV", "T": "TYO", "HK": "HKG HKEX SEHK",
    "SS": "SHA SSE", "SZ": "SHE SZSE", "KS": "KRX", "KQ": "KOSDAQ", "TW": "TPE TWSE", "NS": "NSE",
    "BO": "BOM BSE", "SI": "SGX", "JK": "IDX", "KL": "KLSE", "BK": "BKK", "AX": "ASX",
    "NZ": "NZX NZE", "JO": "JSE", "TA": "TLV TASE", "SR": "TADAWUL",
}  # fmt: skip
SUFFIX_OF_PREFIX = {name: suffix for suffix, names in PREFIXES.items() for name in names.split()}
YIELDS = ("^IRX", "^FVX", "^TNX", "^TYX")  # listed as indices, but quoted in percent
OTHER_SUFFIXES = {"SH": "SS", "US": "", "UK": "L", "LN": "L", "JP": "T"}
CODE = r"[A-Z0-9][A-Z0-9&]{0,13}(?:[-.][A-Z0-9]{1,6}){0,2}"
# For a scanner: a run of text that may be one symbol, to be put to `spelt_symbol` whole.
SYMBOL_TOKEN = re.compile(
    rf"(?<![\w^])(?:(?:{'|'.join(SUFFIX_OF_PREFIX)}): ?)?\^?{CODE}(?:=[XF])?(?!\w)", re.IGNORECASE
)
NOT_FUNDS = ("FOREX", "NYMEX", "COMEX", "EUREX", "CAPEX", "ROLEX", "PEMEX", "LINUX")
NOTATIONS: dict[Kind, re.Pattern[str]] = {
    "index": re.compile(r"\^[A-Z0-9][A-Z0-9.-]{0,15}"),
    "commodity": re.compile(r"[A-Z0-9]{1,6}=F|[A-Z0-9-]{2,8}\.(NYM|CMX|CBT|CME|NYB)"),
    "currency": re.compile(r"([A-Z]{3}){1,2}=X"),
    "crypto": re.compile(r"[A-Z0-9]{2,16}-USD"),
    "fund": re.compile(r"[A-Z]{4}X|0P[0-9A-Z]{8}(\.[A-Z]+)?"),
}
# Names on the web, not shares: Amazon.com, Character.AI, Fetch.ai.
DOMAINS = frozenset("COM NET ORG AI IO TV INC LTD PLC".split())


def spelt_symbol(text: str) -> str | None:
    """Yahoo's symbol, if the spelling alone shows that `text` is one: TEVA.TA, 700.hk, DODGX."""
    symbol = _respelt(text)
    return symbol if symbol and SYMBOL.fullmatch(symbol) else None


def _respelt(text: str) -> str | None:
    upper = text.upper()
    prefix, _, code = upper.partition(":")
    if prefix in SUFFIX_OF_PREFIX and re.fullmatch(CODE, code := code.strip()):
        return _on_exchange(code, SUFFIX_OF_PREFIX[prefix])
    if found := re.fullmatch(r"(SH|SZ)(\d{6})|(HK)(\d{4,5})", upper):
        suffix, code = filter(None, found.groups())
        return _on_exchange(code, OTHER_SUFFIXES.get(suffix, suffix))
    if kind := kind_by_spelling(upper):
        return None if kind == "fund" and _is_a_word(upper) else upper
    code, _, suffix = upper.rpartition(".")
    if not (re.fullmatch(CODE, code) and re.fullmatch("[A-Z]{1,3}", suffix)):
        return None
    is_known = suffix in BY_SUFFIX or suffix in OTHER_SUFFIXES
    if text.isupper():  # but not U.S, J.P or a class of share, such as BRK.B
        is_initials = all(len(part) == 1 for part in code.split(".")) and len(suffix) == 1
        is_symbol = not is_initials and (is_known or (len(suffix) > 1 and suffix not in DOMAINS))
    else:  # but not a sentence that lacks its space: "it fell.To"
        is_cased_alike = text.islower() or not any(map(str.islower, text[: len(code)]))
        is_cased_alike |= text.endswith(suffix) and not is_english(code)
        is_word = suffix in ("AS", "AT", "BE", "CO", "IS", "ME", "TO", "US") and len(code) > 4
        is_symbol = is_known and is_cased_alike and len(code) > 1 and not is_word
    return _on_exchange(code, OTHER_SUFFIXES.get(suffix, suffix)) if is_symbol else None


def may_be_symbol(text: str) -> bool:
    """Bare capitals, such as TOTDY. Only a source's `listing` can tell, so ask it first."""
    return bool(re.fullmatch(r"[A-Z]{1,5}([-.][A-Z]{1,3})?", text))


def kind_by_spelling(symbol: str) -> Kind | None:
    """None for a share or an ETF, which are spelt alike."""
    return next((kind for kind, notation in NOTATIONS.items() if notation.fullmatch(symbol)), None)


def has_shares(symbol: str) -> bool:
    """So that it can split or pay a dividend."""
    return kind_by_spelling(symbol) in (None, "fund") and not COIN.fullmatch(symbol)


def _is_a_word(text: str) -> bool:
    """INDEX and FEDEX are spelt as funds are."""
    return text in NOT_FUNDS or is_english(text) or catalog().opens_a_name(text.lower())


def _on_exchange(code: str, suffix: str) -> str:
    code = code.replace(".", "-")  # BT.A.L is BT-A.L
    if code.isdigit() and suffix == "HK":
        code = code.lstrip("0").zfill(4)
    elif code.isdigit() and suffix in ("SS", "SZ", "KS", "KQ"):
        code = code.zfill(6)
    return f"{code}.{suffix}" if suffix else code
