"""Defines the command `pokerlab reproduce`, and prints a report's findings."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from pokerlab.scenarios.cli import options, output

if TYPE_CHECKING:
    from pokerlab.scenarios.report.findings import Report

_FULL = "Play the paper's 1000 tournaments at every point. The same command again resumes."
_ONLY = (
    "Make only this part: answer, matches, figure1a, figure1b, figure2 to figure5, sensitivity, "
    "skill, agents, streets, seasons or simplest. May be repeated."
)
_SET = (
    "Use another reading, such as agents.rational.call_groups=4, or set players, tournaments or "
    "matches. May be repeated."
)
_BAR = 30  # characters for all the tournaments


def reproduce(
    full: Annotated[bool, Option("--full", help=_FULL)] = False,
    only: Annotated[list[str] | None, Option(metavar="FIGURE", help=_ONLY)] = None,
    sets: Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help=_SET)] = None,
    seed: options.SeedText = None,
    out: Annotated[Any, options.value("DIR", "The folder to write in (report).")] = "report",
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Say whether poker is skill or luck, test both papers, and write a report."""
    from pokerlab.scenarios.experiment.keys import assignments
    from pokerlab.scenarios.parallel.progress import progress_bar
    from pokerlab.scenarios.report import reproduction

    values = assignments(sets or [])
    with progress_bar("Report") as progress:
        report = reproduction.reproduce(
            full=full,
            only=only or None,
            values=values,
            seed=seed,
            out=out,
            workers=workers,
            progress=progress,
        )
    if as_json:
        output.print_json(report.as_json() | {"report": str(report.page)})
    else:
        _show(report)


def _show(report: "Report") -> None:
    from pokerlab.scenarios.report.experiments import HOME
    from pokerlab.scenarios.report.sections.contents import sections_of

    plan = report.plan
    _show_answer(report)
    if report.knockouts:
        output.say(f"How often a rational player wins a knockout of {plan.players:,}", "bold")
        output.say(f"With {HOME}. [95% interval]")
        rows = [
            (
                f"{each.density:.0%}{', with tilt' if each.tilt else ' of the field'}",
                f"{each.champions_by_starting_kind:,} of {each.tournaments:,}",
                f"{each.simulated_by_starting_kind:.1%}",
                f"{each.predicted_by_starting_kind:.1%}",
                f"{each.champions:,}" if each.tilt else "",
            )
            for each in report.knockouts
        ]
        output.table(["rational players", "won", "simulated", "predicted", "never tilted"], rows)
        output.say()
    if report.claims:
        verdicts = [
            (claim.title, claim.verdict, claim.measured.replace("; ", "\n"))
            for claim in report.claims
        ]
        output.say("The papers' claims", "bold")
        if plan.parts != ("simplest",):
            output.say("As in Javarone's paper, a champion who has tilted counts as random here.")
        output.table(["claim", "verdict", "measured"], verdicts, left=3)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in report.tally.items())
        output.say(f"\nVerdicts: {tally}.", "bold")
    if plan.parts != ("simplest",):
        if changes := ", ".join(f"{name}={value}" for name, value in report.reading.items()):
            output.say(f"The reading is the default one, but with {changes}.")
        output.say("The default reading of Javarone's paper is calibrated to its results.")
    if sections := sections_of(plan):
        output.say("\nOur own findings", "bold")
        for each in sections:
            _wrapped(f"- {each.title}: {each.summary(getattr(report, each.field))}")
        output.say()
    if report.claims:  # By now the first lines have left the screen.
        for where, answer in report.answers.items():
            output.say(f"{where}: {answer.headline}", "bold")
    output.say(f"Seed {report.seed}. The report is {report.page.resolve()}")


def _show_answer(report: "Report") -> None:
    from pokerlab.scenarios.report.answer import bars

    if not report.answer:
        return
    output.say("Is poker skill or luck?\n", "bold")
    for where, answer in report.answers.items():
        output.say(f"{where}: {answer.headline}\n", "bold")
        for paragraph in answer.paragraphs:
            _wrapped(f"{paragraph}\n")
    block = "#" if output.console().options.ascii_only else "█"
    shares = bars(report.knockouts, report.knockouts[-1].density, report.plan.players)
    output.say("Javarone's tournaments won by a rational player", "bold")
    for name, share in shares.items():
        output.say(f"{name:<21}{block * round(_BAR * share.value):<{_BAR}} {share.value:6.1%}")
    output.say()


def _wrapped(text: str) -> None:
    """Prints text, and breaks its lines between words at the terminal's edge."""
    output.console().print(text)
