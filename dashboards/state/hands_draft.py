"""The settings of the Real hands view, as a form."""

from collections.abc import Iterator
from functools import partial

from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Settings
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.hand_files import HandFiles, dropped_by, named_at_the_start
from pokerlab.dashboards.state.library import Library
from pokerlab.scenarios.hands.recorded import Unit
from pokerlab.scenarios.hands.tilt import DEFAULT_LOSS, LOSS


class _Keys(Settings):
    files: str = ""
    loss: LOSS = DEFAULT_LOSS
    unit: Unit | None = None


class HandsDraft(Draft[HandFiles | None]):
    """Holds the form. `files` names a drop or a file of the library, or is empty for all those."""

    def __init__(self, library: Library, browser: str) -> None:
        self.library, self.browser = library, browser
        super().__init__({"loss": DEFAULT_LOSS})

    def check(self, values: Values) -> HandFiles | None:
        name, named = _Keys(**values).files, self.library.histories
        if name not in named and name.startswith("drop "):
            if name not in (drops := dropped_by(self.browser)):
                raise InputError("Dropped files stay only a while, and only in their own browser.")
            return drops[name]
        if name and name not in named:
            raise unknown("hand history", name, named)
        paths = (named[name],) if name else tuple(named.values())
        return named_at_the_start(paths) if paths else None

    def make_controls(self) -> Iterator[Control]:
        def choose(values: Values, name: str) -> None:
            values.pop("unit", None)
            _put_or_drop("files", values, name)

        keys, named = _Keys(**self.values), self.library.histories
        files = {", ".join(named) if len(named) == 1 else "all named": ""} if named else {}
        files |= {name: name for name in named if len(named) > 1 or name == keys.files}
        files |= {name: name for name in dropped_by(self.browser)}
        if self.checked is None and files:
            files = {"none": ""} | files
        if files:
            yield Control("files", "Files", keys.files, choose, "", files)
        units = {"automatic": None} | {each.value: each.value for each in Unit}
        hint = "Hands for money, of tournaments and for other chips are never added up"
        yield Control("unit", "Played for", keys.unit, partial(_put_or_drop, "unit"), hint, units)
        hint = "The least loss in one hand that may tilt a player, in big blinds"
        yield Control("loss", "A big loss", self.values["loss"], put("loss"), hint)


def _put_or_drop(key: str, values: Values, value: object) -> None:
    values[key] = value
    if not value:
        del values[key]
