"""The bracket: the early rounds as a picture with a cell for each player, the last with names."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from pokerlab.abm.rules.record import NOBODY
from pokerlab.dashboards.state.tournament import Column, Snapshot
from pokerlab.dashboards.widgets.charts import pixels, rgb, svg, text
from pokerlab.dashboards.widgets.markup import join, pickable, shorten, tag
from pokerlab.scenarios.figures.style import INK

_TOP = 22  # Above it are the names of the rounds.
_UNKNOWN = rgb("#F1F3F6")
_BOLT = "m4.6 0-4.6 6.6h3.1l-.9 4.9 5-7h-3.2z"
_NAMES = {1: "Champion", 2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}

BOLT = tag("svg.bolt", tag("title", "tilted"), tag("path", d=_BOLT), viewBox="0 0 7.2 11.5")
TILTED = tag("span.kind", tag("i.dot", style=f"background:{INK}"), "tilted", BOLT)


def round_name(round: int, rounds: int) -> str:
    return _NAMES.get(2 ** (rounds - round + 1), f"Round {round}")


def bracket_grid(seats: int) -> tuple[int, int]:
    """Returns the rows and columns of a round's picture, in which opponents are side by side."""
    across = 2 ** max(1, (seats.bit_length() - 2) // 2)
    return seats // across, across


def place_at(seats: int, x: float, y: float) -> int:
    """Returns the match at a point of a round's picture, whose sides run from 0 to 1."""
    rows, across = bracket_grid(seats)
    return (min(int(y * rows), rows - 1) * across + min(int(x * across), across - 1)) // 2


class BracketPicture:
    """Draws a bracket. `named` is the most seats that a round with names may have."""

    def __init__(
        self, now: Snapshot, colours: Mapping[str, str], width: int, height: int, named: int
    ) -> None:
        self.now, self.width, self.height = now, width, height
        self.colours = [colours[label] for label in now.roster.labels]
        self.seats = [2**n for n in range(now.roster.rounds, -1, -1)]
        self.pictures = sum(seats > named for seats in self.seats)
        names = len(self.seats) - self.pictures
        picture = min(0.46 * width / max(self.pictures, 1), 84)
        name = min((width - picture * self.pictures) / names, 250)
        widths = np.array([picture] * self.pictures + [name] * names)
        self.lefts = np.cumsum(widths) - widths + (width - widths.sum()) / 2
        self.box = (
            name - (12 if name < 150 else 36),
            min((height - _TOP) / self.seats[self.pictures] - 2.5, 40, name / 3.5),
        )
        self.gap, self.picture_width = name - self.box[0], picture - (7 if picture > 40 else 3)
        self.lefts += self.gap / 2 * (not self.pictures)

    def draw(self, can_pick: bool = True) -> Markup:
        known = self.now.columns
        parts: list[Any] = []
        for index, seats in enumerate(self.seats):
            column = known[index] if index < len(known) else None
            has_begun = can_pick and index < self.now.round
            draw = self._picture if index < self.pictures else self._names
            parts += [self._title(index, seats), draw(index, seats, column, has_begun)]
        return svg(self.width, self.height, "The bracket", parts, self._champions_trail())

    def _title(self, index: int, seats: int) -> Markup:
        players = min(seats, self.now.roster.setup.players)
        style = "now" if index == self.now.finished else ""
        if index < self.pictures:
            words = f"{players:,}" if index % -(-36 // int(self.picture_width + 3)) == 0 else ""
            return text(words, self.lefts[index] + self.picture_width / 2, 12, style=style)
        words = _NAMES.get(seats, "")
        if not 0 < 6 * len(words) < self.box[0] + self.gap:
            words = f"Last {players}" if seats > 1 else "Title"
        return text(words, self.lefts[index] + self.box[0] / 2, 12, style=style)

    def _picture(self, index: int, seats: int, column: Column | None, has_begun: bool) -> Markup:
        rows, across = bracket_grid(seats)
        cells = np.tile(_UNKNOWN, (seats, 1))
        if column:
            there = column.players != NOBODY
            cells[there] = np.array([rgb(each) for each in self.colours])[column.kinds[there]]
            cells[there & column.tilted] = rgb(INK)
            if index == self.now.finished:
                cells[there & column.out] = 255 - (255 - cells[there & column.out]) // 4
        left, width, height = self.lefts[index], self.picture_width, float(self.height - _TOP)
        image = cells.astype(np.uint8).reshape(rows, across, 3)
        chosen = f"picture {index + 1}" if has_begun else None
        lines = ""
        if width / across > 5:
            lines += "".join(
                f"M{left:.1f} {_TOP + height * n / rows:.1f}h{width:.1f}" for n in range(1, rows)
            )
            lines += "".join(
                f"M{left + width * n / across:.1f} {_TOP}v{height}" for n in range(1, across)
            )
        return join(
            pixels(image, left, _TOP, width, height, **pickable(chosen)),
            tag("path.cells", d=lines or None),
        )

    def _names(
        self, index: int, seats: int, column: Column | None, has_begun: bool
    ) -> Iterator[Markup]:
        left, (width, height) = self.lefts[index], self.box
        for seat in range(seats):
            y = self._middle(seats, seat)
            player = int(column.players[seat]) if column else NOBODY
            if seats > 1:
                onward = self._middle(seats // 2, seat // 2)
                style = "link.gold" if player == self.now.champion else "link"
                half = f"h{self.gap / 2:.1f}"
                yield tag(
                    f"path.{style}", d=f"M{left + width:.1f} {y:.1f}{half}V{onward:.1f}{half}"
                )
            if column is None or player == NOBODY:
                yield tag("rect.vacant", x=left, y=y - height / 2, width=width, height=height, rx=4)
                yield text("bye" if index == 0 else "", left + width / 2, y + 4)
            else:
                is_match = has_begun and column.players[seat ^ 1] != NOBODY
                chosen = f"match {index + 1} {seat // 2}" if is_match else None
                yield self._player(index, column, seat, y, chosen)

    def _player(
        self, index: int, column: Column, seat: int, y: float, chosen: str | None
    ) -> Markup:
        now, (width, height) = self.now, self.box
        player, kind = int(column.players[seat]), column.kinds[seat]
        label, colour, tilted = now.roster.labels[kind], self.colours[kind], column.tilted[seat]
        size = max(min(height * 0.45, width / 9, 17.0), 11.0)
        name = f"#{player + 1} {label}"
        room = int((width - 10 - 10 * tilted) / (size * 0.53))
        written = shorten(name, room) if room >= min(len(name), 13) else f"#{player + 1}"
        parts = [
            tag("title", name, ", tilted" if tilted else ""),
            tag("rect.box", width=width, height=height, rx=4, fill=colour),
            self._chips(index, seat, colour),
            tag("rect", width=4, height=height, rx=2, fill=colour),
            tag("text.name", written, x=8, y=height / 2 + size * 0.36, font_size=size),
        ]
        if tilted:
            place = (
                f"translate({width - size:.1f} {(height - size) / 2:.1f}) scale({size / 11.5:.2f})"
            )
            parts.append(tag("path.bolt", d=_BOLT, transform=place))
        style = "out" if column.out[seat] else "champion" * (player == now.champion)
        place = f"translate({self.lefts[index]:.1f} {y - height / 2:.1f})"
        return tag(f"g.player.{style}", parts, transform=place, **pickable(chosen))

    def _chips(self, index: int, seat: int, colour: str) -> Markup | None:
        """Fills a player's box with its share of the chips, while its match runs."""
        if not index == self.now.finished < self.now.round:
            return None
        share = self.now.rounds[index]["chips"][seat // 2] / (2 * self.now.roster.setup.stack)
        width = self.box[0] * float(1 - share if seat % 2 else share)
        return tag("rect.chips", width=width, height=self.box[1], rx=4, fill=colour)

    def _middle(self, seats: int, seat: int) -> float:
        return _TOP + (self.height - _TOP) * (seat + 0.5) / seats

    def _champions_trail(self) -> Markup | None:
        """Draws the champion's way through the early rounds, which have no links to show it."""
        if not self.now.is_over or not self.pictures:
            return None
        points = []
        for index, seats in enumerate(self.seats[: self.pictures + 1]):
            seat = int(np.argmax(self.now.columns[index].players == self.now.champion))
            rows, across = bracket_grid(seats) if index < self.pictures else (seats, 1)
            inset = self.picture_width * (seat % across + 0.5) / across * (index < self.pictures)
            points.append((self.lefts[index] + inset, self._middle(rows, seat // across)))
        line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        rings = (tag("circle", cx=x, cy=y, r=4) for x, y in points[:-1])
        return tag(
            "g.trail", tag("polyline.halo", points=line), tag("polyline", points=line), rings
        )
