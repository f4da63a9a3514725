"""All that `pokerlab hands` shows, for a whole field or for one player in it."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.scenarios.hands import words
from pokerlab.scenarios.hands.play import (
    FieldFigures,
    card_sense,
    field_figures,
    owner_of,
    player_figures,
)
from pokerlab.scenarios.hands.recorded import Unit
from pokerlab.scenarios.hands.tilt import DEFAULT_LOSS, MeasuredTilt, measure_tilt
from pokerlab.scenarios.hands.winnings import FEWEST_HANDS, SkillInWinnings, skill_in_winnings
from pokerlab.scenarios.measures.statistics import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class HandSummary:
    """What the hands of one unit show.

    Attributes:
        unit: "money", "tournament" or "chips".
        player: The player whom `tilt`, `card_sense` and the sentences are about, or None for all.
        owner: The player whose own export the hands are, if they are one.
        figures: The `field_figures` of everyone.
        players: The `player_figures` of everyone.
        skill: The `skill_in_winnings` of everyone.
        rows: The rows that were measured.
    """

    unit: str
    player: str | None
    owner: str | None
    figures: FieldFigures
    players: pd.DataFrame = field(repr=False)
    skill: SkillInWinnings = field(repr=False)
    tilt: MeasuredTilt = field(repr=False)
    card_sense: Estimate
    rows: pd.DataFrame = field(repr=False)

    @property
    def regulars(self) -> pd.DataFrame:
        """The figures of the other players who have 100 hands or more."""
        others = self.players.drop(index=[] if self.player is None else [self.player])
        return others[others["hands"] >= FEWEST_HANDS]

    @property
    def conclusions(self) -> list[str]:
        """A few sentences on what can be concluded, and what cannot."""
        if self.player is None:
            about_skill = words.on_skill(self.skill)
        else:
            own = self.rows.loc[self.rows["player"] == self.player, ["won", "pot"]]
            figures = self.players.loc[[self.player]].iloc[0]
            about_skill = words.on_winnings(self.player, figures, own)
        return [
            *about_skill,
            *words.on_tilt(self.tilt, self.player),
            *words.on_card_sense(self.card_sense, self.player or self.owner),
        ]

    @property
    def cautions(self) -> list[str]:
        """What the files do not show, and how that bears on the figures."""
        return words.cautions(self.rows, self.unit, self.owner, self.player)

    def plot(self) -> "Figure":
        """Draws the styles, the winnings and the tilt of the field or of the player."""
        from pokerlab.scenarios.figures import real_play

        tilt = {"loss": self.tilt.after_loss, "win": self.tilt.after_win}
        changes = {kind: [*each.by_hand, each.change] for kind, each in tilt.items()}
        common: dict[str, Any] = {"tilt": changes, "loss": self.tilt.loss, "title": self.title}
        if self.player is not None:
            results = self.rows.loc[self.rows["player"] == self.player, ["won", "adjusted"]]
            own = self.players.loc[[self.player]]
            return real_play.player_page(results.dropna(), own, self.regulars, **common)
        players = self.regulars if len(self.regulars) > 1 else self.players
        return real_play.field_page(players, self.skill.halves, self.skill.persistence, **common)

    @property
    def title(self) -> str:
        played_for = words.PLAYED_FOR[self.unit]
        if self.player is None:
            hands, players = self.figures.hands, len(self.players)
            return f"{words.counted(hands, 'hand')} {played_for}, among {players:,} players"
        hands = self.players["hands"][self.player]
        return f"{self.player}: {words.counted(hands, 'hand')} {played_for}"


def summarize(
    rows: pd.DataFrame,
    player: str | None = None,
    *,
    loss: float = DEFAULT_LOSS,
    unit: str | None = None,
) -> HandSummary:
    """Measures how the players of some hands play, win and tilt, as `pokerlab hands` does.

    Args:
        rows: The rows of `read_hands`, or some of them.
        player: One player's name, in any letter case, for its own page. By default the page is
            the field's.
        loss: The least big blinds that make a loss big, 20 by default.
        unit: The hands to take: those for "money", of a "tournament", or for other "chips". By
            default it is the first of these that the rows have.

    Returns:
        The figures, with sentences on what they mean and a `plot()`.

    Example:
        >>> from pokerlab.scenarios import read_hands, write_phh
        >>> _ = write_phh("hands.phhs", "rational", "random", matches=5, seed=1)
        >>> summarize(read_hands("hands.phhs").rows, "random").title
        'random: ... hands for chips'
    """
    if player is not None:
        player = spelt_as_in(rows["player"].unique().tolist(), player)
    theirs = rows["unit"] if player is None else rows["unit"][rows["player"] == player]
    if theirs.empty and player is not None:
        raise _no_such_player(player, rows)
    present = [each.value for each in Unit if (theirs == each.value).any()]
    if unit is not None and unit not in list(Unit):
        raise unknown("unit", unit, [each.value for each in Unit])
    if not present or unit not in (None, *present):
        which = f" {words.PLAYED_FOR[unit]}" if unit else ""
        raise InputError(f"There are no hands{which}{f' of {player!r}' if player else ''}.")
    unit = unit or present[0]
    if not (is_taken := rows["unit"] == unit).all():
        rows = rows[is_taken]

    own = rows if player is None else rows[rows["player"] == player]
    owner = owner_of(rows)
    # The others' rows matter to one player's tilt only in somebody else's export.
    tilt = measure_tilt(own if owner in (None, player) else rows, loss, player=player)
    return HandSummary(
        unit,
        player,
        owner,
        field_figures(rows),
        player_figures(rows),
        skill_in_winnings(rows),
        tilt,
        card_sense(own),
        rows,
    )


def spelt_as_in(names: Collection[str], name: str) -> str:
    """Returns the one name that differs only in letter case or in how accents are typed, if any."""

    def plain(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold().strip()

    alike = [each for each in names if plain(each) == plain(name)]
    return alike[0] if len(alike) == 1 else name


def _no_such_player(player: str, rows: pd.DataFrame) -> InputError:
    """Offers a few names, since a field may have thousands."""
    names = list(rows["player"].value_counts().index)
    error = unknown("player", player, names)
    if "Did you mean" in str(error):
        return error
    most = ", ".join(map(repr, names[:5]))
    return InputError(f"Unknown player {player!r}. Those with the most hands are {most}.")
