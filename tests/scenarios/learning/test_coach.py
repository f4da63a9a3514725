"""The coach's habits and leaks, on agents whose faults are known."""

from fractions import Fraction
from itertools import islice
from pathlib import Path

import pytest

from pokerlab.abm import Player, holdem
from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, hands_in_series, review_match
from pokerlab.agents import equity
from pokerlab.scenarios import coach, duel
from pokerlab.scenarios.learning.coaching.categories import HoldemCategories, categories_for

KUHN = Path(__file__).parents[3] / "examples" / "kuhn.py"
SHORT = {"stack": 200, "blinds": [20], "seed": 1, "workers": 1, "matches": 4000}


@holdem.strategy
def leaky(spot, rng, folds_aces=0, calls_all_ins=0):
    if folds_aces and spot.starting_hand == 0:
        return holdem.FOLD
    if spot.pot + spot.to_call == 2 * spot.effective_stack:
        return holdem.CALL if calls_all_ins or spot.strength >= 0.42 else holdem.FOLD
    return equity(spot, rng)


class Counter(Player):
    """Whatever it is asked changes what it does next."""

    def __init__(self, model):
        super().__init__(model)
        self.asked = []

    def act(self, spot, rng):
        self.asked.append(self.rng.random())
        return holdem.FOLD if len(self.asked) % 3 == 0 and self.asked[-1] < 0.5 else holdem.CALL


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agents", "settings"),
    [
        (("rational", "random"), {"tilt": True, "max_raises": "none", "streets": 4}),
        ((Counter, Counter), {"streets": 2}),
        (("random", "learner"), {"game": "simplest"}),
    ],
)
def test_trying_other_actions_changes_nothing_and_the_same_action_gives_the_same_hand(
    agents, settings
):
    lineup = Lineup(MatchSetup(stack=300, **settings), agents)
    pairing, categories = Pairing(*lineup.entrants, 1), categories_for(lineup)

    def all_actions(spot, taken):
        return {taken, *categories.choices(spot).values()}

    for number in range(8):
        reviewed = list(review_match(lineup, pairing, number, all_actions, 1000))
        assert [each.hand for each in reviewed] == list(hands_in_series(lineup, pairing, number))
        for hand, instead in reviewed:
            assert list(instead) == [n for n, move in enumerate(hand.moves) if move.seat == 0]
            for place, hands in instead.items():
                assert hands[hand.moves[place].action] == hand
                if isinstance(categories, HoldemCategories) and holdem.FOLD in hands:
                    played_out = categories.gains(hand, hand.moves[place], {0: hands[holdem.FOLD]})
                    assert played_out[holdem.FOLD] == played_out[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "opponent", "hands", "words"),
    [
        ("folds_aces", "nash", 12_000, ["aces (AA), it folds"]),
        ("calls_all_ins", "push_fold", 4000, ["Against an all-in", "calls. Folding"]),
    ],
)
def test_a_planted_leak_comes_first_and_mending_it_wins_more(fault, opponent, hands, words):
    settings = SHORT | {"stack": 400, "agents": {"faulty": {"use": leaky, fault: 1}}}
    first = coach("faulty", opponent, hands=hands, **settings).leaks[0]
    assert all(each in first.text for each in words), first.text
    assert first.cost.low > 0
    many = settings | {"matches": 100_000}
    before, after = (duel(each, opponent, **many).win_rate for each in ("faulty", leaky))
    assert before.high < after.low


@pytest.mark.slow
def test_the_equilibrium_has_no_leak_against_itself():
    found = coach("nash", hands=4000, **SHORT)
    assert found.leaks == ()
    assert "No leak stands out" in found.notes[0]


@pytest.fixture(scope="module")
def rational():
    return coach("rational", "random", hands=3000, **SHORT)


@pytest.mark.slow
def test_the_habits_are_those_of_the_papers_table(rational):
    chart = rational.charts["against a raise"]
    assert {name for name in chart if chart[name]["fold"].value} == {
        name for name in chart if holdem.group(name) == 9
    }
    folds = rational.rates("spot")["against a raise"]["fold"]
    assert abs(folds.value - 784 / 1326) < 2 * (folds.high - folds.value)  # four standard errors
    assert rational.rates("spot")["first to act"]["fold"].value == 0


def test_each_way_of_grouping_accounts_for_all_the_chips(rational):
    studied = duel("rational", "random", **SHORT | {"matches": rational.matches})
    assert studied.hands == rational.hands
    for total in rational.chips.groupby("by")["chips"].sum():
        assert total == pytest.approx(200 * (2 * studied.win_rate.value - 1))


def test_a_leaks_hand_is_in_the_duel_where_it_says(rational):
    lineup = Lineup(MatchSetup(stack=200, blinds=[20]), ["rational", "random"])
    assert rational.leaks
    for leak in rational.leaks:
        hands = hands_in_series(lineup, Pairing(0, 1, 1), leak.match - 1)
        assert next(islice(hands, leak.hand.number - 1, None)) == leak.hand
        assert leak.cost_per_match.value == pytest.approx(
            leak.cost.value * leak.times / rational.matches
        )


def test_a_notebook_shows_the_findings(rational):
    assert rational.leaks[0].text in rational._repr_html_()
    assert not rational.reply.is_lower_bound


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "settings", "reason"),
    [
        ("adaptive", {}, "adaptive has a memory"),
        ("rational", {"tilt": True, "against": "random"}, "players can tilt"),
        (
            "rational",
            {"streets": 4, "max_raises": 2},
            "raise is allowed and there is more than one",
        ),
    ],
)
def test_a_reply_beyond_the_method_is_called_a_lower_bound(agent, settings, reason):
    found = coach(agent, hands=500, **SHORT, **settings)
    assert found.reply.is_lower_bound
    assert "only a lower bound" in found.reply.note
    assert reason in found.reply.note
    assert len(found.rates("street")) == settings.get("streets", 1)


@pytest.mark.slow
def test_simplest_poker_gets_the_exact_theory(tmp_path):
    """The paper's cycle: {1, 2, 3} answers {1, 3}, and earns a third of an ante."""
    deep = {"game": "simplest", "blinds": [10], "stack": 1000, "seed": 1, "matches": 200}
    deep["workers"] = 1
    found = coach("set:1,3", "set:1,3", hands=2000, **deep)
    assert found.reply.agent.name == "set:1,2,3"
    assert f"gains {Fraction(1, 3)} of an ante" in found.reply.note
    (leak,) = found.leaks
    assert leak.text == "With card 2, it folds. Betting gains more."
    assert leak.cost.value == pytest.approx(10, rel=0.02)  # but for the last, short-stacked hands
    found.reply.save(tmp_path / "reply.npz")
    assert duel(str(tmp_path / "reply.npz"), "set:1,3", **deep).wins == found.reply.duel.wins


@pytest.mark.slow
def test_a_users_game_gets_habits_and_leaks_and_a_word_on_the_reply(pokerlab):
    command = ["coach", f"{KUHN}:honest", "--game", f"{KUHN}:Kuhn", "--matches", 100]
    found = pokerlab.json(*command, "--hands", 3000, "--seed", 1)
    rates = {(row["group"], row["action"]): row["rate"] for row in found["habits"]}
    assert (rates["K", "bet"], rates["J", "bet"]) == (1, 0)
    assert "ith J, it plays PASS" in found["leaks"][0]["text"]
    assert found["reply_win_rate"] is None
    assert "in hold'em and in Simplest Poker" in found["notes"][-1]
    assert "nothing to save" in pokerlab.error(*command, "--save", "reply.npz")


@pytest.mark.slow
def test_the_command_draws_and_saves_and_its_duel_can_be_played_again(pokerlab, tmp_path):
    shared = ["--stack", 100, "--blinds", "20", "--matches", 2000, "--seed", 1]
    files = ["--figure", "habits.svg", "--save", "reply.npz"]
    found = pokerlab.json("coach", "rational", "--hands", 1000, *shared, *files)
    again = pokerlab.json("duel", "reply.npz", "rational", *shared)
    assert (found["reply_win_rate"], found["interval"]) == (again["win_rate"], again["interval"])
    assert "First to act" in (tmp_path / "habits.svg").read_text("utf-8")


def test_an_agent_who_never_acts_is_told_so(pokerlab):
    assert "never had to act" in pokerlab.text("coach", "random", "--stack", 1, "--matches", 10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rational --save reply.txt", "End the name with .npz"),
        ("rational --hands 0", "hands = 0"),
        ("rational --matches 0", "matches = 0"),
        ("rational --against cutoff", "cutoff plays simplest"),
        ("rational --set agent=equity", "Unknown key 'agent'"),
    ],
)
def test_bad_input_gets_one_clear_message(pokerlab, arguments, message):
    assert message in pokerlab.error("coach", *arguments.split())
