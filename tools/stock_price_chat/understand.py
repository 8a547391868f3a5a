"""From a typed question to a query. The steps, each in its own package:

    reading/    text -> pieces      the turn's words, each with a tag
    planners/   pieces -> Action    what is asked, in the user's own phrases
    resolve/    Action -> Query     those phrases as listings, a period and a sum

Any step may end in a question back or a refusal, which is always better than a wrong figure.
"""

from mechsight_core.errors import SetupError
from mechsight_core.models import has_hosted_model
from mechsight_core.request import Request
from stock_price_chat.action import Action, Decline, Planner
from stock_price_chat.declines import DECLINES
from stock_price_chat.local import at_hand, local_planner
from stock_price_chat.planners.review import reviewed
from stock_price_chat.planners.rules import plan_by_rules
from stock_price_chat.query import Understood
from stock_price_chat.resolve import resolve
from stock_price_chat.resolve.listing import Search

TURNS_REMEMBERED = 20
CHARACTERS_REMEMBERED = 4000  # bounds the time spent reading, and what a model is paid for


def understand(request: Request, earlier: tuple[str, ...], search: Search | None) -> Understood:
    """`search` is asked only for names that the directory lacks. A failing service raises."""
    choice = request.settings.choice("stock_planner")
    question, planner = request.prompt, "rules" if choice == "auto" else choice
    earlier = earlier[-TURNS_REMEMBERED:]
    while sum(map(len, earlier)) > CHARACTERS_REMEMBERED:
        earlier = earlier[1:]

    plan = plan_by_rules(question, earlier) if planner == "rules" else None
    if plan is None and choice == "auto":
        planner = model_at_hand(request) or planner
    if planner != "rules":
        plan = model_planner(planner, request)(question, earlier)
        if isinstance(plan, Action):
            plan = reviewed(plan, question, earlier)

    if plan is None or isinstance(plan, Decline):
        return Understood(planner, DECLINES[plan.reason if plan else "unsure"])
    return Understood(planner, resolve(plan, (*earlier, question), request, search), plan)


def model_at_hand(request: Request) -> str | None:
    if has_hosted_model(request.settings):
        return "openai"
    return "local" if at_hand(request.settings) else None


def model_planner(name: str, request: Request) -> Planner:
    if name == "local":
        return local_planner(request.settings, request.deadline)
    if not has_hosted_model(request.settings):
        raise SetupError(
            "The openai planner needs a model. The operator must set OPENAI_API_KEY or "
            "openai_base_url, or set stock_planner to auto."
        )
    from stock_price_chat.planners.hosted import hosted_planner  # the SDK is slow to import

    return hosted_planner(request)
