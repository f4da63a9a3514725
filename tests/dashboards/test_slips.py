"""No slip costs a run or the page: a test in a browser for each kind of slip."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

SMALL = "players=8&stack=300&population.rational=0.25&population.random=rest"


def test_a_repeated_click_a_retyped_value_and_a_stray_key_cost_nothing(open_at):
    tab = open_at(f"{SMALL}&tilt=true&at.round=1")
    left, page = tab.figure("Players left"), tab.page
    expect(left).to_have_text("4")
    assert "secret" not in page.url
    entries = page.evaluate("history.length")

    tab.set({"players": 8, "stack": "3e2", "population.rational": "1/4"})
    for key in ("r", "ArrowDown", "Escape"):
        tab.box("add").press(key)
    tab.box("tilt").focus()
    tab.button("More settings").dblclick()
    expect(tab.control("max_raises")).to_be_visible()
    tab.set(max_raises=1)
    tab.click("Round")
    expect(left).to_have_text("2")
    expect(tab('[data-key^="population."]')).to_have_count(2)
    assert page.evaluate("history.length") == entries

    tab.button("Reset").dblclick()
    expect(left).to_have_text("8")
    page.wait_for_url(lambda url: "at.round" not in url, wait_until="commit")
    page.go_back()
    expect(left).to_have_text("2")

    tab.control("population.rational").locator("[type=range]").fill("0.5")
    expect(tab(".legend")).to_contain_text("rational 50%")

    for key in ("ArrowDown", "ArrowDown", "Enter"):  # The first one opens the list.
        tab.box("blinds").press(key, delay=100)
    expect(tab(".made-by")).to_contain_text("blinds = constant")

    tab.click("With and without tilt")
    for card, tilt in enumerate(("false", "true")):
        words = tab.words_of_saved(tab(".twins .card").nth(card))
        assert [each for each in words if each.startswith("tilt =")] == [f"tilt = {tilt};"]


def test_a_broken_file_gets_a_message_and_its_address_opens_once_it_is_mended(open_at, server):
    file = server.folder / "edited.py"
    source = file.read_text("utf-8")
    try:
        file.write_text("def broken(:", "utf-8")
        tab = open_at("view=coach&agent=fickle&stack=40&hands=500")
        expect(tab(".pokerlab")).to_contain_text("Cannot load edited.py")
        assert str(server.folder) not in tab("body").inner_text()
    finally:
        file.write_text(source, "utf-8")
    tab.click("Try again")
    expect(tab.box("agent")).to_have_value("fickle")
    expect(tab.box("stack")).to_have_value("40")


def test_on_a_phone_a_tap_opens_in_view_and_back_goes_up_one_level(open_at):
    tab = open_at(f"view=season&{SMALL}&steps=5&at.step=5", width=390, height=700)
    tab(".leaders tbody tr").first.dblclick()
    expect(tab(".card.career")).to_be_in_viewport(ratio=0.9)
    assert {"rational", "random"} <= set(tab.words_of_saved(tab(".bankrolls")))
    tab(".entries tbody tr").first.click()
    expect(tab(".bracket")).to_be_in_viewport()
    tab.page.get_by_role("button", name=re.compile("The last match")).click()
    tab.page.wait_for_url("**at.match=*", wait_until="commit")
    tab.page.go_back()
    expect(tab(".bracket h2")).to_have_text("Tournament 5")
    tab.page.go_back()
    expect(tab(".bankrolls")).to_be_visible()


def test_a_match_that_back_could_not_restore_is_given_up_only_after_a_question(open_at):
    tab, answers = open_at("view=play&opponent=always_call"), [False, True]
    tab.page.on("dialog", lambda asked: asked.accept() if answers.pop(0) else asked.dismiss())
    tab.click("Fold (F)")
    expect(tab(".hand h2")).to_have_text("Hand 2")
    expect(tab(".recent")).to_be_visible()
    tab.click("New match", "Fold (F)")
    expect(tab(".hand h2")).to_have_text("Hand 3")
    tab.click("New match")
    expect(tab(".hand h2")).to_have_text("Hand 1")


def test_an_experiment_takes_a_range_and_keeps_its_last_result_in_the_chart(open_at):
    tab = open_at(f"view=experiments&{SMALL}&tournaments=4")
    tab.click("More settings")
    tab.set(hands_per_level="2 to 6 by 2")
    expect(tab.box("sweep.hands_per_level")).to_have_value("2, 4, 6")
    tab.click("Run")
    expect(tab(".status")).to_contain_text("Finished: 12 of 12")
    tab('.curves [data-pick="point 1"]').click()  # in its middle, where its error bar is
    expect(tab.box("point")).to_have_value("1: hands_per_level 4")
    before = tab(".results td:nth-child(4)").all_inner_texts()
    tab.set(players=4)
    expect(tab(".curves")).to_contain_text("the last result: players 8")
    tab.click("Run")
    expect(tab(".results td:nth-child(5)")).to_have_text(before)
    expect(tab(".curves g.pale circle")).to_have_count(3)
