"""The parameters of a match, each defined here and nowhere else."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WrapValidator

from pokerlab.abm.kinds.games import GAMES, game_class
from pokerlab.abm.rules.game import Game
from pokerlab.abm.values.distributions import distribution_of
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import (
    MAX_CHIPS,
    Settings,
    Share,
    Whole,
    Word,
    items,
    key,
    known_keys,
    unclear_comma,
    whole,
    word,
)

BLINDS = {
    "rising": (10, 20, 50, 100, 150, 300, 500, 800, 1000, 1500, 3000, 5000, 10000, 20000),
    "constant": (100,),
}


def _levels(value: object) -> tuple[int, ...]:
    if isinstance(value, str) and word(value) in BLINDS:
        return BLINDS[word(value)]
    if isinstance(value, str) and value.strip().isalpha():
        raise unknown("blinds", value, [*BLINDS, "a list such as 10,20,50"])
    if isinstance(value, str) and (number := unclear_comma(value, are_levels=True)):
        raise ValueError(
            f"should be a list of whole numbers, but {number} may be one level or several. Write "
            "a level without a comma, like 1500, and put a space after each comma of the list"
        )
    try:
        levels = tuple(map(whole, items(value)))
    except ValueError:
        levels = ()
    if not levels or not all(1 <= level <= MAX_CHIPS for level in levels):
        raise ValueError(
            f"should be rising, constant, or a list of whole numbers from 1 to {MAX_CHIPS:,}, "
            "such as 10,20,50"
        )
    return levels


Levels = Annotated[tuple[int, ...], BeforeValidator(_levels)]


def _switch_or_rule(value: object) -> object:
    if callable(value):
        return value
    text = str(value).strip().lower()
    if text in ("true", "yes", "on", "1"):
        return True
    return False if text in ("false", "no", "off", "0", "none") else str(value)


def _or_trait(value: object, read: Callable[[object], float]) -> object:
    trait = distribution_of("tilt_threshold", value)
    return trait.fitted("tilt_threshold", Share) if trait else read(value)


def _kinds(value: object) -> tuple[str, ...] | None:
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
    blinds: Levels = Field(
        default=BLINDS["rising"],
        description="The levels: rising, constant, or a list such as 10,20,50",
    )
    hands_per_level: Whole = Field(
        default=10, ge=1, le=10**6, description="Hands before the level goes up"
    )
    tilt: Annotated[Any, BeforeValidator(_switch_or_rule)] = Field(
        default=False,
        description="Whether players tilt by the paper's rule; or big_loss, or FILE.py:NAME",
    )
    tilt_threshold: Annotated[Share, WrapValidator(_or_trait)] = Field(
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
        _refuse_keys_of_other_games(set(map(key, values)) - set(type(self).model_fields), game)
        values = known_keys(values, [*type(self).model_fields, *game.model_fields])
        own = {name: values.pop(name) for name in game.model_fields if name in values}
        given = spec.model_fields_set if isinstance(spec, Game) else ()
        values["game"] = game(**{name: getattr(spec, name) for name in given} | own)
        super().__init__(**values)


def _refuse_keys_of_other_games(keys: set[str], game: type[Game]) -> None:
    foreign = keys - set(game.model_fields)
    for other in GAMES if foreign else ():
        if names := foreign & set(game_class(other).model_fields):
            raise InputError(
                f"{min(names)} is a parameter of the game {other}, but the game is {game.name()}. "
                f"Leave it out, or set the game to {other}."
            )
