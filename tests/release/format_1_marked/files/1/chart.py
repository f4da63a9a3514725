from pathlib import Path

from pokerlab.abm import Player, holdem

GROUPS = (Path(__file__).parent / "groups.txt").read_text("utf-8").split()


class Chart(Player):
    def act(self, spot, rng):
        return holdem.CALL if str(spot.group) in GROUPS else holdem.FOLD
