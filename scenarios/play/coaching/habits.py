"""How often an agent takes each action, and where its chips come from."""

from collections.abc import Iterator

import pandas as pd

from pokerlab.scenarios.measures.statistics import Estimate, Moments, proportion
from pokerlab.scenarios.play.coaching.lenses import CHARTS, Lens, place_of_word
from pokerlab.scenarios.play.coaching.study import Study

BY_STARTING_HAND = "starting hand, "  # and then one of the `CHARTS`
_MOST_GROUPS = 200  # A user's game may have millions of holdings.


def habits_table(study: Study, lens: Lens) -> pd.DataFrame:
    """A row for each action in each group of decisions."""
    decisions, rows = study.decisions.assign(all="all"), []
    actions = lens.actions or tuple(decisions["action"].value_counts().index[:10])
    early = (
        decisions[decisions["street"] == decisions["street"].iloc[0]]
        if len(decisions)
        else decisions
    )
    ways = [(by, decisions, by) for by in ("all", "seat", "spot", "depth", "street")]
    ways += [("cards", early, "cards")]  # After the flop, the word tells what they have made.
    ways += [
        (BY_STARTING_HAND + chart, decisions[decisions["chart"] == chart], "starting_hand")
        for chart in CHARTS
    ]
    for by, table, column in ways:
        for group, members in _groups(table, column):
            counts, total = members["action"].value_counts(), len(members)
            rows += [
                (by, group, total, action, *proportion(int(counts.get(action, 0)), total))
                for action in actions
            ]
    return pd.DataFrame(rows, columns=["by", "group", "decisions", "action", "rate", "low", "high"])


def chips_table(study: Study) -> pd.DataFrame:
    """What each group of hands adds to its chips in a match. The groups of one `by` add up."""
    hands = study.hands.assign(all="all")
    rows = [
        (by, group, len(members), *a_match(members["won"], members["match"], study.matches))
        for by in ("all", "seat", "ending", "depth", "street", "cards")
        for group, members in _groups(hands, by)
    ]
    return pd.DataFrame(rows, columns=["by", "group", "hands", "chips", "low", "high"])


def a_match(chips: "pd.Series[float]", match: "pd.Series[int]", matches: int) -> Estimate:
    """The mean of each match's sum. Matches are independent, though their hands are not."""
    moments = Moments()
    moments.add(chips.groupby(match).sum().reindex(range(matches), fill_value=0).to_numpy())
    return moments.mean()


def _groups(table: pd.DataFrame, column: str) -> Iterator[tuple[str, pd.DataFrame]]:
    groups = table.groupby(column, sort=False)
    common = table[column].value_counts().index[:_MOST_GROUPS]
    for name in sorted(filter(None, common), key=place_of_word):
        yield name, groups.get_group(name)
