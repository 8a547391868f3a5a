"""What a forecaster should know about each kind of question."""

from prediction_sentence_embedding.base_rates import yes_rate
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.kinds import Kind

GUIDANCE: dict[Kind, str] = {
    "event": (
        "This asks whether something will happen. Most specific events that need the world to "
        "change within days do not. Plans slip, and late counts as No. Silence about a newsworthy "
        "event suggests that it has not happened."
    ),
    "status_quo": (
        "This asks whether things will stay as they are, and over a short time they usually do. "
        "Check that the state holds now, and whether it is due to end before the deadline. "
        "Silence suggests that nothing has changed."
    ),
    "figure": (
        "This compares a figure with a threshold. Find the latest reading and its date, how much "
        "it usually moves in the time left, and whether a new one is due by the deadline."
    ),
    "one_of_many": (
        "This is one of several entrants or brackets, of which only one can win. List the rivals "
        "and share one whole probability among them. Being named in the question is no evidence."
    ),
    "election": (
        "This is about a vote. Start from recent polls and the last result, allow for the usual "
        "polling error, and share one whole probability among all who stand. Mind which round, "
        "place or margin is asked about."
    ),
    "game": (
        "This is about a game. Start from the sides' strength, form and absences. Upsets are "
        "common, a line is set to split the odds evenly, and a draw is not a win."
    ),
    "price": (
        "This is about a traded price. Start from the latest price, its distance from the level "
        "and its volatility over the time left. Opinions on direction add little. Touching a "
        "level is about twice as likely as ending beyond it."
    ),
    "temperature": (
        "This is about one day's temperature at one station. A forecast for the next day misses "
        "by 1 to 2°C, so even the likeliest narrow bracket seldom has more than 40%. An open "
        "bracket at either end can have more."
    ),
    "posts": (
        "This is about a count of posts. Take the count so far and the recent daily rate, which "
        "swings widely. With days left, even the likeliest bracket seldom has more than 30%."
    ),
    "mention": (
        "This asks whether a word will be said. Go by how often the speaker used that exact word "
        "on like occasions, how long they will speak, and what is in the news."
    ),
    "earnings": (
        "This asks whether a company will beat its estimate, which most do. Go by its own record "
        "of beats and its guidance, and mind which measure of earnings counts."
    ),
}


def guidance(question: Question) -> str:
    return f"{GUIDANCE[question.kind]} About {yes_rate(question):.0%} of such markets resolve Yes."
