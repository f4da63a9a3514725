"""`pokerlab dashboard`"""

from typing import Annotated, Any

from typer import Argument, Option

from pokerlab.scenarios.cli import options, output


def dashboard(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]...",
            help="Your agents (.py, .npz), scenarios (.toml), results folders and hand histories.",
        ),
    ] = None,
    port: Annotated[Any, options.value("N", "8765 by default; 0 takes any free one.")] = None,
    no_open: Annotated[bool, Option("--no-open", help="Do not open a browser.")] = False,
    proxy_url: Annotated[
        Any, options.value("URL", "Its address in the browser, if that is through a proxy.")
    ] = None,
    host: Annotated[
        Any, options.value("ADDRESS", "Serve a class, at this computer's address on its network.")
    ] = None,
    secret: Annotated[
        Any, options.value("WORD", "The part of the link that keeps others out. Else it is drawn.")
    ] = None,
) -> None:
    """Watch tournaments, replay matches and run experiments in a browser."""
    import webbrowser
    from pkgutil import resolve_name

    def announce(link: str, link_for_once: str) -> None:
        output.say(f"The dashboard is at {link} (Ctrl-C stops it).")
        if host is not None:
            output.note(
                "Whoever has this address and is on your network can use all of the dashboard, on "
                "your processor. A download shows them the paths of the files that you named, "
                "and they can continue your results folders. Nothing is encrypted."
            )
        if not no_open:
            webbrowser.open(link_for_once)

    # Named as text, since imports point the other way.
    serve = resolve_name("pokerlab.dashboards.server:serve")
    serve(files or [], port, announce, proxy_url, host, secret)
