"""`pokerlab duel`"""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from pokerlab.scenarios.cli import options, output

if TYPE_CHECKING:
    from pokerlab.scenarios.contests.duels import Duel


@options.with_match_options
def duel(
    first: Annotated[str, Argument(metavar="A", help="An agent: NAME or FILE.py:NAME.")],
    second: Annotated[str, Argument(metavar="B", help="Its opponent.")],
    match: options.MatchSettings,
    matches: Annotated[Any, options.value("N", "100000, or 1000 if interpreted.")] = None,
    seed: options.SeedText = None,
    workers: options.Workers = None,
    phh: Annotated[
        Any, options.value("FILE", "Write the hands as PHH. Then 100 matches, and at most 10000.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play matches between two agents."""
    from pokerlab.scenarios.contests import duels
    from pokerlab.scenarios.contests.hand_histories import holds_one_hand, write_phh
    from pokerlab.scenarios.parallel.progress import progress_bar

    settings = match(matches=matches, seed=seed, workers=workers)
    with progress_bar("Matches") as progress:
        if phh is None:
            result = duels.duel(first, second, progress=progress, **settings)
        else:
            result = write_phh(phh, first, second, progress=progress, **settings)
    if as_json:
        output.print_json(_as_json(result))
    else:
        _show(result)
    if phh is not None:
        hands = "1 hand" if holds_one_hand(phh) else f"{result.hands:,} hands"
        output.note(f"Wrote {hands} to {phh}.")


def _as_json(result: "Duel") -> dict[str, Any]:
    return {
        "kinds": result.kinds,
        "seed": result.seed,
        "matches": result.matches,
        "hands": result.hands,
        "win_rate": result.win_rate.value,
        "interval": result.win_rate.interval,
        "win_without_tilt_rate": result.win_without_tilt_rate.value,
        "win_without_tilt_interval": result.win_without_tilt_rate.interval,
        "tilt_rate": result.tilt_rate.value,
        "tilt_interval": result.tilt_rate.interval,
        "hand_limit_matches": result.hand_limit_matches,
        "seconds": result.seconds,
    }


def _show(result: "Duel") -> None:
    from pokerlab.scenarios.measures.statistics import proportion

    first, second = result.kinds
    rates = {f"{first} wins": result.win_rate}
    if result.tilts:
        rates[f"{first} wins without having tilted"] = result.win_without_tilt_rate
        rates[f"{first} tilts"] = result.tilt_rate
    if result.opponent_tilts:
        rates[f"its opponent, {second}, tilts"] = proportion(result.opponent_tilts, result.matches)
    rows = [(name, f"{rate:.2%}") for name, rate in rates.items()]

    output.say(f"{first} against {second}: {result.matches:,} matches, seed {result.seed}", "bold")
    output.table(
        ["", "[95% interval]"], [*rows, ("hands a match", f"{result.hands_per_match:,.1f}")]
    )
    output.say(f"\n{result.hands:,} hands in {result.seconds:.2f} s.")
    output.say_stopped(result.hand_limit_matches)
