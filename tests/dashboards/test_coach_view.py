"""The Coach view, in a real browser and without one."""

import shlex

import pytest
from playwright.sync_api import expect

from pokerlab.abm import InputError
from pokerlab.dashboards.state.coach_draft import CoachDraft
from pokerlab.dashboards.state.library import Library


@pytest.mark.slow
def test_a_users_agent_is_coached_as_the_downloaded_command_coaches_it(open_at, pokerlab):
    tab = open_at("view=coach")
    expect(tab.box("agent")).to_have_value("timid")
    tab.set(against="random", stack=40, hands=500)
    tab.click("Run")
    expect(tab(".reply")).to_be_visible()
    found = pokerlab.json(*shlex.split(tab.download("Command"))[1:])
    expect(tab(".top h1")).to_contain_text(f"timid wins {found['win_rate']:.1%}")
    expect(tab(".reply h1")).to_contain_text(f"{found['reply_win_rate']:.1%}")
    expect(tab(".leaks tbody tr")).to_contain_text([leak["text"] for leak in found["leaks"]])
    tab(".leaks summary").first.click()
    expect(tab(".leaks .note").first).to_have_text(found["leaks"][0]["story"])


def test_an_agent_that_is_swapped_out_takes_its_parameters_along():
    draft = CoachDraft(Library([]))
    assert draft.edit("agents.rational.call_groups", "4")
    assert draft.checked.kinds[0].parameters["call_groups"] == 4
    assert draft.edit("agent", "equity")
    assert "agents" not in draft.values
    assert draft.edit("game", "simplest")
    assert draft.checked.labels == ["random", "nash"]


def test_an_address_can_name_only_the_agents_on_offer():
    with pytest.raises(InputError, match="Unknown agent"):
        CoachDraft(Library([])).open({"agent": "other.py:mine"})
