"""How often an agent takes each action, and where its chips come from."""

import pandas as pd

from pokerlab.scenarios.learning.coaching.categories import CHARTS, Categories, place_of_word
from pokerlab.scenarios.learning.coaching.study import Study
from pokerlab.scenarios.measures.statistics import Estimate, clustered_proportion, mean_of

BY_STARTING_HAND = "starting hand, "  # and then one of the `CHARTS`
_MOST_GROUPS = 200  # A user's game may have millions of holdings.


def habits_table(study: Study, categories: Categories) -> pd.DataFrame:
    """Returns a row for each action in each group of decisions.

    The intervals treat matches as independent, but not the decisions of one match, which share
    their player's traits and memory.
    """
    decisions, rows = study.decisions.assign(all="all"), []
    actions = categories.actions or tuple(decisions["action"].value_counts().index[:10])
    early = (
        decisions[decisions["street"] == decisions["street"].iloc[0]]
        if len(decisions)
        else decisions
    )
    ways = [(by, decisions, by) for by in ("all", "seat", "spot", "depth", "street")]
    ways += [("cards", early, "cards")]  # After the flop, "cards" names the made hand instead.
    ways += [
        (BY_STARTING_HAND + chart, decisions[decisions["chart"] == chart], "starting_hand")
        for chart in CHARTS
    ]
    for by, table, column in ways:
        counts = table.groupby([column, "match", "action"]).size().unstack(fill_value=0)
        taken = counts.reindex(columns=actions, fill_value=0).to_numpy(float)
        trials, places = counts.to_numpy(float).sum(axis=1), counts.groupby(level=0).indices
        for group, total in _sizes(table[column]).items():
            own = places[group]
            rows += [
                (by, group, total, action, *clustered_proportion(times, trials[own]))
                for action, times in zip(actions, taken[own].T, strict=True)
            ]
    return pd.DataFrame(rows, columns=["by", "group", "decisions", "action", "rate", "low", "high"])


def chips_table(study: Study) -> pd.DataFrame:
    """Returns the chips a match that each group of hands adds. The groups of one `by` add up."""
    hands = study.hands.assign(all="all")
    rows = []
    for by in ("all", "seat", "ending", "depth", "street", "cards"):
        groups = hands[["won", "match"]].groupby(hands[by])
        for group, size in _sizes(hands[by]).items():
            own = groups.get_group(group)
            rows.append((by, group, size, *mean_per_match(own["won"], own["match"], study.matches)))
    return pd.DataFrame(rows, columns=["by", "group", "hands", "chips", "low", "high"])


def mean_per_match(chips: "pd.Series[float]", match: "pd.Series[int]", matches: int) -> Estimate:
    """Returns the mean of each match's sum, since matches are independent and hands are not."""
    return mean_of(chips.groupby(match).sum().reindex(range(matches), fill_value=0).to_numpy())


def _sizes(words: "pd.Series[str]") -> dict[str, int]:
    """Counts the commonest words, and returns them in the order in which they are shown."""
    counts = {str(word): count for word, count in words.value_counts()[:_MOST_GROUPS].items()}
    return {word: counts[word] for word in sorted(filter(None, counts), key=place_of_word)}
