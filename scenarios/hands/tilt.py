"""Measures tilt: how much looser people play in the hands after a big loss."""

import math
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field
from scipy.special import stdtrit

from pokerlab.abm.values.arrays import Bools, Floats, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import checked, real
from pokerlab.scenarios.hands.play import codes_of, owner_of, require_one_unit
from pokerlab.scenarios.measures.statistics import NO_ESTIMATE, Estimate, proportion

DEFAULT_LOSS = 20
STRETCH = 12  # hands after a big pot
PAUSE = np.timedelta64(15, "m")  # A break this long ends a player's sitting at a table.
LOSS = Annotated[float, BeforeValidator(real), Field(gt=0)]

_FEWEST_POTS = 5  # An estimate needs this many big pots with hands after them.
_FEWEST_PLAYERS = 30  # With fewer, the interval resamples blocks of hands and not players.
_BLOCK = 50  # hands of one player
_SHUFFLED_ROWS, _FEWEST_SHUFFLES, _MOST_SHUFFLES = 5_000_000, 3, 20


class AfterBigPots(NamedTuple):
    """What follows a big loss, or a big win. Each estimate has its 95% interval.

    Attributes:
        pots: How many there were.
        change: The player's `vpip` in its next 12 hands less its usual one, in percentage points.
        by_hand: The same for the first of those hands, the second, and so on.
        leaves: The share of the pots after which the player's sitting ended.
    """

    pots: int
    change: Estimate
    by_hand: list[Estimate]
    leaves: Estimate


class MeasuredTilt(NamedTuple):
    """Play after losing `loss` big blinds or more in a hand, and after winning as many."""

    loss: float
    after_loss: AfterBigPots
    after_win: AfterBigPots
    seed: int


class _Play(NamedTuple):
    """Each player's hands, in the order of its sittings.

    Hands with the same sitting, position and table size have the same `habit`, and are compared
    only with each other. A wild table or a loose evening makes for both big losses and looser
    play, which would otherwise pass for tilt.
    """

    habit: Ints
    decided: Bools
    vpip: Bools
    pot: Ints  # -1 for a big loss, 1 for a big win, and else 0


def measure_tilt(
    rows: pd.DataFrame, loss: float = DEFAULT_LOSS, seed: int = 0, player: str | None = None
) -> MeasuredTilt:
    """Measures how much looser these players are after a big loss, with a big win as the control.

    A big pot is itself a hand played, which biases the figure. So the figure of each player's
    hands in shuffled order is taken off it.

    Args:
        rows: The rows of one player or of many, all of one `unit`, in the order of play.
        loss: The least big blinds that make a pot big, 20 by default.
        seed: The seed of the shuffles, 0 by default.
        player: The one player to measure, or by default all. The other rows still show where an
            export loses sight of that player.

    Returns:
        The estimates, which are NaN unless five such pots have hands after them.

    Example:
        >>> from pokerlab.scenarios import read_hands, write_phh
        >>> _ = write_phh("hands.phhs", "rational", "random", matches=5, seed=1)
        >>> len(measure_tilt(read_hands("hands.phhs").rows, loss=5).after_loss.by_hand)
        12
    """
    require_one_unit(rows)
    loss = checked("loss", loss, LOSS)
    won = rows["won"].to_numpy()
    in_pool, export_ends = _out_of_sight(rows)
    pots = ((won >= loss).astype(np.int8) - (won <= -loss)) * ~in_pool
    if player is not None:
        is_own = (rows["player"] == player).to_numpy()
        if not is_own.any():
            raise InputError(f"There are no hands of {player!r}.")
        rows, pots, export_ends = rows[is_own], pots[is_own], export_ends[is_own]
    order, players, _, is_first = _sittings(rows)
    is_last, could_stay = np.append(is_first[1:], True), ~export_ends[order]

    seat = 16 * rows["seats"].to_numpy(np.int16) + rows["position"].to_numpy(np.int16)
    play = _Play(
        pd.factorize(256 * is_first.cumsum() + seat[order])[0].astype(np.int32),
        rows["decided"].to_numpy()[order],
        rows["vpip"].to_numpy()[order],
        pots[order],
    )
    biases, shuffles = _biases(play, is_first, seed)

    def after(side: int) -> AfterBigPots:
        is_big = play.pot == side
        seen = is_big & could_stay
        leaves = proportion(int((seen & is_last).sum()), int(seen.sum()))
        found = _changes(play, side, players, is_first)
        if (is_big & ~is_last).sum() < _FEWEST_POTS:
            found = [(math.nan, math.nan)] * len(found)
        change, *by_hand = (
            _around(value - bias, reach * math.sqrt(1 + 1 / shuffles))
            for (value, reach), bias in zip(found, biases[side].tolist(), strict=True)
        )
        return AfterBigPots(int(is_big.sum()), change, by_hand, leaves)

    return MeasuredTilt(loss, after(-1), after(1), seed)


def follows_a_loss(rows: pd.DataFrame, loss: float) -> Bools:
    """Says of each row whether it is among its player's 12 hands after losing `loss` or more."""
    order, _, _, is_first = _sittings(rows)
    follows = np.empty(len(rows), bool)
    follows[order] = _hands_since(rows["won"].to_numpy()[order] <= -loss, is_first) > 0
    return follows


def _sittings(rows: pd.DataFrame) -> tuple[Ints, Ints, Ints, Bools]:
    """Gives the rows' order by sitting, and in that order the players, tables and first hands."""
    players, tables = codes_of(rows["player"])[0], codes_of(rows["table"])[0]
    order = np.lexsort((tables, players))
    players, tables, times = players[order], tables[order], rows["time"].to_numpy()[order]
    goes_on = (np.diff(players) == 0) & (np.diff(tables) == 0) & ~(np.diff(times) >= PAUSE)
    return order, players, tables, np.append(True, ~goes_on)


def _around(value: float, reach: float) -> Estimate:
    if math.isnan(value + reach):
        return NO_ESTIMATE
    return Estimate(100 * value, 100 * (value - reach), 100 * (value + reach))


def _out_of_sight(rows: pd.DataFrame) -> tuple[Bools, Bools]:
    """Marks the opponents' rows after which one player's export does not show their next hand.

    The first mask is for pools such as Zoom, where most opponents change with every hand. The
    second is for the last hand of each of the owner's sittings.
    """
    in_pool, export_ends = np.zeros((2, len(rows)), bool)
    if (owner := owner_of(rows)) is None:
        return in_pool, export_ends
    order, _, tables, is_first = _sittings(rows)
    is_other, hands = (rows["player"] != owner).to_numpy()[order], rows["hand"].to_numpy()[order]
    next_hands = np.where(np.append(is_first[1:], True), -1, np.roll(hands, -1))
    owners_next = np.full(hands.max() + 1, -1, hands.dtype)
    owners_next[hands[~is_other]] = next_hands[~is_other]
    goes_on = is_other & (owners_next[hands] >= 0)
    stays = goes_on & (next_hands == owners_next[hands])
    is_pool = 2 * np.bincount(tables, stays) < np.bincount(tables, goes_on)
    in_pool[order] = is_other & is_pool[tables]
    export_ends[order] = is_other & np.isin(hands, hands[~is_other & (next_hands < 0)])
    return in_pool, export_ends


def _hands_since(is_big: Bools, is_first: Bools) -> Ints:
    """Counts 1 to 12 for the hands after a big pot in the same sitting, and else 0."""
    since = np.zeros(len(is_big), np.int8)
    places = np.flatnonzero(is_big)
    for count in range(1, STRETCH + 1):
        places = places[places + 1 < len(since)] + 1
        places = places[~is_first[places]]
        since[places] = count
        places = places[~is_big[places]]  # Another big pot starts the count again.
    return since


def _against_habit(play: _Play, since: Ints) -> tuple[Bools, Ints, Ints, Floats]:
    """Splits the hands into usual ones and those soon after a big pot.

    It returns a mask of the usual hands, the indexes of the others whose habit has usual hands too,
    and each habit's number of usual hands and VPIP in them.
    """
    is_usual, size = play.decided & (since == 0), int(play.habit.max()) + 1
    hands = np.bincount(play.habit[is_usual], minlength=size)
    rates = np.bincount(play.habit[is_usual & play.vpip], minlength=size) / hands.clip(1)
    inside = np.flatnonzero(play.decided & (since > 0))
    return is_usual, inside[hands[play.habit[inside]] > 0], hands, rates


def _biases(play: _Play, is_first: Bools, seed: int) -> tuple[dict[int, Floats], int]:
    """Returns what `_changes` finds in shuffled hands, by side, and the number of shuffles.

    Hands change places only within a habit, so the button still goes round. A sitting's last hand
    keeps its place, since it may be the loss that ended the sitting.
    """
    order, movable = np.arange(len(is_first)), np.flatnonzero(~is_first[1:])
    movable = movable[np.argsort(play.habit[movable], kind="stable")]
    rng = np.random.default_rng(seed)
    shuffles = min(max(_SHUFFLED_ROWS // len(order), _FEWEST_SHUFFLES), _MOST_SHUFFLES)
    sums, counts = ({side: np.zeros(STRETCH + 1) for side in (-1, 1)} for _ in range(2))
    for _ in range(shuffles):
        order[movable] = movable[np.argsort(play.habit[movable] + rng.random(len(movable)))]
        shuffled = _Play(*(column[order] for column in play))  # type: ignore[arg-type]
        for side in sums:
            since = _hands_since(shuffled.pot == side, is_first)
            _, inside, _, rates = _against_habit(shuffled, since)
            excess = shuffled.vpip[inside] - rates[shuffled.habit[inside]]
            sums[side] += np.bincount(since[inside], excess, STRETCH + 1)
            counts[side] += np.bincount(since[inside], minlength=STRETCH + 1)
    for by_hand in (*sums.values(), *counts.values()):
        by_hand[0] = by_hand.sum()
    return {side: sums[side] / counts[side].clip(1) for side in sums}, shuffles


def _changes(play: _Play, side: int, players: Ints, is_first: Bools) -> list[tuple[float, float]]:
    """Returns the change in VPIP over all 12 hands and then in each, with its half-interval.

    The variance is what resampling the players would give, or with few players, blocks of their
    hands. It is worked out directly, from how far each of those groups pulls the mean.
    """
    since = _hands_since(play.pot == side, is_first)
    is_usual, inside, usual_hands, rates = _against_habit(play, since)
    groups = players
    if _as_if_equal(np.bincount(players[inside])) < _FEWEST_PLAYERS:
        groups = players + np.arange(len(players), dtype=np.int32) // _BLOCK
    size = int(groups.max()) + 1
    usual = play.habit[is_usual]
    # Pulls are measured from the mean of all a habit's hands, as a few usual ones fit too well.
    means = np.bincount(play.habit, play.vpip) / np.bincount(play.habit, play.decided).clip(1)
    usual_pull = (play.vpip[is_usual] - means[usual]) / usual_hands[usual]
    usual_groups = groups[is_usual]

    def change(chosen: Ints) -> tuple[float, float]:
        count = _as_if_equal(np.bincount(groups[chosen]))
        if count < 2:
            return math.nan, math.nan
        habits, vpip = play.habit[chosen], play.vpip[chosen]
        value = float(np.mean(vpip - rates[habits]))
        compared = np.bincount(habits, minlength=len(rates))[usual]
        pulls = np.bincount(groups[chosen], vpip - means[habits] - value, size)
        pulls -= np.bincount(usual_groups, usual_pull * compared, size)
        # A few hands, all folded, would seem certain, so the binomial variance is the least.
        least = means[habits] @ (1 - means[habits])
        error = math.sqrt(max(pulls @ pulls * count / (count - 1), least)) / len(chosen)
        return value, float(stdtrit(count - 1, 0.975)) * error

    return [change(inside), *(change(inside[since[inside] == n + 1]) for n in range(STRETCH))]


def _as_if_equal(sizes: Ints) -> float:
    """Returns the effective number of groups: as many of equal size would say as much."""
    return float(sizes.sum() ** 2 / max(1, sizes @ sizes))
