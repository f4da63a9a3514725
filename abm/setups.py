"""The parameters of a match and of a tournament, each defined here and nowhere else."""

from collections.abc import Mapping
from importlib import import_module
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from pokerlab.abm.errors import InputError, unknown
from pokerlab.abm.game import Game
from pokerlab.abm.kinds import files
from pokerlab.abm.kinds.population import read_population
from pokerlab.abm.settings import (
    MAX_CHIPS,
    Players,
    Settings,
    Share,
    Whole,
    Word,
    items,
    key,
    known_keys,
    whole,
    word,
)

BLINDS = {
    "rising": (10, 20, 50, 100, 150, 300, 500, 800, 1000, 1500, 3000, 5000, 10000, 20000),
    "constant": (100,),
}
GAMES = ("holdem", "simplest")


def game_class(spec: Any) -> type[Game]:
    """The game for a built-in name, `FILE.py:NAME`, a `Game` subclass or an instance of one."""
    if isinstance(spec, str) and (found := files.FILE_NAME.fullmatch(spec)):
        spec = files.load_name(found["file"], found["name"], "game")
    elif isinstance(spec, str):
        name = key(spec).replace("'", "")
        if name not in GAMES:
            raise unknown("game", spec, [*GAMES, "FILE.py:NAME"])
        spec = getattr(import_module(f"pokerlab.abm.{name}"), name.title())
    cls = type(spec) if isinstance(spec, Game) else spec
    if not (isinstance(cls, type) and issubclass(cls, Game)):
        raise InputError(f"game = {spec!r}: it should be a subclass of pokerlab.abm.Game.")
    if not hasattr(cls, "spot") or not (cls.actions or cls.is_legal):
        raise InputError(f"The game {cls.__name__} needs a spot, and either actions or is_legal.")
    return cls


def _levels(value: Any) -> tuple[int, ...]:
    if isinstance(value, str) and word(value) in BLINDS:
        return BLINDS[word(value)]
    if isinstance(value, str) and value.strip().isalpha():
        raise unknown("blinds", value, [*BLINDS, "a list such as 10,20,50"])
    try:
        levels = tuple(map(whole, items(value)))
    except ValueError:
        levels = ()
    # A leading zero gives away a thousands separator, as in 500,1,000.
    if (
        not levels
        or not all(1 <= level <= MAX_CHIPS for level in levels)
        or any(str(item).startswith("0") for item in items(value))
    ):
        raise ValueError(
            f"should be rising, constant, or a list of whole numbers from 1 to {MAX_CHIPS:,}, "
            "such as 10,20,50"
        )
    return levels


def _switch_or_rule(value: Any) -> Any:
    if callable(value):
        return value
    text = str(value).strip().lower()
    if text in ("true", "yes", "on", "1"):
        return True
    return False if text in ("false", "no", "off", "0", "none") else str(value)


def _kinds(value: Any) -> tuple[str, ...] | None:
    return None if value is None or str(word(value)) == "all" else tuple(map(str, items(value)))


class MatchSetup(Settings):
    """How matches are played. The parameters of the game go among the others."""

    game: Game = Field(description="The game: holdem, simplest, or your own as FILE.py:NAME")
    stack: Whole = Field(
        default=10_000,
        ge=1,
        le=MAX_CHIPS,
        description="The chips that each player starts a match with",
    )
    blinds: Annotated[tuple[int, ...], BeforeValidator(_levels)] = Field(
        default=BLINDS["rising"],
        description="The levels: rising, constant, or a list such as 10,20,50",
    )
    hands_per_level: Whole = Field(
        default=10, ge=1, le=10**6, description="Hands before the level goes up"
    )
    tilt: Annotated[Any, BeforeValidator(_switch_or_rule)] = Field(
        default=False,
        description="Whether players tilt by the paper's rule, or your rule as FILE.py:NAME",
    )
    tilt_threshold: Share = Field(
        default=0.5,
        description="The share of the stack below which the paper's rule may tilt a player",
    )
    tilt_lasts: Word[Literal["tournament", "match"]] = Field(
        default="tournament", description="How long a player stays tilted"
    )
    tilt_into: Any = Field(
        default=None,
        description="The agent that a tilted player becomes: random, or the rule's own choice",
    )
    tilt_kinds: Annotated[tuple[str, ...] | None, BeforeValidator(_kinds)] = Field(
        default=None, description="The kinds that can tilt: all but random, or a list"
    )
    agents: dict[str, Any] = Field(
        default={}, description="Labels for agents with their parameters"
    )

    def __init__(self, /, **values: Any) -> None:
        spec = next((value for name, value in values.items() if key(name) == "game"), "holdem")
        game = game_class(spec)
        _refuse_keys_of_other_games(values, game)
        values = known_keys(values, [*type(self).model_fields, *game.model_fields])
        own = {name: values.pop(name) for name in game.model_fields if name in values}
        values["game"] = game(**(dict(spec) if isinstance(spec, Game) else {}) | own)
        super().__init__(**values)


class TournamentSetup(MatchSetup):
    players: Players = Field(default=4096, description="The size of the field")
    population: Annotated[dict[Any, Any], BeforeValidator(read_population)] = Field(
        default={"rational": 0.25, "random": "rest"},
        description='The share of each kind; one may be "rest"',
    )
    mirror: Word[Literal["play", "coin"]] = Field(
        default="play",
        description="Whether a match between two of one kind is played, or is a coin toss",
    )


def _refuse_keys_of_other_games(values: Mapping[str, Any], game: type[Game]) -> None:
    strangers = set(map(key, values)) - {*game.model_fields, *TournamentSetup.model_fields}
    for other in GAMES if strangers else ():
        for name in strangers & set(game_class(other).model_fields):
            raise InputError(
                f"{name} is a parameter of the game {other}, but the game is {game.name()}. "
                f"Leave it out, or set the game to {other}."
            )
