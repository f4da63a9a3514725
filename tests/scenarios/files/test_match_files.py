import zipfile

import pandas as pd
import pytest

from pokerlab.abm import InputError, Tournament
from pokerlab.scenarios.files import match_tables
from pokerlab.scenarios.files.match_files import read_matches

MATCHES = [("NA", "007"), ("José", "NA"), ("007", "José")]
CLEAN = "winner,loser\nNA,007\nJosé,NA\n007,José\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **named):
        (tmp_path / "results.csv").write_bytes(text.encode(encoding))
        return read_matches(tmp_path / "results.csv", named)

    return read


def pairs(found):
    names = found.names
    return [(names[a], names[b]) for a, b in zip(found.winners, found.losers, strict=True)]


def sided(header, *results):
    """`MATCHES`, won by the first, the second and the first, and then a draw."""
    players = ["NA,007", "NA,José", "007,José", "José,007"]
    return "\n".join([header, *map(",".join, zip(players, results, strict=True))])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,\n", ",\n")),
        "\ufeff" + CLEAN,
        "\nOur club, 2024\n\n" + CLEAN,
        '"Our club,\nspring",\n' + CLEAN,
        "Title\r\r" + CLEAN.replace("\n", "\r"),
        CLEAN.replace("NA\n", "NA,,,\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("winner,loser", "Winner Name,LOSER_NAME"),
        CLEAN.replace("José,", '"Jose\u0301\u00a0",'),
        CLEAN.replace("007,", "winner,loser\n007,"),
    ],
)
def test_an_ordinary_file_reads_like_a_clean_one(read, text):
    assert pairs(read(text)) == MATCHES


@pytest.mark.parametrize(
    "text",
    [
        sided("home_team,away_team,home_score,away_score", "10,9", "0,1", "1.5,-2", "2,2.0"),
        sided("HomeTeam,AwayTeam,FTHG,FTAG,FTR", "1,0,H", "0,1,A", "2,1,H", "0,0,D"),
        sided("Player 1,Player 2,Score 1,Score 2", "1,0", "0,1", "1½,½", "½,½"),
        sided("team_a,team_b,team_a_goals,team_b_goals", "1,0", "0,1", "1,0", "0,0"),
        sided("White,Black,Result", "1-0", "0–1", "1 - 0", "½-½"),
        sided("white,black,result", "10:9", "0-1", "1-0", "1/2-1/2"),
        sided("player1,player2,result", "1", "0", "1", "0.5"),
        sided("home,away,result", "1", "2", "1", "X"),
        sided("home,visitor,result", "H", "A", "home", "D"),
        sided("Team 1,Team 2,FT", "2-0", "0-1", "3-1", "0-0"),
        sided("player,opponent,outcome", "Win", "L", "won", "Draw"),
        sided("player_a,player_b,winner", "NA", "José", "007", "draw"),
        sided("player_a,player_b,result", "A", "B", "a", "tie"),
        sided("white_id,black_id,winner,outcome", "white,mate", "black,time", "white,x", "draw,x"),
        "winner,loser,draw\nNA,007,\nJosé,NA,no\n007,José,0\nNA,José,yes",
        "winner,loser,draw\nNA,007,0.0\nJosé,NA,0.0\n007,José,0.0\nNA,José,1.0",
        "winner,loser,winner_score,loser_score\nNA,007,2,0\nJosé,NA,,\n007,José,1,0\nNA,José,1,1",
        "winner,loser,draw,score\nNA,007,,2-0\nJosé,NA,,1-0\n007,José,,1-0\nNA,José,,1-1",
        "black,white,result\n007,NA,1-0\nJosé,NA,0-1\nJosé,007,1-0\nNA,007,½-½",
        "away,home,result\n007,NA,H\nJosé,NA,A\nJosé,007,H\nNA,007,D",
        "opponent,player,score\n007,NA,2-0\nJosé,NA,0-3\nJosé,007,2-1\nNA,007,0-0",
        "".join(
            f'[Event "Club"]\n[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n'
            f"1. e4 {{ [%clk 0:03:00] }} {result}\n\n"
            for white, black, result in [
                ("NA", "007", "1-0"),
                ("NA", "José", "0-1"),
                ("007", "José", "1-0"),
                ("José", "007", "1/2-1/2"),
            ]
        ),
    ],
)
def test_each_way_to_write_a_result_gives_the_same_matches(read, text):
    found = read(text)
    assert (pairs(found), found.left_out["draws"]) == (MATCHES, 1)


def test_options_name_other_columns(read):
    text = sided("Heim,Gast,Tore,Gegentore", "1,0", "0,1", "1,0", "0,0")
    named = {"first": "heim", "second": "Gast", "first_score": "Tore", "second_score": "Gegentore"}
    assert pairs(read(text, **named)) == MATCHES
    assert pairs(read(CLEAN, winner="loser", loser="winner")) == [(b, a) for a, b in MATCHES]


def test_scores_follow_their_players_when_the_sides_are_named_the_other_way_round(read):
    text = sided("home,away,home_score,away_score", "1,0", "0,1", "1,0", "0,0")
    assert pairs(read(text, first="away", second="home")) == MATCHES


def test_rows_without_a_winner_are_counted_by_their_reason(read):
    found = read("white,black,result\na,b,1-0\na,a,1-0\nc,b,*\na,b,\nd,b,½-½\n")
    assert found.left_out == {"draws": 1, "against_itself": 1, "no_result": 2, "byes": 0}
    assert found.names == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "named", "message"),
    [
        ("", {}, "It is empty"),
        ("winner,loser\n", {}, "no matches"),
        ("winner,loser\na,a\n", {}, "No row has two different players"),
        ("who;whom\na;b\n", {}, "columns 'who', 'whom'. Name them: --winner"),
        ("home,away\na,b\n", {}, "Cannot tell who played and who won"),
        (CLEAN, {"winner": "winer"}, "Unknown column 'winer'. Did you mean 'winner'"),
        (CLEAN, {"winner": "loser", "loser": "loser"}, "named for two things"),
        ("winner,loser,x\na,b,1\n", {"first_score": "x"}, "Cannot tell"),
        ("winner,loser,Winner\na,b,c\n", {}, "Two columns are called"),
        ("Title\nwinner,loser\n\na,b\nc,\n", {}, "Row 5 has loser = ''"),
        ("winner,loser\nLee, Ann,Bo\n", {}, "line 2, saw 3. A name that holds the separator"),
        ("white,black,result\na,b,1-0\na,b,01-Jan\n", {}, "Row 3 has result = '01-Jan'"),
        ("home,away,result\na,b,1\na,b,0\na,b,2\n", {}, "Row 3 .* in one way"),
        ("player1,player2,winner\nx,y,x\nx,y,z\n", {}, "Row 3 has winner = 'z'"),
        ("home,away,home_score,away_score\na,b,1,\n", {}, "Row 2 has home_score = '1' and"),
        ("home;away;home_score;away_score\na;b;1,200;900\n", {}, "Row 2 has home_score = '1,200'"),
        ("away,home,score\na,b,3-1\n", {}, "Row 2 .* Whose score comes first"),
        ("away,home,result\na,b,W\n", {}, "Row 2 .* Whose score comes first"),
        ("black,white,score\na,b,34-30\n", {}, "Row 2 .* Whose score comes first"),
        ("winner,loser,draw\na,b,ja\n", {}, "Row 2 has draw = 'ja'"),
        ('"Two\nlines"\nwinner,loser\na,\n', {}, "Row 3 has loser = ''"),
        ('winner,loser\na,"b\nc,d\n', {}, "pair of quotes"),
        ("winner,loser\na,a\0", {}, "not text"),
        ("winner,loser\na,bye", {}, "No row has two different players"),
        ("PK\x03\x04", {}, "no workbook"),
        ("home,away,hg,ag,winner\nx,y,1,0,x\nx,y,1,1,y\n", {}, "Row 3 .* disagree on who won"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_column_or_row(read, text, named, message):
    with pytest.raises(InputError, match=f"results.csv: .*{message}"):
        read(text, **named)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_what_a_spreadsheet_saves_keeps_its_accents(read, encoding):
    assert pairs(read(CLEAN, encoding)) == MATCHES
    chess = "white;black;result\nZoë;Müller;1-0\n" + "a;b;½-½\n" * 50
    assert pairs(read(chess, encoding)) == [("Zoë", "Müller")]


def test_utf_8_is_never_taken_for_another_encoding_that_also_fits(read):
    assert pairs(read("winner,loser\nв😀b★,9bXü\n")) == [("в😀b★", "9bXü")]


def workbook(path, **sheets):
    """Writes the least that is an OpenDocument spreadsheet."""

    def cell(value):
        if isinstance(value, str):
            inside = f'office:value-type="string"><text:p>{value}</text:p>'
        else:
            inside = f'office:value-type="float" office:value="{value}">'
        return f"<table:table-cell {inside}</table:table-cell>"

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:spreadsheet>{tables}</office:spreadsheet>")
    return path


def test_a_workbook_is_read_from_its_one_sheet_of_matches(tmp_path):
    rows = [["Our club"], ["home", "away", "hg", "ag"], ["José", 7, 2, 0], ["NA", 7, 0, 1.5]]
    file = workbook(tmp_path / "club.ods", notes=[["Members"], ["José"]], spring=rows)
    assert pairs(read_matches(file, {})) == [("José", "7"), ("7", "NA")]
    with pytest.raises(InputError, match="'spring' and 'autumn' both have matches"):
        read_matches(workbook(file, spring=rows, autumn=rows), {})


@pytest.mark.parametrize(
    ("header", "played", "unplayed", "reason"),
    [
        ("white,black,result", "1-0", ["c,BYE,1-0", "(bye),c,+", "c,?,1-0", "TBD,c,"], "byes"),
        (
            "white,black,result",
            "1-0",
            ["c,d,+ - -", "c,d,-/+", "c,d,0-0", "c,d,1F-0F"],
            "no_result",
        ),
        ("winner,loser,score", "6-3 2-1 RET", ["c,d,W/O", "c,d,6-3 DEF"], "no_result"),
        ("winner,loser,comment", "Time forfeit", ["c,d,Walkover", "c,d,Awarded"], "no_result"),
        ("winner,loser,note", "x", ["c,d,cancelled"], "no_result"),
        ("winner,loser,forfeit", "no", ["c,d,yes", "c,d,1.0"], "no_result"),
        ("p1,p2,p1_score,p2_score", "1,-1", ["c,d,0,-1", "c,d,-1,-1", "c,d,W,DQ"], "no_result"),
        ("home,away,score", "2-0", ["c,d,3-0 (forfeit)", "c,d,Postponed"], "no_result"),
    ],
)
def test_a_match_that_was_not_played_is_counted_and_is_no_win(
    read, header, played, unplayed, reason
):
    found = read("\n".join([header, f"a,b,{played}", *unplayed]))
    assert (pairs(found), found.names) == ([("a", "b")], ["a", "b"])
    assert found.left_out[reason] == sum(found.left_out.values()) == len(unplayed)


def test_a_player_may_have_a_name_that_is_a_word_for_a_walkover(read):
    assert pairs(read("p1,p2,winner\nWo,Def,Wo\nWo,Def,Def")) == [("Wo", "Def"), ("Def", "Wo")]


def test_ids_tell_namesakes_apart_and_follow_a_change_of_name(read):
    text = "winner_id,winner_name,loser_id,loser_name\n1,Sam,3,B.\n3,Bo,2,Sam\n1,Sam,2,Sam\n,Cy,,Bo"
    expected = [("Sam (1)", "Bo"), ("Bo", "Sam (2)"), ("Sam (1)", "Sam (2)"), ("Cy", "Bo")]
    assert pairs(read(text)) == expected
    text = "p1_id,p1_name,p2_id,p2_name,winner_id\n1,Sam,2,Sam,2"
    assert pairs(read(text)) == [("Sam (2)", "Sam (1)")]


def test_the_options_say_whose_score_comes_first(read):
    text = "away,home,score\na,b,3-1"
    assert pairs(read(text, first="away", second="home")) == [("a", "b")]
    assert pairs(read(text, first="home", second="away")) == [("b", "a")]
    assert pairs(read("black,white,result\na,b,1-0", first="black", second="white")) == [("b", "a")]


def test_a_file_past_a_limit_is_refused_before_it_is_parsed(read, monkeypatch, tmp_path):
    monkeypatch.setattr(match_tables, "MAX_ROWS", 3)
    assert pairs(read(CLEAN)) == pairs(read(CLEAN.strip())) == MATCHES
    with pytest.raises(InputError, match="4 rows, and the limit is 3"):
        read("no,header\n" * 5)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(match_tables.MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than 500 MB"):
        read_matches(tmp_path / "huge.csv", {})


def test_a_frame_of_numbers_with_gaps_reads_as_its_file_would():
    frame = pd.DataFrame({"p1": [1, 2, 3], "p2": [2, 1, 1], "winner": [2, None, 3]}, index=[7] * 3)
    found = read_matches(frame, {})
    assert (pairs(found), found.left_out["no_result"]) == ([("2", "1"), ("3", "1")], 1)


def test_a_frames_three_decimals_are_not_taken_for_thousands():
    frame = pd.DataFrame({"p1": ["a"], "p2": ["b"], "p1_score": [1.125], "p2_score": [1.25]})
    assert pairs(read_matches(frame, {})) == [("b", "a")]


def test_a_tournaments_table_gives_the_matches_that_were_played(read):
    model = Tournament(players=8, stack=200, rng=1)
    model.step()
    next(player for player in model.agents if player.alive).remove()
    model.run_model()
    table = model.datacollector.get_table_dataframe("matches")
    played = table[table["ending"] != "forfeit"]
    losers = played["player_a"] + played["player_b"] - played["winner"]
    expected = [(str(a), str(b)) for a, b in zip(played["winner"], losers, strict=True)]
    assert len(expected) == 6
    assert pairs(read_matches(table, {})) == pairs(read(table.to_csv())) == expected
