"""From the model's first choice and its second thoughts to one reading.

Leaving out a word that matters gives the figure for another question, while quoting an idle one
costs at worst a question back. So a word is left out only where the model is sure that it is idle.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from stock_price_chat.local.decoding import Copied, Decoder, Scorer
from stock_price_chat.local.protocol import Codec, Turn
from stock_price_chat.planners.reading import Decline, Quote, Reading

DOUBT = 0.15  # a second choice this likely is followed to its end
MOST_FOLLOWED = 2
LEAST_SURENESS = 0.95  # that other words mean a measure of ours; at 0.85, new idioms are misread


def read_turn(score: Scorer, codec: Codec, turn: Turn) -> Reading | Decline:
    decoder = Decoder(score, codec, turn)
    quotes = decoder.read()
    forks = sorted(decoder.forks, key=lambda fork: fork.probability, reverse=True)
    for fork in forks[:MOST_FOLLOWED]:
        if fork.probability < DOUBT:
            break
        rival = Decoder(score, codec, turn, fork.written).read()
        if isinstance(rival, Decline):
            continue
        if not isinstance(quotes, Decline):
            quotes = [*quotes, *_left_out(rival, quotes)]
        elif quotes.reason == "off_topic":  # code knows better whether "oil" has a price
            quotes = rival
    if isinstance(quotes, Decline):
        return quotes
    return Reading(
        tuple(
            Quote(one.role, text, one.means if one.sureness >= LEAST_SURENESS else "")
            for one in sorted(quotes, key=lambda one: one.pieces.start)
            if (text := turn.phrase(one.pieces))
        )
    )


def _left_out(rival: Sequence[Copied], quotes: Sequence[Copied]) -> Iterator[Copied]:
    taken = {at for quote in quotes for at in quote.pieces}
    for quote in rival:
        for is_taken, run in groupby(quote.pieces, taken.__contains__):
            if not is_taken:
                places = list(run)
                yield Copied(quote.role, range(places[0], places[-1] + 1))
