"""`pokerlab agents`"""

from typing import Annotated, Any

from typer import Argument

from pokerlab.scenarios.cli import options, output


def agents(
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE.py]...", help="List the agents in these too.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the agents, with their games and parameters."""
    from pokerlab.scenarios.contests.listing import list_agents

    listed = list_agents(files or [])
    if as_json:
        output.print_json({"agents": [each._asdict() for each in listed]})
        return
    rows = []
    for each in listed:
        defaults = ", ".join(f"{name}={_written(value)}" for name, value in each.parameters.items())
        rows.append((each.name, each.game, "\n".join(filter(None, [each.description, defaults]))))
    output.table(["agent", "game", "what it does, and its parameters"], rows, left=3)
    output.say("\nGive parameters after a colon, as in rational:raise_groups=4,limp=false")


def _written(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool | None) else str(value)
