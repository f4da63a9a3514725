"""Checks fitted fields of `human`, and prints the figures that docs/humans.md gives for that.

python benchmarks/humans.py ONLINE_HANDS PLURIBUS_HANDS
"""

import sys
import tempfile
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pokerlab.abm import CashGame
from pokerlab.scenarios import Estimate, Scenario, fit_field, read_hands
from pokerlab.scenarios.measures.statistics import mean_of

SEED, GAMES, RESAMPLES = 1, 20, 400
BLOCK = 50  # hands of one table, which are resampled together
TIGHT, LOOSE = 0.2, 0.3  # at nine seats. At six, 0.05 is added to both.
FORMS = {
    **{"vpip": ".3f", "pfr": ".3f", "aggression": ".3f", "flop share": ".3f"},
    **{"players at the flop": ".2f", "showdown share": ".3f", "mean pot": ".1f", "sd": ".1f"},
    **{"tight players win": "+.0f", "tight less loose": "+.0f"},
}
AIM = 1 / 5  # A simulated figure that is further than this from the real one is printed in bold.

Figures = dict[str, Estimate]


def ratio(parts: pd.DataFrame, name: str) -> Any:
    return parts[name] / parts[f"for {name}"]


def real(everything: pd.DataFrame, seats: int) -> Figures:
    """Measures the hands of one size. Players are tight or loose by their other half of those."""
    rows = everything[everything["seats"] == seats]
    is_hand, saw_flop = rows["position"] == 0, rows["flop"] & (rows["stayed"] | (rows["folds"] > 0))
    halves = rows.groupby(["player", rows["hand"] % 2], observed=True)[["vpip", "decided"]]
    other = rows.groupby("player", observed=True)[["vpip", "decided"]].transform("sum")
    other -= halves.transform("sum")
    vpip = (other["vpip"] / other["decided"])[other["decided"] >= 25].reindex(rows.index)
    tight, loose = _tight_and_loose(vpip, seats)
    pairs = {
        "vpip": (rows["vpip"], rows["decided"]),
        "pfr": (rows["pfr"], rows["decided"]),
        "aggression": (rows["raises"], rows["raises"] + rows["calls"] + rows["folds"]),
        "flop share": (is_hand & rows["flop"], is_hand),
        "players at the flop": (saw_flop, is_hand & rows["flop"]),
        "showdown share": (is_hand & rows["showdown"], is_hand),
        "mean pot": (is_hand * rows["pot"], is_hand),
        "sd": (rows["won"] ** 2, rows["won"].notna()),
        "tight": (tight * rows["adjusted"], tight),
        "loose": (loose * rows["adjusted"], loose),
    }
    columns = {key: each for name, pair in pairs.items() for key, each in _named(name, pair)}
    block = rows.groupby("table", observed=True).cumcount() // (BLOCK * seats)
    blocks = (
        pd.DataFrame(columns).astype(float).groupby([rows["table"], block], observed=True).sum()
    )
    times = np.random.default_rng(SEED).multinomial(
        len(blocks), np.full(len(blocks), 1 / len(blocks)), RESAMPLES
    )
    sums = pd.DataFrame(np.vstack([np.ones(len(blocks)), times]) @ blocks)
    found = pd.DataFrame({name: ratio(sums, name) for name in pairs})
    found["sd"] **= 0.5
    found["tight players win"] = 100 * found["tight"]
    found["tight less loose"] = 100 * (found["tight"] - found["loose"])
    return {name: Estimate(found[name][0], *found[name].quantile([0.025, 0.975])) for name in FORMS}


def _named(name: str, pair: tuple[Any, Any]) -> Any:
    return zip((name, f"for {name}"), pair, strict=True)


def _tight_and_loose(vpip: "pd.Series[float]", seats: int) -> tuple[Any, Any]:
    more = 0.05 * (seats == 6)
    return vpip <= TIGHT + more, vpip > LOOSE + more


def simulated(scenario: Mapping[str, Any], seats: int) -> Figures:
    """Measures the same figures in cash games of a fitted field."""
    (point,) = Scenario(scenario).points
    settings = point.settings | {"seats": seats, "players": 30 * seats, "steps": 10}
    found = []
    for seed in range(SEED, SEED + GAMES):
        game = CashGame(**settings, rng=seed)
        game.run_model()
        players = game.datacollector.get_table_dataframe("players")
        tight, loose = _tight_and_loose(players["vpip"], seats)
        won = players["adjusted_bb_per_100"]
        style = players[["vpip", "pfr", "aggression"]].mean()
        tables = game.flop_share, game.players_at_flop, game.showdown_share, game.mean_pot
        sd = (players["sd"] ** 2).mean() ** 0.5
        wins = won[tight].mean()
        found.append([*style, *tables, sd, wins, wins - won[loose].mean()])
    return dict(zip(FORMS, map(mean_of, np.transpose(found)), strict=True))


def fit_of_a_known_field() -> None:
    """Prints the scenario `online`, and the fit to about as many hands as it was fitted to."""
    online = Scenario.load("online")
    game = CashGame(**online.points[0].settings | {"steps": 5, "hands_per_step": 200}, rng=SEED)
    game.run_model()
    with tempfile.TemporaryDirectory() as folder:
        for step, table in product(range(1, 6), range(1, 31)):
            Path(folder, f"{step}-{table}.phhs").write_text(game.phh(step, table), "utf-8")
        field = fit_field(read_hands(folder).rows)
    players = game.datacollector.get_table_dataframe("players").groupby("starting_kind")
    traits = [f"{name}_trait" for name in ("vpip", "pfr", "aggression")]
    print(players[traits].agg(["mean", "std"]).round(2), players.size() / game.alive, sep="\n")
    print(*field.lines, f"{field.hands:,} hands, tilt_vpip {field.tilt_vpip}", sep="\n")
    print(f"{field.seats} seats, stack {field.stack}, rake {field.rake} up to {field.rake_cap}")


def print_table(measured: Figures, fits: Mapping[str, Figures]) -> None:
    print("\n| | real |", " | ".join(fits), "|\n|" + "---|" * (len(fits) + 2))
    for name, form in FORMS.items():
        cells = [format(measured[name], form)]
        for value, low, high in (fit[name] for fit in fits.values()):
            bold = "**" if abs(value / measured[name].value - 1) > AIM else ""
            cells.append(f"{bold}{value:{form}}{bold} [{low:{form}}, {high:{form}}]")
        print(f"| {name} |", " | ".join(cells), "|")


def main(online_path: str, pluribus_path: str) -> None:
    online, pluribus = (read_hands(path).rows for path in (online_path, pluribus_path))
    short = fit_field(online[online["seats"] <= 6]).scenario
    whole = Scenario.load("online").values
    print_table(real(online, 6), {"short fit": simulated(short, 6)})
    print_table(real(online, 9), {"short fit": simulated(short, 9), "online": simulated(whole, 9)})
    print_table(real(pluribus, 6), {"its fit": simulated(fit_field(pluribus).scenario, 6)})
    pots = real(online, 2)["mean pot"], simulated(short, 2)["mean pot"]
    print("\nThe mean pot of two players is {:.1f}, and in the short fit {:.1f}.\n".format(*pots))
    fit_of_a_known_field()


if __name__ == "__main__":
    main(*sys.argv[1:])
