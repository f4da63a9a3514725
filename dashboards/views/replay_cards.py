"""What the Replay view says about a match and a hand."""

from collections.abc import Callable, Container, Sequence
from itertools import groupby
from typing import Any

from markupsafe import Markup

from pokerlab.abm import Hand
from pokerlab.dashboards.state.replays import Recorded, Replay
from pokerlab.dashboards.state.table_hand import HandSeat, from_engine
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
    shorten,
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
    seats = []
    for seat, (name, label) in enumerate(zip(replay.names, played.kinds, strict=True)):
        plays, mood = label * (replay.title(seat, label) != name), played.moods[seat]
        facts = played.stacks[seat], played.cards[seat], colours[label]
        seats.append(HandSeat(name, *facts, plays, mood * (mood != replay.first_mood)))
    notes = (change(each) for each in replay.transitions if each.hand == played.number)
    part = f" (the first {len(replay.hands):,} can be replayed)" * (len(replay.hands) < total)
    title = heading(f"Hand {number:,} of {total:,}{part}", f"{game.level_name} {played.level:,}")
    return hand_markup.hand_card(from_engine(game, played, seats), title, notes)


def change(transition: Any) -> Markup:
    """Tells a row of the table of transitions, as the last line of the hand that caused it."""
    return tag("p.tilt", BOLT * (transition.cause == "tilt"), " ", _turns(transition))


def hand_list(replay: Recorded, number: int, colours: Colours) -> Markup:
    def name(played: Hand, seat: int) -> Markup:
        return kind(played.kinds[seat], colours, replay.names[seat])

    tilts = {each.hand for each in replay.transitions if each.cause == "tilt"}
    return listed(replay.hands, number, name, tilts)


def listed(
    hands: Sequence[Hand], number: int, name: Callable[[Hand, int], Markup], tilts: Container[int]
) -> Markup:
    """Lists the hands around the one with this number: who gained most in each, and how much."""
    start = number - hands[0].number - _HANDS_IN_LIST // 2
    start, rows = max(0, min(start, len(hands) - _HANDS_IN_LIST)), []
    for each in hands[start : start + _HANDS_IN_LIST]:
        most = max(each.won)
        winner = name(each, each.won.index(most)) if most > 0 else "split"
        cells = (f"Hand {each.number:,}", BOLT * (each.number in tilts)), winner, f"{most:+,}"
        style = "div.entry." + "chosen" * (each.number == number)
        rows.append(
            tag(style, (tag("span", cell) for cell in cells), **pickable(f"hand {each.number}"))
        )
    return join(rows)


def stack_chart(replay: Recorded, number: int | None, colours: Colours, width: int) -> Markup:
    """Draws both stacks. With a hand's `number` it marks that one, and a click chooses another."""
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
        for label in dict.fromkeys(each.kinds[seat] for each in hands):
            legend.append(legend_key(colours[label], shorten(replay.title(seat, label), 24), style))
    if number:
        chart.rule(number, INK)
    for each in replay.transitions[:100]:
        chart.dot(each.hand, each.chips, INK, "")
        if len(replay.transitions) < 5:
            words = _turns(each)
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


def _turns(transition: Any) -> str:
    """Says what a player turns into: the new agent, or the new mood if the agent stays the same."""
    is_same = transition.new_kind == transition.old_kind
    return f"#{transition.player} turns {transition.new_mood if is_same else transition.new_kind}"
