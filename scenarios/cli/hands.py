"""`pokerlab hands`"""

import math
import os
import shlex
import subprocess
from typing import TYPE_CHECKING, Annotated, Any

from rich.text import Text
from typer import Argument, Option

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.cli import options, output
from pokerlab.scenarios.cli.output import printable
from pokerlab.scenarios.files.out_files import FITTED_SCENARIO, check_figure, check_output

if TYPE_CHECKING:
    import pandas as pd

    from pokerlab.scenarios.hands.reading import HandHistories
    from pokerlab.scenarios.hands.summary import HandSummary
    from pokerlab.scenarios.humans.fit import FittedField

_PLAYERS_SHOWN = 15
_STYLE = ("vpip", "pfr", "aggression")
_ESTIMATES = {  # for each of a player's figures that has an interval, the columns of its ends
    "bb_per_100": ["low", "high"],
    "adjusted": ["adjusted_low", "adjusted_high"],
    "card_sense": ["card_sense_low", "card_sense_high"],
}


def hands(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH...", help="Files, folders or zip archives of PHH or PokerStars."),
    ],
    player: Annotated[Any, options.value("NAME", "Say if this player wins, and tilts.")] = None,
    loss: Annotated[Any, options.value("BIG_BLINDS", "The least loss that may tilt (20).")] = None,
    unit: Annotated[
        Any, options.value("UNIT", "Which hands: money, tournament or chips (the first there is).")
    ] = None,
    anonymous: Annotated[bool, Option("--anonymous", help="Replace names by numbers.")] = False,
    figure: Annotated[Any, options.value("FILE", "Save a figure as .png, .svg or .pdf.")] = None,
    fit: Annotated[Any, options.value("FILE", "Write a .toml scenario of such players.")] = None,
    as_json: options.Json = False,
) -> None:
    """Read hand histories, and show how people play, win and tilt."""
    from pokerlab.abm.values.reading import checked
    from pokerlab.scenarios.hands.reading import read_hands
    from pokerlab.scenarios.hands.summary import summarize
    from pokerlab.scenarios.hands.tilt import DEFAULT_LOSS, LOSS
    from pokerlab.scenarios.parallel.progress import progress_bar

    file = None if figure is None else check_figure(figure)
    scenario = None if fit is None else check_output(fit, FITTED_SCENARIO, paths)
    loss = DEFAULT_LOSS if loss is None else checked("--loss", loss, LOSS)
    with progress_bar("Kilobytes") as progress:
        histories = read_hands(paths, anonymous=anonymous, progress=progress)
    if anonymous and player is not None:
        player = _alias(player, histories.aliases)
    summary = summarize(histories.rows, player, loss=loss, unit=unit)
    field = scenario and _fit(summary)
    if field and scenario:
        field.save(scenario)
    if as_json:
        fitted = {"fit": field.scenario} if field else {}
        output.print_json(_as_json(histories, summary) | fitted)
    else:
        _show(histories, summary)
        if field:
            _show_fit(field, fit)
        elif player is None:
            _show_next_step(summary)
    if file:
        output.save_figure(summary.plot(), file)


def _fit(summary: "HandSummary") -> "FittedField":
    from pokerlab.scenarios.humans.fit import fit_field

    rows, player = summary.rows, summary.player
    return fit_field(rows if player is None else rows[rows["player"] == player], summary.tilt.loss)


def _alias(player: str, aliases: dict[str, str]) -> str:
    from pokerlab.scenarios.hands.summary import spelt_as_in

    player = spelt_as_in(aliases, player)
    if player not in aliases and player not in aliases.values():
        raise InputError("Unknown player. Give its name in the files, or one such as 'player 1'.")
    return aliases.get(player, player)


def _as_json(histories: "HandHistories", summary: "HandSummary") -> dict[str, Any]:
    def estimates(**named: Any) -> dict[str, Any]:
        pairs = ({name: each[0], f"{name}_interval": each[1:]} for name, each in named.items())
        return {key: value for pair in pairs for key, value in pair.items()}

    skill, (loss, lost, won, seed) = summary.skill, summary.tilt
    players = summary.players if summary.player is None else summary.players.loc[[summary.player]]
    return {
        **summary.figures._asdict(),
        "hands": len(histories.hands),
        "hands_by_unit": histories.hands_by_unit,
        "unit": summary.unit,
        "left_out": histories.left_out,
        "examples": histories.examples,
        "skipped_files": histories.skipped,
        "owner": summary.owner,
        "player": summary.player,
        **estimates(card_sense=summary.card_sense),
        "skill": estimates(
            spread=skill.spread, hands_needed=skill.hands_needed, persistence=skill.persistence
        ),
        "tilt": {
            **{"loss": loss, "losses": lost.pots, "wins": won.pots, "seed": seed},
            **estimates(after_loss=lost.change, after_win=won.change),
            **estimates(leaves_after_loss=lost.leaves, leaves_after_win=won.leaves),
            "by_hand": [
                estimates(after_loss=after_loss, after_win=after_win)
                for after_loss, after_win in zip(lost.by_hand, won.by_hand, strict=True)
            ],
        },
        "conclusions": summary.conclusions,
        "cautions": summary.cautions,
        "players": [
            {
                **{name: each[name] for name in ("player", "hands", *_STYLE, *_ESTIMATES)},
                "interval": [each["low"], each["high"]],
                "adjusted_interval": [each[end] for end in _ESTIMATES["adjusted"]],
                "card_sense_interval": [each[end] for end in _ESTIMATES["card_sense"]],
            }
            for each in players.reset_index().to_dict("records")
        ],
    }


def _show(histories: "HandHistories", summary: "HandSummary") -> None:
    output.say(printable(summary.title) + "\n", "bold")
    if summary.player is None:
        _show_field(summary)
    else:
        _show_winnings(summary.players.loc[[summary.player]].iloc[0])
        _show_style(summary.players.loc[[summary.player]], summary.regulars)
    _show_tilt(summary)
    for paragraph in (*summary.conclusions, *summary.cautions):
        output.say(Text("\n" + printable(paragraph)))  # A `Text` is wrapped between words.
    output.say()
    _show_what_is_missing(histories, summary.unit)


def _show_field(summary: "HandSummary") -> None:
    from pokerlab.scenarios.hands.words import roughly

    figures, (spread, needed, persistence, _) = summary.figures, summary.skill
    shares = [_text(each, ".1%") for each in figures[1:6]]
    amounts = [_text(each, "z,.1f") for each in figures[6:]]
    headers = [*_STYLE, "flop", "showdown", "mean pot", "sd", "bb/100"]
    output.table(headers, [[*shares, *amounts]], left=0)
    output.say()
    _show_players(summary.players.head(_PLAYERS_SHOWN))
    if (more := len(summary.players) - _PLAYERS_SHOWN) > 0:
        output.say(f"… and {more:,} with fewer hands. --json lists them all.")
    if not math.isnan(spread.value):
        output.say()
        facts = {
            "spread of true win rates, bb/100": _text(spread, ",.1f"),
            "hands for skill to show": "{} [{}, {}]".format(*map(roughly, needed)),
            "correlation of first and second half": _text(persistence, "z.2f"),
        }
        output.table(["skill or luck", "[95% interval]"], facts.items())


def _show_players(players: "pd.DataFrame") -> None:
    has_sense = int(players["card_sense"].count()) > 1  # An export's owner has it in a sentence.
    rows = [
        (
            printable(str(name)),
            f"{each['hands']:,.0f}",
            *_win_rates(each),
            "/".join(_text(100 * each[share], ".0f") for share in _STYLE),
            *[_text(each["card_sense"], ".2f")] * has_sense,
        )
        for name, each in players.iterrows()
    ]
    headers = ["player", "hands", "bb/100 [95%]", "all-in adjusted", "vpip/pfr/aggr."]
    output.table(headers + ["card\nsense"] * has_sense, rows)


def _show_winnings(player: "pd.Series[float]") -> None:
    rows = zip(("as won", "all-in adjusted"), _win_rates(player), strict=True)
    output.table(["win rate", "bb/100 [95%]"], rows)


def _win_rates(player: "pd.Series[float]") -> list[str]:
    from pokerlab.scenarios.measures.statistics import Estimate

    rates = ([rate, *_ESTIMATES[rate]] for rate in ("bb_per_100", "adjusted"))
    return [_text(Estimate(*player[columns]), "+z.0f") for columns in rates]


def _show_style(own: "pd.DataFrame", others: "pd.DataFrame") -> None:
    rows = []
    for name in _STYLE:
        mine, theirs = own[name].iloc[0], others[name].dropna()
        below = math.nan if math.isnan(mine) else (theirs < mine).mean()
        rows.append((name, _text(mine, ".1%"), _text(theirs.median(), ".1%"), _text(below, ".0%")))
    output.say()
    headers = ["style", "own", f"median of {len(others):,} regulars", "regulars below"]
    shown = 2 if others.empty else len(headers)
    output.table(headers[:shown], [row[:shown] for row in rows])


def _show_tilt(summary: "HandSummary") -> None:
    loss, lost, won, _ = summary.tilt
    rows = [
        (
            f"{verb} {loss:g} bb or more",
            f"{after.pots:,}",
            _text(after.change, "+z.1f"),
            _text(after.leaves, ".1%"),
        )
        for verb, after in (("lost", lost), ("won", won))
    ]
    output.say()
    output.table(["tilt", "times", "points of vpip after it", "left the table"], rows)


def _show_fit(field: "FittedField", file: str) -> None:
    output.say("\nPlayers like these, with the luck taken out (mean ± sd, at six seats)", "bold")
    output.say("\n".join(field.lines))
    tilt = f"tilt_vpip {field.tilt_vpip:+.3f}" if field.shows_tilt else "no tilt, since none shows"
    cap = "" if field.rake_cap is None else f" up to {field.rake_cap:g} big blinds"
    output.say(f"They get {field.seats} seats, a rake of {field.rake:.1%}{cap}, and {tilt}.")
    output.say(f"Play them with: pokerlab run {_quoted(file)}")


def _show_next_step(summary: "HandSummary") -> None:
    name = str(summary.owner or summary.players.index[0])
    output.say(f"\nTo see if {printable(name)} wins and tilts, add: --player {_quoted(name)}")


def _quoted(word: str) -> str:
    """Writes a word as it must be typed in this system's shell."""
    return printable(subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word))


def _show_what_is_missing(histories: "HandHistories", shown: str) -> None:
    from pokerlab.scenarios.hands.sources import WHAT_IS_READ
    from pokerlab.scenarios.hands.words import PLAYED_FOR, counted

    for unit, count in histories.hands_by_unit.items():
        if unit != shown:
            which = f"{counted(count, 'hand')} {PLAYED_FOR[unit]}"
            output.say(Text(f"Counted apart: {which}. See them with --unit {unit}."))
    for reason, count in histories.left_out.items():
        example = printable(histories.examples[reason])
        output.say(f"Left out, {reason.replace('_', ' ')}: {count:,}, such as {example}.")
    if histories.skipped:
        files = counted(len(histories.skipped), "file")
        output.say(f"Skipped {files}, such as {printable(histories.skipped[0])}.")
        output.say(Text(WHAT_IS_READ))
    if not histories.left_out:
        output.say(f"No hand was left out{' of the other files' * bool(histories.skipped)}.")


def _text(figure: Any, form: str) -> str:
    """Writes a number or an estimate, and a dash for one that the hands do not give."""
    return "–" if math.isnan(getattr(figure, "value", figure)) else format(figure, form)
