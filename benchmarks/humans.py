"""Sets fitted fields of `human` beside real hands, and prints the table of docs/humans.md.

python benchmarks/humans.py ONLINE_HANDS PLURIBUS_HANDS
"""

import sys
from collections.abc import Mapping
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
    "tight less loose": "+.0f",
}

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
    found["tight less loose"] = 100 * (found["tight"] - found["loose"])
    return {name: Estimate(found[name][0], *found[name].quantile([0.025, 0.975])) for name in FORMS}


def _named(name: str, pair: tuple[Any, Any]) -> Any:
    return zip((name, f"for {name}"), pair, strict=True)


def _tight_and_loose(vpip: "pd.Series[float]", seats: int) -> tuple[Any, Any]:
    more = 0.05 * (seats == 6)
    return vpip <= TIGHT + more, vpip > LOOSE + more


def simulated(scenario: Mapping[str, Any], seats: int) -> Figures:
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
        found.append([*style, *tables, sd, won[tight].mean() - won[loose].mean()])
    return dict(zip(FORMS, map(mean_of, np.transpose(found)), strict=True))


def main(online_path: str, pluribus_path: str) -> None:
    online, pluribus = (read_hands(path).rows for path in (online_path, pluribus_path))
    short = fit_field(online[online["seats"] <= 6]).scenario
    table = {
        "real, 6 seats": real(online, 6),
        "short fit, 6 seats": simulated(short, 6),
        "real, 9 seats": real(online, 9),
        "short fit, 9 seats": simulated(short, 9),
        "online, 9 seats": simulated(Scenario.load("online").values, 9),
        "Pluribus": real(pluribus, 6),
        "its fit": simulated(fit_field(pluribus).scenario, 6),
    }
    print("| |", " | ".join(table), "|")
    for name, form in FORMS.items():
        print(f"| {name} |", " | ".join(format(each[name], form) for each in table.values()), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
