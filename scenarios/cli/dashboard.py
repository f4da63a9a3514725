"""`pokerlab dashboard`"""

from typing import Annotated, Any

from typer import Argument, Option

from pokerlab.scenarios.cli import options, output


def dashboard(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]...",
            help="Your agents (.py, .npz), scenarios (.toml) and results folders.",
        ),
    ] = None,
    port: Annotated[Any, options.value("N", "8765 by default; 0 takes any free one.")] = None,
    no_open: Annotated[bool, Option("--no-open", help="Do not open a browser.")] = False,
    proxy_url: Annotated[
        Any, options.value("URL", "Its address in the browser, if that is through a proxy.")
    ] = None,
) -> None:
    """Watch tournaments, replay matches and run experiments in a browser."""
    import webbrowser
    from pkgutil import resolve_name

    def announce(address: str) -> None:
        output.say(f"The dashboard is at {address} (Ctrl-C stops it).")
        if not no_open:
            webbrowser.open(address)

    # Named as text, since imports point the other way.
    resolve_name("pokerlab.dashboards.server:serve")(files or [], port, announce, proxy_url)
