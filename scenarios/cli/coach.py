"""`pokerlab coach`"""

from typing import TYPE_CHECKING, Annotated, Any

from rich.text import Text
from typer import Argument

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.cli import options, output
from pokerlab.scenarios.files.out_files import check_figure, check_output

if TYPE_CHECKING:
    from pokerlab.scenarios.learning.coaching.coach import Coaching
    from pokerlab.scenarios.measures.statistics import Estimate

_STYLES = {"fold": "dim", "call": "blue", "raise": "yellow"}
_MOSTLY = 0.8


@options.with_match_options
def coach(
    agent: Annotated[str, Argument(metavar="AGENT", help="NAME or FILE.py:NAME.")],
    match: options.MatchSettings,
    against: Annotated[Any, options.value("AGENT", "Its opponent (nash).")] = None,
    matches: Annotated[Any, options.value("N", "For a win rate: 100000, or fewer if slow.")] = None,
    hands: Annotated[Any, options.value("N", "To study one by one (100000).")] = None,
    seed: options.SeedText = None,
    workers: options.Workers = None,
    figure: Annotated[Any, options.value("FILE", "Draw its habits: .png, .svg or .pdf.")] = None,
    save: Annotated[Any, options.value("FILE.npz", "Save the best reply as an agent.")] = None,
    as_json: options.Json = False,
) -> None:
    """How an agent plays, where it loses, and what can beat it."""
    from pokerlab.abm.kinds.games import game_class
    from pokerlab.scenarios.learning.coaching import coach as coaching
    from pokerlab.scenarios.learning.coaching.replies import NO_REPLY, REPLY, has_reply
    from pokerlab.scenarios.parallel.progress import progress_bar

    settings = match(against=against, matches=matches, hands=hands, seed=seed, workers=workers)
    if "agent" in settings:
        raise InputError("Unknown key 'agent'. Name the agent to coach first, without --set.")
    picture = None if figure is None else check_figure(figure)
    if save is not None:
        if not save.lower().endswith(".npz"):
            raise InputError(f"Cannot save the best reply as {save!r}. End the name with .npz.")
        if not has_reply(game_class(settings.get("game", "holdem"))):
            raise InputError(f"There would be nothing to save. {NO_REPLY}")
        check_output(save, REPLY, [agent, *settings.values()])
    with progress_bar("Coaching") as progress:
        result = coaching.coach(agent, progress=progress, **settings)
    if as_json:
        output.print_json(_as_json(result))
    else:
        _show(result)
    if save is not None and result.reply:
        result.reply.save(save)
        output.note(f"Saved the best reply as {save}. Name that file wherever an agent goes.")
    if picture:
        output.save_figure(result.plot(), picture)


def _as_json(result: "Coaching") -> dict[str, Any]:
    duel, reply = result.duel, result.reply
    leaks = [
        {name: getattr(leak, name) for name in ("text", "better", "times", "match", "story")}
        | {"hand": leak.hand.number, "cost": leak.cost.value, "interval": leak.cost.interval}
        | {"cost_per_match": leak.cost_per_match.value}
        | {"cost_per_match_interval": leak.cost_per_match.interval}
        for leak in result.leaks
    ]
    return {
        "kinds": duel.kinds,
        "seed": duel.seed,
        "matches": duel.matches,
        "win_rate": duel.win_rate.value,
        "win_interval": duel.win_rate.interval,
        "matches_studied": result.matches,
        "hands_studied": result.hands,
        "habits": result.habits.to_dict("records"),
        "chips": result.chips.to_dict("records"),
        "leaks": leaks,
        "reply": reply and reply.agent.name,
        "reply_matches": reply and reply.duel.matches,
        "reply_win_rate": reply and reply.win_rate.value,
        "interval": reply and reply.win_rate.interval,
        "is_lower_bound": reply and reply.is_lower_bound,
        "notes": [*result.notes, *([reply.note] if reply else [])],
    }


def _show(result: "Coaching") -> None:
    name, duel = result.duel.kinds[0], result.duel
    output.say(result.title, "bold")
    output.say(f"{name} wins {duel.win_rate:.1%} of {duel.matches:,} matches [95% interval].")

    output.say(f"\nHabits, in {result.hands:,} hands of {result.matches:,} matches", "bold")
    rates = [result.rates(by) for by in result.ways(result.habits)]
    if rates:
        cells = [{g: [f"{r:.1%}" for r in row.values()] for g, row in x.items()} for x in rates]
        _table(list(rates[0]["all"]), cells)
    for title, chart in result.charts.items():
        _chart(title, chart)
    if result.charts:
        output.say(
            f"\nR raises, c calls, . folds, and ~ does none of them {_MOSTLY:.0%} of the time."
        )

    output.say("\nWhere its chips are won and lost", "bold")
    ways = map(result.winnings, result.ways(result.chips))
    _table(["chips a match"], [{g: [f"{c:+z,.0f}"] for g, c in way.items()} for way in ways])

    if result.leaks:
        output.say("\nLeaks", "bold")
    for number, leak in enumerate(result.leaks, 1):
        output.say(f"{number}. {leak.text}\n   {leak.price}")
        output.say(f"   {leak.story}", "dim")

    if reply := result.reply:
        output.say("\nThe best reply", "bold")
        matches = f"{reply.win_rate:.1%} of {reply.duel.matches:,} matches"
        output.say(f"{reply.agent.name} wins {matches} against {name}.\n{reply.note}")
    for note in result.notes:
        output.say(f"\n{note}")


def _table(headers: list[str], ways: list[dict[str, list[str]]]) -> None:
    rows = [row for way in ways for row in ([""], *([group, *way[group]] for group in way))]
    output.table(["", *headers], rows[1:])


def _chart(title: str, chart: "dict[str, dict[str, Estimate]]") -> None:
    """Prints a chart of starting hands, with a sign for each so that it needs no colour."""
    from pokerlab.abm.holdem import HAND_NAMES

    def cell(name: str) -> Text:
        if name not in chart:
            return Text(" " * 5)
        action = next((a for a, rate in chart[name].items() if rate.value >= _MOSTLY), "")
        sign = {"fold": ".", "call": "c", "raise": "R"}.get(action, "~")
        return Text(f"{name:>3} {sign}", _STYLES.get(action, ""))

    output.say(f"\n{title.capitalize()}", "bold")
    for row in range(13):
        output.say(Text(" ").join(map(cell, HAND_NAMES[13 * row : 13 * row + 13])))
