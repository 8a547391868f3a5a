"""Where a symbol trades: the time zone, the hours and the days off."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import lru_cache
from zoneinfo import ZoneInfo

from mechsight_core.errors import BadRequest, quoted

SYMBOL = re.compile(r"\^?[A-Z0-9][A-Z0-9.&=-]{0,19}")
COIN = re.compile(r".+-(USD|EUR|GBP|JPY|CAD|AUD|CHF|INR|KRW|CNY|BTC|ETH)")
DAY_END = time(23, 59, 59)
EVERY_DAY, WEEKDAYS = "every day", "weekdays"  # calendars without holidays
DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
THU_FRI, FRI_SAT, SAT_SUN = (3, 4), (4, 5), (5, 6)


@dataclass(frozen=True, slots=True)
class Exchange:
    zone: str
    closes: time = DAY_END
    currency: str | None = None  # the usual one, for data that names none
    calendar: str | None = None  # a market of the `holidays` package; None when unknown
    closes_early: time | None = None  # on the calendar's half days
    weekends: tuple[tuple[date, tuple[int, int]], ...] = ()  # each until a day; then Sat and Sun
    closes_on: tuple[tuple[int, time], ...] = ()  # days of the week that are always short

    def day_at(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.zone)).date()

    def has_closed(self, day: date, moment: datetime) -> bool:
        """Whether `day`'s trading was over at `moment`."""
        local = moment.astimezone(ZoneInfo(self.zone))
        if local.date() != day:
            return local.date() > day
        if local.time() >= dict(self.closes_on).get(day.weekday(), self.closes):
            return True
        if self.closes_early is None or local.time() < self.closes_early:
            return False
        half_days = _holidays(self.calendar, day.year, "half_day")
        return day in half_days if half_days else _is_usual_half_day(self.calendar, day)

    def is_weekend(self, day: date) -> bool:
        weekend = next((days for until, days in self.weekends if day < until), SAT_SUN)
        return day.weekday() in weekend and self.calendar != EVERY_DAY

    def day_off(self, day: date) -> str | None:
        """Why there is no trading on `day`, as in "a Sunday" or "Good Friday"."""
        if self.is_weekend(day):
            return f"a {DAY_NAMES[day.weekday()]}"
        return (_holidays(self.calendar, day.year, "public") or {}).get(day)

    def sessions(self, year: int) -> frozenset[date]:
        """The year's days that are no day off."""
        return _sessions(self, year)

    def knows_holidays(self, year: int) -> bool:
        return self.calendar == EVERY_DAY or _holidays(self.calendar, year, "public") is not None


NEW_YORK = Exchange("America/New_York", time(16), "USD", "XNYS", time(13))
# Futures trade for part of most US holidays, but those days get no settlement price.
FUTURES = Exchange("America/New_York", time(17), "USD", "XNYS")
SUNDAY_WEEK = ((date.max, FRI_SAT),)
BY_SUFFIX = {
    "L": Exchange("Europe/London", time(16, 35), "GBp", "XLON", time(12, 35)),
    "PA": Exchange("Europe/Paris", time(17, 35), "EUR", "ENX", time(14, 5)),
    "AS": Exchange("Europe/Amsterdam", time(17, 35), "EUR", "ENX", time(14, 5)),
    "BR": Exchange("Europe/Brussels", time(17, 35), "EUR", "ENX", time(14, 5)),
    "LS": Exchange("Europe/Lisbon", time(16, 35), "EUR", "ENX", time(13, 5)),
    "IR": Exchange("Europe/Dublin", time(16, 30), "EUR", None, time(13, 30)),
    "MI": Exchange("Europe/Rome", time(17, 35), "EUR"),
    "OL": Exchange("Europe/Oslo", time(16, 25), "NOK"),
    "DE": Exchange("Europe/Berlin", time(17, 35), "EUR", "XETR"),
    "MC": Exchange("Europe/Madrid", time(17, 35), "EUR", "XMAD", time(14, 5)),
    "SW": Exchange("Europe/Zurich", time(17, 30), "CHF", "XSWX"),
    "VI": Exchange("Europe/Vienna", time(17, 35), "EUR", "XWBO"),
    "ST": Exchange("Europe/Stockholm", time(17, 30), "SEK", "XSTO", time(13)),
    "CO": Exchange("Europe/Copenhagen", time(17), "DKK", "XCSE"),
    "HE": Exchange("Europe/Helsinki", time(18, 30), "EUR", "XHEL"),
    "TO": Exchange("America/Toronto", time(16), "CAD", "XTSE", time(13)),
    "V": Exchange("America/Toronto", time(16), "CAD", "XTSE", time(13)),
    "SA": Exchange("America/Sao_Paulo", time(18), "BRL", "BVMF"),
    "MX": Exchange("America/Mexico_City", time(15), "MXN", "XMEX"),
    "T": Exchange("Asia/Tokyo", time(15, 30), "JPY", "XJPX"),
    "HK": Exchange("Asia/Hong_Kong", time(16, 10), "HKD", "XHKG", time(12, 10)),
    "SS": Exchange("Asia/Shanghai", time(15), "CNY", "XSHG"),
    "SZ": Exchange("Asia/Shanghai", time(15), "CNY", "XSHG"),
    "KS": Exchange("Asia/Seoul", time(15, 30), "KRW", "XKRX"),
    "TW": Exchange("Asia/Taipei", time(13, 30), "TWD", "XTAI"),
    "NS": Exchange("Asia/Kolkata", time(15, 30), "INR", "XNSE"),
    "BO": Exchange("Asia/Kolkata", time(15, 30), "INR", "XBOM"),
    "SI": Exchange("Asia/Singapore", time(17, 16), "SGD", "XSES", time(12, 16)),
    "AX": Exchange("Australia/Sydney", time(16, 12), "AUD", "XASX", time(14, 12)),
    "NZ": Exchange("Pacific/Auckland", time(17), "NZD", "XNZE", time(13)),
    "JO": Exchange("Africa/Johannesburg", time(17), "ZAc", "XJSE", time(12, 10)),
    "WA": Exchange("Europe/Warsaw", time(17, 5), "PLN", "XWAR"),
    "PR": Exchange("Europe/Prague", time(16, 25), "CZK", "XPRA"),
    "BD": Exchange("Europe/Budapest", time(17, 5), "HUF", "XBUD"),
    "RO": Exchange("Europe/Bucharest", time(18), "RON"),
    "AT": Exchange("Europe/Athens", time(17, 20), "EUR"),
    "IS": Exchange("Europe/Istanbul", time(18, 10), "TRY", "XIST"),
    "IC": Exchange("Atlantic/Reykjavik", time(15, 30), "ISK", "XICE"),
    "TL": Exchange("Europe/Tallinn", time(16), "EUR", "XTAL"),
    "RG": Exchange("Europe/Riga", time(16), "EUR"),
    "VS": Exchange("Europe/Vilnius", time(16), "EUR"),
    "ME": Exchange("Europe/Moscow", time(18, 50), "RUB"),
    "IL": Exchange("Europe/London", time(16, 35), "USD", "XLON", time(12, 35)),
    **dict.fromkeys(
        ("F", "SG", "MU", "BE", "DU", "HM", "HA"),
        Exchange("Europe/Berlin", time(22), "EUR", "XETR"),
    ),
    **dict.fromkeys(("CN", "NE"), Exchange("America/Toronto", time(16), "CAD", "XTSE", time(13))),
    "BA": Exchange("America/Argentina/Buenos_Aires", time(17), "ARS", "XBUE"),
    "SN": Exchange("America/Santiago", time(16), "CLP"),
    "CL": Exchange("America/Bogota", time(16), "COP", "XBOG"),
    "KQ": Exchange("Asia/Seoul", time(15, 30), "KRW", "XKRX"),
    "TWO": Exchange("Asia/Taipei", time(13, 30), "TWD", "XTAI"),
    "BJ": Exchange("Asia/Shanghai", time(15), "CNY", "XSHG"),
    "JK": Exchange("Asia/Jakarta", time(16, 15), "IDR", "XIDX"),
    "KL": Exchange("Asia/Kuala_Lumpur", time(17), "MYR", "XKLS"),
    "BK": Exchange("Asia/Bangkok", time(16, 40), "THB", "XBKK"),
    "PS": Exchange("Asia/Manila", time(15), "PHP", "XPHS"),
    "VN": Exchange("Asia/Ho_Chi_Minh", time(15), "VND", "XSTC"),
    "AE": Exchange("Asia/Dubai", time(15), "AED", "XDFM", weekends=((date(2022, 1, 1), FRI_SAT),)),
    "TA": Exchange(
        "Asia/Jerusalem",
        time(17, 25),
        "ILA",
        weekends=((date(2026, 1, 4), FRI_SAT),),
        closes_on=((4, time(13, 50)), (6, time(15, 50))),
    ),
    "SR": Exchange(
        "Asia/Riyadh",
        time(15, 20),
        "SAR",
        "XSAU",
        weekends=((date(2013, 6, 29), THU_FRI), *SUNDAY_WEEK),
    ),
    "QA": Exchange("Asia/Qatar", time(13, 15), "QAR", "DSMD", weekends=SUNDAY_WEEK),
    "KW": Exchange("Asia/Kuwait", time(13, 15), "KWF", weekends=SUNDAY_WEEK),
    "CA": Exchange("Africa/Cairo", time(14, 30), "EGP", weekends=SUNDAY_WEEK),
}
INDEX_SUFFIX = {
    "^FTSE": "L", "^FTMC": "L", "^FCHI": "PA", "^N100": "PA", "^AEX": "AS", "^BFX": "BR",
    "^GDAXI": "DE", "^STOXX50E": "DE", "^STOXX": "DE", "^IBEX": "MC", "^SSMI": "SW", "^OMX": "ST",
    "^GSPTSE": "TO", "^BVSP": "SA", "^MXX": "MX", "^N225": "T", "^HSI": "HK", "^KS11": "KS",
    "^TWII": "TW", "^NSEI": "NS", "^NSEBANK": "NS", "^BSESN": "BO", "^STI": "SI", "^AXJO": "AX",
    "^AORD": "AX", "^NZ50": "NZ", "^JKSE": "JK", "^KLSE": "KL", "^KQ11": "KQ", "^HSCE": "HK",
    "^MDAXI": "DE", "^TECDAX": "DE", "^ATX": "VI", "^OMXH25": "HE", "^OMXC25": "CO", "^ISEQ": "IR",
    "^MERV": "BA", "^IPSA": "SN", "^CASE30": "CA", "^FTAS": "L", "^CNXIT": "NS",
}  # fmt: skip


def check_symbol(symbol: str) -> str:
    """Symbols go into addresses and file names."""
    if not SYMBOL.fullmatch(symbol):
        raise BadRequest(f"{quoted(symbol)} is not a ticker. Write it like AAPL, BRK-B or VOD.L.")
    return symbol


def exchange_of(symbol: str, zone: str | None = None) -> Exchange:
    """Go by how Yahoo spells `symbol`, unless the data's own `zone` says otherwise."""
    usual = _by_spelling(symbol)
    if zone is None or zone == usual.zone:
        return usual
    ZoneInfo(zone)  # raises for an unknown zone
    if usual.calendar in (EVERY_DAY, WEEKDAYS):
        return replace(usual, zone=zone)
    if zone == "America/Chicago":  # Cboe's indices and some futures, on New York's days
        return replace(NEW_YORK, zone=zone, closes=time(15, 15), closes_early=time(12, 15))
    return next(
        (one for one in (NEW_YORK, *BY_SUFFIX.values()) if one.zone == zone), Exchange(zone)
    )


def _by_spelling(symbol: str) -> Exchange:
    if symbol.endswith("=X"):
        return Exchange("Europe/London", currency=symbol[-5:-2], calendar=WEEKDAYS)
    if symbol.endswith(("=F", ".NYB", ".NYM", ".CMX", ".CBT", ".CME")):
        return FUTURES
    if coin := COIN.fullmatch(symbol):
        return Exchange("UTC", currency=coin[1], calendar=EVERY_DAY)
    if suffix := INDEX_SUFFIX.get(symbol) or symbol.partition(".")[2]:
        return BY_SUFFIX.get(suffix, Exchange("UTC"))
    return NEW_YORK


def _is_usual_half_day(calendar: str | None, day: date) -> bool:
    """Where `holidays` lists none, as its older releases do not."""
    if (day.month, day.day) == (12, 24):
        return True
    if calendar == "XNYS":
        is_black_friday = day.month == 11 and day.weekday() == 4 and 23 <= day.day <= 29
        return is_black_friday or (day.month, day.day) == (7, 3)
    return (day.month, day.day) == (12, 31) and calendar != "XTSE"


@lru_cache(maxsize=512)
def _sessions(exchange: Exchange, year: int) -> frozenset[date]:
    ordinals = range(date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal() + 1)
    return frozenset(day for day in map(date.fromordinal, ordinals) if not exchange.day_off(day))


@lru_cache(maxsize=2048)
def _holidays(calendar: str | None, year: int, category: str) -> Mapping[date, str] | None:
    """None where the package has no such market, year or category."""
    if calendar in (None, EVERY_DAY, WEEKDAYS):
        return None
    import holidays

    try:
        days = getattr(holidays, str(calendar))(years=year, categories=category, language="en_US")
    except (AttributeError, ValueError):
        return None
    return dict(days) if days.start_year <= year <= days.end_year else None
