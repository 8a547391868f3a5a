"""The parts of a request that only this tool reads, checked against its limits."""

from collections.abc import Mapping

from mechsight_core.errors import BadRequest, quoted
from mechsight_core.request import Request, printable

MOST_QUESTION_CHARS = 2_000
MOST_TURNS = 100
FORMATS = ("text", "json")


def check_options(request: Request) -> None:
    _check_length(request.prompt, "The question")
    if (wanted := request.extras.get("format")) not in (None, "", *FORMATS):
        raise BadRequest(f'The format is {quoted(wanted)}. Set it to "text" or "json".')


def earlier_questions(request: Request) -> tuple[str, ...]:
    turns = request.extras.get("chat_history")
    if turns is None:
        return ()
    shape = BadRequest('Send chat_history as a list like [{"input": "Apple price"}], oldest first.')
    if not isinstance(turns, list | tuple):
        raise shape
    if len(turns) > MOST_TURNS:
        raise BadRequest(f"chat_history has over {MOST_TURNS} turns. Send only the latest.")
    questions = []
    for turn in turns:
        text = turn.get("input") if isinstance(turn, Mapping) else None
        if not isinstance(text, str):
            raise shape
        _check_length(text, "A turn of chat_history")
        questions.append(printable(text).strip())
    return tuple(filter(None, questions))


def _check_length(text: str, what: str) -> None:
    if len(text) > MOST_QUESTION_CHARS:
        raise BadRequest(f"{what} is over {MOST_QUESTION_CHARS:,} characters. Shorten it.")
