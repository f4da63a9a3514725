"""The cards of the Real hands view, which has what `pokerlab hands` prints and draws."""

import math
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from pokerlab.dashboards.state.paths import without_folders
from pokerlab.dashboards.state.real_hand import from_file
from pokerlab.dashboards.views import hand_markup
from pokerlab.dashboards.views.style_map import PlayerStyle, style_map
from pokerlab.dashboards.widgets.charts import Axis, Chart, legend_key
from pokerlab.dashboards.widgets.controls import Element
from pokerlab.dashboards.widgets.markup import (
    caption,
    count,
    empty,
    estimate,
    figures,
    heading,
    headline,
    join,
    note,
    shorten,
    table,
    tag,
)
from pokerlab.scenarios.figures.style import BLUE, GREY, INK, VERMILION
from pokerlab.scenarios.hands.reading import HandHistories
from pokerlab.scenarios.hands.sources import WHAT_IS_READ
from pokerlab.scenarios.hands.summary import HandSummary
from pokerlab.scenarios.hands.words import PLAYED_FOR, roughly
from pokerlab.scenarios.measures.statistics import Z95, Estimate

_WIDTH = 510
_MOST_PLAYERS, _MOST_DOTS, _MOST_POTS = 100, 400, 30
_STYLE = {"vpip": "Plays (vpip)", "pfr": "Raises (pfr)", "aggression": "Aggression"}

Card = tuple[str, Markup]  # its classes, and what it holds


class Cards(NamedTuple):
    top: Markup
    cards: list[Card]


def draw(histories: HandHistories, summary: HandSummary, rows: pd.DataFrame) -> Cards:
    """Draws all at once, away from the page's thread. `rows` are those of the player, or all."""
    player, names = summary.player, summary.rows["player"].cat.categories
    numbers = {name: number for number, name in enumerate(names, 1)}
    own: Any = summary.figures._asdict() if player is None else summary.players.loc[player]
    top = join(
        headline(summary.title, "Every interval is 95%, and bb/100 is big blinds per 100 hands."),
        figures({title: _text(own[name], ".1%") for name, title in _STYLE.items()}),
    )
    said = (tag("p.finding", each) for each in summary.conclusions), map(note, summary.cautions)
    findings = "findings", join(heading("What these hands show"), said)
    players = (
        summary.players.head(_MOST_PLAYERS) if player is None else summary.players.loc[[player]]
    )
    listed = _players(players, len(summary.players) if player is None else 1, numbers)
    cards = [
        findings,
        ("", _field(summary) if player is None else _winnings(rows)),
        ("list players", listed)
        if player is None
        else ("players", listed + _beside_others(summary, player)),
        ("styles", _styles(summary, numbers)),
        ("", _tilt(summary)),
        ("list pots", _pots(rows, player)),
    ]
    if player is None:
        cards.append(("styles", _halves(summary, numbers)))
    missing = map(note, _missing(histories, summary.unit))
    return Cards(top, [*cards, ("missing", join(heading("What was read"), missing))])


def hand(histories: HandHistories, summary: HandSummary, index: int, title: str) -> Element:
    played = histories.hand(index)
    shown, place = from_file(played, summary.player or summary.owner), histories.hands.iloc[index]
    notes = [tag("p.aside", f"{played.players[seat]} cashed out.") for seat in played.cashed_out]
    if played.second_board:
        notes += [tag("p.street", "Run again", hand_markup.faces(shown.game, played.second_board))]
    where = f"{shorten(PurePath(str(place['file'])).name, 30)}, line {place['line']:,}"
    return hand_markup.hand_card(
        shown, heading(title, f"big blind {shown.write(played.big_blind)} · {where}"), notes
    )


def _field(summary: HandSummary) -> Markup:
    field, skill = summary.figures, summary.skill
    rows: list[tuple[str, object]] = [
        ("Hands that reach a flop", _text(field.flop_share, ".1%")),
        ("Hands that reach a showdown", _text(field.showdown_share, ".1%")),
        ("Mean pot, in big blinds", _text(field.mean_pot, ",.1f")),
        ("Standard deviation of a hand, in big blinds", _text(field.sd, ",.1f")),
        ("Everyone's bb/100, after any rake", _text(field.bb_per_100, "z,.1f")),
    ]
    if not math.isnan(skill.spread.value):
        needed, low, high = map(roughly, skill.hands_needed)
        rows += [
            ("Spread of true win rates, bb/100", _text(skill.spread, ",.1f")),
            ("Hands for skill to show", (needed, " ", tag("small", f"[{low}, {high}]"))),
            ("Correlation of first and second half", _text(skill.persistence, "z.2f")),
        ]
    return join(heading("The field"), table(("", ""), rows))


def _players(players: pd.DataFrame, total: int, numbers: dict[str, int]) -> Markup:
    has_sense = bool(players["card_sense"].notna().any())
    rows = [
        (
            tag("span", shorten(str(name), 14), title=name),
            f"{each['hands']:,.0f}",
            _text(Estimate(*each[["bb_per_100", "low", "high"]]), "+z.0f"),
            _text(Estimate(*each[["adjusted", "adjusted_low", "adjusted_high"]]), "+z.0f"),
            "/".join(str(_text(100 * each[share], ".0f")) for share in _STYLE),
            *[_text(each["card_sense"], ".2f")] * has_sense,
        )
        for name, each in players.iterrows()
    ]
    headers = ["Player", "Hands", "bb/100", "All-in adjusted", "vpip/pfr/aggr."]
    some = f"The {len(rows)} of {total:,} with the most hands" if total > len(rows) else "Players"
    picks = (f"player {numbers[name]}" for name in players.index)
    title = heading(some, total > 1 and "Click one for its own page")
    return join(title, table(headers + ["Card sense"] * has_sense, rows, picks))


def _styles(summary: HandSummary, numbers: dict[str, int]) -> Markup:
    regulars, player = summary.regulars, summary.player
    shown = (regulars if len(regulars) > 1 else summary.players).head(_MOST_DOTS)
    vpip, pfr = summary.players["vpip"], summary.players["pfr"]
    styles = [
        PlayerStyle(numbers[name], name, vpip[name], pfr[name], BLUE)
        for name in dict.fromkeys([*shown.index, *filter(None, [player])])
    ]
    about = len(shown) < len(summary.players) and f"of the {len(shown)} with the most hands"
    return style_map(styles, numbers.get(player or ""), about)


def _halves(summary: HandSummary, numbers: dict[str, int]) -> Markup:
    """Draws each player's win rate in the second half of its hands against that in the first."""
    title, halves = "Do results persist?", summary.skill.halves.nlargest(_MOST_DOTS, "hands")
    if halves.empty:
        return join(heading(title), empty("No player has 100 hands with a result."))
    x = Axis.around(halves["first"], "bb/100 in the first half of a player's hands")
    y = Axis.around(halves["second"], "In the second half")
    chart = Chart(_WIDTH, 250, x, y)
    chart.rule(0, GREY)
    chart.line([x.low, x.high], [0, 0], GREY, "thin")
    for name, first, second in halves[["first", "second"]].itertuples():
        hint = f"{name}: {first:+,.0f}, and then {second:+,.0f}"
        chart.dot(first, second, BLUE, hint, f"player {numbers[name]}")
    about = f"The dots are the {count(len(halves), 'player')} with the most hands. "
    return join(
        heading(title), chart.draw(title), caption(about, "All-ins count by their chances.")
    )


def _beside_others(summary: HandSummary, player: str) -> Markup:
    title, others = tag("h3", "Style beside the others"), summary.regulars
    if others.empty:
        return join(title, empty("No other player has 100 hands."))
    rows = []
    for name, words in _STYLE.items():
        own, theirs = summary.players[name][player], others[name].dropna()
        lower = math.nan if math.isnan(own) else (theirs < own).mean()
        rows.append((words, _text(own, ".1%"), _text(theirs.median(), ".1%"), _text(lower, ".0%")))
    return join(title, table(("", "Own", f"Median of {len(others):,}", "Of whom lower"), rows))


def _winnings(rows: pd.DataFrame) -> Markup:
    results = rows[["won", "adjusted"]].dropna()
    if len(results) < 2:
        return join(heading("Winnings"), empty("Too few hands have a result."))
    won, adjusted = (np.append(0, results[name].cumsum()) for name in results)
    hands = np.arange(len(won))
    luck = Z95 * results["adjusted"].std() * np.sqrt(hands)
    ends = [won.min(), won.max(), adjusted.min(), adjusted.max(), luck[-1], -luck[-1]]
    x = Axis(0, len(results), "Hands", whole=True)
    chart = Chart(_WIDTH, 230, x, Axis.around(ends, "Big blinds"))
    chart.band(hands, -luck, luck, GREY)
    chart.line(hands, adjusted, VERMILION, "thin")
    chart.line(hands, won, BLUE)
    keys = (
        legend_key(BLUE, "won"),
        legend_key(VERMILION, "all-ins at what they were worth", "thin"),
        legend_key(GREY, "95% of those who break even", "band"),
    )
    return join(heading("Winnings"), chart.draw("Winnings"), tag("p.legend", keys))


def _tilt(summary: HandSummary) -> Markup:
    loss, lost, won, seed = summary.tilt
    kinds = (("Lost", lost, VERMILION, -0.12), ("Won", won, BLUE, 0.12))
    rows = [
        (
            f"{verb} {loss:g} bb or more",
            f"{x.pots:,}",
            _text(x.change, "+z.1f"),
            _text(x.leaves, ".1%"),
        )
        for verb, x, _, _ in kinds
    ]
    listed = table(("", "Times", "Points of vpip after it", "Left the table"), rows)
    if math.isnan(lost.change.value):
        return join(heading("Tilt"), listed, empty("There are too few big losses to draw."))
    hands = range(1, len(lost.by_hand) + 1)
    y = Axis.around(np.ravel([lost.by_hand, won.by_hand]), "Change in vpip, in points")
    chart = Chart(_WIDTH, 200, Axis(0.5, len(hands) + 0.5, "Hands since", at=hands), y)
    chart.line([0.5, len(hands) + 0.5], [0, 0], INK, "thin")
    for _, after, colour, shift in kinds:
        for place, each in enumerate(after.by_hand, 1):
            chart.line([place + shift] * 2, each[1:], colour, "thin")
            chart.dot(place + shift, each.value, colour, format(each, "+z.1f"))
    keys = legend_key(VERMILION, "after a loss"), legend_key(BLUE, "after a win"), f"seed {seed}"
    return join(heading("Tilt", keys), chart.draw("The change in vpip after a big pot"), listed)


def _pots(rows: pd.DataFrame, player: str | None) -> Markup:
    """Lists the field's largest pots with their winners, or a player's largest wins and losses."""
    size = rows["pot"] if player is None else rows["won"].abs()
    largest = rows.assign(size=size).nlargest(10 * _MOST_POTS, "size")
    largest = largest.sort_values(["size", "won"], ascending=False).drop_duplicates("hand")
    found: list[Any] = list(largest.head(_MOST_POTS).itertuples())
    cells = (
        (
            f"{each.pot:,.0f}",
            "–" if math.isnan(each.won) else shorten(each.player, 20),
            _text(each.won, "+,.0f"),
            each.seats,
        )
        for each in found
    )
    headers = "Pot, in big blinds", "Player", "Won", "Seats"
    picks = (f"hand {each.hand}" for each in found)
    return join(heading("The biggest hands", "Click one to see it"), table(headers, cells, picks))


def _missing(histories: HandHistories, shown: str) -> Iterator[str]:
    for unit, hands in histories.hands_by_unit.items():
        if unit != shown:
            yield f"Counted apart: {count(hands, 'hand')} {PLAYED_FOR[unit]}. See Played for."
    for reason, hands in histories.left_out.items():
        example = without_folders(histories.examples[reason])
        yield f"Left out, {reason.replace('_', ' ')}: {hands:,}, such as {example}."
    if not histories.left_out:
        yield "No hand was left out."
    if skipped := histories.skipped:
        files = count(len(skipped), "file")
        yield f"Skipped {files}, such as {PurePath(skipped[0]).name}. {WHAT_IS_READ}"


def _text(figure: Estimate | float, form: str) -> object:
    """Writes a number or an estimate, and a dash for one that the hands do not give."""
    if math.isnan(figure.value if isinstance(figure, Estimate) else figure):
        return "–"
    return estimate(figure, form) if isinstance(figure, Estimate) else format(figure, form)
