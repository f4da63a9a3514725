"""What the Tournament view says about a snapshot."""

import math
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from pokerlab.abm.rules.record import NOBODY
from pokerlab.dashboards.state.fields import summary_of
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.tournament import Snapshot
from pokerlab.dashboards.widgets.bracket import BOLT, round_name
from pokerlab.dashboards.widgets.charts import Axis, Chart, legend_key, percent, plottable
from pokerlab.dashboards.widgets.markup import (
    Colours,
    caption,
    count,
    empty,
    figures,
    heading,
    headline,
    join,
    kind,
    note,
    pickable,
    problem,
    table,
    tag,
)
from pokerlab.scenarios.figures.style import GREY, INK
from pokerlab.scenarios.skill_or_luck.forecast import Forecast

_MOST_TABLES, _MOST_TRANSITIONS = 7, 40


def story(now: Snapshot, colours: Colours) -> Markup:
    """Says where the tournament stands, as its headline."""
    roster = now.roster
    first, start = roster.labels[0], percent(now.shares[0][0])
    if now.champion is not None and (began_as := now.champion_starting_kind):
        change = "tilted" if now.columns[-1].tilted[0] else "was changed"
        share = now.shares[0][roster.labels.index(began_as)]
        return headline(
            (
                "The champion is " if began_as == now.champion_kind else "The champion entered as ",
                kind(began_as, colours),
            ),
            f"Player #{now.champion + 1} ",
            f"{change}, and ended as {now.champion_kind}."
            if began_as != now.champion_kind
            else "won every match.",
            f" By luck alone, {began_as} would take the title {percent(share)} of the time.",
            now.sought_tilt_in_vain and tag("b", " Nobody else tilted, so it played to the end."),
        )
    if not now.round:
        return headline(
            "Is poker skill or luck?",
            f"{roster.setup.players:,} players meet in pairs, and each winner goes on. If it is "
            f"all luck, {first} stays near {start} of the field. Press Play.",
        )
    stage = f"Round {now.round} of {roster.rounds}" + " is over" * (now.finished == now.round)
    entered = float(np.mean(now.scheduler.field.starting_kinds[now.scheduler.alive] == 0))
    return headline(
        stage,
        f"{first} began as {start} of the field, and is {percent(entered)} of those left.",
        entered != now.share_now[0] and f" {percent(now.share_now[0])} play as {first} now.",
    )


def moment(now: Snapshot) -> str:
    if not now.round:
        return "At the start"
    return f"Round {now.round}, hand {now.hand:,}" if now.hand else f"After round {now.round}"


def numbers_of(now: Snapshot) -> Markup:
    level = now.roster.game.level_name.capitalize()
    values = {"Players left": now.alive, level: now.level, "Hands": now.hands}
    values |= (
        {"Transitions": len(now.transitions)}
        if now.roster.setup.tilt or len(now.transitions)
        else {}
    )
    return figures({name: f"{value:,}" for name, value in values.items()})


def share_chart(
    now: Snapshot, colours: Colours, forecast: Forecast | None, width: int, height: int
) -> Markup:
    rounds = np.arange(now.roster.rounds + 1)
    x = Axis(0, now.roster.rounds, "Rounds played", whole=True, most_ticks=12)
    chart = Chart(width, height, x, Axis(0, 1, write=percent, most_ticks=4))
    if forecast:
        for index, label in enumerate(now.roster.labels[: forecast.mean.shape[1]]):
            if index == 0 or len(now.roster.labels) > 2:  # Of two, one band mirrors the other.
                chart.band(rounds, forecast.low[:, index], forecast.high[:, index], colours[label])
            chart.line(rounds, forecast.mean[:, index], colours[label], "dashed")
    for index, label in enumerate(now.roster.labels):
        shares, by_kind_then = now.starting_shares[:, index], now.shares[:, index]
        if not np.allclose(shares, by_kind_then):
            chart.line(rounds[: len(shares)], by_kind_then, colours[label], "thin")
        chart.line(rounds[: len(shares)], shares, colours[label])
        for round, share in enumerate(shares.tolist()):
            chart.dot(
                round, share, colours[label], f"{label} after round {round}: {percent(share)}"
            )
    return chart.draw("The share of each kind by round")


def shares(now: Snapshot, colours: Colours, job: Job[Forecast | None] | None) -> Markup:
    legend: Any = job and job.running and "predicting…"
    if forecast := job.value if job else None:
        words = "predicted if unchanged" if now.scheduler.interventions else "predicted"
        hint = f"From {forecast.source}, with seed {now.seed}. 95% stay within the band."
        legend = tag(
            "span", legend_key(GREY, words, "dashed"), legend_key(GREY, "95%", "band"), title=hint
        )
    chart = share_chart(now, colours, forecast, 400, 186)
    keys = tag("div", (kind(label, colours) for label in now.roster.labels), hidden="")  # to save
    thin = not np.allclose(now.starting_shares, now.shares) and caption(
        "By what players entered as. Thin lines: by what they have become."
    )
    title = heading("Share of each kind", legend)
    return join(title, job and problem(job.error), chart, thin, keys)


def trait(name: str, groups: pd.DataFrame, colours: Colours) -> Markup:
    """Draws how far the players have got against the value of a trait that they drew."""
    low, high = groups["trait"].min(), groups["trait"].max()
    x = Axis(low - 0.05 * (high - low), high + 0.05 * (high - low), name.replace("_", " "))
    y = Axis.around([*groups["value"], *groups["high"], 1], "Mean rounds won")
    chart = Chart(340, 186, x, y)
    for label, own in groups.groupby("kind", sort=False):
        colour = colours[str(label)]
        chart.line(own["trait"], own["value"], colour)
        for at, players, value, *ends in own.drop(columns="kind").to_numpy(float).tolist():
            chart.line([at, at], np.clip(ends, 0, None), colour, "thin")
            chart.dot(
                at, value, colour, f"{players:,.0f} {label} players near {at:.3g}: {value:.2f}"
            )
    keys = tag("div", (kind(label, colours) for label in groups["kind"].unique()), hidden="")
    title = heading(f"What {x.title} is worth", tag("span.printed", "95% intervals"))
    return join(title, chart.draw(f"Rounds won by {name}"), keys)


def reporter(name: str, values: list[Any], rounds: int) -> Markup:
    """Draws a user's column at the end of each round."""
    latest = values[-1] if values else None
    title = heading(name, tag("b", f"{latest:,.6g}" if isinstance(latest, float) else latest))
    ys = plottable(values)
    if not any(map(math.isfinite, ys)):
        rows = [(round, str(value)) for round, value in enumerate(values, 1)]
        return join(
            title, table(["Round", "Value"], rows[::-1]) if rows else empty("Your reporter.")
        )
    chart = Chart(330, 200, Axis(0, rounds, "Round", whole=True, most_ticks=12), Axis.around(ys))
    chart.line(range(1, len(ys) + 1), ys, INK)
    for round, value in enumerate(ys, 1):
        chart.dot(round, value, INK, f"Round {round}: {value:g}")
    return join(title, chart.draw(name))


def entrants(now: Snapshot, colours: Colours) -> Markup:
    rows = (
        tag(
            "p.entrant",
            kind(each.label, colours, tag("b", each.label)),
            f" × {number:,}",
            tag("span.about", summary_of(each)),
        )
        for each, number in zip(now.roster.kinds, now.roster.counts, strict=True)
    )
    return join(heading("Who is playing"), tag("div.scroll", rows))


def stacks(now: Snapshot, colours: Colours) -> Markup:
    """Draws the chips of the first running matches, with those between two kinds on top."""
    if now.finished == now.round:
        hint = "The round is over. Play, or step by level, to see the chips move in the next."
        return join(heading("Stacks"), empty(hint))
    records, labels = now.rounds[-1], now.roster.labels
    running = np.flatnonzero(records["winner"] == NOBODY)
    opening = records["opening_kinds"][running]
    shown = running[np.argsort(opening[:, 0] == opening[:, 1], kind="stable")[:_MOST_TABLES]]
    rows, all_chips = [], 2 * now.roster.setup.stack
    for place in shown.tolist():
        record = records[place]
        chips = int(record["chips"]), all_chips - int(record["chips"])
        tilted = record["kinds"] != record["own_kinds"]
        names = [tag("span", f"#{record['players'][s] + 1}", BOLT * int(tilted[s])) for s in (0, 1)]
        halves = (
            tag(
                "i",
                f"{each:,}" * (each > all_chips / 6),
                style=f"flex:{each};background:{colours[labels[k]]}",
            )
            for each, k in zip(chips, record["kinds"], strict=True)
        )
        bar = tag("div.bar", halves)
        rows.append(
            tag("div.match", names[0], bar, names[1], **pickable(f"match {now.round} {place}"))
        )
    aside = count(len(running), "match", "matches") + f" at hand {now.scheduler.hands:,}"
    return join(heading("Stacks", aside), rows)


def path(now: Snapshot, colours: Colours) -> Markup:
    rows, picks = [], []
    for match in reversed(now.path()):
        other = int(match.players[0] is match.winner)
        opponent = kind(
            match.kinds[other], colours, f"#{match.players[other].unique_id} {match.kinds[other]}"
        )
        hands = f"{match.hands:,}" if match.hands else match.ending
        rows.append(
            (round_name(match.round, now.roster.rounds), match.ending != "bye" and opponent, hands)
        )
        picks.append(None if match.ending == "bye" else f"match {match.round} {match.place}")
    return join(heading("The champion's path"), table(["", "Beat", "Hands"], rows, picks))


def transitions(now: Snapshot, colours: Colours) -> Markup:
    found = now.transitions
    if not len(found):
        why = "Switch tilt on, and a player who loses heavily may start to play at random."
        if now.roster.setup.tilt:
            into = " or ".join(now.roster.labels[kind] for kind in now.roster.tilt_kinds)
            turn = f", and turn {into}" if into else ""
            why = f"A player who is losing may tilt{turn}. So far nobody has."
        return join(heading("Transitions"), empty(why))
    latest: list[Any] = list(found.tail(_MOST_TRANSITIONS).itertuples())[::-1]
    rows = (
        (
            tag(
                "span",
                kind(each.old_kind, colours, "→ "),
                kind(each.new_kind, colours, f"#{each.player}"),
                title=f"from {each.old_kind} to {each.new_kind}"
                + f", now {each.new_mood}" * (each.old_kind == each.new_kind),
            ),
            *_circumstances(each, colours),
        )
        for each in latest
    )
    picks = (
        None if pd.isna(each.place) else f"match {each.round} {each.place} {each.hand}"
        for each in latest
    )
    title = heading(
        "Transitions", f"the latest {len(latest)}" if len(found) > len(latest) else None
    )
    return join(title, table(["Player", "Round · hand", "Chips", "Against"], rows, picks))


def _circumstances(transition: Any, colours: Colours) -> tuple[object, object, object]:
    if pd.isna(transition.place):
        return f"after {transition.round}" if transition.round else "start", None, None
    opponent = kind(transition.opponent_kind, colours, f"#{transition.opponent}")
    return f"{transition.round} · {transition.hand:,}", f"{transition.chips:,}", opponent


def legend(now: Snapshot, colours: Colours) -> Markup:
    shares = zip(now.roster.labels, now.share_now, strict=True)
    return join(
        kind(label, colours, (label, " ", tag("b", percent(share)))) for label, share in shares
    )


def outcome(now: Snapshot, colours: Colours) -> Markup:
    """Says how one of two tournaments that stand side by side is going, or who won it."""
    tilts = count(len(now.transitions), "transition")
    if now.champion is not None and (began_as := now.champion_starting_kind):
        ended = f", later {now.champion_kind}" * (now.champion_kind != began_as)
        champion = kind(began_as, colours, f"#{now.champion + 1} {began_as}{ended}")
        keys = tag("span.keys", (kind(label, colours) for label in now.roster.labels), hidden="")
        return note("Champion: ", champion, tilts, keys)
    return note(legend(now, colours), tilts)
