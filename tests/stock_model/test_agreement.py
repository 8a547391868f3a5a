import pytest

from stock_price_chat.local.agreement import agrees

COMPUTED = "Apple Inc. (AAPL) closed at $1,156.70 on Thursday 5 May 2022."
WRITTEN = "Apple (AAPL) closed at 1,156.70 USD on May 5, 2022."


@pytest.mark.parametrize(
    "response",
    [WRITTEN, WRITTEN.replace("Apple (AAPL)", "AAPL"), WRITTEN.replace("1,156.70", "1156.7")],
)
def test_the_same_facts_in_other_words_agree(response):
    assert agrees(response, COMPUTED, "close")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("1,156.70", "1,156.07"),
        ("1,156.70", "156.70"),
        ("1,156.70", "-1,156.70"),
        ("USD", "EUR"),
        ("May 5", "May 15"),
        ("May 5", "February 31"),
        ("2022", "2021"),
        ("Apple", "Tesla"),
        ("AAPL", "APPL"),
        (" (AAPL)", ""),
        ("closed", "opened"),
        ("2022.", "2022. Buy it."),
    ],
)
def test_one_changed_fact_is_enough_to_disagree(right, wrong):
    assert not agrees(WRITTEN.replace(right, wrong), COMPUTED, "close")


@pytest.mark.parametrize(
    ("plain", "fuller"),
    [
        ("closed at", "is trading at"),
        (" on ", " ($289.18 adjusted for later splits) on "),
        ("$1,156.70", "1,156.70 points"),
    ],
)
def test_the_model_may_not_drop_what_code_says(plain, fuller):
    assert not agrees(WRITTEN, COMPUTED.replace(plain, fuller), "close")


def test_a_volume_is_in_shares():
    computed = "3M (MMM) had a volume of 2,500,100 shares on Thursday 5 May 2022."

    assert agrees("3M (MMM) traded 2,500,100 shares on May 5, 2022.", computed, "volume")
