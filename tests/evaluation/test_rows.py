import pytest

from judgments import Choice, Noul, Score
from triage.errors import Refused
from triage.evaluation.rows import Row, read_rows

QUESTIONS = {
    "team": Choice("Which?", {"billing": None, "tech_support": None}),
    "is_urgent": Noul("Is this urgent?"),
    "mood": Score("How?", ["Calm", "Angry"]),
}
CLEAN = 'text,team,is_urgent,mood\n"Gebühr für März, bitte prüfen",billing,true,1\nHi,none,,0\n'
ROWS = [
    Row(
        "Gebühr für März, bitte prüfen",
        {"team": "billing", "team_applies": "true", "is_urgent": "true", "mood": "1"},
    ),
    Row("Hi", {"team_applies": "false", "mood": "0"}),
]


def read(tmp_path, content):
    path = tmp_path / "rows.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_rows(path, QUESTIONS)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("z;", "z,"),
        CLEAN.replace(",", "\t").replace("z\t", "z,"),
        f"Tickets, March\n\n{CLEAN},,,\n\n",
        CLEAN.replace("text,team,is_urgent", "Text , TEAM,Is urgent"),
        CLEAN.replace("billing,true,1", "Billing ,YES,1.0"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late_in_a_large_table(tmp_path, encoding):
    plain = f"{'Hello there. ' * 250},billing\n" * 70
    content = f"text,team\n{plain}Gebühr für März prüfen,billing\n".encode(encoding)
    assert read(tmp_path, content)[-1].state == "Gebühr für März prüfen"


def test_subject_and_body_make_one_state(tmp_path):
    (row,) = read(tmp_path, "subject,body,team\nExport,It fails.,Tech support\n")
    assert (row.state, row.answers["team"]) == ("Export\n\nIt fails.", "tech_support")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a header"),
        ("text,other\nHi,1\n", "no answers"),
        ("text,team\n\nHi,sales\n", "line 3: “sales” is not an answer to team"),
        ("text,team\nHi, there,billing\n", "line 2: it has more cells"),
        ('text,team\n"Hi,billing\nYo,billing\n', "line 2: unexpected end"),
        ("text,team,Team\nHi,billing,none\n", "two columns called “team”"),
        ("text,team\n ,billing\n", "line 2: the text is empty"),
    ],
)
def test_a_bad_table_names_its_fault(tmp_path, content, message):
    with pytest.raises(Refused, match=message):
        read(tmp_path, content)
