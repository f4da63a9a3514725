"""Trains a player who remembers, by letting it keep its memory through many matches."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field

from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, Referee, TrainingRun, check_series
from pokerlab.abm.kinds.trained import Trained, trained_of
from pokerlab.abm.models.interrupts import holding_interrupts
from pokerlab.abm.values.arrays import Bools
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.scenarios.measures.statistics import proportion
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.parallel.workers import seed_or_new

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_MOST_MATCHES = 10**7
_MATCHES = Annotated[Whole, Field(ge=1, le=_MOST_MATCHES)]
_MATCHES_AT_ONCE = 100
_STRETCHES = 20  # of the learning curve


@dataclass(frozen=True)
class Training:
    """The outcome of `train`. Its `agent` can be entered anywhere.

    That agent is frozen, and `agent.learning()` gives one that goes on learning.

    Example:
        >>> training = train("adaptive", matches=20, seed=1)
        >>> training.agent.frozen, int(training.curve["matches"].max())
        (True, 20)
    """

    agent: Trained
    opponents: tuple[str, ...]  # They took turns, a match each.
    seed: int
    _won: Bools = field(repr=False, compare=False)  # whether it won each match

    @property
    def curve(self) -> "pd.DataFrame":
        """The win rate against each opponent in each stretch, which ends after `matches`."""
        import pandas as pd

        count, rows = len(self.opponents), []
        stretches = min(_STRETCHES, max(len(self._won) // count, 1))
        for numbers in np.array_split(np.arange(len(self._won)), stretches):
            for opponent in dict.fromkeys(self.opponents):
                won = self._won[numbers[np.array(self.opponents)[numbers % count] == opponent]]
                rows.append((numbers[-1] + 1, opponent, *proportion(int(won.sum()), len(won))))
        return pd.DataFrame(rows, columns=["matches", "opponent", "win_rate", "low", "high"])

    def plot(self) -> "Figure":
        """Draws the learning curve, and returns the matplotlib `Figure`."""
        from pokerlab.scenarios.figures.players import learning_curve

        return learning_curve(self.curve, f"{self.agent.agent.__name__} in training", self.seed)

    def _repr_html_(self) -> str:
        facts = {"matches": f"{len(self._won):,}", "seed": str(self.seed)}
        for opponent, rows in self.curve.groupby("opponent", sort=False):
            first, last = (
                "{win_rate:.1%} [{low:.1%}, {high:.1%}]".format(**rows.iloc[n]) for n in (0, -1)
            )
            facts[f"wins against {opponent}"] = f"{first} at first, and {last} in the end"
        return facts_html(f"The training of {self.agent.agent.__name__}", facts)


def train(
    agent: object,
    against: Any = "random",
    *,
    matches: int | None = None,
    seed: int | None = None,
    progress: Progress | bool | None = None,
    **settings: Any,
) -> Training:
    """Lets one player keep its memory through many matches.

    Ctrl-C ends the training early, and the agent is then returned as trained so far.

    Args:
        agent: A `Player` subclass or its name, or a trained agent to train further.
        against: An agent, or a list of agents who take turns: "random" by default. Each match has a
            fresh opponent.
        matches: How many are played: by default 10,000, or 1,000 with an interpreted agent.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **settings: The keys of a match, such as `game`, `stack`, `blinds` and `tilt`.

    Returns:
        A `Training`, with the trained `agent` and its learning `curve`.

    Example:
        >>> train("adaptive", against="rational", matches=20, seed=1).agent.matches
        20
    """
    is_list = isinstance(against, Iterable) and not isinstance(against, str)
    if not (opponents := list(against) if is_list else [against]):
        raise InputError("against is empty. Name an opponent, such as random.")
    if found := trained_of(agent):
        agent = found[1].learning()
    lineup = Lineup(MatchSetup(**settings), [agent, *opponents])
    own, *others = lineup.entrants
    if not lineup.kinds[own].remembers or lineup.kinds[own].is_frozen:
        raise InputError(
            f"{lineup.labels[own]} has no memory that can change, so there is nothing to train. "
            "Subclass pokerlab.abm.Player, and learn in after_hand or after_match."
        )
    referee, seed = Referee(lineup), seed_or_new(seed)
    default = 10_000 if referee.is_compiled else 1000
    won = np.zeros(default if matches is None else checked("matches", matches, _MATCHES), bool)
    for other in others:
        check_series(lineup, Pairing(other, other, seed), len(won))

    training = TrainingRun(referee, own, seed)
    step = min(_MATCHES_AT_ONCE, max(referee.players_at_once // 2, 1))
    try:
        with reporting(progress, "Matches") as report, holding_interrupts("some matches") as hold:
            while (start := training.matches) < len(won) and not hold.is_asked:
                end = min(start + step, len(won))
                won[start:end] = training.play(others, end - start)
                report(end, len(won))
    except KeyboardInterrupt:
        if not training.matches:
            raise
        logging.getLogger("pokerlab").warning(
            f"Stopped after {training.matches:,} of {len(won):,} matches. The agent is as it had "
            "been trained by then."
        )
    labels = tuple(lineup.labels[each] for each in others)
    return Training(training.trained(), labels, seed, won[: training.matches])
