import pytest

from mechsight_core.errors import SetupError
from mechsight_core.settings import Settings


def test_api_keys_come_before_our_variable_and_that_before_the_usual_one(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "usual")
    assert Settings({"openai": ""}).get("openai") == "usual"
    monkeypatch.setenv("MECHSIGHT_OPENAI", "ours")
    assert Settings().get("openai") == "ours"
    assert Settings({"openai": ["given"]}).get("openai") == "given"


@pytest.mark.parametrize(("value", "on"), [(True, True), ("TRUE", True), ("0", False), ("", False)])
def test_flags_take_their_usual_spellings(value, on):
    assert Settings({"allow_private_hosts": value}).flag("allow_private_hosts") is on


@pytest.mark.parametrize(
    ("read", "name"),
    [
        (Settings.flag, "second_search"),
        (Settings.folder, "prices_dir"),
        (Settings.number, "samples"),
        (Settings.choice, "forecaster"),
    ],
)
def test_a_bad_value_is_refused_without_being_repeated(read, name):
    with pytest.raises(SetupError, match=f"must set {name} to") as caught:
        read(Settings({name: "/private/value"}), name)
    assert "private" not in str(caught.value)


def test_each_key_is_offered_once():
    assert list(Settings({"openai": ["a", "b", "c"]}).keys_in_turn("openai")) == ["a", "b", "c"]
