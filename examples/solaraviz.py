"""pokerlab's model in a Mesa `SolaraViz` of your own. Mesa's views need `pip install altair`.

solara run examples/solaraviz.py
"""

import solara
from mesa.visualization import Slider, SolaraViz, make_plot_component
from mesa.visualization.utils import update_counter

from pokerlab.scenarios import SkillTournament

PARAMETERS = {
    "players": {"type": "Select", "label": "Players", "value": 256, "values": [16, 256, 4096]},
    "rational_density": Slider("Share of rational players", 0.25, 0.0, 1.0, 0.05),
    "tilt": {"type": "Checkbox", "label": "Tilt", "value": False},
    "rng": 1,
}


@solara.component
def Standing(model):
    update_counter.get()  # Mesa draws a view again only if it reads this.
    solara.Text(f"Round {model.round}: {model.alive} players left")


@solara.component
def Page():
    # Made inside the page, so that each browser has a model of its own.
    model = solara.use_memo(lambda: SkillTournament(players=256, rng=1), [])
    shares = make_plot_component(["rational_share", "random_share"])
    SolaraViz(model, components=[Standing, shares], model_params=PARAMETERS, name="Skill or luck?")
