"""Exchanges as people name them, by the suffix that Yahoo gives their symbols."""

from typing import NamedTuple


class Venue(NamedTuple):
    currency: str
    names: str


VENUES = {
    "": Venue("USD", "new york|nyse|nasdaq|us|usa|united states|wall street|america"),
    "L": Venue("GBP", "london|lse|lon|uk|ftse"),
    "DE": Venue("EUR", "frankfurt|xetra|germany|german|etr"),
    "PA": Venue("EUR", "paris|euronext paris|france|epa"),
    "AS": Venue("EUR", "amsterdam|euronext amsterdam|netherlands"),
    "BR": Venue("EUR", "brussels"),
    "MI": Venue("EUR", "milan|italy|borsa italiana"),
    "MC": Venue("EUR", "madrid|spain"),
    "HE": Venue("EUR", "helsinki|finland"),
    "IR": Venue("EUR", "dublin"),
    "SW": Venue("CHF", "zurich|swiss|switzerland|six swiss"),
    "ST": Venue("SEK", "stockholm|sweden"),
    "CO": Venue("DKK", "copenhagen|denmark"),
    "OL": Venue("NOK", "oslo|norway"),
    "TO": Venue("CAD", "toronto|tsx|canada|canadian"),
    "SA": Venue("BRL", "sao paulo|brazil"),
    "T": Venue("JPY", "tokyo|japan|japanese|tse|tyo"),
    "HK": Venue("HKD", "hong kong|hkex|hk"),
    "SS": Venue("CNY", "shanghai"),
    "SZ": Venue("CNY", "shenzhen"),
    "KS": Venue("KRW", "seoul|korea|south korea|korean|krx"),
    "TW": Venue("TWD", "taipei|taiwan|twse"),
    "NS": Venue("INR", "nse|india|mumbai"),
    "BO": Venue("INR", "bse|bombay"),
    "SI": Venue("SGD", "singapore|sgx"),
    "AX": Venue("AUD", "sydney|asx|australia|australian"),
    "JO": Venue("ZAR", "johannesburg|jse"),
    "SR": Venue("SAR", "riyadh|tadawul"),
}
SUFFIXES = {name: suffix for suffix, venue in VENUES.items() for name in venue.names.split("|")}


def suffix_of(symbol: str) -> str:
    return symbol.partition(".")[2]
