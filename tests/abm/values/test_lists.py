import pytest

from pokerlab.abm import InputError
from pokerlab.abm.values.reading import items


@pytest.mark.parametrize(
    "text",
    [
        *("10,20,50,100", "1,3", "500,2000", "100,200", "300,200,100", "1,10,100", "0,1,0,1"),
        *("500, 1, 500", "0.25,0.5, 0.75", "0,0.5, 1", "1/3,1/3, 1", "sizes=100,200, rate=0.3"),
    ],
)
def test_a_comma_separates_where_it_can_mean_nothing_else(text):
    assert len(items(text)) == text.count(",") + 1


@pytest.mark.parametrize(
    ("option", "value", "number"),
    [
        ("blinds", "100, 500, 1,500", "1,500"),
        ("blinds", "[100, 500, 1,500]", "1,500"),
        ("blinds", "100,500,1,500", "1,500"),
        ("blinds", "2,500", "2,500"),
        ("sweep.stack", "500, 10,000", "10,000"),
        ("sweep.stack", "1,500, 2,500", "1,500"),
        ("sweep.blinds", "[[10, 20], [500, 1,500]]", "1,500"),
        ("sweep.agents.rational.raise_size", "0,5, 2", "0,5"),
        ("population", "rational=0,25, random=rest", "0,25"),
        ("population", "mine.py:mine:sizes=500, 1,500=0.5, random=rest", "1,500"),
        ("agents.mine", "mine.py:mine:500, 1,500", "1,500"),
    ],
)
def test_a_comma_that_may_be_inside_a_number_is_named(option, value, number, pokerlab, write):
    source = "from pokerlab.abm import holdem\n@holdem.strategy\ndef mine(spot, rng, sizes=(1,)): 0"
    write("mine.py", source)
    more = ["--set", "population.mine=0.1"] if option == "agents.mine" else []
    message = pokerlab.error("run", "skill", "--set", f"{option}={value}", *more)
    assert f"{number} may be one" in message or f"the share {number}" in message


def test_a_list_in_a_file_is_held_to_the_same_but_a_comment_is_not(write):
    from pokerlab.scenarios import Scenario

    with pytest.raises(InputError, match="1,500 may be one"):
        Scenario.load(write("a.toml", "blinds = [100, 500, 1,500]"))
    path = write("b.toml", 'description = "[5, 1,500]"\nblinds = [100,200]  # not [5, 1,500]')
    assert Scenario.load(path).values["blinds"] == [100, 200]
