"""The `pokerlab` command. Each command imports what it needs when it runs, so `--help` is quick."""

import os
import sys
from typing import Annotated

import typer

from pokerlab.abm.values.errors import PokerlabError
from pokerlab.scenarios.cli import (
    agents,
    cash,
    check,
    coach,
    dashboard,
    duel,
    equity,
    hands,
    league,
    output,
    reproduce,
    run,
    scenarios,
    skill,
    solve_bracket,
    solve_holdem,
    solve_push_fold,
    solve_simplest,
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
solve = typer.Typer(rich_markup_mode=None, help="Exact answers, without simulation.")

for command in (
    *(dashboard.dashboard, reproduce.reproduce, run.run, duel.duel, cash.cash, league.league),
    *(coach.coach, skill.skill, hands.hands),
    *(scenarios.scenarios, agents.agents, check.check, equity.equity),
):
    app.command()(command)
for solver in (
    *(solve_bracket.bracket, solve_simplest.simplest),
    *(solve_push_fold.push_fold, solve_holdem.holdem),
):
    solve.command()(solver)
app.add_typer(solve, name="solve")


@app.callback(invoke_without_command=True)
def _about(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Is poker skill or luck? An agent-based laboratory."""
    if version:
        from importlib.metadata import version as version_of

        output.say(f"pokerlab {version_of('pokerlab')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        output.say(context.get_help())


def main() -> None:
    output.show_notices()
    try:
        app(prog_name="pokerlab")
    except PokerlabError as error:
        output.note(f"Error: {error}", style="red")
        sys.exit(2)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
