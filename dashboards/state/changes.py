"""Changing players' kinds in a paused tournament: the form, and a script that does the same."""

from collections.abc import Iterator, Sequence
from pprint import pformat

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import whole
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.tournament import Change, Snapshot


class ChangeDraft(Draft[None]):
    """Holds the form that says which players are to be changed, and into which of `kinds`."""

    def __init__(self, kinds: list[str], values: Values) -> None:
        self.kinds = kinds
        kind = values["kind"] if values.get("kind") in kinds else kinds[0]
        super().__init__({"who": values.get("who", 1), "kind": kind})

    def check(self, values: Values) -> None:
        pass  # Who is still in depends on the moment.

    def make_controls(self) -> Iterator[Control]:
        hint = "A player's number, or a kind for all of it who are still in"
        yield Control("who", "Player or kind", self.values["who"], put("who"), hint, read=_who)
        choices = {name: name for name in self.kinds}
        yield Control("kind", "Becomes", self.values["kind"], put("kind"), "", choices)

    def change_at(self, now: Snapshot) -> Change:
        who, kind, alive = self.values["who"], self.values["kind"], now.scheduler.alive
        kinds = [now.roster.labels[each] for each in now.scheduler.bracket.kinds[0].tolist()]
        present = {kinds[seat] for seat in alive.nonzero()[0] if who in (seat + 1, kinds[seat])}
        if not present:
            named = f"Player #{who} is not" if isinstance(who, int) else f"No {who} player is"
            raise InputError(f"{named} in the tournament now.")
        if present == {kind}:
            raise InputError(f"{describe_who(who).capitalize()} is {kind} already.")
        return Change(now.round, now.hand, who, kind)


def describe_who(who: int | str) -> str:
    return f"#{who}" if isinstance(who, int) else f"every {who} player"


def describe_change(change: Change) -> str:
    when = f"after round {change.round}" if change.round else "at the start"
    if change.hand:
        when = f"in round {change.round} after hand {change.hand}"
    return f"{describe_who(change.who)} becomes {change.kind} {when}"


def script(arguments: Values, changes: Sequence[Change]) -> str:
    """Returns Python that plays the same tournament, since a scenario has no key for changes."""
    settings = {name: value for name, value in arguments.items() if value is not None}
    return _SCRIPT.format(
        settings=pformat(settings, sort_dicts=False), changes=pformat(list(map(tuple, changes)))
    )


_SCRIPT = '''"""A tournament in which some players are given another kind."""

from pokerlab.abm import Tournament

settings = {settings}
# The round, the hand or else None for the round's end, a player or a kind, and the new kind.
changes = {changes}

model = Tournament(**settings)
for round, hand, who, kind in changes:
    left = 2 ** ((len(model.agents) - 1).bit_length() - round)
    while model.alive > (left if hand is None else 2 * left):
        model.step()
    model.pace = "level"
    while hand and (model.round < round or model.scheduler.hands < hand):
        model.step()
    model.pace = "round"
    for player in model.agents.select(lambda p: p.alive and who in (p.unique_id, p.kind)):
        player.kind = kind
model.run_model()
print(f"The champion is player {{model.champion.unique_id}}, {{model.champion_kind}}.")
'''


def _who(text: str) -> int | str:
    try:
        return whole(text.strip().lstrip("#"))
    except ValueError:
        return text.strip()
