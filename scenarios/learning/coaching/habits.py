"""How often an agent takes each action, and where its chips come from."""

import pandas as pd

from pokerlab.scenarios.learning.coaching.categories import CHARTS, Categories, place_of_word
from pokerlab.scenarios.learning.coaching.study import Study
from pokerlab.scenarios.measures.statistics import Estimate, mean_of, proportion

BY_STARTING_HAND = "starting hand, "  # and then one of the `CHARTS`
_MOST_GROUPS = 200  # A user's game may have millions of holdings.


def habits_table(study: Study, categories: Categories) -> pd.DataFrame:
    """A row for each action in each group of decisions."""
    decisions, rows = study.decisions.assign(all="all"), []
    actions = categories.actions or tuple(decisions["action"].value_counts().index[:10])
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
        counts, totals = table.groupby([column, "action"]).size().to_dict(), _sizes(table[column])
        for group, total in totals.items():
            rows += [
                (by, group, total, action, *proportion(counts.get((group, action), 0), total))
                for action in actions
            ]
    return pd.DataFrame(rows, columns=["by", "group", "decisions", "action", "rate", "low", "high"])


def chips_table(study: Study) -> pd.DataFrame:
    """What each group of hands adds to its chips in a match. The groups of one `by` add up."""
    hands = study.hands.assign(all="all")
    rows = []
    for by in ("all", "seat", "ending", "depth", "street", "cards"):
        groups = hands[["won", "match"]].groupby(hands[by])
        for group, size in _sizes(hands[by]).items():
            own = groups.get_group(group)
            rows.append((by, group, size, *a_match(own["won"], own["match"], study.matches)))
    return pd.DataFrame(rows, columns=["by", "group", "hands", "chips", "low", "high"])


def a_match(chips: "pd.Series[float]", match: "pd.Series[int]", matches: int) -> Estimate:
    """The mean of each match's sum. Matches are independent, though their hands are not."""
    return mean_of(chips.groupby(match).sum().reindex(range(matches), fill_value=0).to_numpy())


def _sizes(words: "pd.Series[str]") -> dict[str, int]:
    """How often each of the commonest comes up, in the order in which they are shown."""
    counts = {str(word): count for word, count in words.value_counts()[:_MOST_GROUPS].items()}
    return {word: counts[word] for word in sorted(filter(None, counts), key=place_of_word)}
