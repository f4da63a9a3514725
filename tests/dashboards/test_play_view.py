"""A person plays a match."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from pokerlab.abm import InputError, OutsideMatch, holdem
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.person_match import PersonMatch
from pokerlab.dashboards.state.play_draft import PlayDraft, match_of
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views.play import PlayedView, PlayView
from pokerlab.dashboards.views.view import Tabs

CARD = re.compile(r'data-card=\\*"(\w\w)')


def test_each_legal_action_is_offered_once_with_its_keys():
    seated = PersonMatch(OutsideMatch("always_call", seed=1, streets=4, stack=25), [holdem.CALL])
    assert [(each.label, "".join(each.keys)) for each in seated.options()] == [
        ("Fold", "f1"),
        ("Check", "c2"),
        ("Bet 10", "r3h4"),
        ("All-in: bet 15", "p5a6"),
    ]
    assert not seated.amount.edit("total", "26")
    assert "from 20 to 25" in seated.amount.refused["total"]
    assert seated.amount.edit("total", "22")
    assert seated.order(seated.amount.checked) == "Bet 12"


def test_the_form_offers_every_agent_of_either_game():
    draft = PlayDraft(Library())
    for game in ("simplest", "holdem"):
        assert draft.edit("game", game)
        for name in set(draft.controls["opponent"].choices) - {"push_fold"}:  # It is slow to solve.
            assert draft.edit("opponent", name), draft.refused
            assert PersonMatch(match_of(draft.values, 1), []).options()


def test_a_match_that_is_not_over_does_not_open_in_replay():
    page = Session(Library())
    with pytest.raises(InputError, match="only when it is over"):
        PlayedView(page, Tabs(page, {"played": PlayedView})).visit({"seed": 1}, {"actions": [-2]})


def seated(browser, **values):
    page = Session(Library(), browser)
    view = PlayView(page, Tabs(page, {"play": PlayView}))
    view.visit({"opponent": "always_call"} | values, {})
    return view


def test_without_a_seed_each_browser_has_its_own_deals_and_cannot_take_an_action_back():
    first, second_tab, other = seated("a"), seated("a"), seated("b")
    seed, late_click = first.played.match.seed, second_tab._taking(holdem.FOLD)
    assert other.played.match.seed != seed
    first._taking(holdem.CALL)()
    late_click()
    assert (seated("a").played.actions, other.played.actions) == ([holdem.CALL], [])
    assert (first.place(), "seed" in first.values) == ({}, False)
    with pytest.raises(InputError, match="needs the seed"):
        first.begin({"actions": [holdem.CALL]})

    first._new_match()
    assert seated("a").played.match.seed == first.played.match.seed != seed
    while first.played.match.spot:
        first.played.act(first.played.options()[-1].action)
    first._replay()
    played = first.tabs.begun["played"]
    again = PersonMatch(match_of(played.values, played.values["seed"]), played.place()["actions"])
    assert again.match.hands == first.played.match.hands


def test_with_a_seed_every_browser_has_the_same_deals_until_it_is_cleared():
    first, other = seated("a", seed=5), seated("b", seed=5)
    assert first.played.match.spot == other.played.match.spot
    assert first.draft.edit("seed", "")
    assert first.is_secret


@pytest.mark.slow
def test_a_person_plays_to_the_end_and_sees_no_card_that_was_not_shown(open_at):
    tab = open_at("view=play&opponent=equity&streets=4&stack=100&seed=3")
    frames = []
    tab.page.on("websocket", lambda ws: ws.on("framereceived", lambda f: frames.append(str(f))))
    twin = OutsideMatch("equity", streets=4, stack=100, seed=3)
    names, actions, public = twin.game.describe_card, [], set()
    while twin.spot:
        now = twin.so_far
        expect(tab(".hand h2")).to_have_text(f"Hand {now.number}")
        expect(tab(".felt .face")).to_have_count(2 + len(now.board))
        for hand in twin.hands:
            public.update(hand.cards[0], hand.board, hand.cards[1] * hand.showdown)
        public.update(now.cards, now.board)
        assert set(CARD.findall("".join(frames))) <= set(map(names, public))

        if now.number <= 2:
            action = holdem.FOLD if now.board else holdem.CALL
            tab.page.keyboard.press("f" if now.board else "c")
        else:
            action = twin.spot.max_raise if twin.spot.can_raise else holdem.CALL
            tab(".actions button").last.click()
        twin.act(action)
        actions.append(str(action))
        tab.page.wait_for_url(
            lambda url: url.endswith(f"[{','.join(actions)}]"), wait_until="commit"
        )
    assert set(map(names, twin.hands[0].cards[0])) <= set(CARD.findall("".join(frames)))

    tab.page.reload()
    expect(tab(".lesson")).to_contain_text("about 190 matches")
    expect(tab.figure("Your chips")).to_have_text(str(twin.chips))
    assert len(tomllib.loads(tab.download("Hand history (PHH)"))) == len(twin.hands)
    tab.click("Open in Replay")
    expect(tab.button("Replay")).to_have_attribute("aria-pressed", "true")
    expect(tab(".seat .face")).to_have_count(4)
    expect(tab(".moves .street")).to_have_text([re.compile("Flop")])


@pytest.mark.slow
def test_a_phone_shows_the_cards_and_every_action_without_scrolling(open_at):
    query = "view=play&opponent=always_call&streets=4&stack=1000&seed=3&at.actions=[-1]"
    tab = open_at(query, width=375, height=660)
    expect(tab(".felt .face")).to_have_count(5)
    for part in (".felt", ".moves .result", ".buttons.actions"):
        expect(tab(part).first).to_be_in_viewport(ratio=0.99)
    tab.click("Fold (F)")
    assert tab(".pair svg text").first.bounding_box()["height"] < 18  # The chart is not blown up.
