import pytest

from wordlaws.readers.tables.header import Header, find_header
from wordlaws.readers.tables.separator import find_separator


@pytest.mark.parametrize("mark", [",", ";", "\t", "|", " "])
def test_the_separator_cuts_lines_evenly(mark):
    assert find_separator([f"w{n}{mark}{n}\r\n" for n in range(9)]) == mark


def test_an_expected_heading_or_a_hint_settles_the_separator():
    lines = ["Letters, 1850\n", 'id;"Text"\n', "1;Yes, sir, yes\n", "2;No, sir, no\n"]
    assert find_separator(lines, headings=["text"]) == ";"
    assert find_separator(["sep=:\n", "a,b:c\n"]) == ":"


BODY = [["oak", "12"], ["ash", "700"], ["yew", "31"], ["elm", "5"]]


@pytest.mark.parametrize(
    "top",
    [
        [["tree", "height"]],
        [["tree", "2021"]],
        [["Tall trees"], [], ["tree", "height"]],
        [["Tall trees", " 2021"], ["tree", "height"]],
        [["Sample", "4"], [], ["tree", "height"]],
    ],
)
def test_the_header_is_above_the_numbers(top):
    assert find_header(top + BODY) == Header(top[-1], len(top))


def test_rows_without_a_number_are_of_the_body():
    assert find_header([["tree", "height"], ["fir", ""], ["box"], *BODY]) == Header(["tree", "height"], 1)


@pytest.mark.parametrize(
    "rows", [BODY, [["the", "2020"], ["of", "900"], ["to", "800"]], [["w1", "1999"], ["w3", "5"], ["w2", "7000"]]]
)
def test_a_table_may_have_no_header(rows):
    assert find_header(rows) == Header(None, 0)


def test_a_header_over_text_is_expected_or_required():
    rows = [["Letters", "1850"], ["File", "Author"], ["a.txt", "Ann"]]
    assert find_header(rows) == Header(None, 0)
    assert find_header(rows, headings=["file"]) == find_header(rows, required=True) == Header(["File", "Author"], 2)


@pytest.mark.parametrize("lines", range(192, 204))
def test_a_sample_that_ends_within_a_quoted_cell_shows_the_separator(lines):
    essay = "\n".join(["First, a point, and then another."] * 12)
    table = "id;Student\n" + "".join(f'{number};"{essay}"\n' for number in range(30))
    assert find_separator(table.splitlines(keepends=True)[:lines]) == ";"
