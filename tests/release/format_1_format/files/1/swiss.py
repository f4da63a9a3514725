"""A Swiss tournament: nobody is knocked out, and players meet others who have as many points."""

from pokerlab.abm import PlayerModel


class Swiss(PlayerModel):
    """A Swiss tournament, in which a step is a round. A win is a point, and so is a bye."""

    def __init__(self, rounds=6, **settings):
        super().__init__(**settings)
        self.rounds = rounds
        self.points = dict.fromkeys(self.players_in(), 0)
        self.opponents = {player: [] for player in self.points}

    def ranking(self):
        """Returns the players, best first. Ties go to the one whose opponents have more points."""

        def score(player):
            return self.points[player], sum(self.points[each] for each in self.opponents[player])

        return sorted(self.players_in(), key=score, reverse=True)

    def step(self):
        waiting, pairs = self.ranking(), []
        while len(waiting) > 1:
            first = waiting.pop(0)
            second = min(waiting, key=self.opponents[first].count)  # the best that it has not met
            waiting.remove(second)
            pairs.append((first, second))
        for player in waiting:
            self.points[player] += 1

        for winner, loser in self.play(pairs):
            self.points[winner] += 1
            self.opponents[winner].append(loser)
            self.opponents[loser].append(winner)
        if self.steps_played >= self.rounds:
            self.champion = self.ranking()[0]
