"""`pokerlab league`"""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from pokerlab.scenarios.cli import options, output
from pokerlab.scenarios.files.out_files import check_figure

if TYPE_CHECKING:
    from pokerlab.scenarios.contests.leagues import League

_CYCLES_SHOWN = 10


@options.with_match_options
def league(
    agents: Annotated[
        list[str], Argument(metavar="AGENT", help="2 to 50 agents: NAME or FILE.py:NAME.")
    ],
    match: options.MatchSettings,
    matches: Annotated[
        Any, options.value("N", "For each pair: 100000, or 1000 if interpreted.")
    ] = None,
    seed: options.SeedText = None,
    workers: options.Workers = None,
    figure: Annotated[Any, options.value("FILE", "Save the heat map: .png, .svg or .pdf.")] = None,
    as_json: options.Json = False,
) -> None:
    """Play everyone against everyone, and rate them."""
    from pokerlab.scenarios.contests import leagues
    from pokerlab.scenarios.parallel.progress import progress_bar

    file = None if figure is None else check_figure(figure)
    settings = match(matches=matches, seed=seed, workers=workers)
    with progress_bar("Matches") as progress:
        result = leagues.league(agents, progress=progress, **settings)
    if as_json:
        output.print_json(_as_json(result))
    else:
        _show(result)
    if file:
        output.save_figure(result.plot(), file)


def _as_json(result: "League") -> dict[str, Any]:
    rates = result.win_rates
    return {
        "seed": result.seed,
        "ranking": [
            {"kind": kind, "rating": rating.value, "interval": rating.interval}
            for kind, rating in result.ratings.items()
        ],
        "win_rates": {a: {b: rate.value for b, rate in rates[a].items()} for a in rates},
        "intervals": {a: {b: rate.interval for b, rate in rates[a].items()} for a in rates},
        "cycles": result.cycles,
        "has_open_gap": result.has_open_gap,
        "duels": [
            {
                "kinds": duel.kinds,
                "seed": duel.seed,
                "matches": duel.matches,
                "wins": duel.wins,
                "hand_limit_matches": duel.hand_limit_matches,
            }
            for duel in result.duels
        ],
    }


def _show(result: "League") -> None:
    ranking = result.ranking
    output.say(f"{len(ranking)} kinds: {result.matches:,} matches, seed {result.seed}", "bold")
    output.table(
        ["", "kind", "rating [95% interval]"],
        [
            (place, kind, f"{rating:+z.0f}")
            for place, (kind, rating) in enumerate(result.ratings.items(), 1)
        ],
        left=2,
    )
    output.say()
    matches = {frozenset(duel.kinds): duel.matches for duel in result.duels}
    output.table(
        ["kind", "against", "wins [95% interval]", "matches"],
        [
            (a, b, f"{result.win_rates[a][b]:.1%}", f"{matches[frozenset((a, b))]:,}")
            for place, a in enumerate(ranking, 1)
            for b in ranking[place:]
        ],
        left=2,
    )

    output.say()
    for cycle in result.cycles[:_CYCLES_SHOWN]:
        output.say(f"A cycle: {' beats '.join([*cycle, cycle[0]])}.")
    if len(result.cycles) > _CYCLES_SHOWN:
        output.say(f"--json lists all {len(result.cycles):,} cycles.")
    if not result.cycles:
        output.say("No cycle is clear of the intervals.")
    if result.has_open_gap:
        output.say("Some kinds never beat the rest, so the true gap in ratings may be far wider.")
    output.say_stopped(sum(duel.hand_limit_matches for duel in result.duels))
