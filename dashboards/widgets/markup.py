"""HTML and SVG in which everything is escaped unless `tag` made it, so users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup, escape

from pokerlab.scenarios.measures.statistics import Estimate

Colours = Mapping[str, str]  # of each kind, by its label


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """Returns an element.

    `name` may carry classes, as in "div.card.wide". `data_pick` is written `data-pick`.

    Children may be nested in lists and generators. Those that are None or False are left out.
    """
    name, *classes = name.split(".")
    attributes["class"] = " ".join(filter(None, classes)) or None
    written = "".join(
        f' {key.replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{join(children)}</{name}>")


def join(*children: object) -> Markup:
    return Markup("".join(map(_child, children)))


def _attribute(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else escape(value)


def _child(child: object) -> str:
    if child is None or child is False:
        return ""
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join(map(_child, child))
    return escape(child)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(length - 1, 0)] + "…"


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def kind(label: str, colours: Colours, text: object = None) -> Markup:
    """Writes a kind's name, or other text, after its colour."""
    dot = tag("i.dot", style=f"background:{colours[label]}")
    return tag("span.kind", dot, label if text is None else text)


def note(*text: object) -> Markup:
    return tag("p.note", text)


def caption(*text: object) -> Markup:
    """Returns a note under a chart, which is also written into the picture when that is saved."""
    return tag("p.note.printed", text)


def empty(*text: object) -> Markup:
    """Stands where there is nothing to show yet, and says why."""
    return tag("div.empty", tag("p", text))


def problem(message: str | None) -> Markup:
    return tag("div.problem", message, role="alert") if message else Markup()


def warning(message: str | None) -> Markup:
    return tag("div.problem.mild", message, role="status") if message else Markup()


def heading(title: object, *aside: object) -> Markup:
    return tag("header.heading", tag("h2", title), tag("div.aside", aside))


def headline(title: object, *text: object) -> Markup:
    return tag("div.story", tag("h1", title), tag("p", text))


def figures(values: Mapping[str, object]) -> Markup:
    """Draws a row of large numbers under their names."""
    return tag(
        "dl.figures",
        (
            tag("div", tag("dt", name), tag("dd", each), data_name=name)
            for name, each in values.items()
        ),
    )


def estimate(figure: Estimate, spec: str = ".2f") -> Markup:
    value, _, interval = format(figure, spec).partition(" ")
    return join(value, " ", tag("small", interval))


def table(
    headers: Sequence[object], rows: Iterable[Sequence[object]], picks: Iterable[str | None] = ()
) -> Markup:
    """Draws a table. With `picks`, each row can be clicked."""
    each_pick = iter(picks)
    body = (
        tag("tr", (tag("td", cell) for cell in row), **pickable(next(each_pick, None)))
        for row in rows
    )
    head = tag("thead", tag("tr", (tag("th", header) for header in headers)))
    return tag("div.scroll", tag("table", head, tag("tbody", body)))


def pickable(value: str | None) -> dict[str, object]:
    """Returns the attributes of something that can be clicked, or reached with the keyboard."""
    return {} if value is None else {"data_pick": value, "tabindex": 0}
