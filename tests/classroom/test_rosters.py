import pytest

import k8slab
from k8slab.classroom.rosters.roster import read_roster
from tests.classroom.course import ROSTERS

CANVAS = [("U1001", "Alpha, Ann"), ("U1002", "Li, Wei")]
# Each file, and its platform and class; or what its error says.
EXPECTED = {
    "blackboard.xls": ("Blackboard", [("001001", "Ann Alpha"), ("001002", "Wei Li")]),
    "canvas-manual-posting.csv": ("Canvas", CANVAS),
    "canvas-plain.csv": ("Canvas", CANVAS),
    "canvas-split-names.csv": ("Canvas", [("U1001", "Ann Alpha")]),
    "canvas-test-student.csv": ("Canvas", CANVAS),
    "excel-chinese.csv": ("other", [("1001", "李伟")]),
    "excel-gbk.csv": "excel-gbk.csv:2: .* --encoding",
    "excel-semicolon.csv": "excel-semicolon.csv:2: .* --encoding",
    "moodle-german.csv": ("Moodle", [("1001", "Jürgen Müller")]),
    "moodle-grades.csv": ("Moodle", [("1001", "Ann Alpha"), ("1002", "Wei Li")]),
    "moodle-worksheet.csv": ("Moodle worksheet", [("ann@example.edu", "Ann Alpha")]),
    "typed-comma.csv": "row 2 has 3 cells, and the heading has 2",
    "typed-fence.csv": "row 6 is no student",
    "typed-footer.csv": "row 3 is no student",
    "typed-open-quote.csv": "row 2 has a quotation mark",
    "typed-sci.csv": "row 2 has the id 2.02401E\\+11, which a spreadsheet has rounded",
}


def people(roster):
    return [(student.id, student.name) for student in roster.students]


@pytest.fixture
def read(tmp_path):
    def roster(data, **flags):
        path = tmp_path / "roster.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_roster(path, **flags)

    return roster


@pytest.mark.parametrize("path", sorted(ROSTERS.iterdir()), ids=lambda path: path.name)
def test_an_export_gives_its_class_or_names_the_trouble(path):
    expected = EXPECTED[path.name]
    if isinstance(expected, str):
        with pytest.raises(k8slab.InputError, match=expected):
            read_roster(path)
    else:
        roster = read_roster(path)
        assert (roster.export.platform, people(roster)) == expected


def test_an_encoding_can_be_named():
    assert people(read_roster(ROSTERS / "excel-gbk.csv", encoding="gbk")) == [("1001", "李伟")]
    assert people(read_roster(ROSTERS / "excel-semicolon.csv", encoding="cp1252")) == [("1001", "Jürgen Müller")]
    for wrong in ("klingon", "hex", "rot13"):
        with pytest.raises(k8slab.InputError, match="--encoding"):
            read_roster(ROSTERS / "excel-gbk.csv", encoding=wrong)


@pytest.mark.parametrize(
    "data",
    [
        "id,name\n007,Ζωή\n8,李 明\n".encode(),
        "Student ID;Name\r\n007;Ζωή\r\n;\r\n8;李 明\r\n".encode("utf-8-sig"),
        "Class list, autumn\n\nNAME\tID\nΖωή\t007\n李 明\t8".encode("utf-16"),
        "sep=;\nFirst name;Surname;ID number;Email address\nΖωή;;007;a@b\n李;明;8;c@d\n".encode(),
        "Student,ID,SIS User ID\n    Points Possible,,\nΖωή,1,007\n李 明,2,8.0\n".encode(),
        "id,name,email\n007,Ζωή\nid,name,email\n8,李 明,,,\n".encode(),
    ],
    ids=range(6),
)
def test_rosters_as_they_are_saved(data, read):
    assert people(read(data)) == [("007", "Ζωή"), ("8", "李 明")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\nab,A\n\nc,C\nAB,B\n", "rows 2 and 5"),
        ("id,name,email\ns1,A,a@b\n,B,c@d\n", "row 3 has no id"),
        ("id,name\ns1,A\nTotal,1\n", "row 3 is no student"),
        ("id,name\ns1,A\n1 student,\n", "row 3 is no student"),
        ("id\ns1\nCount: 1\n", "row 3 is no student"),
        ("id,name\ns1,A\n---,---\n", "row 3 is no student"),
        ('id,name\ns1,"A\ns2,B"\n', "row 2 runs on"),
        ("id;name\n2,02401E+11;A\n", "row 2 has the id"),
        ("Numéro,Nom\n1,A\n", "--id-column. The headings are: 'Numéro', 'Nom'"),
        ("id;name\n1;A\n2,B\n", "row 3 is separated in another way"),
        ("id,name\n#N/A,A\n", "row 2 has a spreadsheet's error"),
        ("id,name\n", "lists no students"),
    ],
)
def test_a_row_that_does_not_parse_cleanly_is_named(text, message, read):
    with pytest.raises(k8slab.InputError, match=message):
        read(text)


def test_a_cell_under_no_heading_is_mentioned(read):
    assert read("id,name,\ns1,Alpha, Ann\n").remarks == ["Row 2 has a cell under no heading, which is ignored: 'Ann'."]


def test_columns_can_be_named(read):
    text = "Liste\nNuméro;Nom\n1;Zoé\n"
    assert people(read(text, id_column="numero", name_column="Nom")) == [("1", "Zoé")]
    with pytest.raises(k8slab.InputError, match=r"--name-column\. The headings are: 'Numéro', 'Nom'"):
        read(text, id_column="Numéro", name_column="Name")


def test_a_platforms_own_rows_are_skipped_and_named(read):
    blackboard = (ROSTERS / "blackboard.xls").read_bytes().decode("utf-16")
    roster = read(blackboard + '"T_PreviewUser"\t"T"\t"t_previewuser"\t""\t""\t"Yes"\t""\r\n')
    assert (len(roster.students), roster.remarks) == (2, ["Skipped row 4: Blackboard's preview user."])
    assert read_roster(ROSTERS / "canvas-test-student.csv").remarks == [
        "Skipped row 2: Canvas's Points Possible.",
        "Skipped row 5: Canvas's test student.",
    ]


def test_a_student_with_no_number_is_known_by_another_column_and_keeps_their_paper(empty):
    moodle = (ROSTERS / "moodle-grades.csv").read_text(encoding="utf-8")
    empty.assign(moodle.replace("1002", ""))
    assert "Ids are from the column 'ID number', and names from 'First name' and 'Last name'" in empty.said
    assert "It starts with: Ann Alpha (1001); Wei Li (wli@example.edu)" in empty.said
    assert "Row 3 has no ID number" in empty.said
    empty.assign(moodle)
    assert "Wrote 0 notebooks" in empty.said
    assert empty.paper("wli@example.edu").cells["ID number"] == "1002"
