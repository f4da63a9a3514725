"""Hands as text in PHH, the Poker Hand History format, which is TOML."""

import json
from collections.abc import Mapping, Sequence

from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.values.errors import InputError


def hands_text(
    hands: Sequence[Hand],
    game: Game,
    *,
    players: Sequence[str] | None = None,
    match: int = 1,
    first: int = 1,
) -> str:
    """Writes the hands of one match as the text of a `.phhs` file, or of a part of one.

    Args:
        hands: The hands, as `Match.replay` returns them.
        game: The game that they were played in.
        players: A name for each seat. By default the seats go by their kinds in the first hand.
        match: The number that each hand gets as its `table`: 1 by default.
        first: The number in the first hand's heading: 1 by default. The others count on from it.

    Returns:
        The text, with a section for each hand.

    Example:
        >>> from pokerlab.abm import Tournament
        >>> model = Tournament(players=2, rng=1)
        >>> model.run_model()
        >>> hands_text(model.matches[0].replay(limit=1), model.game).splitlines()[:2]
        ['[1]', 'variant = "NT"']
    """
    require_hand_history(game)
    return "".join(
        f"[{place}]\n{hand_text(hand, game, players or hands[0].kinds, match)}\n"
        for place, hand in enumerate(hands, first)
    )


def hand_text(hand: Hand, game: Game, players: Sequence[str], match: int) -> str:
    return _toml({**(game.hand_history(hand, players) or {}), "table": match})


def require_hand_history(game: Game) -> None:
    if not game.has_hand_history:
        raise InputError(
            f"PHH records hands of hold'em, but the game is {game.name()}. Set the game to holdem, "
            "or give your game a method hand_history."
        )


def _toml(fields: Mapping[str, object]) -> str:
    """Writes a line of TOML for each field.

    JSON's strings and lists are TOML's, but for the character DEL.
    """
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    return "".join(lines).replace("\x7f", r"\u007f")
