"""The Season view in a browser, held against the model itself."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from pokerlab.abm import Season

pytestmark = pytest.mark.slow

KEYS = {"players": 12, "steps": 15, "bankroll": 3, "newcomers": True, "revision": 0.3}
KEYS |= {"network": "ring(2)", "rake": 0.1}
ADDRESS = "view=season&" + "&".join(f"{key}={str(value).lower()}" for key, value in KEYS.items())


def test_a_click_leads_from_a_player_to_its_tournament_and_to_a_hand(open_at):
    season = Season(rng=1, **KEYS)
    season.run_model()
    entries = season.datacollector.get_table_dataframe("entries")
    newest = max(
        season.agents, key=lambda each: (each.unique_id in set(entries["player"]), each.unique_id)
    )
    own = entries[entries["player"] == newest.unique_id]
    assert newest.unique_id > 12

    tab = open_at(ADDRESS)
    tab.click("Finish")
    expect(tab.figure("Step")).to_have_text("15")
    expect(tab.figure("Gone broke")).to_have_text(str(season.broke))
    expect(tab("circle.member")).to_have_count(12)
    saved = pd.read_csv(io.StringIO(tab.download("Entries")))
    assert saved["bankroll"].tolist() == pytest.approx(entries["bankroll"].tolist())

    tab(f'circle.member[data-pick="player {newest.unique_id}"]').click()
    expect(tab(".entries tbody tr")).to_have_count(len(own))
    tab(".entries tbody tr").first.click()
    tournament = season.reopen(15)
    expect(tab(".player.champion").last).to_contain_text(f"#{tournament.champion.unique_id}")
    tab.click(f"The last match of #{newest.unique_id}")
    match = [m for m in tournament.matches if newest.unique_id in {p.unique_id for p in m.players}][
        -1
    ]
    ending = f"#{match.winner.unique_id} wins in {match.hands} hand"
    expect(tab(".story").last).to_contain_text(ending)

    tab.page.wait_for_url("**at.match=*")
    again = open_at(tab.page.url.partition("?")[2])
    expect(again(".story").last).to_contain_text(ending)
    again.click("Next hand")
    expect(again(".hand h2")).to_have_text(f"Hand 2 of {match.hands}")
    expect(again(".poker-table .seat")).to_have_count(2)
    again.click("Back to tournament 15", "Back to the season")
    expect(again("circle.member")).to_have_count(12)
