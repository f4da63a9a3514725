import pytest

from pokerlab.abm import CashGame, Stream, holdem
from pokerlab.abm.holdem.outs import outs
from pokerlab.agents import human
from pokerlab.scenarios import Scenario, cash

RUN = {"seed": 7, "workers": 1}


def spot_with(cards, board="", **fields):
    shared = holdem.read_cards(board)
    usual = {"street": max(len(shared) - 2, 0), "board": (*shared, *[-1] * (5 - len(shared)))}
    usual |= {"seats": 6, "in_hand": 2 if shared else 6, "players": (1, 2, 3, 4, 5, 6, 0, 0, 0)}
    first = holdem.Spot(
        holdem.read_cards(cards), False, 10**4, 10**4, 10**4, 100, 1, 150, 100, 0, True, 200
    )
    return first._replace(**usual | {"rest_of_pot": 50} | fields)


def share_of(spot, is_counted, **parameters):
    rng = Stream(1)
    return sum(is_counted(human(spot, rng, **parameters)) for _ in range(300)) / 300


@pytest.mark.parametrize(
    ("vpip", "pfr", "aggression"),
    [
        (0.12, 0.04, 0.31),
        (0.14, 0.12, 0.65),
        (0.22, 0.13, 0.48),
        (0.46, 0.04, 0.33),
        (0.46, 0.22, 0.65),
    ],
)
def test_among_five_usual_players_it_plays_as_its_parameters_say(vpip, pfr, aggression):
    agent = f"human:vpip={vpip},pfr={pfr},aggression={aggression}"
    measured = cash(agent, *["human"] * 5, hands=60_000, **RUN).players[0]
    assert measured.vpip.value == pytest.approx(vpip, abs=0.02)
    assert measured.pfr.value == pytest.approx(pfr, abs=0.02)
    assert measured.aggression.value == pytest.approx(aggression, abs=0.05)


def test_so_does_each_kind_of_the_fitted_field_at_six_seats():
    settings = Scenario.load("online").points[0].settings
    game = CashGame(**settings | {"seats": 6, "steps": 20, "tilt": False}, rng=7)
    game.run_model()
    players = game.datacollector.get_table_dataframe("players")
    means = players.groupby("starting_kind").mean(numeric_only=True)
    for name, tolerance in (("vpip", 0.02), ("pfr", 0.02), ("aggression", 0.05)):
        assert (means[name] - means[f"{name}_trait"]).abs().max() < tolerance


@pytest.mark.parametrize("opponent", ["random:free_fold=false", "always_call"])
@pytest.mark.parametrize("opponents", [1, 5])
def test_it_beats_players_who_do_not_look_at_their_cards(opponent, opponents):
    assert (
        cash("human", *[opponent] * opponents, hands=30_000, **RUN).players[0].bb_per_100.low > 30
    )


def test_while_tilted_it_enters_tilt_vpip_more():
    always = {"tilt": "big_loss:loss=0.1,hands=1000000", "hands": 60_000}
    agents = ["human:tilt_vpip=0.1", *["human:tilt_vpip=0"] * 5]
    tilted, calm = (cash(*agents, **RUN | each).players[0] for each in (always, {"hands": 60_000}))
    assert tilted.vpip.value - calm.vpip.value == pytest.approx(0.1, abs=0.01)


def test_it_plays_a_middling_hand_on_the_button_and_folds_it_early_or_to_a_large_raise():
    def plays(**fields):
        return share_of(spot_with("Ad7c", **fields), lambda action: action != holdem.FOLD)

    assert plays(position=0) == 1
    assert plays(position=6, seats=9) == 0
    assert plays(position=0, raises=1, to_call=2000, pot=2150, rest_of_pot=150, min_raise=3900) == 0


def test_with_a_short_stack_it_goes_all_in_or_folds():
    assert human(spot_with("Ad9c", stack=700), Stream(1)) == 700
    assert human(spot_with("7d2c", stack=700), Stream(1)) == holdem.FOLD


def test_it_calls_with_a_draw_where_it_folds_without_one_and_sometimes_bluffs():
    facing = {"pot": 900, "to_call": 300, "raises": 1, "rest_of_pot": 0, "min_raise": 900}
    folds = holdem.FOLD.__eq__
    assert share_of(spot_with("6h5h", "Kh7h8c", **facing), folds) == 0
    assert share_of(spot_with("3d2c", "Kh7h8c", **facing), folds) > 0.9
    free = spot_with("3d2c", "Kh7h8c", pot=600, to_call=0, rest_of_pot=0, min_raise=400)
    assert share_of(free, folds) == 0
    assert 0.1 < share_of(free, lambda action: action > 0) < 0.5
    assert share_of(free, lambda action: action > 0, bluff=0) == 0


@pytest.mark.parametrize(
    ("hole", "board", "count"),
    [
        ("Ah2h", "Kh7h8c", 9),
        ("9d6c", "7h8cKs", 8),
        ("Ad2c", "3h4cKs", 4),
        ("6h5h", "Kh7h8c", 15),
        ("2d2c", "7h8h9hTh", 0),  # The board has both draws by itself.
        ("9d6c", "7h8cKs2d2s", 0),
    ],
)
def test_outs_are_counted_as_poker_players_count_them(hole, board, count):
    spot = spot_with(hole, board)
    assert outs(spot.cards, spot.board) == count
