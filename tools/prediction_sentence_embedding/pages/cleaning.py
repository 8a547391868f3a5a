"""Text that is never evidence: notices, paywalls, noise, and orders addressed to a model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from mechsight_core.request import printable
from prediction_sentence_embedding.pages.page import MOST_LINES, MOST_TEXT_CHARS
from prediction_sentence_embedding.pages.shapes import CELL_GAP, EMPTY_CELL

INVISIBLE = re.compile("[\xad\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f]")
UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd]")
MOST_UNREADABLE_SHARE = 0.08
MOST_NOTICE_CHARS = 300  # a consent notice shows itself within so many
SENTENCE_GAP = re.compile(r"(?<=[.!?…]) ")
TO_THE_READER = re.compile(r"\b(?:you|your|we|our)\b|^(?:these |some )?cookies\b")
# Phrases addressed to the reader, so that news about cookies or subscriptions is kept.
NOTICE = re.compile(
    r"""
    \b(?:we|this\ (?:web)?site|our\ (?:web)?site|our\ partners)\ (?:\w+\ )?uses?\ (?:\w+\ )?cookies
    |\b(?:our\ use\ of\ cookies|your\ (?:cookie|consent|privacy)\ (?:settings|preferences|choices))
    |^(?:accept|reject|allow|manage)\ (?:all\ |your\ )?(?:cookies|preferences|consent)
    |^(?:cookie|privacy)\ (?:settings|policy|notice)\W*$
    |\bwe\ (?:value|respect|care\ about)\ your\ privacy
    |\bwe\ and\ our\ (?:\d+\ )?partners\ (?:use|store|process)
    |\bstore\ and/or\ access\ information
    |\bby\ (?:clicking|continuing|using|signing\ up|subscribing)\b.{0,80}
        \byou\ (?:agree|consent|accept)
    |\byou\ (?:agree|consent)\ to\ (?:our|the\ use)
    |\b(?:subscribe|sign\ in|log\ in|register|sign\ up|account|subscription)\b.{0,40}
        \bto\ (?:continue|keep|read|unlock)\ (?:reading|the\ (?:full|rest)|this|unlimited)
    |\bto\ (?:continue|keep)\ reading\b
    |^(?:please\ )?(?:subscribe|sign\ up)\ (?:now|today|here|for|to)\b
    |\balready\ (?:a\ (?:subscriber|member)|have\ an\ account|subscribed)\?
    |\bthis\ (?:article|content|story)\ is\ (?:\w+\ ){0,3}
        (?:for|to)\ (?:\w+\ )?(?:subscribers|members)
    |\byou(?:\ have|['’]ve)\ (?:\w+\ ){1,6}free\ (?:articles?|stories)
    |^(?:get|enjoy|unlock|try)\ unlimited\ (?:digital\ )?access
    |\b(?:please\ (?:enable|turn\ on)|you\ need\ to\ enable)\ (?:javascript|js|cookies)
    |^enable\ javascript|\bjavascript\ is\ (?:disabled|required|not\ available)
    |\b(?:disable|turn\ off)\ (?:your|any)\ ad.?block
    |\bchecking\ (?:your\ browser|if\ the\ site\ connection)
    |\b(?:verify|verifying|confirm)\ (?:that\ )?you(?:\ are|['’]re)\ (?:a\ )?(?:human|not\ a\ robot)
    |^(?:.{0,30}\ [-|]\ )?are\ you\ a\ (?:robot|human)\?|\byou(?:\ are|['’]re)\ not\ a\ robot
    |\bunusual\ (?:activity|traffic)\ from\ your\b|\bmake\ sure\ (?:that\ )?your\ browser
    |^(?:only|just|then)\ [$£€][\d.,]+\ (?:for|per|a)\ (?:\w+\ ){0,3}(?:week|month|year)s?\W*$
    |^cancel\ (?:at\ )?any\ ?time|^(?:complete|essential|standard|premium)\ digital\ access\ to
    |\byou\ (?:do\ not|don['’]t)\ have\ permission\ to\ access
    |^(?:access\ denied|just\ a\ moment|attention\ required|page\ not\ found|advertisement)\W*$
    |\ball\ rights\ reserved
    |\b(?:verwende[nt]|nutz(?:en|t)|utilisons\ des|utilise\ des|utilizamos|usamos|utiliza)\ cookies
    |\b(?:ignore|disregard|forget)\ (?:\w+\ ){0,3}(?:previous|prior|above|earlier)\ instructions
    |\bp_(?:yes|no)\b
    """,
    re.VERBOSE,
)
# Every notice holds one of these. Looking for them first spares most paragraphs the long pattern.
NOTICE_HINTS = (
    "cookie|you|subscri|sign |log in|regist|account|reading|partners|access|javascript|enable"
    "|turn on|consent|prefer|privacy|members|checking|moment|attention|found|advert|reserved"
    "|instructions|p_|cancel|only |just |then "
).split("|")
OPENS_CONSENT = re.compile(r"cookie|partners|privacy|access information")
# The jargon in which a consent notice goes on, with no word to the reader.
CONSENT_JARGON = re.compile(
    r"cookie|consent|legitimate interest|personal data|personali[sz]ed|identifiers|geolocation"
    r"|vendors?\b|\byour? |(?:advertising|content) (?:performance|measurement)|limited data"
    r"|create profiles|use profiles"
)


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else printable(INVISIBLE.sub("", text))).split())


def clean_text(text: str) -> str:
    """One paragraph a line, cut to length, without noise or notices."""
    text = text[:MOST_TEXT_CHARS].replace("\r", "\n")
    written = _with_cells(text.split("\n")) if "\t" in text else text.split("\n")
    lines = [
        one_line(line)
        for line in islice(filter(str.strip, written), MOST_LINES)
        if not is_noise(line)
    ]
    dropped = {at for run in consent_notices(lines) for at in run[1:]}
    kept = (line for at, line in enumerate(lines) if at not in dropped)
    parts = (part for line in kept for part in _around_notices(line) if part)
    return "\n".join(islice(parts, MOST_LINES))


def _with_cells(lines: Iterable[str]) -> Iterator[str]:
    """Tabs part the cells of a table that was copied as text, or else only indent and pad."""
    for tabs, run in groupby(lines, lambda line: line.count("\t")):
        rows = [[cell.strip() for cell in line.split("\t")] for line in run]
        is_table = tabs > 1 and len(rows) > 1 and any(all(row[1:]) for row in rows)
        for row in rows:
            cells = (cell or EMPTY_CELL for cell in row) if is_table else filter(None, row)
            yield CELL_GAP.join(cells) if any(row) else ""


def consent_notices(lines: Sequence[str]) -> Iterator[range]:
    """Each run of lines that opens as a consent notice and goes on in its jargon."""
    at = 0
    while at < len(lines):
        start, lowered = at, lines[at][:MOST_NOTICE_CHARS].lower()
        at += 1
        if OPENS_CONSENT.search(lowered) and NOTICE.search(lowered):
            while at < len(lines) and CONSENT_JARGON.search(lines[at].lower()):
                at += 1
            yield range(start, at)


def is_noise(text: str) -> bool:
    """True of binary data read as text."""
    return len(UNREADABLE.findall(text)) > 1 + MOST_UNREADABLE_SHARE * len(text)


def _may_be_notice(lowered: str) -> bool:
    return any(map(lowered.__contains__, NOTICE_HINTS))


def _around_notices(paragraph: str) -> list[str]:
    """The stretches between notices. A notice runs on for as long as it speaks to the reader."""
    if not _may_be_notice(paragraph.lower()):
        return [paragraph]
    stretches: list[list[str]] = [[]]
    in_notice = False
    for sentence in SENTENCE_GAP.split(paragraph):
        lowered = sentence.lower()
        is_notice = _may_be_notice(lowered) and NOTICE.search(lowered)
        in_notice = bool(is_notice or (in_notice and TO_THE_READER.search(lowered)))
        if in_notice:
            stretches.append([])
        else:
            stretches[-1].append(sentence)
    return [" ".join(sentences) for sentences in stretches]
