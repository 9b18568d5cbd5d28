import io
import zipfile
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matches.results import judge
from tests.transfer.files import CASES, bgg, bgg_play, bgstats, seat, workbook
from transfer import readers
from transfer.readers import plays, tables, workbooks
from transfer.readers.dates import parse_date
from transfer.readers.plays import Options
from transfer.readers.scoring import propose, settle


def read(*files, **options):
    return readers.read([("f", data.encode() if isinstance(data, str) else data) for data in files], Options(**options))


def results(reading):
    """Each play as {name: what is known of their result}."""
    assert not reading.problems
    assert not reading.questions
    return [
        {
            s.role if s.player is None else reading.people[s.player].name: (
                s.score if s.score is not None else s.place or s.outcome
            )
            for s in play.record.seats
        }
        for play in reading.plays
    ]


def verdicts(reading):
    """For a file of one game: each play's scoring or the reason why it is unrated, and its places."""
    records = [play.record for play in reading.plays]
    rules = reading.titles[0].rules or propose(records)
    for record in records:
        record.scoring = settle(record, rules)
    return [(v.unrated or v.scoring, [side.place for side in v.sides]) for v in (judge(x, rules) for x in records)]


def problems(reading):
    return [f"{problem.row}: {problem.phrase}" for problem in reading.problems]


@pytest.mark.parametrize(
    "text",
    [
        "Date|Game|Ann|Bo\r2024-03-04|Azul|61|40",
        "sep=;\nДата;Игра;Ann;Bo\n4 марта 2024 г.;Azul;61,0;40",
        "Our results, 2024\nExported:,2024-05-01\n\nDate,Game,Ann,Bo,Total\n45355,Azul,6.1e1,40,101\nTotal,,61,40,101",
        "Date,Game,Ann,Bo,,Player,Wins\n2024-03-04,Azul,61,40,,Ann,1\n,,,,,Bo,0",
        "Date,Game,Ann,,Bo\n2024-03-04,Azul,60+1+,,40",
        "Date,Game,Ann,Bo,Cy\n2024-03-04,Azul,61,40,-",
        "Date,Game,Player,Cards,Tiles,Points\n2024-03-04,Azul,Ann,1,2,61\n,,Bo,2,1,40",
        "Game #,Date,Title,Name,Total\n7.0,2024-03-04,Azul,Ann,61.0\n7,2024-03-04,AZUL,Bo,40",
        "Score 2,Player 2,Score 1,Player 1,Game,Date\n40,Bo,61,Ann,Azul,2024-03-04",
        "Date,Game,Player,Score,Player,Score\n2024-03-04,Azul,Ann,61,Bo,40",
        "Date,Game,Winner,Loser,Loser Score,Winner Score\n2024-03-04,Azul,Ann,Bo,40,61",
        "Date,Game,Place,Ann,Bo,Winner\n2024-03-04,Azul,The pub,61,40,Ann",
        workbook(About=[["Read me"]], Log=[["Date", "Game", "Ann", "Bo"], [date(2024, 3, 4), "Azul", 61, 40.0]]),
    ],
)
def test_one_session_however_it_is_laid_out(text):
    reading = read(text)
    assert results(reading) == [{"Ann": 61, "Bo": 40}]
    assert reading.plays[0].record.played_at == datetime(2024, 3, 4, 12, tzinfo=UTC)
    assert [title.name for title in reading.titles] == ["Azul"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_encoding_changes_neither_names_nor_identity(encoding):
    text = (CASES / "russian-excel.csv").read_bytes().decode("cp1251")
    reading = read(text.encode(encoding))
    assert [person.name for person in reading.people] == ["Аня", "Борис", "Семён", "Даша"]
    assert [play.keys for play in reading.plays] == [play.keys for play in read(text.replace(";", "\t")).plays]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2025/2/2", "2025-02-02"),
        ("9-May-2014", "2014-05-09"),
        ("2/3/23", "2023-03-02"),
        ("Monday, March 4th, 2024 7:30 PM", "2024-03-04T19:30:00"),
        ("2024-03-04T19:30:00Z", "2024-03-04T19:30:00+00:00"),
        ("2024-03-04 00:30:15.5+05:30", "2024-03-04T00:30:15.500000+05:30"),
        ("2024年3月4日", "2024-03-04"),
        ("45355.75", "2024-03-04T18:00:00"),
        ("2020-10-26_22-24-26", "2020-10-26T22:24:26"),
        ("31/02/2024", None),
        ("4 March", None),
        ("0000-00-00", None),
    ],
)
def test_date_spellings(text, expected):
    moment = parse_date(text, "dmy")
    assert (moment and moment.isoformat()) == expected


def test_times_are_club_time():
    reading = read(
        "Date,Time,Game,Ann,Bo\n2024-07-04,19:30,Go,50,40\n2024-07-05,,Go,5,4", zone=ZoneInfo("Europe/Paris")
    )
    assert [play.record.played_at.astimezone(UTC).hour for play in reading.plays] == [17, 10]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [('"31,900",47.5', [31900, 47.5]), ('"31,900","47,5"', [31.9, 47.5]), ('1.234,"1.234,5"', [1234, 1234.5])],
)
def test_other_cells_show_the_decimal_mark(cells, expected):
    assert list(results(read(f"Date,Game,Ann,Bo\n2024-03-04,Go,{cells}"))[0].values()) == expected


@pytest.mark.parametrize(
    ("text", "option", "answer", "expected"),
    [
        ('Date,Game,Ann,Bo\n2024-03-04,Go,"31,900",800', "decimal_mark", "point", {"Ann": 31900, "Bo": 800}),
        ("Date,Game,Ann,Bo\n2024-03-04,Go,1,2f", "scoring", "places", {"Ann": 1, "Bo": 2}),
        ("Date,Game,Ann,Bo\n03.04.2024,Go,9,8", "date_order", "mdy", {"Ann": 9, "Bo": 8}),
        ("Game,Ann,Bo\nGo,9,8", "date", "2024-03-04", {"Ann": 9, "Bo": 8}),
        ("Date,Ann,Bo\n2024-03-04,W,L", "game", "Go", {"Ann": "win", "Bo": "loss"}),
        ("Date,Game,Name,Score,VP\n2024-03-04,Go,Ann,9,8", "column", [("score", "vp")], {"Ann": 8}),
        (
            "Tarih,Oyun,Oyuncu,Puan,Sıra\n2024-03-04,Go,Ann,9,1",
            "column",
            [("played_at", "Tarih"), ("game", "Oyun"), ("player", "#3"), ("score", "Puan")],
            {"Ann": 9},
        ),
        (
            workbook(
                Old=[["Date", "Game", "Cy", "Bo"], [45354, "Go", 9, 8]],
                New=[["Date", "Game", "Ann", "Bo"], [45355, "Go", 1.234, 8]],
            ),
            "sheet",
            ["New"],
            {"Ann": 1.234, "Bo": 8},
        ),
    ],
)
def test_what_is_unclear_is_asked(text, option, answer, expected):
    assert option in [question.option for question in read(text).questions]
    assert results(read(text, **{option: answer})) == [expected]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Date,Game,Ann,Bo\n13/1/2024,Go,9,8\n1/13/2024,Go,9,8", "3: “1/13/2024” has its day and month"),
        ("Date,Game,Ann,Bo\n2024-03-04,Go,9,8\n2024-03-04,Go,#REF!,8", "3: “#REF!” is not a score"),
        ("Date,Game,Ann,Bo\n2024-03-04,Go,47,5,8", "2: “8” stands in a column with no header"),
        ("Date,Game,Ann,Bo\n2024-03-04,Go,9,8\n,,9,8", "3: The last row has no date"),
        ("Date,Game,Player,Score\n2024-03-04,Go,,8", "2: The result “8” has no player"),
        ("Date,Game,Ann,Bo,Winner\n2024-03-04,Go,9,8,Cy", "2: The winner “Cy”"),
        ("session,date,game,player,score\n1,2024-03-04,Go,Ann,9\n1,2024-03-04,Og,Bo,8", "3: Session “1” has another"),
        ('Date,Game,Ann,Bo\n2024-03-04,"Go,9,8', "0: Row 2 has a quotation mark"),
        (workbook(Log=[["Date", "Game", "Ann", "Bo"], [45355, "Go", 9, 8], [45355, "Go", "=C2", 8]]), "3: “C2”"),
        (
            workbook(Log=[[], ["Date", "Game", "Ann", "Bo"], [45355, "Go", 9, 8], [45355, "Go", "#DIV/0!", 8]]),
            "4: “#DIV/0!”",
        ),
        (workbook(Log=[["Date"], *[[]] * 20_000, [None] * 1900 + [1]]), "0: A sheet can have at most"),
        ("Date,Game,Ann,Bo", "0: There are no plays"),
        ("", "0: It is empty"),
        (b"PK\x03\x04 and no more", "0: It is damaged"),
        (bytes(range(256)) * 9, "0: It is not a file that can be read"),
        ('{"plays": [', "0: It is cut short"),
        ("[{}]", "0: It is not a BG Stats backup"),
        ("<errors><error><message>Rate limit</message></error></errors>", "“Rate limit”"),
        ('<!DOCTYPE p [<!ENTITY a "b">]><plays>&a;</plays>', "0: It is not a whole page"),
    ],
)
def test_problems_name_the_row_and_the_cause(text, problem):
    assert any(problem in each for each in problems(read(text)))


def test_names_under_an_unknown_header_are_not_mistaken_for_a_column_per_player():
    text = "Date,Joueur,Pointage,Tours\n2024-03-04,Ann,61,9\n2024-03-04,Bo,40,9"
    assert {question.option for question in read(text, game="Go").questions} == {"column"}


def test_limits(monkeypatch):
    text = "Date,Game,Ann,Bo\n" + "2024-03-04,Go,9,8\n" * 5
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big", b"0" * 1000)
    for module, limit, data, words in [
        (plays, "MAX_BYTES", text, "MB of files"),
        (plays, "MAX_PLAYS", text, "at most 4 sessions"),
        (tables, "MAX_ROWS", text, "at most 4 rows"),
        (workbooks, "MAX_UNPACKED", packed.getvalue(), "unpacks"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, 4)
            assert words in problems(read(data))[0]


def test_session_numbers_may_start_afresh_each_day():
    rows = [f"1,2024-03-0{day},Go,{name},{day}0" for day in (4, 5) for name in ("Ann", "Bo")]
    assert len(results(read("\n".join(["Match,Date,Game,Player,Score", *rows])))) == 2


def test_tables_must_divide_evenly():
    text = "Date,Game,Player,Score\n" + "".join(f"2024-03-04,Go,{name},50\n" for name in "ABCDE")
    assert "do not divide into tables of 2" in problems(read(text, table_size="2"))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Winner,2nd,3rd\nAnn,Bo,Cy", ("places", [1, 2, 3])),
        ("Winner,Win Score,2nd Place,2nd Score\nAnn,10,Bo,10", ("highest", [1, 2])),
        ("Player,Score,Place\nAnn,10,1\nBo,30,2", ("lowest", [1, 2])),
        ("Player,Score,Place\nAnn,20,1\nBo,30,2\nCy,10,3", ("places", [1, 2, 3])),
        ("Player,Winner\nAnn,\nBo,x", ("outcome", [2, 1])),
        ("Winner,Loser,Result\nAnn,Bo,½-½", ("outcome", [1, 1])),
        ("Winner,Loser,Score\nAnn,Bo,3-1", ("outcome", [1, 2])),
        ("Max,N,P,Winner,Winning Score\n30,20,10,Max,30", ("highest", [1, 2, 3])),
        ("P01,P02,P03,Min,Max\n30,,20,20,30", ("highest", [1, 2])),
        ("Winner,Loser,Draw\nAnn,Bo,yes", ("outcome", [1, 1])),
        ("Winner 1,Winner 2,Loser 1,Loser 2\nAnn,Bo,Cy,Dee", ("outcome", [1, 2])),
        ("Ann,Bo\n0,0", ("highest", [1, 1])),
    ],
)
def test_what_a_sheet_bears_out(text, expected):
    header, body = text.split("\n", 1)
    dated = f"Date,{header}\n" + "\n".join(f"2024-03-04,{row}" for row in body.split("\n"))
    assert verdicts(read(dated, game="Go")) == [expected]


TEAMS = [seat(1, "", True, team="0"), seat(2, "", True, team="0"), seat(3, team="1")]


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        ([seat(1, "5--3", True), seat(2, "7")], ("highest", [1, 2])),
        ([seat(1, "7"), seat(2, "7", True), seat(3, "1")], ("highest", [2, 1, 3])),
        ([seat(1, "5", True), seat(2, "7")], ("outcome", [1, 2])),
        ([seat(1, rank=5), seat(2, None, True, rank=1), seat(3, rank=2)], ("places", [3, 1, 2])),
        ([seat(1, "9"), seat(2, "", True)], ("outcome", [2, 1])),
        ([seat(1, "0"), seat(2, "0")], ("no_result", [None, None])),
        ([seat(1, "", True), seat(2, "", True)], ("all_won", [1, 1])),
        ([seat(1, "9", True), seat(9, "5"), seat(9, "3")], ("too_few", [1, 2, 3])),
        ([seat(1, "9", True), seat(2, "5", metaData='{"isNpc": 1}')], ("too_few", [1, 2])),
        ({"playerScores": [seat(1, "5", True), seat(2, "7")], "scoringSetting": 2}, ("lowest", [1, 2])),
        ({"playerScores": [seat(1, "9", True), seat(2, "7")], "scoringSetting": 3}, ("outcome", [1, 2])),
        ({"playerScores": [seat(1), seat(2)], "scoringSetting": 5}, ("cooperative", [None, None])),
        ({"playerScores": [seat(1, "9"), seat(2, "7")], "scoringSetting": 8}, ("friendly", [1, 2])),
        ({"playerScores": [seat(1, "9"), seat(2, "7")], "ignored": True}, ("friendly", [1, 2])),
        ({"playerScores": TEAMS, "usesTeams": True}, ("outcome", [1, 2])),
        ({"playerScores": TEAMS}, ("outcome", [1, 1, 3])),
        ({"playerScores": TEAMS[:2], "usesTeams": True}, ("cooperative", [None])),
    ],
)
def test_bgstats_plays(play, expected):
    assert verdicts(read(bgstats(play))) == [expected]


def test_bgstats_names_and_comments():
    play = {"playerScores": [seat(1, "1"), seat(5, "2")], "comments": "Private"}
    data = bgstats(play, [seat(9)], players=[{"id": 5, "name": "ann"}])
    reading = read(data)
    assert results(reading) == [{"Ann": 1, "ann (2)": 2}]
    assert [title.name for title in reading.titles] == ["Azul"]
    assert [remark.row for remark in reading.skipped] == [2]
    assert (reading.plays[0].record.notes, read(data, comments=True).plays[0].record.notes) == ("", "Private")


def test_bgg_pages():
    newer = bgg(bgg_play(4, ("Annie", "ann", 5, 1), ("Bo", "", 9, 0)), bgg_play(3), total=250)
    older = bgg(
        bgg_play(2, ("Ann", "ANN", 1, 1), ("Anonymous player", "", 3, 0), ("Bo", "bo", 2, 0)),
        bgg_play(1, ("Ann", "ann", "5 stars", 1), ("Ann", "", 3, 0)),
        page=2,
    )
    reading = read(older, newer)
    assert results(reading) == [{"Ann": "win", "Ann (2)": "loss"}, {"Ann": 1, "guest": 3, "Bo": 2}, {"Ann": 5, "Bo": 9}]
    assert len(reading.people) == 3
    assert "5 stars" in reading.plays[0].record.notes
    assert [scoring for scoring, _ in verdicts(reading)] == ["outcome", "lowest", "lowest"]
    assert len(reading.skipped) == 1
    assert "250" in str(reading.notices[0].phrase)


SAMPLES = [
    *(path.read_bytes() for path in sorted(CASES.glob("*sv"))),
    bgstats({"playerScores": TEAMS, "usesTeams": True}, [seat(1, "9", True), seat(2, "7", rank=2)]),
    bgg(bgg_play(1, ("Ann", "ann", 5, 1), ("Bo", "", 9, 0))),
    workbook(Log=[["Date", "Game", "Ann", "Bo"], [45355, "Go", 9, 8]]),
]
PIECES = st.sampled_from([b",", b"\n", b'"', b"null", b"[]", b"-1", b"1e99", b"\\ud800", "²".encode()])


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SAMPLES), st.integers(0, 5000), st.integers(0, 12), PIECES | st.binary(max_size=4))
def test_a_mutated_file_is_read_or_explained(data, start, length, piece):
    start %= len(data)
    reading = read(data[:start] + piece + data[start + length :])
    said = [*reading.problems, *reading.skipped, *(question.remark for question in reading.questions)]
    assert all(str(remark.phrase) for remark in said)
    assert reading.plays or said


def dated(text):
    header, *rows = text.split("|")
    return "\n".join([f"Date,{header}", *(f"2024-03-{day:02},{row}" for day, row in enumerate(rows, 13))])


@pytest.mark.parametrize(
    ("text", "option", "words"),
    [
        ("Ann,Bo,Cy|61,47,108|40,66,106", "column", "worked out from the others"),
        ("Ann,Bo,Cy|61,47,31|40,66,32|50,51,33", "column", "only counts up"),
        ("Ann,Bo,Cy|61,47,2|40,66,1|50,51,4", "column", "another scale"),
        ("Ann,Bo,Generations|61,47,50", "column", "looks like no name"),
        ("Spieler,Punkte,Karten|Ann,61,50|Bo,47,52", "column", "If it is players' names"),
        ("Player,Score|Ann,21-15|Bo,9-21", "column", "of which side"),
        ("Player 1,Player 2,Winner|Ann,Bo,0|Bo,Cy,1", "column", "of which side"),
        ("Player 1,Player 2,Player 3,Player 4,Score 1,Score 2|A,B,C,D,10,4", "column", "Whose results"),
        ("Winner,Partner,Loser 1,Loser 2|Ann,Bo,Cy,Di|Bo,Cy,Ann,Di", "column", "“Partner” seems to hold"),
        ("Player,Opponent 1,Opponent 2,Result|Ann,Bo,Cy,L", "column", "differ in size"),
        ("Ann,Bo|1,3|2,3|4,3|4,9|7,9|8,12", "column", "running total"),
        ("Ann,Bo,Winner|61,47,Ann|40,66,Ann", "trust", "1 of 2"),
        ("Ann,Bo,Cy|61,47,0|0,66,50|44,0,70", "zero", "What does a 0 mean"),
        ("Winner,Loser|Ann,Guest", "guest", "Guest"),
    ],
)
def test_what_the_cells_do_not_bear_out_is_asked(text, option, words):
    asked = {(each.option, str(each.remark.phrase)) for each in read(dated(text), game="Go").questions}
    assert any(each == option and words in phrase for each, phrase in asked), asked


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Ann,Bo,Cy|61,47,0", {"zero": "absent"}, {"Ann": 61, "Bo": 47}),
        ("Player 1,Player 2,Score|Ann,Bo,6-3 4-6 7-5", {}, {"Ann": 2, "Bo": 1}),
        ("White,Black,Winner|Ann,Bo,black", {}, {"Ann": "", "Bo": "win"}),
        ("White,Black,Result|Ann,Bo,1/2-1/2", {}, {"Ann": "draw", "Bo": "draw"}),
        ("Player 1,Player 2,Winner,Score|Ann,Bo,Bo,21-15", {}, {"Ann": 15, "Bo": 21}),
        ("East,West,East Score,West Score|Ann,Bo,30,20", {}, {"Ann": 30, "Bo": 20}),
        ('Players|"Ann 61, Bo (47)"', {"names_in_a_cell": "apart"}, {"Ann": 61, "Bo": 47}),
        ('Player,Score|"Stone, Eve",61', {}, {"Stone, Eve": 61}),
        (
            "Ann,Bo,Cy|61,47,9",
            {"column": [("played_at", "Date"), ("results", "Cy")], "only_named_columns": True},
            {"Cy": 9},
        ),
    ],
)
def test_further_ways_to_write_a_result(text, options, expected):
    assert results(read(dated(text), game="Go", **options)) == [expected]


def test_a_row_for_each_player_and_a_column_for_each_session():
    text = "Player,2024-03-04,2024-03-11,Total\nAnn,10,20,30\nBo,30,5,35"
    assert [question.option for question in read(text, game="Go").questions] == ["sessions_in"]
    assert results(read(text, game="Go", sessions_in="columns")) == [{"Ann": 10, "Bo": 30}, {"Ann": 20, "Bo": 5}]


def test_where_the_winner_and_the_scores_disagree_the_answer_decides():
    text = dated("Ann,Bo,Winner|61,47,Ann|62,47,Ann|40,66,Ann")
    assert verdicts(read(text, game="Go", trust="winner"))[-1] == ("outcome", [1, 2])
    assert verdicts(read(text, game="Go", trust="scores"))[-1] == ("highest", [2, 1])


def test_a_bad_row_takes_its_whole_session_out_and_all_are_listed():
    rows = [f"{n},2024-03-04,Go,Ann,9\n{n},2024-03-04,Go,Bo,{'lots' if n else 8}" for n in range(150)]
    text = "\n".join(["Session,Date,Game,Player,Score", *rows])
    assert len(read(text).problems) == 149
    skipping = read(text, skip_bad_rows=True)
    assert (results(skipping), len(skipping.skipped)) == ([{"Ann": 9, "Bo": 8}], 149)


def test_the_rows_under_a_second_header_are_not_read_by_the_first():
    reading = read("Date,Ann,Bo\n2024-03-04,9,8\nDate,Cy,Dee\n2024-03-05,7,6", game="Go", skip_bad_rows=True)
    assert results(reading) == [{"Ann": 9, "Bo": 8}]


A, B = "2024-03-04", "2024-03-11"
SKIP = {"skip_bad_rows": True}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (f"Date,Player,Score|{A},Ann,10|{A},Bo,8|4 Marhc,Cy,20||{B},Ann,9|{B},Bo,7", SKIP, [{"Ann": 9, "Bo": 7}]),
        (f"Date,Ann,Bo|{A},10,8||,Bo,Cy|{B},10,2", SKIP, [{"Ann": 10, "Bo": 8}]),
        (f"Date,Player 1,Player 2,Winner,Winner Score|{A},Ann,Bo,,10", SKIP, []),
        (f'Date,Players|{A},"Ann 10, Bo DNF"', SKIP | {"names_in_a_cell": "apart"}, []),
        (f"Date,Home,Away,Result|{A},Ann,Bo,3-2 (0-2)|{B},Ann,Bo,1-1 (3-4)", SKIP, [{"Ann": 3, "Bo": 2}]),
        (f"Date,Home,Away,Result|{A},Ann,Bo,X", {}, [{"Ann": "draw", "Bo": "draw"}]),
        (
            f"Date,White,Black,Result|{A},Ann,Bo,B+3.5|{B},Ann,Bo,W",
            {},
            [{"Ann": "loss", "Bo": "win"}, {"Ann": "win", "Bo": "loss"}],
        ),
        (f"Date,Winner,Loser|{A},Draw,Ann", SKIP, []),
        (
            f"Date,Winner,Players|{A},Bo,Ann > Bo|{B},Bo,Bo > Ann",
            SKIP | {"names_in_a_cell": "ranked"},
            [{"Bo": 1, "Ann": 2}],
        ),
        (
            f"Date,Name,Partner,Opponent 1,Opponent 2,Result|{A},Ann,Bo,Cy,Di,W",
            {"column": [("player:1", "Partner")]},
            [{"Ann": "win", "Bo": "win", "Cy": "loss", "Di": "loss"}],
        ),
        (f"Date,Player A,Player B,Winner|{A},Ann,Bo,B", {}, [{"Ann": "", "Bo": "win"}]),
        (f"Date,Ann,Bo,Cy|{A},0.0,7.0,5.0", {"zero": "absent"}, [{"Bo": 7, "Cy": 5}]),
        (f"Date,Ann,Bo,,Cy,Host|{A},10,8,,19,Ann", {}, [{"Ann": 10, "Bo": 8, "Cy": 19}]),
        (f"Date,Player,Score|{A},Ann,10|{A},Bo,8|{A},Total,18", {}, [{"Ann": 10, "Bo": 8}]),
        ("Game,Ann,Bo|High Score,20,30|Go,5,9", {}, [{"Ann": 20, "Bo": 30}, {"Ann": 5, "Bo": 9}]),
        (
            "Ann,Bo|10,8|15,19|30,22|55,49|18.3,16.3",
            {},
            [{"Ann": 10, "Bo": 8}, {"Ann": 15, "Bo": 19}, {"Ann": 30, "Bo": 22}],
        ),
        (
            "Time,Date,Table,Player,Score|"
            + "|".join(f"{h}:00,{A},1,{n},{h}" for h, n in zip((18, 18, 20, 20), "ABCD")),
            {},
            [{"A": 18, "B": 18}, {"C": 20, "D": 20}],
        ),
        (
            f"Date,Player,Opponent,Result|{A},Ann,Bo,W|{A},Bo,Ann,L",
            {"column": [("ignore", "Opponent")]},
            [{"Ann": "win", "Bo": "loss"}],
        ),
    ],
)
def test_sheets_that_invite_a_misreading(text, options, expected):
    assert results(read(text.replace("|", "\n"), game="Go", date=A, **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "option"),
    [
        (f"Date,Player,Opponent,Result|{A},Ann,Bo,W|{A},Bo,Ann,L", {}, "column"),
        ("Date,Ann,Bo|31-04-24,50,40|20-03-24,50,40|27-03-24,50,40", {}, "date_order"),
        ("A,B,C,D|1,2.5,2.5,4|2,2,2,4|2.5,2.5,2.5,2.5", {}, "scoring"),
        ("Winner,Loser|Guest,?", {"guest": ["Guest"]}, "guest"),
        ('Team 1,Team 2,Result|"Ann, Bo","Cy, Di",W', {}, "names_in_a_cell"),
    ],
)
def test_sheets_that_invite_a_guess(text, options, option):
    assert [each.option for each in read(text.replace("|", "\n"), game="Go", date=A, **options).questions] == [option]


def test_games_may_be_named_by_years_and_two_tabs_may_hold_the_same_result():
    assert [each.name for each in read(f"Date,Game,Ann,Bo\n{A},1830,9,8\n{B},1846,9,8").titles] == ["1830", "1846"]
    tab = [["Winner", "Loser"], ["Ann", "Bo"]]
    reading = read(workbook(March=tab, April=tab), sheet=["March", "April"], game="Go", date=A)
    assert len({play.keys for play in reading.plays}) == 2
