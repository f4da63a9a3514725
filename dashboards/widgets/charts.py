"""Charts as inline SVG, which is drawn in a millisecond where matplotlib takes a hundred."""

import base64
import io
import math
import numbers
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike
from PIL import Image

from pokerlab.abm.values.arrays import Floats
from pokerlab.dashboards.widgets.markup import caption, pickable, shorten, tag
from pokerlab.scenarios.figures.style import BLUE, VERMILION

SWINGS = caption("A line in a band is the mean of swings too fast to draw.")

_MOST_POINTS = 1500
_LEAST_LOG_RANGE = 10  # the highest value over the lowest
_STRETCHES = 50  # that a series is cut into where it swings too fast to be drawn


def svg(width: float, height: float, label: str, *parts: object) -> Markup:
    """Returns a picture with buttons that save it, which the browser does by itself."""
    picture = tag("svg", parts, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)
    save = (
        tag("button", name, type="button", data_save=name.lower(), title=f"Save as {name}")
        for name in ("PNG", "SVG")
    )
    return tag("figure.chart", picture, tag("div.save", save))


def text(words: object, x: float, y: float, anchor: str = "middle", style: str = "") -> Markup:
    return tag(f"text.{style}", words, x=float(x), y=float(y), text_anchor=anchor)


def number(value: float) -> str:
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{letter}"
    return f"{value:.4g}"


def percent(value: float) -> str:
    return f"{100 * value:.3g}%"


def plottable(values: Iterable[object]) -> list[float]:
    """Returns a reporter's values as floats, with a gap for each that is not a number."""
    return [float(x) if isinstance(x, numbers.Real | np.bool_) else math.nan for x in values]


@dataclass
class Axis:
    low: float
    high: float
    title: str = ""
    write: Callable[[float], str] = number
    whole: bool = False
    most_ticks: int = 5
    at: Sequence[float] = ()  # the ticks, where they are not round numbers
    is_log: bool = False

    def __post_init__(self) -> None:
        if not self.high > self.low:
            self.high = self.low + 1

    @classmethod
    def around(cls, values: Iterable[float], title: str = "") -> "Axis":
        """Returns an axis that holds these values and zero."""
        finite = [0.0, *filter(math.isfinite, values)]
        return cls(1.05 * min(finite), 1.05 * max(finite), title)

    @classmethod
    def of_settings(cls, values: Iterable[float], title: str) -> "Axis":
        """Returns a log axis for values that grow by factors, as 1, 5, 20 do, or else `around`."""
        xs = sorted(set(values))
        if len(xs) < 3 or xs[0] <= 0 or xs[-1] < _LEAST_LOG_RANGE * xs[0]:
            return cls.around(xs, title)
        if np.std(np.diff(np.log(xs))) / np.log(xs[-1] / xs[0]) > np.std(np.diff(xs)) / np.ptp(xs):
            return cls.around(xs, title)  # They are spaced more evenly as they are.
        margin, ticks = (xs[-1] / xs[0]) ** 0.04, [xs[0]]
        for x in xs:
            ticks += [x] * (x > ticks[-1] * margin**2)
        return cls(xs[0] / margin, xs[-1] * margin, f"{title} (log scale)", at=ticks, is_log=True)

    @classmethod
    def of_names(cls, names: Sequence[str], title: str, room: int) -> "Axis":
        """Returns an axis with names at 0, 1 and so on. `room` is for all of them, in letters."""
        places = range(0, len(names), -(-len(names) * 8 // room))

        def write(place: float) -> str:
            return shorten(names[int(place)], room // len(places))

        return cls(-0.5, len(names) - 0.5, title, write, at=places)

    def ticks(self) -> list[float]:
        if self.at:
            return list(self.at)
        least = max((self.high - self.low) / self.most_ticks, self.whole)
        unit = 10 ** math.floor(math.log10(least))
        steps = (1, 2, 5, 10) if self.whole else (1, 2, 2.5, 5, 10)
        step = next(unit * each for each in steps if unit * each >= least * (1 - 1e-9))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [step * n for n in range(first, last + 1)]

    def share(self, values: ArrayLike) -> Any:
        if self.is_log:
            return np.log(np.asarray(values, float) / self.low) / math.log(self.high / self.low)
        return (np.asarray(values, float) - self.low) / (self.high - self.low)


@dataclass
class Chart:
    """Draws marks that are given in the data's own units, in the order in which they come."""

    width: int
    height: int
    x: Axis
    y: Axis
    top: int = 10
    marks: list[Markup] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.left, self.right = 60 if self.y.title else 44, self.width - 18
        self.bottom = self.height - 38

    def across(self, xs: ArrayLike) -> Any:
        return self.left + self.x.share(xs) * (self.right - self.left)

    def up(self, ys: ArrayLike) -> Any:
        return self.bottom - self.y.share(ys) * (self.bottom - self.top)

    def line(self, xs: ArrayLike, ys: ArrayLike, colour: str, style: str = "solid") -> None:
        """Adds a line, whose `style` is solid, dashed or thin."""
        self.marks.append(tag(f"polyline.{style}", points=self._points(xs, ys), stroke=colour))

    def clickable_line(
        self, xs: ArrayLike, ys: ArrayLike, colour: str, style: str, hint: str, pick: str
    ) -> None:
        """Adds a line that shows `hint` under the pointer and can be clicked as `pick`."""
        places = zip(self.across(xs).tolist(), self.up(ys).tolist(), strict=True)
        points, title = " ".join(f"{x:.0f},{y:.1f}" for x, y in places), tag("title", hint)
        self.marks.append(
            tag(f"polyline.{style}", title, points=points, stroke=colour, data_pick=pick)
        )

    def series(self, xs: ArrayLike, ys: ArrayLike, colour: str) -> bool:
        """Draws a value for each step as a line, and says whether it had to be smoothed.

        One that swings so fast that it would be a solid block becomes its mean, in the band that
        it swings through.
        """
        steps, values = np.asarray(xs), np.asarray(ys, float)
        size = math.ceil((self.x.high - self.x.low) / _STRETCHES)
        room = (self.right - self.left) * len(steps) / (self.x.high - self.x.low)
        travel = np.abs(np.diff(self.y.share(values))).sum()  # in heights of the chart
        if not (len(steps) > size > 2 and travel > room / 12):
            self.line(steps, values, colour)
            return False
        at = np.unique([*range(0, len(steps), size), len(steps) - 1])
        near = [values[max(0, each - 2 * size) : each + 2 * size + 1] for each in at]
        self.band(steps[at], list(map(np.min, near)), list(map(np.max, near)), colour)
        self.line(steps[at], smoothed(values, at, size), colour)
        return True

    def band(
        self, xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: str, style: str = "band"
    ) -> None:
        back = self._points(np.flip(xs), np.flip(lows))
        points = f"{self._points(xs, highs)} {back}"
        self.marks.append(tag(f"polygon.{style}", points=points, fill=colour))

    def dot(self, x: float, y: float, colour: str, hint: str, chosen: str | None = None) -> None:
        if math.isfinite(y):
            at = {"cx": self.across(x), "cy": self.up(y), "r": 4.5 if chosen else 3.5}
            self.marks.append(
                tag("circle.dot", tag("title", hint), fill=colour, **at, **pickable(chosen))
            )

    def ring(self, x: float, y: float) -> None:
        self.marks.append(tag("circle.ring.chosen-point", cx=self.across(x), cy=self.up(y), r=8))

    def rule(self, x: float, colour: str) -> None:
        self.line([x, x], [self.y.low, self.y.high], colour, "thin")

    def label(self, words: str, x: float, y: float, anchor: str = "start", lift: int = 0) -> None:
        self.marks.append(text(words, self.across(x), self.up(y) - lift, anchor, "label"))

    def pick_anywhere(self, name: str) -> None:
        """Makes the whole chart clickable. A click reports its place as shares of the axes."""
        size = {"width": self.right - self.left, "height": self.bottom - self.top}
        self.marks.append(tag("rect.click-area", x=self.left, y=self.top, data_pick=name, **size))

    def draw(self, label: str) -> Markup:
        parts = []
        for tick in self.y.ticks():
            y = self.up(tick)
            parts.append(tag("line.grid", x1=self.left, x2=self.right, y1=y, y2=y))
            parts.append(text(self.y.write(tick), self.left - 7, y + 4, "end"))
        parts += [text(self.x.write(x), self.across(x), self.bottom + 16) for x in self.x.ticks()]
        parts.append(text(self.x.title, (self.left + self.right) / 2, self.height - 4))
        upright = text(self.y.title, -(self.top + self.bottom) / 2, 12)
        parts.append(tag("g", upright, transform="rotate(-90)"))
        marks = tag("g.axes", parts, self.marks, style=f"--width:{self.width}px")
        return svg(self.width, self.height, label, marks)

    def _points(self, xs: ArrayLike, ys: ArrayLike) -> str:
        points = np.column_stack([self.across(xs), self.up(ys)])
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) > _MOST_POINTS:
            # Each stretch keeps its extremes: every n-th point would turn a cycle into another.
            stretches = np.array_split(np.arange(len(points)), _MOST_POINTS // 2)
            ends = [
                each[[points[each, 1].argmin(), points[each, 1].argmax()]] for each in stretches
            ]
            points = points[np.unique([0, *np.concatenate(ends), len(points) - 1])]
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def smoothed(values: Floats, at: ArrayLike, size: int) -> Floats:
    """Returns the mean of the values near each of these places, which are `size` apart.

    Its weights fall off as a bell curve. Plain means of 12 steps would give a cycle of 13 a slow
    ripple that is not in it.
    """
    near = np.rint(at).astype(int)[:, None] + np.arange(-4 * size, 4 * size + 1)
    weights = np.exp(-0.5 * np.linspace(-4, 4, near.shape[1]) ** 2)
    weights = weights * ((near >= 0) & (near < len(values)))
    return np.asarray(np.average(values.take(near, mode="clip"), axis=1, weights=weights))


def legend_key(colour: str, words: str, style: str = "solid") -> Markup:
    """Returns one entry of a legend. `style` is that of a line, or else `band` or `block`."""
    return tag("span.kind", tag(f"i.key.{style}", style=f"color:{colour}"), words)


def rgb(colour: str) -> Sequence[int]:
    return list(bytes.fromhex(colour[1:]))


def diverging(values: ArrayLike) -> Any:
    """Returns RGB for values from -1 (vermilion) through 0 (near white) to 1 (blue)."""
    amounts = np.clip(values, -1, 1)[..., None]
    ends, middle = np.where(amounts < 0, rgb(VERMILION), rgb(BLUE)), np.array([247, 248, 250])
    return (middle + np.abs(amounts) * (ends - middle)).astype(np.uint8)


def pixels(colours: Any, x: float, y: float, width: float, height: float, **more: object) -> Markup:
    """Draws an array of RGB as an image, which is quicker than many cells one by one."""
    file = io.BytesIO()
    Image.fromarray(colours).save(file, "PNG", compress_level=1)
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    place = {"x": x, "y": y, "width": width, "height": height}
    return tag("image", href=source, preserveAspectRatio="none", **place, **more)
