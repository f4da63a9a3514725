"""The function `coach`, which studies an agent, and the `Coaching` that it returns."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd
from pydantic import Field

from pokerlab.abm.engine import Lineup, MatchSetup, derive
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.reading import MAX_SEED, Whole, checked
from pokerlab.scenarios.contests.duels import Duel, first_pairing
from pokerlab.scenarios.learning.coaching import replies
from pokerlab.scenarios.learning.coaching.categories import (
    HoldemCategories,
    SimplestCategories,
    categories_for,
)
from pokerlab.scenarios.learning.coaching.habits import BY_STARTING_HAND, chips_table, habits_table
from pokerlab.scenarios.learning.coaching.leaks import Leak, find_leaks
from pokerlab.scenarios.learning.coaching.replies import Reply
from pokerlab.scenarios.learning.coaching.study import study
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress, reporting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HANDS, MAX_HANDS_STUDIED = 100_000, 2_000_000
_AGAIN = 2**40  # the part of the seed for the matches that measure the leaks
_FEWEST_CELLS = 30  # A chart with fewer starting hands is not shown.
_HANDS = Annotated[Whole, Field(ge=1, le=MAX_HANDS_STUDIED)]


@dataclass(frozen=True, eq=False)
class Coaching:
    """What `coach` found out about an agent.

    `duel` is the agent's duel against its opponent. The `habits`, `chips` and `leaks` are from the
    first `matches` matches of it, which had `hands` hands. `reply` is the best reply that was
    found.

    Example:
        >>> found = coach("cutoff:2", game="simplest", matches=20, hands=200, seed=1, workers=1)
        >>> found.duel.kinds
        ('cutoff:2', 'nash')
    """

    duel: Duel
    matches: int
    hands: int
    habits: pd.DataFrame = field(repr=False)  # by, group, decisions, action, rate, low, high
    chips: pd.DataFrame = field(repr=False)  # by, group, hands, chips (a match), low, high
    leaks: tuple[Leak, ...]
    reply: Reply | None  # None in a game of your own
    notes: tuple[str, ...]  # on what is missing, and why

    @property
    def title(self) -> str:
        return "{} against {}, seed {}".format(*self.duel.kinds, self.duel.seed)

    def rates(self, by: str) -> dict[str, dict[str, Estimate]]:
        """Returns the rates in `habits`, by group and action, for one value of its column `by`."""
        found: dict[str, dict[str, Estimate]] = {}
        rows = self.habits.loc[self.habits["by"] == by, ["group", "action", "rate", "low", "high"]]
        for group, action, *rate in rows.to_numpy().tolist():
            found.setdefault(group, {})[action] = Estimate(*rate)
        return found

    def winnings(self, by: str) -> dict[str, Estimate]:
        """Returns the chips gained a match by each group in `chips`, for one value of `by`."""
        rows = self.chips.loc[self.chips["by"] == by, ["group", "chips", "low", "high"]]
        return {group: Estimate(*chips) for group, *chips in rows.to_numpy().tolist()}

    @property
    def charts(self) -> dict[str, dict[str, dict[str, Estimate]]]:
        """In hold'em, the `rates` of the starting hands in each kind of spot that is not rare."""
        ways = [by for by in self.habits["by"].unique() if by.startswith(BY_STARTING_HAND)]
        charts = {by.removeprefix(BY_STARTING_HAND): self.rates(by) for by in ways}
        return {title: chart for title, chart in charts.items() if len(chart) >= _FEWEST_CELLS}

    def plot(self) -> "Figure":
        """Draws the charts of starting hands, the actions and the chips, as a matplotlib figure."""
        from pokerlab.scenarios.figures.habits import habits_figure

        rates = {by: self.rates(by) for by in self.ways(self.habits)}
        winnings = {by: self.winnings(by) for by in self.ways(self.chips)}
        return habits_figure(f"{self.title}: {self.hands:,} hands", self.charts, rates, winnings)

    @staticmethod
    def ways(table: pd.DataFrame) -> list[str]:
        """Returns the values of `by` to show: "all", and those that have 2 to 20 groups."""
        sizes = table.groupby("by", sort=False)["group"].nunique()
        return [
            str(by)
            for by, size in sizes.items()
            if by == "all" or (1 < size <= 20 and not str(by).startswith(BY_STARTING_HAND))
        ]

    def _repr_html_(self) -> str:
        facts = {f"{self.duel.kinds[0]} wins": f"{self.duel.win_rate:.1%}"}
        for rates in self.rates("all").values():
            facts |= {action: f"{rate:.1%} of its decisions" for action, rate in rates.items()}
        for number, leak in enumerate(self.leaks, 1):
            facts[f"leak {number}"] = f"{leak.text} {leak.price}"
        if self.reply:
            facts[f"{self.reply.agent.name} wins"] = f"{self.reply.win_rate:.1%}. {self.reply.note}"
        facts |= {"note": " ".join(self.notes)} if self.notes else {}
        return facts_html(f"{self.title}, 95% intervals", facts)


def coach(
    agent: object,
    against: object = None,
    *,
    matches: int | None = None,
    hands: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **settings: Any,
) -> Coaching:
    """Finds how an agent plays, where it loses, and how often a best reply beats it.

    Args:
        agent: The agent to study, as `duel` takes it.
        against: Its opponent for the habits and leaks: by default `nash`, or in a game of your own
            the agent itself.
        matches: The size of each duel. By default it is chosen to suit the agents' speed.
        hands: About how many hands are studied one by one: 100,000 by default, and at most
            2,000,000.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **settings: The keys of a match, such as `game`, `stack`, `blinds` and `tilt`.

    Returns:
        A `Coaching`, with the `habits`, the `leaks` and the `reply`.

    Example:
        >>> found = coach("constant:0", game="simplest", matches=20, hands=200, seed=1, workers=1)
        >>> found.reply.win_rate.value
        1.0
    """
    setup = MatchSetup(**settings)
    hands = HANDS if hands is None else checked("hands", hands, _HANDS)
    if against is None:
        against = "nash" if replies.has_reply(type(setup.game)) else agent
    lineup = Lineup(setup, [agent, against])
    pairing, categories = first_pairing(lineup, seed), categories_for(lineup)

    with reporting(progress, "Coaching") as report:

        def stage(start: int, end: int) -> Progress:
            report(start, 100)
            return lambda done, total: report(start + (end - start) * done // total, 100)

        report(0, 100)
        duel = replies.sized_duel(lineup, pairing, matches, workers)
        seen = study(lineup, pairing, categories, duel, hands, workers, stage(5, 35))
        habits, chips = habits_table(seen, categories), chips_table(seen)
        other = pairing._replace(seed=int(derive(pairing.seed, _AGAIN)) & MAX_SEED)
        again = partial(study, lineup, other, categories, duel, hands, workers, stage(35, 65))
        leaks, reply = find_leaks(seen, again, categories, lineup, pairing), None
        if isinstance(categories, HoldemCategories):
            reply = replies.holdem_reply(lineup, pairing.seed, matches, workers, stage(65, 100))
        elif isinstance(categories, SimplestCategories):
            reply = replies.simplest_reply(lineup, seen, pairing.seed, matches, workers)
        report(100, 100)
    reply = reply and replace(reply, _inputs=(agent, against, *settings.values()))

    can_try = bool(categories.actions)
    notes = {
        f"Long matches were studied up to hand {seen.until or 0:,}.": seen.until,
        "It never had to act: the forced bets took all the chips.": seen.decisions.empty,
        "No leak stands out from the luck in these hands. More hands may show smaller ones.": (
            can_try and not leaks and not seen.decisions.empty
        ),
        "The coach can seek leaks only in a game that lists its actions.": not can_try,
        replies.NO_REPLY: reply is None,
    }
    said = tuple(note for note, applies in notes.items() if applies)
    return Coaching(duel, seen.matches, len(seen.hands), habits, chips, leaks, reply, said)
