"""What the Replay view says about a match and a hand."""

from itertools import groupby
from typing import Any

from markupsafe import Markup

from pokerlab.dashboards.state.replays import Recorded, Replay
from pokerlab.dashboards.state.table_hand import Seat, from_engine
from pokerlab.dashboards.state.tournament import Snapshot
from pokerlab.dashboards.views import hand_markup
from pokerlab.dashboards.widgets.bracket import BOLT, round_name
from pokerlab.dashboards.widgets.charts import Axis, Chart, legend_key
from pokerlab.dashboards.widgets.controls import Element
from pokerlab.dashboards.widgets.markup import (
    Colours,
    count,
    heading,
    headline,
    join,
    kind,
    pickable,
    tag,
)
from pokerlab.scenarios.figures.style import GREY, INK

_HANDS_IN_LIST = 15


def story(now: Snapshot, round: int, place: int, colours: Colours) -> Markup:
    match, name = now.match(round, place), round_name(round, now.roster.rounds)
    stage = f"{name}, match {place + 1:,} (round {round}, place {place} in the tables)"
    first, second = (
        kind(label, colours, f"#{player.unique_id} {label}")
        for player, label in zip(match.players, match.kinds, strict=True)
    )
    hands = count(match.hands, "hand")
    if match.ending == "bye":
        return headline(first, stage)
    ending = f"It is still running, after {hands}."
    if match.ending == "void":
        ending = "Both players had left, so nobody wins."
    if match.winner:
        how = {"coin": "on a coin toss", "hand_limit": f"with the larger stack after {hands}"}
        how["forfeit"] = f"by forfeit after {hands}"
        ending = f"#{match.winner.unique_id} wins {how.get(match.ending, f'in {hands}')}."
    return headline((first, " against ", second), f"{stage}. {ending}")


def why_no_hands(replay: Replay) -> str:
    if replay.match.ending == "bye":
        return "This player had a bye, and went on without playing."
    if replay.match.ending in ("forfeit", "void"):
        return "A player had left the tournament, so this match was not played."
    return (
        "A coin decided this match between two of one kind. To have it played, set Mirror to "
        "play, under the tournament's More settings."
    )


def hand(replay: Recorded, number: int, colours: Colours) -> Element:
    played, total, game = replay.hands[number - 1], replay.total, replay.game
    seats = [
        Seat(name, stack, cards, colours[label], label * (replay.title(seat, label) != name))
        for seat, (name, stack, cards, label) in enumerate(
            zip(replay.names, played.stacks, played.cards, played.kinds, strict=True)
        )
    ]
    for seat, mood in enumerate(played.moods):
        is_tilted = played.kinds[seat] == replay.tilted_as[seat]
        seats[seat] = seats[seat]._replace(
            mood=mood if mood != replay.calm else "tilted" * is_tilted
        )
    notes = (
        tag("p.tilt", BOLT * (each.cause == "tilt"), f" {turned(each)}, with {each.chips:,} chips")
        for each in replay.transitions
        if each.hand == played.number
    )
    part = f" (the first {len(replay.hands):,} can be replayed)" * (len(replay.hands) < total)
    title = heading(f"Hand {number:,} of {total:,}{part}", f"{game.level_name} {played.level:,}")
    return hand_markup.hand_card(from_engine(game, played, seats), title, notes)


def turned(transition: Any) -> str:
    """Words a row of the table of transitions: a new kind, or else a new mood."""
    is_new_kind = transition.new_kind != transition.old_kind
    new = transition.new_kind if is_new_kind else getattr(transition, "new_mood", "")
    return f"#{transition.player} turns {new or transition.new_kind}"


def hand_list(replay: Recorded, number: int, colours: Colours) -> Markup:
    """The hands around this one: who won each, and how much."""
    start = max(0, min(number - 1 - _HANDS_IN_LIST // 2, len(replay.hands) - _HANDS_IN_LIST))
    tilts, rows = {each.hand for each in replay.transitions if each.cause == "tilt"}, []
    for each in replay.hands[start : start + _HANDS_IN_LIST]:
        seat = int(each.won[1] > 0)
        winner = kind(each.kinds[seat], colours, replay.names[seat]) if each.won[0] else "split"
        cells = (
            (f"Hand {each.number:,}", BOLT * (each.number in tilts)),
            winner,
            f"+{each.won[seat]:,}",
        )
        style = "div.entry." + "chosen" * (each.number == number)
        rows.append(
            tag(style, (tag("span", cell) for cell in cells), **pickable(f"hand {each.number}"))
        )
    return join(rows)


def stack_chart(replay: Recorded, number: int | None, colours: Colours, width: int) -> Markup:
    """With the `number` of a hand, it marks that one, and a click chooses another."""
    hands, all_chips = replay.hands, sum(replay.hands[0].stacks)
    x = Axis(0, len(hands), "Hands played", whole=True, most_ticks=12)
    chart = Chart(width, 270, x, Axis(0, all_chips, "Chips", most_ticks=4), top=22)
    for index, (level, run) in enumerate(groupby(hands, lambda each: each.level)):
        numbers = [each.number for each in run]
        span = [numbers[0] - 1, numbers[-1]]
        if index % 2 == 0:
            chart.band(span, [0, 0], [all_chips] * 2, GREY, "stripe")
        if len(numbers) > len(hands) * 40 / width:
            chart.label(f"{level:,}", sum(span) / 2, all_chips, "middle", lift=7)
    chart.label("Level ", 0, all_chips, "end", lift=7)

    is_mirror = any(each.kinds[0] == each.kinds[1] for each in (hands[0], hands[-1]))
    styles, legend = ("solid", "dashed" if is_mirror else "solid"), []
    for seat, style in enumerate(styles):
        stacks = replay.stacks(seat)
        for label, spell in groupby(hands, lambda each: each.kinds[seat]):  # noqa: B023
            numbers = [each.number for each in spell]
            reach = range(numbers[0] - 1, numbers[-1] + 1)
            chart.line(reach, stacks[reach.start : reach.stop], colours[label], style)
        if number:
            chart.dot(number, stacks[number], colours[hands[number - 1].kinds[seat]], "")
        legend.append(legend_key(colours[hands[0].kinds[seat]], replay.names[seat], style))
    if number:
        chart.rule(number, INK)
    for each in replay.transitions[:100]:
        chart.dot(each.hand, each.chips, INK, "")
        if len(replay.transitions) < 5:
            words = turned(each)
            chart.label(
                f"{words} ",
                each.hand,
                each.chips,
                "end" if each.hand > len(hands) / 6 else "start",
                lift=-16,
            )
    if number:
        chart.pick_anywhere("chart")
    hint = "Click to go to a hand" if number else None
    return join(heading("Stacks", legend, hint), chart.draw("The stacks, hand by hand"))
