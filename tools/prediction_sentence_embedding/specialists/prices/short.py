"""Markets on a price's move over minutes or hours, which no news or daily price can forecast."""

import re

from mechsight_core.markets.directory import find_listing
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.clock import HOUR

MOST_CHARS = 300
MOST_RULES_CHARS = 1_000
SPAN = (
    r"(?:(?:\d{1,3}|an?|five|ten|fifteen|thirty|few)[ -]?min(?:ute)?s?|(?:5|15|30)m|[14]h"
    r"|(?:(?:1?\d|an?|one|two|three|four|six|twelve|few)[ -]?)?(?:hour|hr)s?|hourly)\b"
)
UP_OR_DOWN = re.compile(r"(?i)\bup(?: or |/)down\b|\bhigher or lower\b")
# Between hours of one day, or the candle of one hour. "On 3 June at 4 pm" is a day's close.
HOURS = re.compile(
    rf"(?i)\b{HOUR}(?: [a-z]{{2,3}})? ?(?:[-–—]|to|and) ?{HOUR}"
    rf"|(?:down|lower) ?[-–—:,] ?(?:\w+ \d\d?(?:, \d{{4}})?,? )?{HOUR}(?: [a-z]{{2,3}})?\W*$"
    rf"|(?<![\w-])(?<!\d ){SPAN}"
)
ONE_CANDLE = re.compile(
    r"(?i)\bopen price for the [^.]{0,40}\b\d+[ -]?(?:hour|minute) candle that begins"
    r"|\bend of the time range specified in the title"
)
SOON = re.compile(rf"(?i)\b(?:(?:with)?in|over) (?:the next |the coming )?{SPAN}|\bthis hour\b")
MOVER = re.compile(
    r"(?i)(?:will )?(?:the )?(?:price of )?(?P<subject>.{1,60}?)(?:['’]s)?(?: \(\S+\))?"
    r"(?: stock| shares?)?(?: price)? "
    r"(?:(?:go|be|close|end|move|trade) (?:up|down|higher|lower|above|below|over|under)"
    r"|(?:rise|fall|drop|pump|dump)(?= (?:in|within|over|this|\d))"
    r"|(?:hit|reach|touch|dip to|(?:rise|fall|drop) (?:to|above|below)) \W?\d)"
)


def is_short_market(question: Question) -> bool:
    text = " ".join(question.text[:MOST_CHARS].split())
    if UP_OR_DOWN.search(text):
        return bool(HOURS.search(text) or ONE_CANDLE.search(question.rules[:MOST_RULES_CHARS]))
    mover = SOON.search(text) and MOVER.match(text)
    return bool(mover and find_listing(mover["subject"]))
