"""The recipe: consult the specialists, study the question unless they settle it, and pool."""

from collections.abc import Mapping
from dataclasses import replace

from mechsight_core.errors import BadRequest
from mechsight_core.models import has_hosted_model, public_name
from mechsight_core.request import Request
from mechsight_core.serve import Metadata
from prediction_sentence_embedding.models.choice import choose_forecaster
from prediction_sentence_embedding.pooling import needs_no_model, weigh
from prediction_sentence_embedding.pooling.calibration import SHIPPED, load_calibration
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.research import choose_research
from prediction_sentence_embedding.result import Forecast
from prediction_sentence_embedding.reuse import findings_for
from prediction_sentence_embedding.specialists import Advice, Consultation, Specialist
from prediction_sentence_embedding.specialists.prices import is_short_market, price_prior
from prediction_sentence_embedding.study import Study
from prediction_sentence_embedding.variants import VARIANTS

SPECIALISTS: Mapping[str, Specialist] = {"price_prior": price_prior}
TOO_SHORT = (
    "This market turns on minutes or hours, which neither news nor daily prices can foresee."
)


def forecast(question: Question, request: Request, metadata: Metadata) -> Forecast:
    """`metadata` gains what is learnt on the way, which a failure then still shows."""
    market_prob = question.market_prob  # even where it is not pooled, its moves tell of news
    if not VARIANTS[request.tool].uses_price:
        question = replace(question, market_prob=None)

    if is_short_market(question):
        if question.market_prob is None:
            raise BadRequest(f"{TOO_SHORT} Ask about a day or more, or go by its price.")
        return _without_model(question, Advice(declined={"price_prior": TOO_SHORT}))

    consultation = Consultation(SPECIALISTS, question, request)
    if question.market_prob is not None and needs_no_model(consultation.advice.estimates, question):
        return _without_model(question, consultation.advice)
    # The embedded model would not move a prior, and a prior needs no model at all.
    if request.settings.choice("forecaster") == "local" or not has_hosted_model(request.settings):
        metadata.update(consultation.advice.report())
        if consultation.advice.estimates:
            return _without_model(question, consultation.advice)

    # A fault in the operator's settings shows before anything is paid for.
    model = choose_forecaster(request)
    metadata["model"] = public_name(model.model)
    calibration = load_calibration(request.settings, model.model)
    research = choose_research(request, question.rules)
    study = Study(question, request, research, model, consultation, metadata)
    findings, age_s = findings_for(study, market_prob)

    estimates = (*findings.opinion.estimates(model.model), *consultation.advice.estimates)
    pooled = weigh(estimates, question, calibration)
    return Forecast(question, pooled, consultation.advice, findings, age_s)


def _without_model(question: Question, advice: Advice) -> Forecast:
    return Forecast(question, weigh(advice.estimates, question, SHIPPED), advice)
