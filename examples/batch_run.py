"""Mesa's own batch runner on pokerlab's model: python examples/batch_run.py"""

import mesa
import pandas as pd

from pokerlab.scenarios import SkillTournament

if __name__ == "__main__":  # Mesa's workers import this file again.
    rows = mesa.batch_run(
        SkillTournament,
        {
            "players": 256,
            "rational_density": [0.05, 0.25],
            "tilt": [False, True],
            "seed": range(25),
        },
        number_processes=2,
    )
    table = pd.DataFrame(rows)
    table["rational_won"] = table["champion_kind"] == "rational"
    print(table.groupby(["tilt", "rational_density"])["rational_won"].agg(["mean", "sem", "size"]))
