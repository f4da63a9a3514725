"""A person plays a match."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from pokerlab.abm import InputError, OutsideMatch, holdem
from pokerlab.dashboards.state.address import Address, read_address, write_address
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.person_match import PersonMatch
from pokerlab.dashboards.state.play_draft import PlayDraft, match_of
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.table_hand import moments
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


@holdem.strategy
def reraiser(spot, rng):
    return spot.min_raise if spot.street and spot.raises and spot.can_raise else holdem.CALL


def test_a_typed_bet_counts_for_the_street_on_the_buttons_and_in_the_story():
    seated = PersonMatch(OutsideMatch(reraiser, seed=1, streets=4, stack=5000), [holdem.CALL])
    for text in ("9", "4,991", "ten", "1,00", ""):
        with pytest.raises(InputError, match="bet any of 10 to 4,990"):
            seated.bet(1, text)
    seated.bet(1, "50")
    seated.bet(1, "60")  # It comes too late.
    assert seated.sizes()[:3] == ("Raise to", 150, 4990)
    assert [each.label for each in seated.options()][1:3] == ["Call 50", "Raise to 150"]
    seated.bet(2, "1,000")
    assert seated.actions == [holdem.CALL, 60, 1010]
    hand = seated.waiting(("", ""))
    words = ["bets 50", "raises to 100", "raises to 1,000", "raises to 1,900"]
    assert [act.words for act in hand.acts[-4:]] == words
    assert (moments(hand)[-1].bets, moments(hand)[-1].pots) == ((1000, 1900), (20,))


def test_play_waits_at_a_showdown_and_not_after_a_fold():
    seated = PersonMatch(OutsideMatch("always_call", seed=1, stack=500), [holdem.FOLD])
    assert seated.showdown is None
    assert list(seated.ended(seated.match.hands[0], ("", "")).seats[1].cards) == [None, None]
    seated.act(holdem.CALL)
    assert seated.showdown.number == 2
    seated.go_on_from(seated.showdown)
    assert seated.showdown is None


@pytest.mark.parametrize(
    ("query", "game"),
    [
        ("", (1000, 4, None)),
        ("opponent=equity", (1000, 4, None)),
        ("v=1", (1000, 4, None)),
        ("v=1&opponent=equity", (10_000, 1, 1)),  # as it was released
        ("v=1&streets=4&stack=40", (40, 4, 1)),
    ],
)
def test_an_address_leaves_the_rest_of_the_game_as_it_was_when_it_was_written(query, game):
    draft = PlayDraft(library := Library())
    draft.open(read_address(f"view=play&{query}", library).values)
    written = write_address(Address("play", draft.values, {}), library)
    for values in (draft.values, read_address(written, library).values):
        draft.open(values)
        lineup = draft.checked
        assert (lineup.setup.stack, lineup.game.streets, lineup.game.max_raises) == game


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
    passed = 0
    while twin.spot:
        now = twin.so_far
        for hand in twin.hands[passed:]:
            if hand.showdown:
                expect(tab(".hand h2")).to_have_text(f"Hand {hand.number}")
                expect(tab(".seat .face")).to_have_count(4)
                tab.click("Next hand (N)")
        passed = len(twin.hands)
        expect(tab(".hand h2")).to_have_text(f"Hand {now.number}")
        expect(tab(".poker-table .face")).to_have_count(2 + len(now.board))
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
    expect(tab(".seat .chips").first).to_contain_text(f"{twin.chips} ")
    assert len(tomllib.loads(tab.download("Hand history (PHH)"))) == len(twin.hands)
    tab.click("Open in Replay")
    expect(tab(".hand h2")).to_have_text(f"Hand 1 of {len(twin.hands)}")
    expect(tab(".seat .face")).to_have_count(4)
    expect(tab(".moves .street")).to_have_text([re.compile("Flop")])


@pytest.mark.slow
def test_a_phone_shows_every_action_and_no_slip_costs_a_hand(open_at):
    query = "view=play&opponent=always_call&seed=3&at.actions=[-1]"
    tab = open_at(query, width=375, height=660)
    expect(tab(".poker-table .face")).to_have_count(5)
    for part in (".poker-table", ".buttons.actions", ".sizing"):
        expect(tab(part)).to_be_in_viewport(ratio=0.99)

    tab(".sizing [type=text]").fill("50")
    tab.page.keyboard.press("Enter")
    expect(tab(".moves")).to_contain_text("Hero bets 50")
    expect(tab(".seat .chips")).to_have_text(["940"] * 2)
    tab.page.wait_for_url("**at.actions=[-1,60]", wait_until="commit")
    tab.page.keyboard.press("Enter")
    tab.click("To the deal")
    expect(tab(".bet")).to_have_text(["10", "5"])
    tab.page.keyboard.press("ArrowRight")
    expect(tab(".bet")).to_have_text(["10", "10"])
    tab.button("Fold (F)").dblclick(delay=150)
    expect(tab(".hand h2")).to_have_text("Hand 2")
    tab.page.wait_for_url("**at.actions=[-1,60,-2]", wait_until="commit")
    tab.box("opponent").press("r")
    tab.page.wait_for_url("**opponent=always_call*at.actions=[-1,60,-2,20]", wait_until="commit")
    assert tab(".pair svg text").first.bounding_box()["height"] < 18  # The chart is not blown up.
