"""Turns what a user writes, such as `simplest` or `kuhn.py:Kuhn`, into a game."""

from pkgutil import resolve_name

from pokerlab.abm.kinds import files
from pokerlab.abm.rules.game import Game
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import key

# Each is imported when it is first played.
GAMES = {
    "holdem": "pokerlab.abm.holdem.game:Holdem",
    "simplest": "pokerlab.abm.simplest.game:Simplest",
}


def game_class(spec: object) -> type[Game]:
    """Finds the game for a built-in name, `FILE.py:NAME`, a `Game` subclass or an instance."""
    if isinstance(spec, str) and (found := files.FILE_NAME.fullmatch(spec)):
        spec = files.load_name(found["file"], found["name"], "game")
    elif isinstance(spec, str):
        name = key(spec).replace("'", "")
        if name not in GAMES:
            raise unknown("game", spec, [*GAMES, "FILE.py:NAME"])
        spec = resolve_name(GAMES[name])
    cls = type(spec) if isinstance(spec, Game) else spec
    if not (isinstance(cls, type) and issubclass(cls, Game)):
        raise InputError(f"game = {spec!r}: it should be a subclass of pokerlab.abm.Game.")
    if not hasattr(cls, "spot") or not (cls.actions or cls.is_legal):
        raise InputError(f"The game {cls.__name__} needs a spot, and either actions or is_legal.")
    return cls
