"""A tiny random Llama with a tokenizer learned from the generator, so nothing is downloaded."""

import pytest

from mechsight.training.config import load_config
from mechsight.training.rows import make_row


@pytest.fixture(scope="session")
def tokenizer():
    transformers = pytest.importorskip("transformers")
    from tokenizers import ByteLevelBPETokenizer

    rows = [make_row(0, number, answered=number % 10 == 0) for number in range(1500)]
    learned = ByteLevelBPETokenizer()
    texts = [f" {row.prompt} {row.knowledge} {row.response}" for row in rows]
    learned.train_from_iterator(texts, vocab_size=1500, show_progress=False)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=learned._tokenizer)


@pytest.fixture(scope="session")
def tiny_config(tokenizer, tmp_path_factory):
    torch = pytest.importorskip("torch")
    pytest.importorskip("peft")
    from transformers import LlamaConfig, LlamaForCausalLM

    def build(*, tied, **changes):
        torch.manual_seed(0)
        torch.set_num_threads(1)
        shape = LlamaConfig(
            vocab_size=len(tokenizer),
            hidden_size=32,
            intermediate_size=64,
            num_hidden_layers=2,
            num_attention_heads=2,
            tie_word_embeddings=tied,
        )
        folder = tmp_path_factory.mktemp("base")
        LlamaForCausalLM(shape).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        tiny = {"base_model": str(folder), "warmup_steps": 2, "decay_steps": 1, "lora_rank": 4}
        return load_config().model_copy(update={**tiny, "learning_rate": 0.02, **changes})

    return build


@pytest.fixture(scope="session")
def codec(tokenizer):
    from copy import deepcopy

    from stock_price_chat.local.protocol import Codec

    return Codec(deepcopy(tokenizer))
