"""Days that people call by name, as kept in the United States."""

from collections.abc import Callable
from datetime import date, timedelta

from mechsight_core.dates.spans import holding, nth_weekday

MONDAY, THURSDAY = 0, 3
InYear = Callable[[int], date]


def fixed(month: int, day: int) -> InYear:
    return lambda year: date(year, month, day)


def floating(month: int, weekday: int, nth: int, days_on: int = 0) -> InYear:
    return lambda year: (
        nth_weekday(holding(date(year, month, 1), "month"), weekday, nth) + timedelta(days_on)
    )


def from_easter(days_on: int) -> InYear:
    def in_year(year: int) -> date:
        from dateutil.easter import easter

        sunday: date = easter(year)
        return sunday + timedelta(days_on)

    return in_year


# Keys are patterns of the grammar.
HOLIDAYS: dict[str, InYear] = {
    "new year|years '? s? day?": fixed(1, 1),
    "mlk jr? day": floating(1, MONDAY, 3),
    "martin luther king jr? day": floating(1, MONDAY, 3),
    "valentine|valentines '? s? day?": fixed(2, 14),
    "president|presidents '? s? day": floating(2, MONDAY, 3),
    "leap day": fixed(2, 29),
    "pi day": fixed(3, 14),
    "st|saint patrick|patricks '? s? day": fixed(3, 17),
    "april fool|fools '? s? day?": fixed(4, 1),
    "good friday": from_easter(-2),
    "easter sunday|day?": from_easter(0),
    "easter monday": from_easter(1),
    "cinco de mayo": fixed(5, 5),
    "memorial day": floating(5, MONDAY, -1),
    "juneteenth": fixed(6, 19),
    "independence day": fixed(7, 4),
    "labor|labour day": floating(9, MONDAY, 1),
    "columbus day": floating(10, MONDAY, 2),
    "halloween": fixed(10, 31),
    "us? election day": floating(11, MONDAY, 1, days_on=1),
    "veteran|veterans '? s? day": fixed(11, 11),
    "thanksgiving day?": floating(11, THURSDAY, 4),
    "black friday": floating(11, THURSDAY, 4, days_on=1),
    "cyber monday": floating(11, THURSDAY, 4, days_on=4),
    "christmas|xmas eve": fixed(12, 24),
    "christmas|xmas day?": fixed(12, 25),
    "boxing day": fixed(12, 26),
    "new year|years '? s? eve": fixed(12, 31),
    "nye": fixed(12, 31),
}
