import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("peft")

from transformers import AutoTokenizer  # noqa: E402

from mechsight.training.batches import NO_LOSS, encode_row, to_batch  # noqa: E402
from mechsight.training.config import load_config  # noqa: E402
from mechsight.training.learner import Learner  # noqa: E402
from mechsight.training.rows import Row, make_row  # noqa: E402
from mechsight.training.train import train  # noqa: E402
from mechsight_core.errors import SetupError  # noqa: E402
from stock_price_chat.local.model import NetworkScorer, load_model  # noqa: E402
from stock_price_chat.local.protocol import INPUT, Codec  # noqa: E402
from stock_price_chat.planners.reading import Quote, Reading  # noqa: E402


@pytest.mark.parametrize("tied", [True, False], ids=["tied like SmolLM2", "untied like Llama 2"])
def test_a_tiny_model_learns_and_its_saved_adapter_keeps_what_it_learned(
    tiny_config, tmp_path, tied
):
    losses = train(tiny_config(tied=tied, steps=30, system_message="Read."), tmp_path)
    model = load_model(tmp_path)
    prompt = model.codec.prompt(model.codec.turn("What is the price of Apple?"))
    options = [model.codec.ids["<|subject|>"], model.codec.ids[INPUT]]

    assert max(losses[-5:]) < min(losses[:2])
    assert NetworkScorer(model.network)(prompt, options, [])[0] > 0.9


def test_a_resumed_run_matches_an_unbroken_one(tiny_config, tmp_path):
    config = tiny_config(tied=True, steps=6)
    train(config.model_copy(update={"steps": 3}), tmp_path / "resumed")

    assert train(config, tmp_path / "resumed") == pytest.approx(train(config, tmp_path / "whole"))
    with pytest.raises(SetupError, match="another seed"):
        train(config.model_copy(update={"seed": 9}), tmp_path / "resumed")


def test_a_run_can_start_from_the_matrices_of_another_adapter(tiny_config, tmp_path):
    config = tiny_config(tied=True, steps=1)
    train(config, tmp_path)

    def effect_of_lora(**changes):
        codec = Codec(AutoTokenizer.from_pretrained(config.base_model))
        weights = Learner(config.model_copy(update=changes), codec, torch.float32).state_dict()
        return sum(each.abs().sum() for name, each in weights.items() if "lora_B" in name)

    assert effect_of_lora(start_from=str(tmp_path)) > effect_of_lora() == 0
    with pytest.raises(SetupError, match="lora_rank"):
        effect_of_lora(start_from=str(tmp_path), lora_rank=2)


def test_loss_falls_only_on_what_the_model_writes(codec):
    reading = Reading((Quote("subject", "Apple"),))
    row = Row("plain", "Apple price?", reading, "some,knowledge", "It rose.")

    targets = encode_row(row, codec).targets

    assert codec.tokenizer.decode([token for token in targets if token != NO_LOSS]) == (
        "<|subject|> Apple<|END_ACTION|> It rose.<|END_RESPONSE|>"
    )


def test_rows_packed_in_one_line_do_not_see_each_other(tiny_config):
    config = tiny_config(tied=True)
    codec = Codec(AutoTokenizer.from_pretrained(config.base_model))
    learner = Learner(config, codec, torch.float32)
    one, other = (encode_row(make_row(0, n), codec) for n in (1, 2))

    packed = learner(to_batch([[one, other]], 300)).item()

    assert packed == pytest.approx(learner(to_batch([[one], [other]], 300)).item(), abs=1e-5)


def test_a_wrong_guess_at_the_next_tokens_changes_no_score(tiny_config, tmp_path):
    train(tiny_config(tied=True, steps=1), tmp_path)
    network, options = load_model(tmp_path).network.float(), [5, 6, 7]
    guessing = NetworkScorer(network)
    guessing([10, 11], options, [12, 13, 14])

    for ids in ([10, 11, 12], [10, 11, 12, 99], [10, 11, 12, 99, 98]):
        fresh = NetworkScorer(network)(ids, options, [])
        assert guessing(ids, options, []) == pytest.approx(fresh, abs=1e-6)


def test_a_faulty_config_names_the_setting(tmp_path):
    (tmp_path / "config.json").write_text('{"step": 5}')

    with pytest.raises(SetupError, match="steps"):
        load_config(tmp_path / "config.json")
