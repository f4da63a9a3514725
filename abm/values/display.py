"""How an object shows in a notebook."""

from collections.abc import Mapping
from html import escape


def facts_html(title: str, facts: Mapping[str, object]) -> str:
    """Returns a table of names and values. All of it is text: neither HTML nor mathematics."""
    left = 'style="text-align: left"'
    rows = "".join(
        f"<tr><th {left}>{escape(name)}</th><td {left}>{escape(str(value))}</td></tr>"
        for name, value in facts.items()
    )
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<strong>{escape(title)}</strong><table>{rows}</table></div>"
    )
