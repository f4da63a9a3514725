"""`pokerlab check`"""

import textwrap
from dataclasses import asdict
from typing import Annotated

import typer

from pokerlab.scenarios.cli import options, output


def check(
    file: Annotated[str, typer.Argument(metavar="FILE.py", help="Your agents and tilt rules.")],
    as_json: options.Json = False,
) -> None:
    """Try your agents in many situations, and report faults."""
    from pokerlab.scenarios.contests import checks

    results = checks.check(file)
    if as_json:
        output.print_json({"checks": [asdict(result) for result in results]})
    for result in [] if as_json else results:
        verdict = "FAILED" if result.problems else f"passed in {result.hands:,} hands"
        style = "bold red" if result.problems else "bold"
        output.say(f"{result.name} ({result.game or 'tilt rule'}): {verdict}", style)
        if result.compiles:
            output.say("  It compiles.")
        elif result.why_interpreted:
            output.say(f"  It runs interpreted: {result.why_interpreted}")
        for problem in [*result.problems, *result.limits]:
            output.say("  - " + textwrap.indent(problem, "    ").lstrip())
    if any(result.problems for result in results):
        raise typer.Exit(2)
