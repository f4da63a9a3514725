"""Checks what a user asks of the report, before any work is done."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from pokerlab.abm.engine import Lineup, MatchSetup, Referee
from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.models.tournament.setup import TournamentSetup
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Players, Whole, checked, items, key
from pokerlab.scenarios.contests.duels import MAX_MATCHES
from pokerlab.scenarios.experiment import keys
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.skill_or_luck.prediction import obstacle

FIGURES = ("figure1a", "figure1b", "figure2", "figure3", "figure4", "figure5")
_OUR_OWN = ("sensitivity", "skill", "agents", "streets", "seasons")
PARTS = ("answer", "matches", *FIGURES, *_OUR_OWN, "simplest")
PAIR = ("rational", "random")

QUICK_TOURNAMENTS = 30
QUICK_MATCHES, FULL_MATCHES = 300_000, 2_000_000

_SIZES = ("players", "tournaments", "matches")
_VARIED = ("stack", "blinds", "tilt", "population", "sweep", "game")
_NOT_READINGS = {*_VARIED, *_SIZES, "agents", "mirror"}
_READINGS = [
    name
    for name in (*TournamentSetup.model_fields, *Holdem.model_fields)
    if name not in _NOT_READINGS
]


@dataclass(frozen=True)
class Plan:
    """Holds the parts, the reading and the sizes of one report."""

    full: bool
    parts: tuple[str, ...]
    reading: dict[str, Any]  # the dotted keys that the user has changed
    sizes: dict[str, int]  # those of the next keys that the user has set
    players: int
    tournaments: int  # at each point of the paper's figures
    matches: int  # in a main duel. The lesser experiments play a share of that.
    answer_tournaments: int  # at each point of the opening table

    @property
    def may_lengthen(self) -> bool:
        """Returns whether a duel is made longer where a verdict needs it."""
        return self.full or "matches" not in self.sizes

    def scenario(self, figure: str) -> Scenario:
        """Returns a figure's built-in scenario, at this plan's size and reading."""
        sizes = {"players": self.players, "tournaments": self.tournaments}
        return Scenario.load(figure).with_values(self.reading | sizes)


def plan_of(full: bool, only: Any, values: Mapping[str, Any]) -> Plan:
    reading = {keys.spelled(name): value for name, value in keys.flattened(values).items()}
    for name in reading:
        _refuse_other_keys(name)
    given = {name: reading.pop(name) for name in _SIZES if name in reading}
    paper = Scenario.load(FIGURES[0])
    usual = {
        "players": paper.values["players"],
        "tournaments": paper.tournaments if full else QUICK_TOURNAMENTS,
        "matches": FULL_MATCHES if full else QUICK_MATCHES,
    }
    players, tournaments, matches = (usual | given).values()
    sizes = {
        "players": checked("players", players, Players),
        "tournaments": paper.with_values({"tournaments": tournaments}).tournaments,
        "matches": checked("matches", matches, Annotated[Whole, Field(ge=1, le=MAX_MATCHES)]),
    }
    plan = Plan(
        full=full,
        parts=_parts(only),
        reading=reading,
        sizes={name: sizes[name] for name in given},
        answer_tournaments=sizes["tournaments"] if "tournaments" in given else paper.tournaments,
        **sizes,
    )
    for part in {"answer", *FIGURES} & set(plan.parts):
        plan.scenario(
            part if part in FIGURES else "figure3"
        )  # The larger grids allow fewer tournaments.
    _refuse_unpredictable(lineup_of(reading | {"tilt": True}))
    return plan


def settings_of(values: Mapping[str, Any]) -> dict[str, Any]:
    """Turns dotted keys into the arguments of a duel. Those for tilt count only where it is on."""
    used = {k: v for k, v in values.items() if values.get("tilt") or not k.startswith("tilt")}
    return keys.with_values({}, used)


def lineup_of(values: Mapping[str, Any], agents: Iterable[str] = PAIR) -> Lineup:
    return Lineup(MatchSetup(**settings_of(values)), agents)


def _parts(only: Any) -> tuple[str, ...]:
    """Reads "Figure 1a", "fig1a" and "1a" alike, and "1" as both panels."""
    chosen: set[str] = set()
    for given in [name for each in items(only) for name in items(each)] or [""]:
        name = re.sub(r"^(fig(ure)?[._ ]*)?(?=\d)", "figure", key(given))
        if only is not None and name not in (*PARTS, "figure1"):
            raise unknown("part of the report", str(given), PARTS)
        chosen |= {part for part in PARTS if only is None or part.startswith(name)}
    return tuple(part for part in PARTS if part in chosen)


def _refuse_other_keys(name: str) -> None:
    section, _, rest = name.partition(".")
    if name in (*_READINGS, *_SIZES) or (section == "agents" and key(rest).split(".")[0] in PAIR):
        return
    usable = [*_READINGS, "agents.rational.PARAMETER", "agents.random.PARAMETER", *_SIZES]
    if section in _VARIED:
        raise InputError(
            f"{name} cannot be set: the papers' experiments fix or vary it. To change it, run one "
            f"figure, as in `pokerlab run figure1a --set ...`. "
            f"The report takes: {', '.join(usable)}."
        )
    if section == "agents":
        raise InputError(
            f"{name} cannot be set: the paper's players are rational and random. To put your "
            "agent in the place of one, set agents.rational.use=FILE.py:NAME."
        )
    raise unknown("key of the report", name, usable)


def _refuse_unpredictable(lineup: Lineup) -> None:
    instead = "Or simulate it alone, as in `pokerlab run figure3 --set ...`."
    if any(kind.remembers for kind in lineup.kinds) or not Referee(lineup).is_compiled:
        raise InputError(
            "The report plays billions of hands, so its agents must compile and have no memory. "
            f"`pokerlab check FILE.py` says whether yours does. {instead}"
        )
    if reason := obstacle(lineup):
        raise InputError(f"The report needs a field of two kinds, but {reason}. {instead}")
