import pytest


@pytest.fixture
def undrawn(monkeypatch):
    """Leaves the figures' files empty, since to draw them takes longer than a small report."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda self, path, **_: path.touch())
