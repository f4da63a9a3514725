"""Shows a learner's spot as text, or as a picture of that text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm import Game, holdem
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.values.errors import unknown

Frame = str | NDArray[np.uint8]
METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 1}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise unknown("render_mode", mode, METADATA["render_modes"])
    return mode


def frame_of(game: Game, spot: GameSpot | None, mode: str) -> Frame:
    """Returns the spot as text with a line for each field, or as a picture of that text."""
    fields = {} if spot is None else spot._asdict()
    if isinstance(spot, holdem.Spot):
        for name, cards in (("cards", spot.cards), ("board", game.board_in(spot))):
            fields[name] = " ".join(map(game.describe_card, cards))
    text = "\n".join(f"{name:<16}{value}" for name, value in fields.items())
    text = text or "No match is in play."
    return text if mode == "ansi" else _picture_of(text)


def _picture_of(text: str) -> NDArray[np.uint8]:
    from matplotlib.backends.backend_agg import FigureCanvasAgg  # slow to import
    from matplotlib.figure import Figure

    canvas: Any = FigureCanvasAgg(Figure(figsize=(4.8, 4.8), dpi=100, facecolor="white"))
    canvas.figure.text(0.05, 0.96, text, family="monospace", size=11, color="black", va="top")
    canvas.draw()
    return np.array(canvas.buffer_rgba(), np.uint8)[..., :3]
