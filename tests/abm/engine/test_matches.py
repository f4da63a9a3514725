import functools
import hashlib
import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pokerlab.abm import AgentError, InputError, holdem
from pokerlab.abm.engine.compiled import loops
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.engine.interpreted.interpreter import replay
from pokerlab.abm.engine.referee import LONG_RUN, Referee
from pokerlab.abm.rules.moods import TILT, Standing
from pokerlab.abm.rules.record import Ending
from pokerlab.abm.rules.tilt import heavy_losses
from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.abm.values.errors import InterpretedWarning
from pokerlab.agents.holdem.rational import rational
from pokerlab.scenarios import duel


@pytest.fixture
def nothing_tailored(monkeypatch):
    """As on a new machine, and with no favour for the paper's players."""
    monkeypatch.setattr(loops.LazyLoop, "is_ready", False)
    monkeypatch.setattr("pokerlab.abm.engine.referee._the_papers", lambda: None)
    loops._shared_loop.cache_clear()


def is_tailored(referee):
    return referee._compiled._loop is referee._compiled._tailored._compiled


def series(first="rational", second="random", count=1, seed=1, **settings):
    lineup = Lineup(MatchSetup(**settings), [first, second])
    return lineup, open_series(lineup, Pairing(*lineup.entrants, seed), range(count))


def hands_of(*agents, **settings):
    lineup, matches = series(*agents, **settings)
    return list(replay(lineup, matches[0], PlayerStates(1)))


@holdem.strategy
def always_fold(spot, rng):
    return holdem.FOLD


# Computed apart from pokerlab, from at least 400,000 matches each, for stacks of 500, 2,000 and
# 10,000, and given to these digits.
REFERENCE_MATCHES = 400_000
REFERENCE = [
    ({}, "win_rate", ("0.700", "0.719", "0.739")),
    ({}, "hands_per_match", ("39.0", "59.7", "88.7")),
    ({"blinds": "constant"}, "win_rate", ("0.685", "0.836", "0.863")),
    ({"blinds": "constant"}, "hands_per_match", ("19.9", "112.5", "328")),
    ({"max_raises": "none"}, "win_rate", ("0.706", "0.730", "0.755")),
    ({"tilt": True}, "win_rate", ("0.649", "0.655", "0.658")),
    ({"tilt": True}, "win_without_tilt_rate", ("0.571", "0.573", "0.572")),
    ({"tilt": True}, "tilt_rate", ("0.416", "0.420", "0.423")),
]


@pytest.mark.slow
@pytest.mark.parametrize(("settings", "figure", "expected"), REFERENCE)
def test_rational_against_random_gives_the_reference_figures(settings, figure, expected):
    """Within 4 standard errors of the difference, and the rounding."""
    matches = 200_000
    for stack, text in zip((500, 2000, 10_000), expected, strict=True):
        result = duel("rational", "random", matches=matches, seed=1, stack=stack, **settings)
        ours = getattr(result, figure)
        error = (ours.high - ours.low) / (2 * 1.96) * math.sqrt(1 + matches / REFERENCE_MATCHES)
        rounding = 0.5 * 10 ** -len(text.partition(".")[2])
        assert ours.value == pytest.approx(float(text), abs=4 * error + rounding)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agents", "settings"),
    [
        (("rational", "random"), {"tilt": True, "stack": 500}),
        (("rational", "random"), {"tilt": True, "stack": 500, "max_raises": 2, "small_blind": 1}),
        (("random:raise_cap=1", "rational:limp=false"), {"max_raises": "none", "tilt": True}),
        (("nash", "random"), {"game": "simplest", "cards": 7, "bet": "3/2", "tilt": True}),
    ],
)
def test_every_engine_plays_the_same_matches(agents, settings, nothing_tailored):
    outcomes = []
    for options in ({"compile": False}, {}, {"matches": LONG_RUN}):
        lineup, matches = series(*agents, count=150, **settings)
        referee = Referee(lineup, **options)
        assert referee.is_compiled == options.get("compile", True)
        assert options.get("compile") is False or is_tailored(referee) == ("matches" in options)
        outcomes.append((referee.play(matches, PlayerStates(1)), matches))
    assert len(outcomes[0][0]) > 20
    for transitions, matches in outcomes[1:]:
        assert np.array_equal(transitions, outcomes[0][0])
        assert np.array_equal(matches, outcomes[0][1])


def test_the_papers_players_have_a_tailored_engine_from_the_start(monkeypatch):
    monkeypatch.setattr(loops.LazyLoop, "is_ready", False)
    for agents in (["rational", "random"], ["random", "rational:call_groups=3"]):
        assert is_tailored(Referee(Lineup(MatchSetup(stack=500, tilt=True), agents)))
    assert not is_tailored(Referee(Lineup(MatchSetup(), ["always_call", "random"])))


@pytest.mark.slow
def test_a_short_run_takes_a_tailored_engine_that_is_on_disk():
    lineup = Lineup(MatchSetup(max_raises=2, small_blind=1), ["rational", "random"])
    Referee(lineup, LONG_RUN)
    loops._shared_loop.cache_clear()  # as in a new process
    assert is_tailored(Referee(lineup))
    other_rules = Lineup(MatchSetup(max_raises=7, small_blind=1), ["rational", "random"])
    assert not is_tailored(Referee(other_rules))


@pytest.mark.parametrize(
    ("agent", "settings", "is_shared"),
    [
        ("rational:call_groups=4", {"stack": 300, "tilt": True}, True),
        ("rational", {"max_raises": 3}, False),
        ("rational:limp=false", {}, False),
    ],
)
def test_runs_add_up_only_if_one_engine_serves_them(agent, settings, is_shared):
    """Or a sweep over a rule of the game would compile an engine for each of its small points."""
    usual = Referee(Lineup(MatchSetup(), ["rational", "random"]))._compiled._tailored
    other = Referee(Lineup(MatchSetup(**settings), [agent, "random"]))._compiled._tailored
    assert (other is usual) == is_shared


def test_short_runs_that_add_up_to_a_long_one_change_engines_and_no_result(
    monkeypatch, nothing_tailored
):
    lineup, expected = series(count=200, tilt=True)
    Referee(lineup, compile=False).play(expected, PlayerStates(1))
    monkeypatch.setattr(
        "pokerlab.abm.engine.compiled.matches.LONG_RUN_HANDS", expected["hands"][:100].sum()
    )

    matches, tailored = series(count=200, tilt=True)[1], []
    for batch in np.split(matches, [99, 150]):
        referee = Referee(lineup)
        referee.play(batch, PlayerStates(1))
        tailored.append(is_tailored(referee))
    assert (tailored[0], tailored[2]) == (False, True)
    assert np.array_equal(matches, expected)


def test_seeds_give_the_matches_that_they_always_gave_under_these_rules():
    """If this changes, stored results no longer replay, and `RULES_VERSION` must rise."""
    digest = hashlib.sha256()
    for agents, settings in itertools.product(
        [("rational", "random"), ("random:free_fold=false", "rational:limp=false")],
        [
            {"tilt": True, "tilt_threshold": 0.07, "stack": 100, "blinds": [3, 8]},
            {"tilt": True, "max_raises": "none", "stack": 2000},
            {"max_raises": 2, "small_blind": 1, "stack": 130, "blinds": "constant"},
        ],
    ):
        lineup, matches = series(*agents, count=3000, **settings)
        Referee(lineup).play(matches, PlayerStates(1))
        for field in ("hands", "chips", "kinds", "changed_at", "streak"):
            digest.update(matches[field].astype("<i8").tobytes())
    assert (RULES_VERSION, digest.hexdigest()[:16]) == (1, "8b4c3e246a18b942")


def test_the_blinds_swap_each_hand_and_a_coin_gives_the_first_button():
    buttons = [hand.button for hand in hands_of()]
    assert set(np.abs(np.diff(buttons))) == {1}
    assert series(count=10_000)[1]["first_button"].mean() == pytest.approx(0.5, abs=4 * 0.005)


def test_the_level_rises_every_few_hands_and_the_last_lasts_for_ever():
    hands = hands_of("rational", "rational", blinds="10,20,50", hands_per_level=3, stack=400)
    assert [hand.level for hand in hands] == [10] * 3 + [20] * 3 + [50] * (len(hands) - 6)
    assert len(hands) > 12


@pytest.mark.slow
def test_after_a_million_hands_a_coin_decides_between_equal_stacks():
    lineup, matches = series(always_fold, always_fold, count=24, blinds="constant")
    Referee(lineup).play(matches, PlayerStates(1))
    assert set(matches["hands"]) == {1_000_000}
    assert set(matches["ending"]) == {Ending.HAND_LIMIT}
    assert set(matches["winner"]) == {0, 1}


def test_after_a_million_hands_the_larger_stack_wins():
    result = duel(always_fold, "rational", matches=4, seed=1, stack=10**12, blinds="constant")
    assert (result.wins, result.hand_limit_matches, result.hands) == (0, 4, 4_000_000)


@pytest.mark.slow
@given(
    stack=st.integers(1, 300),
    blinds=st.lists(st.integers(1, 500), max_size=3).map(lambda levels: [*levels, 40]),
    settings=st.sampled_from([{}, {"max_raises": None}, {"game": "simplest", "bet": "5/3"}]),
    seed=st.integers(0, 2**63 - 1),
)
def test_chips_are_conserved_and_every_match_ends(stack, blinds, settings, seed):
    hands = hands_of("random", "random", seed=seed, stack=stack, blinds=blinds, **settings)
    stacks = (stack, stack)
    for hand in hands:
        assert hand.stacks == stacks
        assert min(stacks) > 0
        stacks = (stacks[0] + hand.won[0], stacks[1] + hand.won[1])
    assert sorted(stacks) == [0, 2 * stack]


def test_the_largest_stack_and_blinds_do_not_overflow():
    outcomes = []
    for compile in (True, False):
        limits = {"stack": 10**12, "blinds": [10**11, 10**12], "max_raises": None}
        lineup, matches = series("rational:raise_size=1e6", "random", count=50, **limits)
        Referee(lineup, compile=compile).play(matches, PlayerStates(1))
        outcomes.append(matches)
    assert np.array_equal(*outcomes)
    assert set(outcomes[0]["chips"]) == {0, 2 * 10**12}


@pytest.mark.slow
def test_tilt_strikes_with_the_papers_probability():
    lineup, matches = series(count=600, stack=500, tilt=True)
    chances, tilts = [], 0
    for record in matches:
        hands = list(replay(lineup, record, PlayerStates(1)))
        for before, after in itertools.pairwise(hands):
            tilted = before.kinds != after.kinds
            if before.kinds[0] == "rational" and after.stacks[0] < 250:
                chances.append(1 - after.stacks[0] / 500)
                tilts += tilted
            else:
                assert not tilted
    error = math.sqrt(sum(p * (1 - p) for p in chances))
    assert tilts == pytest.approx(sum(chances), abs=4 * error)


@given(stack=st.integers(1, 10**12), percent=st.integers(0, 100), offset=st.integers(-1, 1))
@example(stack=100, percent=7, offset=0)  # As floats, 0.07 × 100 is more than 7,
@example(stack=100, percent=29, offset=-1)  # and 0.29 × 100 is less than 29.
def test_tilt_is_possible_exactly_below_the_threshold(stack, percent, offset):
    chips = max(1, stack * percent // 100 + offset)
    standing = Standing(chips, 2 * stack - chips, stack, 1, 1, -1, -1, False, 1, True)
    worst_luck = SimpleNamespace(random=lambda: 0.0)
    tilts = heavy_losses(standing, worst_luck, percent / 100) == TILT
    assert tilts == (100 * chips < percent * stack)


@pytest.mark.parametrize(
    ("agents", "settings", "tilts"),
    [
        (("rational", "random:raise_cap=1"), {}, True),
        (("rational", "noise"), {"agents": {"noise": "random"}}, True),
        (("rational", "random"), {"tilt_threshold": 0}, False),
        (("nash", "random"), {"game": "simplest"}, True),
    ],
)
def test_the_agent_random_tilts_its_opponent_under_any_name(agents, settings, tilts):
    result = duel(*agents, matches=500, seed=1, tilt=True, **settings)
    assert (result.tilts > 0, result.opponent_tilts) == (tilts, 0)


@pytest.mark.parametrize(
    ("agents", "settings"),
    [
        (("rational", "rational:limp=false"), {}),
        (("random:raise_cap=1", "random"), {}),
        (("rational", "random"), {"tilt_kinds": []}),
        (("nash", "constant:1/2"), {"game": "simplest"}),
    ],
)
def test_no_other_agent_tilts_its_opponent_and_random_never_tilts(agents, settings):
    with pytest.raises(InputError, match="Tilt would do nothing"):
        duel(*agents, matches=500, seed=1, tilt=True, **settings)


def test_a_wrapper_of_a_built_in_agent_is_not_taken_for_it():
    """It has that agent's name and module, under which the cache has the agent's machine code."""

    @functools.wraps(rational)
    def coward(spot, rng, *parameters, **named):
        return holdem.FOLD

    with pytest.warns(InterpretedWarning):
        wrapped = duel(coward, "always_call", matches=3, seed=1, stack=100, workers=1)
    assert wrapped.wins == 0


@pytest.mark.slow
def test_a_users_game_is_not_given_the_cached_engine_of_its_namesake():
    class Holdem(holdem.Holdem):
        @staticmethod
        def is_legal(spot, action):
            return action == holdem.FOLD

    Referee(series()[0])
    with pytest.raises(AgentError):
        duel("rational", "random", matches=20, seed=1, game=Holdem, workers=1)
