"""A table of six on four streets, in pokerlab and in OpenSpiel, and how tables scale.

Blinds of 1 and 2, stacks of 200, and no limit on raises. All pick uniformly among fold, call and
raise, but never fold when a check is free, which OpenSpiel does not allow. A raise goes to a
uniform total from the least raise to 100, or to the least if that is more.

Run as a script, it measures how much luck `cash` takes out, which takes some minutes.
"""

import itertools
import random
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pyspiel
from loads import THE_PEERS_PLAYER, Load

from pokerlab.abm import CashGame, MultiTableTournament
from pokerlab.scenarios import cash, run
from pokerlab.scenarios.measures.statistics import proportion

FOLD, CALL = 0, 1  # as OpenSpiel numbers them; any other action is a total to raise to
SEATS, STACK, LEVEL = 6, 200, 2
RULES = (
    "numPlayers=6,betting=nolimit,bettingAbstraction=fullgame,numRounds=4,blind=1 2 0 0 0 0,"
    "firstPlayer=3 1 1 1,numBoardCards=0 3 1 1,stack=200 200 200 200 200 200,numSuits=4,"
    "numRanks=13,numHoleCards=2"
)
draw = random.Random(1).random
_SEEDS = itertools.count(1)


def open_spiel(hands: int) -> int:
    """It is never asked for lists of cards or actions, which would be slower."""
    game, deck = pyspiel.load_game(f"universal_poker({RULES})"), list(range(52))
    for _ in range(hands):
        state = game.new_initial_state()
        apply, whose_turn = state.apply_action, state.current_player
        put_in, bet, step, dealt = [1, LEVEL, 0, 0, 0, 0], LEVEL, LEVEL, 0
        while (player := whose_turn()) != pyspiel.PlayerId.TERMINAL:
            if player < 0:
                other = dealt + int(draw() * (52 - dealt))
                deck[dealt], deck[other] = deck[other], deck[dealt]
                apply(deck[dealt])
                dealt, step = dealt + 1, LEVEL
                continue
            may_fold, can_raise = put_in[player] < bet, bet < STACK
            choice = int(draw() * (1 + may_fold + can_raise))
            if can_raise and choice == 1:
                least = min(bet + step, STACK)
                total = least + int(draw() * max(STACK // 2 - least + 1, 1))
                apply(total)
                step, bet = max(step, total - bet), total
            else:
                apply(FOLD if choice else CALL)
            put_in[player] = bet
        state.returns()
    return hands


def cash_table(agents: list[str], hands: int, **settings: object) -> Load:
    settings |= {"hands": hands, "stack": STACK, "blinds": LEVEL, "workers": 1}
    return lambda: cash(*agents, seed=next(_SEEDS), **settings).hands


def work() -> dict[str, Load]:
    randoms, plain = [THE_PEERS_PLAYER] * SEATS, {"duplicate": False, "share_all_ins": False}
    cash(*randoms, hands=30_000_000)  # That leaves the tailored loop compiled.
    return {
        "OpenSpiel": lambda: open_spiel(3000),
        "cash, with the luck taken out": cash_table(randoms, 600_000),
        "cash --plain": cash_table(randoms, 600_000, **plain),
        "six humans": cash_table(["human"] * SEATS, 600_000),
    }


def command(hands: int = 30_000_000) -> int:
    options = f"--hands {hands} --stack {STACK} --blinds {LEVEL} --seed 1".split()
    words = [sys.executable, "-m", "pokerlab.scenarios", "cash", *[THE_PEERS_PLAYER] * SEATS]
    subprocess.run([*words, *options], check=True, capture_output=True)
    return hands


def luck(runs: int = 400, hands: int = 12_000) -> None:
    """Shows how often the intervals hold the first agent's true win rate, and the hands saved."""
    fields = {
        "six humans": ["human:vpip=0.18,pfr=0.14", *["human"] * 4, "human:vpip=0.5,pfr=0.08"],
        "two humans": ["human", "human:vpip=0.5,pfr=0.08"],
        "equity, rational, always_call": ["equity", "rational", "always_call"],
        "rational among five random": ["rational", *["random"] * 5],
    }
    plain = {"duplicate": False, "share_all_ins": False}
    print(f"\nOf {runs} runs of {hands:,} hands: intervals that cover, and times fewer hands")
    for name, agents in fields.items():
        truth = cash(*agents, hands=20_000_000, seed=0, **plain).players[0].bb_per_100.value
        found, raw = (
            np.array(
                [
                    cash(*agents, hands=hands, seed=seed, workers=1, **way).players[0].bb_per_100
                    for seed in range(1, 1 + runs)
                ]
            )
            for way in ({}, plain)
        )
        covered = proportion(int(np.sum((found[:, 1] <= truth) & (truth <= found[:, 2]))), runs)
        # The hands that a given width needs grow as the square of a run's own width.
        plain_squares, squares = ((each[:, 2] - each[:, 1]) ** 2 for each in (raw, found))
        drawn = np.random.default_rng(1).integers(runs, size=(1000, runs))
        ratios = plain_squares[drawn].mean(axis=1) / squares[drawn].mean(axis=1)
        fewer = "{:.2f} [{:.2f}, {:.2f}]".format(*np.quantile(ratios, [0.5, 0.025, 0.975]))
        print(f"  {name:<34}{covered:.1%}  {fewer}", flush=True)


def growth(**settings: int) -> tuple[float, float]:
    """Returns a cash game's microseconds for a hand, and the bytes that it keeps for a step."""
    game, began = CashGame(rng=1, **settings), time.process_time()
    game.run_model()
    seconds = time.process_time() - began

    game = CashGame(rng=1, **settings)
    tracemalloc.start()
    game.run_model()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return 10**6 * seconds / game.hands, kept / game.steps_played


def models() -> None:
    MultiTableTournament(rng=0).run_model()  # That loads the compiled code.
    print("\nA cash game: microseconds a hand, and bytes kept a step")
    for settings in ({}, {"steps": 1000}, {"hands_per_step": 1000}, {"players": 600}):
        name = ", ".join(f"{key} = {value}" for key, value in settings.items()) or "the defaults"
        print("  {:<32}{:>8.2f}{:>8.0f}".format(name, *growth(**settings)), flush=True)

    print("\nMulti-table tournaments on one core, in seconds")
    for name, population in (
        ("the paper's pair", "rational=0.25, random=rest"),
        ("humans", "human=1"),
    ):
        began = time.process_time()
        MultiTableTournament(players=4096, population=population, rng=1).run_model()
        middle = time.process_time()
        run({"model": "multi_table", "population": population}, seed=1, workers=1)
        one, many = middle - began, time.process_time() - middle
        print(f"  {name:<18}one of 4096 players{one:>7.2f}   1,000 of 180{many:>7.2f}", flush=True)


if __name__ == "__main__":
    luck()
