import json
from pathlib import Path

import pytest

from mechsight_core.mech import for_mech
from prediction_sentence_embedding import run
from prediction_sentence_embedding.base_rates import YES_RATES
from support.forecasting import QUESTION, TOOL

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

EXAMPLES = Path(__file__).parents[2] / "examples"
LINK = "https://news.example/bridge"
OPENED = "The Port Avel bridge opened on Tuesday."
LABELS = ["NEUTRAL", "CONTRADICTION", "ENTAILMENT"]


def save_tiny_model(folder, labels):
    """Whatever it reads, it answers with its last label."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = Tokenizer(models.WordLevel({"?": 0, "bridge": 1}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="?")
    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1, "vocab_size": 2}
    config = transformers.BertConfig(num_hidden_layers=1, id2label=dict(enumerate(labels)), **sizes)
    network = transformers.BertForSequenceClassification(config)
    network.classifier.bias.data[-1] = 20
    tokenizer.save_pretrained(folder)
    network.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def agreeable(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("agreeable"), LABELS)


def ask(model, sentence=OPENED, prompt=QUESTION, entry=run, **kwargs):
    hit = {"link": LINK, "title": "News", "date": "Jun 2, 2026"}
    return entry(
        tool=TOOL,
        prompt=prompt,
        context_date="2026-06-03",
        source_content={"pages": {LINK: sentence}, "serper_results": [hit]},
        api_keys={"local_model": model, "forecaster": "local", "deadline_s": "1500"},
        **kwargs,
    )


def test_a_settling_sentence_moves_the_forecast_and_is_shown(agreeable):
    result, prompt, metadata = ask(agreeable)
    assert json.loads(result)["p_yes"] >= 0.75
    assert json.loads(result)["confidence"] < 0.5
    assert metadata["basis"] == "settling_sentence"
    assert metadata["settled_by"] == {"sentence": OPENED, "url": LINK, "day": "2026-06-02"}
    assert (OPENED in metadata["rationale"], metadata["rationale_sources"]) == (True, [LINK])
    assert agreeable not in result + prompt + json.dumps(metadata)


@pytest.mark.parametrize(
    ("prompt", "kind"),
    [(QUESTION, "event"), ("Will the Avel curfew still hold on June 9?", "status_quo")],
)
def test_otherwise_the_answer_is_the_kinds_base_rate_and_says_so(agreeable, prompt, kind):
    result, _, metadata = ask(agreeable, "The Port Avel bridge may open this summer.", prompt)
    assert json.loads(result)["p_yes"] == YES_RATES[kind]
    assert (metadata["basis"], "only a base rate" in metadata["rationale"]) == ("base_rate", True)


@pytest.mark.parametrize("depth", [{}, {"market_liquidity_usd": 20, "market_spread": 0.3}])
@pytest.mark.parametrize("price", [0.03, 0.45, 0.5, 0.9])
def test_a_weak_model_shows_a_trader_no_edge(agreeable, price, depth):
    result, _, _ = ask(agreeable, request_context={"market_prob": price, **depth})
    assert json.loads(result)["p_yes"] == price


def test_a_mech_uses_it_when_the_operator_chose_it(agreeable):
    assert ask(agreeable, entry=for_mech(run))[4]["basis"] == "settling_sentence"


def test_a_model_that_cannot_be_loaded_is_a_plain_error(tmp_path):
    result, _, metadata = ask(str(tmp_path))
    assert (metadata["status"], "check local_model" in result) == ("error", True)
    assert str(tmp_path) not in result


def test_a_model_of_another_sort_is_refused_with_the_remedy(tmp_path):
    result, _, _ = ask(save_tiny_model(tmp_path, ["bad", "good"]))
    assert "not an entailment (NLI) model" in result


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("sentence", "least", "most"),
    [
        (OPENED, 0.75, 0.9),
        ("The Port Avel bridge collapsed into the harbour.", 0.02, 0.12),
        ("The Port Avel bridge passed its load tests on Tuesday.", 0.2, 0.3),
    ],
)
def test_the_default_model_tells_an_opening_from_a_collapse(sentence, least, most):
    assert least <= json.loads(ask("", sentence)[0])["p_yes"] <= most


@pytest.mark.downloads
def test_the_demos_forecast_follows_from_its_pages():
    request = json.loads((EXAMPLES / "forecast_request.json").read_text())
    keys = {"forecaster": "local", "pages_dir": str(EXAMPLES / "pages"), "deadline_s": "1500"}
    result, _, metadata = run(**request, api_keys=keys)
    assert json.loads(result)["p_yes"] >= 0.75
    assert "opened to traffic" in metadata["settled_by"]["sentence"]
