"""`pokerlab scenarios`"""

from typing import Annotated

from typer import Argument

from pokerlab.scenarios.cli import options, output


def scenarios(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="Print this one as TOML, to copy and edit.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the built-in scenarios, or print one."""
    from pokerlab.abm.values.errors import unknown
    from pokerlab.abm.values.reading import key
    from pokerlab.scenarios.experiment.scenario import Scenario, built_in_names, locate

    names = built_in_names()
    if name is not None and key(name) not in names:
        raise unknown("scenario", name, names)
    if name is not None and as_json:
        output.print_json(Scenario.load(name).values)
    elif name is not None:
        print(locate(name).read_text(encoding="utf-8"), end="")
    elif as_json:
        output.print_json({"scenarios": {each: Scenario.load(each).description for each in names}})
    else:
        rows = [(each, Scenario.load(each).description) for each in names]
        output.table(["scenario", ""], rows, left=2)
        output.say("\nCopy one with: pokerlab scenarios NAME > mine.toml")
