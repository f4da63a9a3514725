"""Players on a map of styles, for simulated hands and for real ones."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from pokerlab.dashboards.widgets.charts import Axis, Chart, percent
from pokerlab.dashboards.widgets.markup import heading, join
from pokerlab.scenarios.figures.style import GREY


class PlayerStyle(NamedTuple):
    number: int  # that a click on its dot reports
    name: str
    vpip: float
    pfr: float
    colour: str


def style_map(players: Iterable[PlayerStyle], chosen: int | None, *aside: object) -> Markup:
    known = [each for each in players if each.vpip >= 0]  # It is NaN before a first decision.
    x, y = (
        Axis(0, min(1, max([0.3, *values]) * 1.1), title, percent)
        for title, values in (
            ("Hands played (vpip): tight to loose", [each.vpip for each in known]),
            ("Hands raised (pfr)", [each.pfr for each in known]),
        )
    )
    chart, corner = Chart(510, 270, x, y), min(x.high, y.high)
    chart.line([0, corner], [0, corner], GREY, "dashed")
    for number, name, vpip, pfr, colour in known:
        hint = f"{name}: plays {vpip:.0%} of its hands, and raises {pfr:.0%}"
        chart.dot(vpip, pfr, colour, hint, f"player {number}")
    for each in known:
        if each.number == chosen:
            chart.ring(each.vpip, each.pfr)
            chart.label(each.name[:24], each.vpip, each.pfr, "middle", lift=12)
    return join(heading("Styles", aside), chart.draw("The players' styles"))
