"""Which columns of a table of matches hold the players, and which say who won."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from pokerlab.abm.values.errors import InputError, unknown

# Usual names, as `spelling` leaves them. A side's column may also have one of `_NOUNS` around it.
_SIDES = (
    *(("home", "away"), ("home", "visitor"), ("white", "black"), ("1", "2"), ("a", "b")),
    *(("one", "two"), ("first", "second"), ("p1", "p2"), ("red", "blue"), ("", "opponent")),
)
_ENDS = (("winner", "loser"), ("winning", "losing"), ("won", "lost"))
_IDS = ("id", "playerid", "teamid")
_NOUNS = ("", "name", "player", "playername", "team", "teamname", *_IDS)
_POINTS = ("score", "goals", "points", "pts", "runs")
_OTHER_SCORES = (("fthg", "ftag"), ("hg", "ag"))  # as football's files have them
_RESULTS = ("result", "outcome", "ftr", "res", "score", "ft", "fulltime", "finalscore")
_DRAW_FLAGS = ("draw", "isdraw", "drawn", "tie", "tied")
_UNPLAYED_FLAGS = ("forfeit", "isforfeit", "forfeited", "walkover", "iswalkover", "bye", "isbye")
REMARKS = ("status", "ending", "termination", "comment", "comments", "note", "notes", "remarks")
_SYNONYMS = {"visitor": {"away", "a"}, "away": {"visitor", "v"}}
ROLES = ("winner", "loser", "first", "second", "first_score", "second_score", "result")


class WayToRead(NamedTuple):
    """One way to read the table. Each field has the names of columns."""

    players: tuple[str, ...]
    ids: tuple[str, ...] = ()  # which tell namesakes apart
    scores: tuple[str, ...] = ()
    winner: str | None = None
    result: str | None = None
    is_decided: bool = False  # The first player won, unless another column says that it drew.
    draw: str | None = None  # true for a draw
    unplayed: str | None = None  # true for a walkover
    remarks: tuple[str, ...] = ()  # which may say "walkover", or "draw"
    is_reversed: bool = False  # The table has the second player before the first, as `away,home`.

    @property
    def verdict(self) -> list[str]:
        """The columns that say who won, beside the players'."""
        return [*self.scores, *filter(None, (self.winner, self.result))]

    @property
    def columns(self) -> list[str]:
        flags = filter(None, (self.draw, self.unplayed))
        return [*self.players, *self.ids, *self.verdict, *flags, *self.remarks]


def spelling(name: object) -> str:
    """Returns a name's letters and digits in lower case, so that `Home Team` is `home_team`."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def ways_to_read(header: Sequence[str], named: Mapping[str, str]) -> list[WayToRead]:
    """Returns every way to read a table with this header. `named` has the user's own choices."""
    given = {role: _column(name, header) for role, name in named.items()}
    if len(set(given.values())) < len(given):
        raise InputError(f"One column is named for two things: {_listed(given.values())}.")
    free = {spelling(name): name for name in header if name not in given.values()}

    def pairs(roles: tuple[str, str], usual: Iterable[tuple[str, str]]) -> list[tuple[str, ...]]:
        found = (
            [given.get(role) or free.get(name) for role, name in zip(roles, names, strict=True)]
            for names in usual
        )
        return list(dict.fromkeys((a, b) for a, b in found if a and b))

    def single(role: str, usual: Iterable[str]) -> list[str]:
        return [given[role]] if role in given else [free[name] for name in usual if name in free]

    def ids(players: tuple[str, ...], sides: Iterable[tuple[str, str]]) -> tuple[str, ...]:
        usual = pairs(("", ""), _around(sides, _IDS))  # Columns that the user named stand alone.
        return usual[0] if usual and not set(players) & {*usual[0], *given.values()} else ()

    def present(usual: Iterable[str]) -> tuple[str, ...]:
        return tuple(free[name] for name in usual if name in free)

    found, draw = [], next(iter(present(_DRAW_FLAGS)), None)
    for players in pairs(("winner", "loser"), _around(_ENDS, _NOUNS))[:1]:
        way = WayToRead(players, ids(players, _ENDS), is_decided=True, draw=draw)
        scores = pairs(("", ""), _around(_ENDS, _NOUNS, _POINTS))
        found.append(way._replace(scores=next(iter(scores), ()), remarks=present(_RESULTS)))
    for side in _sides(given):
        for players in pairs(("first", "second"), _around([side], _NOUNS))[:1]:
            is_reversed = header.index(players[0]) > header.index(players[1])
            is_reversed &= "first" not in given and "opponent" not in side
            way = WayToRead(players, ids(players, [side]), is_reversed=is_reversed)
            usual = [*_around([side], _POINTS), *_around([side], _NOUNS, _POINTS)]
            usual += _OTHER_SCORES if side[0] == "home" else ()
            scores = pairs(("first_score", "second_score"), usual)
            found += [way._replace(scores=pair) for pair in scores]
            found += [way._replace(result=name) for name in single("result", _RESULTS)]
            winners = single("winner", (name for name, _ in _around(_ENDS[:2], _NOUNS)))
            found += [way._replace(winner=name, draw=draw) for name in winners]

    unplayed = next(iter(present(_UNPLAYED_FLAGS)), None)
    found = [
        way._replace(unplayed=unplayed, remarks=way.remarks + present(REMARKS))
        for way in dict.fromkeys(found)
        if set(given.values()) <= set(way.columns)
    ]
    if not found:
        raise InputError(
            f"Cannot tell who played and who won from the columns {_listed(header)}. Name them: "
            "--winner and --loser; or --first and --second, with --result, --winner, or "
            "--first-score and --second-score."
        )
    spellings = [spelling(name) for name in header]
    for name in (name for each in found for name in each.columns):
        if header.count(name) > 1 or (
            name not in given.values() and spellings.count(spelling(name)) > 1
        ):
            raise InputError(f"Two columns are called {name!r}. Rename one of them.")
    return found


def side_words(players: Sequence[str]) -> list[set[str]]:
    """Returns the words by which a result may name each player, such as `h` for `HomeTeam`."""
    names = tuple(map(spelling, players))
    sides = [*_SIDES, *((b, a) for a, b in _SIDES)]
    words = next((side for side in sides if names in _around([side], _NOUNS)), names)
    return [
        {name, word, word[:1], *_SYNONYMS.get(word, ())}
        for name, word in zip(names, words, strict=True)
    ]


def _sides(given: Mapping[str, str]) -> Sequence[tuple[str, str]]:
    """Returns the pairs of sides to look for, which are the user's if both players were named.

    The column `host` then goes with `host_score`.
    """
    if "first" not in given or "second" not in given:
        return _SIDES
    names = spelling(given["first"]), spelling(given["second"])
    known = [side for side in _SIDES if any(set(names) == set(p) for p in _around([side], _NOUNS))]
    return [s if names in _around([s], _NOUNS) else (s[1], s[0]) for s in known] or [names]


def _around(sides: Iterable[tuple[str, str]], *words: Sequence[str]) -> list[tuple[str, str]]:
    """Joins each pair of sides to a word of each list, before or after, as in `team1score`."""
    names = list(sides)
    for choices in words:
        names = [
            joined
            for (a, b), word in product(names, choices)
            for joined in ((a + word, b + word), (word + a, word + b))
        ]
    return [*names, *((a, "opponent") for a, b in names if b == f"opponent{a}" and a in _NOUNS)]


def _column(name: str, header: Sequence[str]) -> str:
    if name in header:
        return name
    alike = [each for each in header if spelling(each) == spelling(name)]
    if len(alike) != 1:
        raise unknown("column", name, header)
    return alike[0]


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name[:30]) for name in names]
    return ", ".join(shown[:20]) + (", …" if len(shown) > 20 else "") or "(none)"
