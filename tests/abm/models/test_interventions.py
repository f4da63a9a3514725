"""What a user does to a Mesa agent takes effect from the next hand, or raises."""

import mesa
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerlab.abm import AgentError, Evolution, InputError, Player, Tournament, holdem


class Tally(Player):
    """Its play depends on every hand and match that it has been told of."""

    def __init__(self, model, patience=3):
        super().__init__(model)
        self.patience, self.seen, self.results, self.steps = patience, 0, [], 0

    def act(self, spot, rng):
        return holdem.CALL if (self.seen + len(self.results)) % self.patience else holdem.FOLD

    def after_hand(self, hand):
        self.seen += 1

    def after_match(self, match):
        self.results.append(match.won)

    def step(self):
        self.steps += 1


def tournament(steps=0, **values):
    model = Tournament(**{"players": 8, "stack": 500, "rng": 1} | values)
    for _ in range(steps):
        model.step()
    return model


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


def test_a_field_that_is_changed_before_the_start_plays_as_one_that_began_so():
    changed, began_so = tournament(), tournament(population="equity=1")
    changed.agents.set("kind", "equity")
    for model in (changed, began_so):
        model.run_model()
    pd.testing.assert_frame_equal(table(changed, "matches"), table(began_so, "matches"))
    transitions = table(changed, "transitions")
    assert transitions["cause"].tolist() == ["intervention"] * changed.transitions
    assert transitions["player"].tolist() == list(range(1, 9))
    assert set(table(changed, "players")["starting_kind"]) == {"rational", "random"}


def test_a_plain_function_plays_from_the_next_hand_and_gets_a_share_column():
    model = tournament(1, pace="level", stack=10_000, population="rational=1")
    player = model.agents[0]
    player.strategy = lambda spot, rng: holdem.FOLD
    model.step()
    hands = model.matches[0].replay()
    assert [hand.kinds[0] for hand in hands] == 10 * ["rational"] + 10 * [player.kind]
    folds = [{m.action for m in hand.moves if m.seat == 0} == {holdem.FOLD} for hand in hands]
    assert all(folds[10:])
    assert not all(folds[:10])
    assert model.datacollector.model_vars["<lambda>_share"] == [0, 1 / 8]
    (row,) = table(model, "transitions").itertuples()
    assert (row.round, row.place, row.hand, row.opponent) == (1, 0, 10, 2)
    assert row.chips == hands[10].stacks[0]


def test_a_player_can_copy_anothers_strategy():
    model = tournament(population={Tally: 0.25, "rational:limp=false": 0.25, "random": "rest"})
    models = {player.kind: player for player in model.agents}
    for kind in ("Tally", "rational:limp=false"):
        models["random"].strategy = models[kind].strategy
        assert models["random"].kind == kind
        assert model.mind_of(models["random"]) is not models[kind]
    assert len(model.kinds) == 3


ORDERS = st.tuples(
    st.integers(0, 3),
    st.integers(0, 10),
    st.sampled_from(["random", "rational", "always_shove", Tally, "remove"]),
)


@pytest.mark.slow
@settings(max_examples=40)
@given(
    orders=st.lists(ORDERS, max_size=12),
    values=st.fixed_dictionaries(
        {
            "rng": st.integers(0, 99),
            "pace": st.sampled_from(["level", "level", "round"]),
            "tilt_lasts": st.sampled_from(["match", "tournament"]),
            "mirror": st.sampled_from(["play", "coin"]),
        }
    ),
)
def test_after_any_interventions_the_agents_tables_and_replays_agree(orders, values):
    population = {Tally: 0.3, "rational": 0.3, "random": "rest"}
    model = tournament(players=11, stack=200, population=population, tilt=True, **values)
    players, removed, given_kinds = list(model.agents), set(), {}
    for steps, number, order in orders:
        for _ in range(steps):
            model.step()
        player = players[number]
        if not model.running or model.alive == 1:
            break
        if order == "remove":
            player.remove()
            removed.add(player)
        else:
            player.kind = order
            given_kinds[player] = player.kind
    model.run_model()

    assert model.champion not in removed
    assert [player for player in players if player.alive] == [model.champion]
    assert table(model, "players")["kind"].tolist() == [player.kind for player in players]
    assert all(player.kind in (kind, "random") for player, kind in given_kinds.items())
    assert model.transitions == len(table(model, "transitions"))
    shares = model.datacollector.get_model_vars_dataframe().filter(like="_share")
    assert shares.sum(axis=1).tolist() == pytest.approx([1] * len(shares))
    for match in model.matches:
        hands = match.replay()
        assert 200 + sum(hand.won[0] for hand in hands) == match.stacks[0]
        assert match.replay(3) == hands[:3]


def test_a_kind_that_is_given_while_others_still_play_lasts():
    model = tournament(pace="level")
    while model.alive == 8:
        model.step()
    assert model.alive > 4
    winner = next(match.winner for match in model.matches if match.winner)
    winner.kind = "always_call"
    model.run_model()
    assert winner.kind == "always_call"
    played_as = [m.kinds[m.players.index(winner)] for m in model.matches if winner in m.players]
    assert played_as[:2] == [winner.starting_kind, "always_call"]


@pytest.mark.parametrize("remove", [Player.remove, lambda p: p.model.agents.remove(p)])
def test_the_champion_to_be_forfeits_if_it_is_removed(remove):
    model = tournament(1)
    player = model.agents[tournament(3).champion.unique_id - 1]
    remove(player)
    model.run_model()
    (match,) = [match for match in model.matches if match.ending == "forfeit"]
    assert (match.round, match.hands, player in match.players) == (2, 0, True)
    assert player not in (match.winner, model.champion, *model.agents)


@pytest.mark.slow
def test_a_forfeit_ends_a_match_at_once_and_both_players_are_told():
    model = tournament(1, pace="level", stack=10_000, population={Tally: 1})
    first, second = model.agents[0], model.agents[1]
    first.remove()
    match = model.matches[0]
    assert (match.ending, match.winner, match.hands, model.alive) == ("forfeit", second, 10, 7)
    assert (first.results, second.results) == ([False], [True])


def test_nobody_wins_a_match_that_both_have_left_and_the_last_player_must_stay():
    model = tournament(players=4)
    *others, last = model.agents
    for player in others:
        player.remove()
    with pytest.raises(InputError, match="needs a champion"):
        last.remove()
    model.run_model()
    assert table(model, "matches")["ending"].tolist() == ["void", "forfeit", "forfeit"]
    assert [match.winner for match in model.matches] == [None, last, model.champion]
    assert table(model, "matches")["winner"].isna().tolist() == [True, False, False]


@pytest.mark.parametrize("make", [Tournament, Evolution])
def test_all_agents_can_be_removed_only_from_a_model_that_has_stopped_for_good(make):
    model = make(players=4, rng=1)
    with pytest.raises(InputError, match="needs its players"):
        model.remove_all_agents()
    model.running = False
    model.remove_all_agents()
    assert len(model.agents) == 0
    model.running = True
    with pytest.raises(InputError, match="cannot run again"):
        model.step()


@pytest.mark.parametrize("make", [Tournament, Evolution])
def test_a_new_player_is_refused_and_any_other_agent_joins(make):
    model = make(players=4, rng=1)
    for cls in (Tally, type(model.agents[0])):
        with pytest.raises(InputError, match=r"cannot join.*\.kind = "):
            cls(model)
    observer = mesa.Agent(model)
    model.step()
    observer.remove()
    mesa.Agent(model)
    assert model.agents.get("unique_id") == [1, 2, 3, 4, 6]


def test_step_is_called_once_in_each_step_while_the_player_is_in():
    model = tournament(population={Tally: 0.5, "random": "rest"})
    model.agents.set("kind", Tally)
    model.run_model()
    assert [model.mind_of(p).steps for p in model.agents] == model.agents.get("round_reached")


@pytest.mark.slow
def test_a_player_changes_itself_in_its_step_and_not_in_a_hand():
    class Quitter(Tally):
        def step(self):
            self.kind = "always_call"

    class Hasty(Tally):
        def after_hand(self, hand):
            self.strategy = always_fold

    def always_fold(spot, rng):
        return holdem.FOLD

    assert tournament(3, population={Quitter: 1}).matches[0].kinds == ("always_call",) * 2
    with pytest.raises(AgentError, match="write a tilt rule"):
        tournament(1, population={Hasty: 1})

    class Swapper(Hasty):
        def act(self, spot, rng):
            return self.strategy(spot, rng) if self.strategy is always_fold else holdem.CALL

    first, second = tournament(1, population={Swapper: 1}).matches[0].replay(2)
    assert (first.showdown, second.showdown) == (True, False)


@pytest.mark.parametrize("name", ["alive", "round_reached", "starting_kind", "game", "unique_id"])
def test_what_a_player_cannot_be_given_raises(name):
    with pytest.raises(AttributeError, match=f"{name} cannot be written"):
        tournament().agents.set(name, 0)


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (Tournament, "blinds stack tilt max_raises players population seed rng game kinds setup"),
        (Tournament, "alive round champion agent_reporters scenario"),
        (Evolution, "cards rule mutation steps hands seed game betting"),
    ],
)
def test_what_a_model_cannot_be_given_raises(make, names):
    model = make(players=4, rng=1)
    for name in names.split():
        with pytest.raises(AttributeError, match=name):
            setattr(model, name, 7)


def test_a_refused_change_changes_nothing():
    model = tournament(1, reporters={"equity_share": lambda model: 0})
    player = model.agents[0]
    for kind, message in [("equty", "Did you mean"), ("set", "simplest"), ("equity", "column")]:
        with pytest.raises(InputError, match=message):
            player.kind = kind
    with pytest.raises(InputError, match="'round' or 'level'"):
        model.pace = "hand"
    model.run_model()
    with pytest.raises(InputError, match="is over"):
        model.champion.kind = "random"
    assert (model.kinds, model.hands) == (["rational", "random"], tournament(3).hands)


def test_no_two_players_of_neighbouring_seeds_draw_alike():
    draws = [p.random.random() for rng in (10, 11) for p in tournament(players=64, rng=rng).agents]
    assert len(set(draws)) == 128


@pytest.mark.parametrize("limit", [None, 8, 1])
def test_a_replay_of_a_player_who_has_changed_since_raises(limit):
    model = tournament(players=2, population={Tally: 0.5, "always_call": 0.5})
    model.agents.select(agent_type=Tally).set("patience", 2)
    model.run_model()
    with pytest.raises(AgentError, match="went another way"):
        model.matches[0].replay(limit)


def test_a_population_that_is_changed_before_the_start_evolves_as_one_that_began_so():
    changed, began_so = (Evolution(population=p, steps=9, rng=1) for p in ("set:1", "set:1,3"))
    assert changed.replicator_path[0].tolist() == [1, 0, 0]
    changed.agents.set("kind", {1, 3})
    assert changed.replicator_path[0].tolist() == [1, 0, 1]
    for model in (changed, began_so):
        model.run_model()
    for name in ("shares", "betting", "players"):
        pd.testing.assert_frame_equal(table(changed, name), table(began_so, name))
    assert table(changed, "switches")["cause"].tolist().count("intervention") == 200


def test_a_member_takes_any_strategy_of_its_space_and_cannot_leave():
    model = Evolution(players=4, space="bluffs", population="set:3", revision=0, rng=1)
    model.step()
    member = model.agents[0]
    member.probabilities = ["1/3", 0, 1]
    model.step()
    assert model.datacollector.model_vars["bluff:1/3,0,1_share"] == [0, 0.25]
    assert model.betting.tolist() == pytest.approx([1 / 12, 0, 1])
    with pytest.raises(InputError, match="multiples of 1/60"):
        member.strategy = "constant:1/7"
    with pytest.raises(InputError, match="not a betting set"):
        Evolution(players=2).agents[0].kind = "random"
    with pytest.raises(InputError, match="keeps its size"):
        member.remove()
