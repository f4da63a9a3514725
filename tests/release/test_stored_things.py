"""Trained agents and addresses that release 1.1.0 wrote."""

import time
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from pokerlab.dashboards import app
from pokerlab.dashboards.state.library import Library
from pokerlab.scenarios import duel

HERE = Path(__file__).parent
ADDRESSES = [  # as releases 1 and 2 wrote them
    pytest.param(query, id=f"{release}-{dict(parse_qsl(query))['view']}")
    for release in (1, 2)
    for query in (HERE / f"addresses_{release}.txt").read_text("utf-8").split()
]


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
    files = "trained_1/veteran.npz", "format_1/files/1/bluffer.py", "../scenarios/hands/samples"
    return Library(HERE / each for each in files)


@pytest.mark.slow
@pytest.mark.parametrize("query", ADDRESSES)
def test_a_released_address_opens_at_its_settings_and_its_place(query, library, monkeypatch):
    monkeypatch.setattr(app, "offered", lambda: library)
    dashboard = app.Dashboard(query)
    try:
        assert dashboard.page.problem is None
        for job in dashboard.page._jobs:
            while job.running and job.value is None:
                time.sleep(0.01)
            assert job.error is None
        view = dashboard.tabs.begun[dashboard.tabs.shown]
        view.sidebar()
        assert view.main()
        written = dashboard._query(view)
        assert set(parse_qsl(query)) <= set(parse_qsl(written))
    finally:
        dashboard.page.close()
