"""Trained agents and addresses that release 1.1.0 wrote."""

import time
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from pokerlab.dashboards import app
from pokerlab.dashboards.state.library import Library
from pokerlab.scenarios import duel

HERE = Path(__file__).parent
ADDRESSES = (HERE / "addresses_1.txt").read_text("utf-8").split()


@pytest.mark.parametrize(
    ("game", "blinds", "wins", "hands"),
    [("holdem", [20], 38, 532), ("simplest", "rising", 30, 982)],
)
def test_a_best_reply_of_format_1_plays_as_it_did(game, blinds, wins, hands):
    settings = {"game": game, "blinds": blinds, "stack": 100, "matches": 50, "workers": 1}
    result = duel(HERE / "trained_1" / f"{game}_reply.npz", "random", seed=1, **settings)
    assert (result.wins, result.hands) == (wins, hands)


@pytest.fixture(scope="module")
def library():
    return Library([HERE / "trained_1/veteran.npz", HERE / "format_1/files/1/bluffer.py"])


@pytest.mark.slow
@pytest.mark.parametrize("query", ADDRESSES, ids=lambda query: dict(parse_qsl(query))["view"])
def test_an_address_of_format_1_opens_at_its_settings_and_its_place(query, library, monkeypatch):
    monkeypatch.setattr(app, "offered", lambda: library)
    dashboard = app.Dashboard(query)
    try:
        assert dashboard.page.problem is None
        for job in dashboard.page._jobs:
            while job.running and job.value is None:
                time.sleep(0.01)
            assert job.error is None
        written = dashboard._query(dashboard.tabs.begun[dashboard.tabs.shown])
        assert set(parse_qsl(query)) <= set(parse_qsl(written))
    finally:
        dashboard.page.close()
