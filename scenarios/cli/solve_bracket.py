"""`pokerlab solve bracket`"""

from typing import Annotated, Any

from pokerlab.scenarios.cli import options, output


def bracket(
    win_rate: Annotated[Any, options.value("P", "The chance that rational wins a mixed match.")],
    density: Annotated[Any, options.value("RHO", "The share of rational players.")],
    players: Annotated[Any, options.value("N", "The size of the field (4096).")] = "4096",
    as_json: options.Json = False,
) -> None:
    """The exact odds of a rational champion."""
    from pokerlab.abm.models.tournament.odds import champion_odds, head_count
    from pokerlab.abm.values.reading import real, whole

    odds = champion_odds(win_rate, players, density)
    win_rate, players = real(win_rate), whole(players)
    count = head_count(real(density), players)
    if as_json:
        given = {"win_rate": win_rate, "players": players, "rational_players": count}
        output.print_json(given | {"champion_odds": odds})
        return
    output.say(
        f"{count:,} of {players:,} players are rational, and win {win_rate:.2%} of mixed matches."
    )
    output.say(f"The champion is rational with probability {odds:.6f}.", "bold")
    output.say(f"By luck alone it would be {count / players:.6f}.")
