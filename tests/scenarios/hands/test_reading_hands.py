import contextlib
import math
import random
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import read_hands
from pokerlab.scenarios.hands import sources, summarize
from pokerlab.scenarios.hands.rows import RowMaker

SAMPLES = Path(__file__).with_name("samples")
CASH, TOURNAMENT, SIDE_POTS = (
    (SAMPLES / name).read_text("utf-8") for name in ("cash.txt", "tournament.txt", "side_pots.phh")
)


@pytest.fixture
def read(tmp_path):
    def read(text, name="hands.txt", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_hands(tmp_path / name, **options)

    return read


def column(histories, hand, name):
    rows = histories.rows[histories.rows["hand"] == hand]
    return dict(zip(rows["player"], rows[name], strict=True))


def test_a_hand_with_a_dead_blind_chat_and_odd_names_becomes_its_rows(read):
    rows = read(CASH).rows.head(4)
    assert rows["player"].tolist() == ["Zoë", "ann", "[b]o: b ($1)", '=cy "$x$"']
    expected = {
        "position": [3, 2, 1, 0],
        "stack": [60, 100, 80.5, 1200],
        "won": [-0.5, 11, -8, -3.5],
        "vpip": [0, 1, 1, 1],
        "pfr": [0, 0, 1, 0],
        "raises": [0, 1, 1, 0],
        "checks": [0, 1, 0, 0],
        "folds": [0, 0, 1, 1],
        "stayed": [0, 1, 0, 0],
        "starting_hand": [-1, 13, -1, -1],  # AKo, and not the cards that were shown
    }
    assert rows[list(expected)].to_dict("list") == expected
    assert rows.loc[0, ["pot", "rake", "flop", "showdown"]].tolist() == [20, 1, True, False]
    assert rows.loc[0, "time"] == pd.Timestamp("2020-03-01 14:00")


def test_each_side_pot_is_shared_by_the_chances_of_those_who_can_win_it(read):
    histories = read(CASH)
    assert column(histories, 1, "won") == {"ann": -50, "dee": 8.5, "Zoë": 38.5}
    # Of 42 rivers, ann beats both with seven hearts and dee with one queen. Against dee alone she
    # has nine hearts, three aces and three kings.
    main, side = {"ann": 7, "dee": 1, "Zoë": 34}, {"ann": 15, "dee": 27, "Zoë": 0}
    paid = {"ann": 50, "dee": 50, "Zoë": 20}
    worth = {name: 58.5 * (main[name] + side[name]) / 42 - paid[name] for name in paid}
    assert column(histories, 1, "adjusted") == pytest.approx(worth)


def test_a_cash_out_is_what_the_site_paid_and_other_stakes_count_in_big_blinds(read):
    histories = read(CASH)
    assert column(histories, 2, "won") == {"ann": 11, "dee": -20}
    # Kings have 18.74% against aces of the other two suits.
    worth = {"ann": 11, "dee": 0.1874 * 39 - 20}
    assert column(histories, 2, "adjusted") == pytest.approx(worth, abs=0.01)


def test_a_hand_run_twice_pays_both_boards(read):
    histories = read(CASH)
    assert column(histories, 3, "won") == {"ann": 0, "dee": 0}
    assert column(histories, 3, "adjusted")["dee"] == pytest.approx(20 * 5 / 44 - 10)
    assert column(histories, 3, "priced") == {"ann": True, "dee": False}
    assert column(histories, 3, "vpip") == {"ann": True, "dee": False}


def test_tournament_chips_are_kept_apart_from_money(read):
    histories = read(CASH + "\n" + TOURNAMENT)
    assert column(histories, 4, "won") == {"dee": -0.6, "eve": -1.1, "napper": -0.1, "ann": 1.8}
    assert histories.hands_by_unit == {"money": 4, "tournament": 1}
    assert summarize(histories.rows).figures.mean_pot == (20 + 120 + 40 + 20) / 4
    assert summarize(histories.rows, "eve").figures.mean_pot == pytest.approx(2.9)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", " \r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("Hold'em No Limit (", "8-Game (Hold'em No Limit, ").encode(),
        lambda text: re.sub(r"\n+Poker", "\n\ufeffPoker", text).encode(),
        lambda text: ("My hands\n\n" + text.replace("\n", "\n\n")).encode(),
        lambda text: text.encode().replace(b'said, "', b'said, "\xff\xe9'),
        lambda text: "\n".join("Poker" + each for each in text.split("Poker")[:0:-1]).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, save):
    clean, saved = read(CASH).rows, read(save(CASH)).rows
    pd.testing.assert_frame_equal(clean, saved, check_categorical=False)


def test_hands_that_lie_across_two_blocks_of_a_file_are_whole(read, monkeypatch):
    clean = read(CASH)
    monkeypatch.setattr(sources, "_BLOCK", 1201)
    pd.testing.assert_frame_equal(read(CASH).rows, clean.rows)
    starts = [n for n, line in enumerate(CASH.split("\n"), 1) if line.startswith("PokerStars")]
    assert read(CASH).hands["line"].tolist() == starts


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("#201", "#101", "copy"),
        ("Hold'em No Limit", "Omaha Pot Limit", "other_game"),
        ("Hold'em No Limit", "Hold'em Limit", "other_game"),
        ("Hold'em No Limit", "6+ Hold'em No Limit", "other_game"),
        ("*** SUMMARY ***", "", "cut_short"),
        ("Total pot 290", "Total pot 291", "money_does_not_add_up"),
        ("collected 290", "collected 289", "money_does_not_add_up"),
        ("ann collected", "eve collected", "money_does_not_add_up"),
        ("(1500 in chips,", "(200 in chips,", "money_does_not_add_up"),
        ("to 250", "to 2,50", "unreadable"),
        ("2020/03/02", "2020/13/02", "unreadable"),
    ],
)
def test_a_bad_hand_is_left_out_with_its_reason_and_place(read, old, new, reason):
    histories = read(CASH + TOURNAMENT.replace(old, new))
    assert (len(histories.hands), histories.left_out) == (4, {reason: 1})
    assert f"hands.txt, line {CASH.count(chr(10)) + 1}: " in histories.examples[reason]


def test_a_hand_of_phh_is_settled_from_its_actions_and_cards(read):
    histories = read(SIDE_POTS, "one.phh")
    assert histories.rows["won"].tolist() == [6, 4, -10]
    assert histories.rows.loc[0, "pot"] == 23
    assert math.isnan(histories.rows.loc[0, "rake"])


def test_nothing_is_guessed_where_a_file_does_not_show_who_won(read):
    hidden = SIDE_POTS.replace("KsKd", "????")
    assert read(hidden + "winnings = [0, 0, 0]").rows["won"].isna().all()
    assert read(hidden + "winnings = [880, 0, 1400]").rows["won"].tolist() == [5.8, -10, 4]
    mucked = hidden.replace('"d db 3c",', '"d db 3c", "p2 sm"')
    assert read(mucked).rows["won"].tolist() == [6, -10, 4]
    # Without the stacks, nothing says for how much the two were all-in.
    rows = read(SIDE_POTS.replace("300, 1000, 5000", "inf, inf, inf")).rows
    assert rows["won"].isna().all()
    assert "do not show who won what in 1 hand" in summarize(rows).cautions[0]


def test_a_short_big_blind_is_called_in_full_unless_the_result_says_otherwise(read):
    checks = '"p1 cc", "p3 cc", '
    text = re.sub('("d db ..(....)?", ?)', rf"\1{checks}", SIDE_POTS.replace("cbr 5000", "cc"))
    text = text.replace('"p2 cc # a comment",', "").replace("300, 1000", "300, 70")
    assert read(text).rows["won"].tolist() == [1.7, -0.7, -1]
    assert read(text + "finishing_stacks = [440, 0, 4930]").rows["won"].tolist() == [
        1.4,
        -0.7,
        -0.7,
    ]


def test_heads_up_the_second_player_has_the_button_and_the_small_blind(read):
    fields = 'variant = "NT"\nantes = [0, 3]\nblinds_or_straddles = [1, 2]\n'
    rows = read(fields + 'starting_stacks = [50, 50]\nactions = ["p2 cbr 6", "p1 f"]').rows
    assert rows["won"].tolist() == [-2.5, 2.5]  # The big blind paid the ante too.
    equal = fields.replace("[1, 2]", "[2, 2]") + 'starting_stacks = [50, 50]\nactions = ["p1 f"]'
    assert read(equal).rows["player"].tolist() == ["p2", "p1"]  # Whoever acts first has it.


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"NT"', '"PO"', "other_game"),
        ('"d db 3c",', "", "cut_short"),
        ('"d db 3c",\n]\nplayers = ["ann", "bo", "cy"]\n', '"d d', "cut_short"),
        ("hand = 2", "finishing_stacks = [900, 1400, 4001]", "money_does_not_add_up"),
        ("hand = 2", "finishing_stacks = [900, 1000, 4000]", "money_does_not_add_up"),
        ("hand = 2", "finishing_stacks = [0, 2300, 4000]", "money_does_not_add_up"),
        ("cbr 5000", "cbr 5001", "money_does_not_add_up"),
        ('"p1 cc",', "", "money_does_not_add_up"),
        ("d db Js", "d db As", "unreadable"),
        ("[0, 0, 0]", "[0, 0]", "unreadable"),
        ("hand = 2", "hand = 1", "copy"),
    ],
)
def test_a_bad_hand_of_phh_costs_only_itself(read, old, new, reason):
    second = f"[2]\nhand = 2\n{SIDE_POTS}".replace(old, new)
    histories = read(f"[1]\nhand = 1\n{SIDE_POTS}{second}\n[3]\nhand = 3\n{SIDE_POTS}", "a.phhs")
    assert (len(histories.hands), histories.left_out) == (2, {reason: 1})


def test_single_hands_are_put_in_the_order_of_their_numbers(write):
    files = [write(f"{name}.phh", f"hand = {n}\n{SIDE_POTS}") for name, n in [("a", 10), ("b", 9)]]
    histories = read_hands(files)
    assert [histories.hand(index).number for index in range(2)] == ["9", "10"]


def test_folders_and_archives_are_read_and_any_hand_can_be_had_again(write, tmp_path):
    write("all/notes.txt", "Nothing here.")
    write("all/deep/cash.txt", CASH)
    with zipfile.ZipFile(tmp_path / "all/more.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner/t.TXT", CASH + TOURNAMENT)
        archive.writestr("picture.png", b"\x89PNG")
    told = []
    histories = read_hands(tmp_path / "all", progress=lambda *work: told.append(work))
    assert (len(histories.hands), histories.left_out) == (5, {"copy": 4})
    assert sorted(Path(name).name for name in histories.skipped) == ["notes.txt", "picture.png"]
    assert told[-1][0] == told[-1][1] > 0

    again = [histories.hand(index) for index in range(5)]
    maker = RowMaker()
    for hand in again:
        maker.add(hand)
    pd.testing.assert_frame_equal(maker.rows(), histories.rows)
    assert again[4].actions[-3] == (0, 3, "raise", 100, 250, 250)
    write("all/deep/cash.txt", TOURNAMENT + CASH)
    with pytest.raises(InputError, match="has changed since it was read"):
        histories.hand(0)


def test_a_damaged_file_in_a_folder_costs_only_itself(write, tmp_path):
    for name in ("a.png", "._cash.txt", "half.zip", "other site.txt"):
        write(f"all/{name}", "Nothing here.")
    with zipfile.ZipFile(file := tmp_path / "all/some.zip", "w") as archive:
        archive.writestr("ann.txt", TOURNAMENT)
        archive.writestr("cash.txt", CASH)
    file.write_bytes(file.read_bytes().replace(b"#201", b"#202"))
    histories = read_hands(tmp_path / "all")
    assert (len(histories.hands), histories.left_out) == (4, {"damaged_file": 2})
    assert "half.zip: it is damaged" in histories.examples["damaged_file"]
    assert [Path(name).name for name in histories.skipped] == ["other site.txt", "a.png"]
    assert "ann" not in read_hands(file, anonymous=True).examples["damaged_file"]


def test_what_cannot_be_read_is_refused_with_its_cause(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"reads PHH .* and PokerStars' English text"):
        read("***** Hand History for Game 1 *****\n$0.50/$1 NL Texas Hold'em")
    with pytest.raises(InputError, match=r"No hand can be used, of 1 found.*line 1: it has no sum"):
        read(CASH[:300])
    with pytest.raises(InputError, match=r"Cannot read .*absent.*No such file"):
        read_hands(tmp_path / "absent")
    with pytest.raises(InputError, match=r"Cannot read .*not a zip file"):
        read(b"PK", "broken.zip")
    with zipfile.ZipFile(tmp_path / "small.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("large.txt", CASH + " " * 10**6)
    monkeypatch.setattr(sources, "MAX_BYTES", 10**6)
    with pytest.raises(InputError, match="when unpacked"):
        read_hands(tmp_path / "small.zip")


@pytest.mark.parametrize("text", [CASH + TOURNAMENT, SIDE_POTS + "winnings = [900, 1400, 0]\n"])
def test_damaged_text_gives_hands_whose_money_adds_up_or_a_clear_error(text):
    rng, usable = random.Random(1), 0
    pieces = re.findall(r"\w+|\W", text)
    strays = [*pieces, "", "0", "-1", "9" * 400, "nan", "inf", "1e999", "٣", "²", "\0", "[]", "{}"]
    reader = sources.pokerstars.read_hand if "Poker" in text else sources.phh.read_hand
    hands = [re.findall(r"\w+|\W", each) for each in re.split("(?=PokerStars)", text) if each]
    for _ in range(3000):
        damaged = list(rng.choice(hands))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.choice([0, 1, 1, 1, 9])] = [
                rng.choice(strays[-rng.choice([12, 0]) :])
            ]
        with contextlib.suppress(InputError):
            hand = reader("".join(damaged))
            usable += 1
            if hand.winnings and not hand.cashed_out:
                rake = 0 if math.isnan(hand.rake) else hand.rake
                assert sum(hand.winnings) == pytest.approx(-rake, abs=1e-6)
    assert 100 < usable < 2900
