"""Fits a field of `human` players to hand histories, and writes it as a scenario."""

import math
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import tomli_w
from scipy.optimize import least_squares

from pokerlab.abm.rules.deal import MAX_SEATS
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.files.out_files import FITTED_SCENARIO, check_output, writing
from pokerlab.scenarios.hands.play import require_one_unit
from pokerlab.scenarios.hands.tilt import DEFAULT_LOSS, follows_a_loss, measure_tilt
from pokerlab.scenarios.hands.winnings import FEWEST_HANDS
from pokerlab.scenarios.humans.styles import FittedStyle, Spread, true_styles, vpip_slope
from pokerlab.scenarios.measures.statistics import Estimate

_BIG_BLIND = 100  # chips, as in a cash game by default
_TABLES, _RUNS = 30, 20  # of the scenario
_NARROWEST = 0.006  # A spread below this is the grid's own, and is written as one number.


@dataclass(frozen=True)
class FittedField:
    """Holds players like those of some hands, and the game that they play.

    Attributes:
        hands: How many hands it was fitted to.
        styles: For each kind, its `share` of the seats, and the `mean` and `sd` of its `vpip`,
            `pfr` and `aggression`.
        tilt_vpip: What a loss of `loss` big blinds adds to `vpip`, with its 95% interval.
        seats: The most usual number of players dealt in.
        stack: The median stack, in big blinds.
        rake: The house's share of a pot that saw a flop.
        rake_cap: The most that it takes, in big blinds, or None if no pot reached a cap.

    Example:
        >>> from pokerlab.scenarios import cash, read_hands
        >>> _ = cash("human", "human", hands=100, phh="pair.phhs", seed=1, workers=1)
        >>> fit_field(read_hands("pair.phhs").rows).scenario["seats"]
        2
    """

    hands: int
    styles: dict[str, FittedStyle]
    loss: float
    tilt_vpip: Estimate
    seats: int
    stack: int
    rake: float
    rake_cap: float | None

    @property
    def shows_tilt(self) -> bool:
        """Returns whether the interval of `tilt_vpip` leaves out 0. If not, nobody tilts."""
        return self.tilt_vpip.low > 0 or self.tilt_vpip.high < 0

    @property
    def scenario(self) -> dict[str, Any]:
        """Returns the keys of a cash game among these players, as `run` takes them."""
        tilt_vpip = round(self.tilt_vpip.value, 3) if self.shows_tilt else 0
        rule = "big_loss" if self.loss == DEFAULT_LOSS else f"big_loss:loss={self.loss:g}"
        commonest = max(self.styles, key=lambda name: self.styles[name].share)
        return {
            "description": f"A cash game of players like those in {self.hands:,} hands",
            "model": "cash",
            "players": _TABLES * self.seats,
            "seats": self.seats,
            "streets": 4,
            "stack": self.stack * _BIG_BLIND,
            "rake": self.rake,
            **({} if self.rake_cap is None else {"rake_cap": self.rake_cap}),
            "tilt": rule if self.shows_tilt else False,
            "tournaments": _RUNS,
            "population": {
                name: "rest" if name == commonest else round(style.share, 3)
                for name, style in self.styles.items()
            },
            "agents": {
                name: {
                    "use": "human",
                    **{each: _as_trait(getattr(style, each)) for each in FittedStyle._fields[1:]},
                    "tilt_vpip": tilt_vpip,
                }
                for name, style in self.styles.items()
            },
        }

    @property
    def lines(self) -> list[str]:
        """Returns the styles as the lines of a table, since `beta(a, b)` is hard to read."""
        heading = f"{'kind':<12}{'seats':>5}" + "".join(f"{n:>15}" for n in FittedStyle._fields[1:])
        return [heading] + [
            f"{name:<12}{share:>5.0%}" + "".join(f"{m:>9.2f} ±{sd:.2f}" for m, sd in spreads)
            for name, (share, *spreads) in self.styles.items()
        ]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the scenario to `path` as TOML. It names no player, and replaces only a fit."""
        heading = f"# Fitted by pokerlab to {self.hands:,} hands. Each figure is a mean ± its sd."
        comment = "\n# ".join([heading, *self.lines])
        with writing(file := check_output(path, FITTED_SCENARIO)):
            text = f"{comment}\n\n{tomli_w.dumps(self.scenario)}"
            file.write_text(text, encoding="utf-8", newline="\n")


def fit_field(rows: pd.DataFrame, loss: float = DEFAULT_LOSS) -> FittedField:
    """Fits a field of `human` players to some hands, as `pokerlab hands --fit` does.

    Args:
        rows: The rows of `read_hands` or some of them, all of one `unit`, in the order of play.
            They need 100 hands at tables of up to nine. Larger tables are left out.
        loss: The least big blinds whose loss may tilt a player, 20 by default.

    Returns:
        The field, whose `scenario` is for `run`, and whose `save(path)` writes that to a file.

    Example:
        >>> from pokerlab.scenarios import cash, read_hands
        >>> _ = cash(*["human"] * 3, hands=120, rake=0.05, phh="hands.phhs", seed=1)
        >>> field = fit_field(read_hands("hands.phhs").rows)
        >>> field.seats, field.stack, round(field.rake, 2)
        (3, 100, 0.05)
    """
    require_one_unit(rows)
    rows = rows[rows["seats"] <= MAX_SEATS]
    hands = rows[~rows["hand"].duplicated()]
    if len(hands) < FEWEST_HANDS:
        raise InputError(
            f"A fit needs {FEWEST_HANDS} hands at tables of up to {MAX_SEATS}, and there are "
            f"{len(hands)}."
        )
    tilt, slope = measure_tilt(rows, loss), vpip_slope(rows)
    seats = int(hands["seats"].mode().max())
    stack = rows["stack"][np.isfinite(rows["stack"])].median()
    return FittedField(
        len(hands),
        true_styles(rows[~follows_a_loss(rows, tilt.loss)], rows["player"].value_counts()),
        tilt.loss,
        Estimate(*(float(np.clip(each / 100 / slope, -1, 1)) for each in tilt.after_loss.change)),
        seats,
        100 if math.isnan(stack) else max(round(stack), 1),
        *_rake(hands[hands["seats"] == seats]),  # A site's cap depends on the table's size.
    )


def _rake(hands: pd.DataFrame) -> tuple[float, float | None]:
    """Gives the share and the cap that come closest to what was taken from pots with a flop."""
    known = hands[hands["flop"] & hands["won"].notna()]
    pots, rakes = known[["pot", "rake"]].dropna().to_numpy(float).T
    if not (rakes > 0).any():
        return 0.0, None
    start = np.median((rakes / pots)[rakes > 0]), 0.99 * rakes.max()
    share, cap = least_squares(lambda x: np.minimum(x[0] * pots, x[1]) - rakes, start).x.tolist()
    return round(share, 3), round(cap, 1) if share * pots.max() > 1.05 * cap else None


def _as_trait(spread: Spread) -> str | float:
    """Gives the beta distribution that has this mean and spread."""
    mean, sd = spread
    if sd < _NARROWEST:
        return round(mean, 3)
    size = mean * (1 - mean) / sd**2 - 1
    return "beta({:.4g}, {:.4g})".format(*(max(each * size, 0.01) for each in (mean, 1 - mean)))
