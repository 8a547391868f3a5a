"""Step 2 of `understand`: the turns become an Action.

    rules     pieces -> Turn (`turn`) -> Action, with `measure` and `follow_up`
    hosted    text -> Action by a model, as in the `local` package
    review    holds any model's Action to the pieces
    declining the grounds for giving no figure, shared by the rules and the review

A planner returns a Decline where it knows that there is no figure to give, and None to pass.
"""
