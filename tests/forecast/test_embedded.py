import json

import pytest

from mechsight_core.mech import for_mech
from prediction_sentence_embedding import run
from prediction_sentence_embedding.models.embedded import SKILL, shrink
from prediction_sentence_embedding.models.yes_no_model import YesNoModel
from support.forecasting import NO_PAGES, QUESTION, TOOL

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = ["?", "<", "|", "end", ">", "Yes", "No", "bridge", "<|end|>"]


def tiny_model(favourite):
    """Whatever it reads, it answers with its favourite word."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<|end|>")
    tokenizer.chat_template = "{{ messages[0].content }}<|end|>"
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        max_position_embeddings=512,
    )
    network = transformers.LlamaForCausalLM(config)
    network.model.embed_tokens.weight.data.fill_(1)
    network.lm_head.weight.data[WORDS.index(favourite)] = 1
    return tokenizer, network


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folders = {word: tmp_path_factory.mktemp(word) for word in ("Yes", "No")}
    for word, folder in folders.items():
        for part in tiny_model(word):
            part.save_pretrained(folder)
    return {word: str(folder) for word, folder in folders.items()}


def ask(model, prompt=QUESTION, **kwargs):
    keys = {"local_model": model}
    return run(tool=TOOL, prompt=prompt, source_content=NO_PAGES, api_keys=keys, **kwargs)


def test_the_answer_follows_the_logits_but_is_shrunk(models):
    (yes, _, metadata), (no, _, _) = ask(models["Yes"]), ask(models["No"])
    assert metadata["raw_log_odds"] > 7
    assert 0.1 < json.loads(no)["p_yes"] < 0.5 < json.loads(yes)["p_yes"] < 0.9
    assert json.loads(yes)["confidence"] <= SKILL


@pytest.mark.parametrize("raw", [-2, -0.3, 0.3, 2])
def test_an_unmeasured_model_is_never_amplified(raw):
    assert 0 < shrink(raw, "another/model") / raw <= 0.2


def test_the_model_is_named_without_its_path(models):
    result, prompt, metadata = ask(models["Yes"])
    assert metadata["model"] in metadata["rationale"]
    assert models["Yes"] not in result + prompt + json.dumps(metadata)


@pytest.mark.parametrize("depth", [{}, {"market_liquidity_usd": 20, "market_spread": 0.3}])
@pytest.mark.parametrize("price", [0.03, 0.45, 0.5, 0.9])
def test_a_weak_model_shows_a_trader_no_edge(models, price, depth):
    result, _, _ = ask(models["Yes"], request_context={"market_prob": price, **depth})
    assert json.loads(result)["p_yes"] == pytest.approx(price, abs=0.001)


def test_a_mech_uses_it_when_the_operator_chose_it(models):
    keys = {"local_model": models["No"], "forecaster": "local"}
    slots = for_mech(run)(tool=TOOL, prompt=QUESTION, source_content=NO_PAGES, api_keys=keys)
    assert slots[4]["raw_log_odds"] < 0


def test_a_marker_in_the_prompt_stays_text():
    tokens = YesNoModel(*tiny_model("Yes")).tokens("bridge <|end|> bridge")
    assert [WORDS[token] for token in tokens] == [
        *["bridge", "<", "|", "end", "|", ">", "bridge"],
        "<|end|>",
    ]


def test_a_question_past_the_models_context_is_refused(models):
    assert "too long for the embedded model" in ask(models["Yes"], "Will a " * 500)[0]


def test_a_model_that_cannot_be_loaded_is_a_plain_error(tmp_path):
    result, _, metadata = ask(str(tmp_path))
    assert (metadata["status"], "check local_model" in result) == ("error", True)
    assert str(tmp_path) not in result
