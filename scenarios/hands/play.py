"""How people play and what they win: the figures of a whole field, and of each player."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pokerlab.abm.holdem.equities import EQUITY_VS_RANDOM
from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.hands.rows import NO_CARDS
from pokerlab.scenarios.measures.statistics import NO_ESTIMATE, Z95, Estimate

_FIELD_HANDS = 25  # A player's variance is steadied with this many hands of the field's.
_FEWEST_DECISIONS = 10  # Card sense needs this many folds, and as many hands played on.
_STRENGTH = np.unique(EQUITY_VS_RANDOM, return_inverse=True)[1]  # each starting hand's place

_COUNTS = ("decided", "vpip", "pfr", "raises", "calls", "folds")
_RATES = {
    "won": ["bb_per_100", "low", "high"],
    "adjusted": ["adjusted", "adjusted_low", "adjusted_high"],
}
_SENSE = ["card_sense", "card_sense_low", "card_sense_high"]
_FIRST_DECISION = ["starting_hand", "priced", "went_on"]


class FieldFigures(NamedTuple):
    """What all the players of some rows do together. Amounts are in big blinds."""

    hands: int
    vpip: float
    pfr: float
    aggression: float
    flop_share: float
    showdown_share: float
    mean_pot: float
    sd: float
    bb_per_100: float


def field_figures(rows: pd.DataFrame) -> FieldFigures:
    """Measures all the players of these rows together.

    Args:
        rows: The rows of `read_hands` or some of them, all of one `unit`.

    Returns:
        The figures that docs/hand-histories.md defines. One that the rows do not have is NaN.

    Example:
        >>> from pokerlab.scenarios import read_hands, write_phh
        >>> _ = write_phh("hands.phhs", "rational", "random", matches=5, seed=1)
        >>> round(field_figures(read_hands("hands.phhs").rows).bb_per_100, 6) == 0  # no rake
        True
    """
    require_one_unit(rows)
    hands = rows.loc[~rows["hand"].duplicated(), ["flop", "showdown", "pot"]].astype(float)
    counts = pd.DataFrame({name: [rows[name].sum()] for name in _COUNTS})
    won = [rows["won"].std(), 100 * rows["won"].mean()]
    return FieldFigures(len(hands), *map(float, [*_style(counts).iloc[0], *hands.mean(), *won]))


def player_figures(rows: pd.DataFrame) -> pd.DataFrame:
    """Measures each player of these rows.

    Args:
        rows: The rows of `read_hands` or some of them, all of one `unit`.

    Returns:
        A table indexed by `player`, with the most `hands` first. It has `vpip`, `pfr` and
        `aggression`, `bb_per_100` with the `low` and `high` ends of its 95% interval, and the
        same all-in `adjusted`, with `adjusted_low` and `adjusted_high`. Likewise it has
        `card_sense`, `card_sense_low` and `card_sense_high`, where folded cards are known.

    Example:
        >>> from pokerlab.scenarios import read_hands, write_phh
        >>> _ = write_phh("hands.phhs", "rational", "random", matches=5, seed=1)
        >>> sorted(player_figures(read_hands("hands.phhs").rows).index)
        ['random', 'rational']
    """
    require_one_unit(rows)
    players, names = codes_of(rows["player"])
    counts = pd.DataFrame({name: np.bincount(players, rows[name]) for name in _COUNTS})
    table = _style(counts).set_axis(pd.Index(names, name="player"))
    table.insert(0, "hands", np.bincount(players))
    for result, columns in _RATES.items():
        table[columns] = 100 * _means(rows[result].to_numpy(), players, len(names))
    known = rows.loc[rows["starting_hand"] != NO_CARDS, ["player", *_FIRST_DECISION]]
    senses = {name: card_sense(own) for name, own in known.groupby("player", observed=True)}
    table[_SENSE] = np.array([senses.get(name, NO_ESTIMATE) for name in names])
    return table.sort_values("hands", ascending=False, kind="stable")


def _style(counts: pd.DataFrame) -> pd.DataFrame:
    shares = counts[["vpip", "pfr"]].div(counts["decided"], axis=0)
    moves = counts["raises"] + counts["calls"] + counts["folds"]
    return shares.assign(aggression=counts["raises"] / moves)


def _means(results: Floats, players: Ints, count: int) -> Floats:
    """Gives each player's mean with its interval, as three columns.

    Most of the variance comes from rare big pots, and a short record may have none. So a variance
    below the field's is moved toward it, as in the moderated t interval.
    """
    is_known = np.isfinite(results)
    results, players = results[is_known], players[is_known]
    of_field = results.var() if len(results) else math.nan
    hands = np.bincount(players, minlength=count)
    degrees = hands - 1 + _FIELD_HANDS
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.bincount(players, results, count) / hands
        squares = np.bincount(players, (results - means[players]) ** 2, count)
        variance = np.maximum(squares / (hands - 1), (squares + _FIELD_HANDS * of_field) / degrees)
        reach = stdtrit(degrees, 0.975) * np.sqrt(variance / hands)
    return np.column_stack([means, means - reach, means + reach])


def card_sense(rows: pd.DataFrame) -> Estimate:
    """Measures how well cards decide a first decision before the flop that has a price.

    Only cards that are known from the deal count, since those shown down are the better ones.

    Args:
        rows: The rows of one player, or of several who are taken together.

    Returns:
        The chance that a hand gone on with has more equity than one that was folded, with its 95%
        interval: 0.5 for random play, and 1 for a perfect threshold. It is NaN without ten of each.

    Example:
        >>> aces_and_deuces = {"starting_hand": [0, 168] * 10, "went_on": [True, False] * 10}
        >>> card_sense(pd.DataFrame(aces_and_deuces).assign(priced=True)).value
        1.0
    """
    counts = (rows["priced"] & (rows["starting_hand"] != NO_CARDS)).to_numpy()
    strength = _STRENGTH[rows["starting_hand"].to_numpy()[counts]]
    went_on = rows["went_on"].to_numpy()[counts]
    played, folded = (np.bincount(strength[each], minlength=169) for each in (went_on, ~went_on))
    if min(played.sum(), folded.sum()) < _FEWEST_DECISIONS:
        return NO_ESTIMATE
    # For a hand of each strength, the share of the other kind that it is in the right order with.
    above = (folded.cumsum() - folded / 2) / folded.sum()
    below = 1 - (played.cumsum() - played / 2) / played.sum()
    value = float(played @ above / played.sum())
    variance = sum(
        hands @ (shares - value) ** 2 / hands.sum() / (hands.sum() - 1)
        for hands, shares in ((played, above), (folded, below))
    )
    reach = Z95 * math.sqrt(variance)  # DeLong's interval
    return Estimate(value, max(0.0, value - reach), min(1.0, value + reach))


def owner_of(rows: pd.DataFrame) -> str | None:
    """Returns the player who exported these hands, or None. Only its cards are usually known."""
    known = rows.loc[rows["starting_hand"] != NO_CARDS, "player"].value_counts()
    is_own = 2 * known.max() > max(rows["hand"].nunique(), 1.8 * known.sum())
    return str(known.idxmax()) if is_own else None


def codes_of(column: "pd.Series[str]") -> tuple[Ints, list[str]]:
    """Numbers the names in a column from 0, and lists them."""
    codes, names = pd.factorize(column)
    return codes.astype(np.int32), list(names)


def require_one_unit(rows: pd.DataFrame) -> None:
    if rows.empty:
        raise InputError("There are no rows to measure.")
    if len(units := rows["unit"].unique()) > 1:
        raise InputError(
            f"These rows mix hands of the units {' and '.join(units)}, which do not add up. "
            f"Take one, as in rows[rows['unit'] == {units[0]!r}]."
        )
