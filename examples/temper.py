"""Does it pay to be slow to tilt? python examples/temper.py

Each rational player has a threshold of its own: the share of its stack below which it may tilt.
"""

import pandas as pd

from pokerlab.abm import Tournament
from pokerlab.scenarios.figures import trait_effect

models = [Tournament(tilt=True, tilt_threshold="uniform(0, 1)", rng=seed) for seed in range(20)]
for model in models:
    model.run_model()
trait_effect(models, "tilt_threshold").savefig("temper.png")

players = pd.concat(model.datacollector.get_table_dataframe("players") for model in models)
tempers = pd.cut(players["tilt_threshold"], [0, 0.25, 0.75, 1], labels=["slow", "usual", "quick"])
print(players.groupby(tempers, observed=True)["round_reached"].agg(["mean", "sem", "size"]))
