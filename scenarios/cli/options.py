"""The options that several commands share.

Numbers arrive as text and are read by the same code as a scenario's, so `1e4` and `10_000` work
everywhere and a bad value gets the same message.
"""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Annotated, Any

from typer import Context, Option

from pokerlab.scenarios.cli import output


def _keep_output_for_json(context: Context, as_json: bool) -> bool:
    if as_json:
        context.with_resource(output.json_alone())
    return as_json


Json = Annotated[
    bool, Option("--json", help="Print the result as JSON.", callback=_keep_output_for_json)
]
SeedText = Annotated[
    Any, Option(parser=str, metavar="N", help="By default one is drawn and shown.")
]
Workers = Annotated[Any, Option(parser=str, metavar="N", help="By default, one for each core.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Set any key of a scenario. May be repeated."),
]


def value(metavar: str, help: str) -> Any:
    """Returns an option that arrives as text, for the code that uses it to check."""
    return Option(parser=str, metavar=metavar, help=help, show_default=False)


# Each option's placeholder and help.
_KEYS = {
    "game": ("GAME", "holdem (the default), simplest, or FILE.py:NAME."),
    "cards": ("N", "The size of the deck in simplest (3)."),
    "stack": ("N", "Each player's chips at the start of a match (10000)."),
    "blinds": ("BLINDS", "rising (the default), constant, or a list: 10,20,50."),
    "max_raises": ("N|none", "Raises allowed on a street (1, or none with several streets)."),
    "streets": ("N", "Rounds of betting in hold'em, from 1 (the default) to 4."),
}
_TILT = Annotated[bool, Option("--tilt", help="Let players tilt by the paper's rule.")]
_keyword = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY, default=None)

MatchSettings = Callable[..., dict[str, Any]]


def with_match_options(command: Callable[..., None], **helps: str) -> Callable[..., None]:
    """Gives a command the options of a match, in the place of its parameter `match`.

    `match(**flags)` then returns their settings, with those of the command's own flags. `helps`
    has the command's own help for any of the options.
    """
    added = [
        *(
            _keyword(name, annotation=Annotated[Any, value(metavar, helps.get(name, help))])
            for name, (metavar, help) in _KEYS.items()
        ),
        _keyword("tilt", annotation=_TILT, default=False),
        _keyword("sets", annotation=Assignments),
    ]

    @wraps(command)
    def with_options(**values: Any) -> None:
        given = {each.name: values.pop(each.name) for each in added}
        command(match=partial(match_settings, **given), **values)

    parameters = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for each in (added if own.name == "match" else [own])
    ]
    with_options.__dict__["__signature__"] = inspect.Signature(parameters)
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options


def match_settings(sets: list[str] | None, **flags: Any) -> dict[str, Any]:
    """Returns the keyword arguments of a contest, from `--set` and the flags that were given."""
    from pokerlab.abm.values.errors import InputError
    from pokerlab.scenarios.experiment.keys import assignments, with_values

    settings = with_values({}, assignments(sets or []))
    for name, flag in flags.items():
        if flag is None or flag is False or (flag is True and settings.get(name)):
            continue
        if name in settings:
            raise InputError(f"{name} is given twice: by --{name.replace('_', '-')} and by --set.")
        settings[name] = flag
    if reserved := {"first", "second", "progress"} & set(settings):
        raise InputError(f"Unknown key {min(reserved)!r}.")
    note_idle_tilt([settings])
    return settings


def note_idle_tilt(points: list[dict[str, Any]]) -> None:
    """Warns if a key such as `tilt_threshold` is set while tilt is off at every point."""
    idle = [name for name in points[0] if name.startswith("tilt_")]
    if idle and not any(settings.get("tilt") for settings in points):
        output.note(f"Note: tilt is off, so {' and '.join(idle)} can have no effect.")
