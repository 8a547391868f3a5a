"""The units that prices are written in: currencies, and their hundredths."""

import re

from mechsight_core.markets.currencies import NAMES

SUBUNITS = {
    "GBp": ("GBP", 100),
    "ZAc": ("ZAR", 100),
    "ILA": ("ILS", 100),
    "USX": ("USD", 100),
    "KWF": ("KWD", 1000),
}
DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN", "ARS", "CLP", "COP", "BRL")
# What each sign can stand for. The first is meant, unless the listing trades in another.
SIGNS = {
    "$": DOLLARS, "US$": ("USD",), "C$": ("CAD",), "CA$": ("CAD",), "A$": ("AUD",),
    "AU$": ("AUD",), "NZ$": ("NZD",), "HK$": ("HKD",), "S$": ("SGD",), "NT$": ("TWD",),
    "R$": ("BRL",), "€": ("EUR",), "£": ("GBP",), "¥": ("JPY", "CNY"), "￥": ("JPY", "CNY"),
    "円": ("JPY",), "元": ("CNY", "TWD", "HKD"), "₹": ("INR",), "RS": ("INR",), "₩": ("KRW",),
    "원": ("KRW",), "₺": ("TRY",), "TL": ("TRY",), "₽": ("RUB",), "₪": ("ILS",), "ZŁ": ("PLN",),
    "KČ": ("CZK",), "KR": ("SEK", "NOK", "DKK", "ISK"), "P": ("GBp",), "PENCE": ("GBp",),
    "GBX": ("GBp",), "ZAC": ("ZAc",), "CENTS": ("USX", "ZAc"), "USDT": ("USD",),
    "USDC": ("USD",),
}  # fmt: skip
CODES = {*NAMES, *SUBUNITS, *DOLLARS, "CZK", "HUF", "IDR", "MYR", "SAR", "AED", "VND"}
UNIT = "|".join(map(re.escape, sorted({*SIGNS, *CODES}, key=lambda sign: (-len(sign), sign))))


def whole_currency(currency: str | None) -> tuple[str | None, int]:
    """The currency proper, and how many quoted units make one of it: GBP and 100 for pence."""
    return SUBUNITS.get(currency or "", (currency, 1))


def currency_meant(written: str, usual: str | None) -> str:
    """Yahoo's code for a sign or a code, as it is written beside a price of this listing."""
    if written in SUBUNITS:
        return written
    meanings = SIGNS.get(written.upper(), (written.upper(),))
    return usual if usual in meanings else meanings[0]
