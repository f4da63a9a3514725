"""`pokerlab cash`"""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from pokerlab.scenarios.cli import options, output

if TYPE_CHECKING:
    from pokerlab.scenarios.contests.cash import Cash, CashPlayer

_STYLE = ("vpip", "pfr", "aggression")


@partial(
    options.with_match_options,
    stack="Each player's chips at the start of a hand (10000).",
    blinds="The big blind (100).",
    max_raises="Raises allowed on a street (none, or 1 with one street).",
    streets="Rounds of betting, from 1 to 4 (the default).",
)
def cash(
    agents: Annotated[
        list[str], Argument(metavar="AGENT...", help="2 to 9, each as NAME or FILE.py:NAME.")
    ],
    match: options.MatchSettings,
    hands: Annotated[
        Any, options.value("N", "1000000, or 100000 with a Python player, or 10000 with --phh.")
    ] = None,
    plain: Annotated[
        bool, Option("--plain", help="Leave the luck in: no duplicate deals, no shared all-ins.")
    ] = False,
    seed: options.SeedText = None,
    workers: options.Workers = None,
    phh: Annotated[Any, options.value("FILE", "Write the hands as PHH.")] = None,
    as_json: options.Json = False,
) -> None:
    """Seat agents at one cash table, and measure what each wins."""
    from pokerlab.scenarios.contests import cash as contest
    from pokerlab.scenarios.contests.hand_histories import holds_one_hand
    from pokerlab.scenarios.parallel.progress import progress_bar

    settings = match(hands=hands, seed=seed, workers=workers, phh=phh)
    settings = {"duplicate": not plain, "share_all_ins": not plain} | settings
    with progress_bar("Hands") as progress:
        result = contest.cash(*agents, progress=progress, **settings)
    if as_json:
        output.print_json(_as_json(result))
    else:
        _show(result)
    if phh is not None:
        written = "1 hand" if holds_one_hand(phh) else f"{result.hands:,} hands"
        output.note(f"Wrote {written} to {phh}.")


def _as_json(result: "Cash") -> dict[str, Any]:
    def of(player: "CashPlayer") -> dict[str, Any]:
        found = {"kind": player.kind, "bb_per_100": player.bb_per_100.value}
        found["interval"] = player.bb_per_100.interval
        for name in _STYLE:
            share = getattr(player, name)
            found |= {name: share.value, f"{name}_interval": share.interval}
        return found | {"winnings": player.winnings, "sd": player.sd}

    return vars(result) | {"players": list(map(of, result.players))}


def _show(result: "Cash") -> None:
    def share(player: "CashPlayer", name: str) -> str:
        found = getattr(player, name)
        return f"{found:.1%}" if found.value >= 0 else "none"  # It may have had no such move.

    output.say(f"{len(result.players)} seats: {result.hands:,} hands, seed {result.seed}", "bold")
    output.table(
        ["agent", "big blinds per 100", "VPIP", "PFR", "aggression"],
        [
            (player.kind, f"{player.bb_per_100:+,.1f}", *(share(player, n) for n in _STYLE))
            for player in result.players
        ],
    )
    output.say(
        f"\nBrackets hold 95% intervals. Players start afresh every {result.session:,} hands. "
        f"It took {result.seconds:.2f} s."
    )
