import pytest

import wordlaws as wl
from wordlaws.comparison.nesting import find_nesting

GROUPS = list("aaaaaabbbbbb")


def name_of(columns, groups=GROUPS, nested_in=None):
    nesting = find_nesting(
        {name: list(cells) for name, cells in columns.items()}, groups, nested_in, lambda nests, groups: 1
    )
    return nesting and nesting.name


def test_the_coarsest_source_is_found_unasked():
    columns = {"Book ID": "112233445566", "Author": "ppPPqqrrrrss", "file": range(12)}
    assert name_of(columns) == "Author"
    assert name_of(columns, nested_in="book id") == "Book ID"
    assert name_of(columns, nested_in="none") is None
    with pytest.raises(wl.InputError, match="no column 'editor'"):
        name_of(columns, nested_in="editor")


def test_the_groups_themselves_and_shared_items_are_no_nesting():
    assert name_of({"author": GROUPS, "title": "123456123456", "topic": "112233112233", "sex": "mmmfffmmmfff"}) is None


def test_a_column_of_names_that_cuts_the_groups_into_parts_of_their_own():
    assert name_of({"Werk": "ppqqrrssttuu"}) == "Werk"
    assert name_of({"genre": "pppqqqrrrsss"}) is None
    assert name_of({"grade": "112233445566"}) is None
    assert name_of({"day": [f"2020-01-0{number}T09:00" for number in "112233445566"]}) is None


@pytest.mark.parametrize("nobody", ["unknown", "Anonymous", "N/A", "[deleted]", "?", "Unbekannt", "佚名"])
def test_unknown_is_no_one_person(nobody):
    assert name_of({"author": [nobody] * 10 + ["p", "q"]}) is None


def test_a_level_of_folders_under_the_groups():
    folders = [f"{group}/{book}/chapters" for group, book in zip(GROUPS, "111222111222", strict=True)]
    nesting = find_nesting({"folder": folders}, GROUPS, None, None)
    assert (nesting.name, sorted(set(nesting.labels))) == ("folder", ["a/1", "a/2", "b/1", "b/2"])
    assert name_of({"folder": GROUPS}) is None
    assert name_of({"folder": ["shard0", "shard1"] * 6}) is None


def test_a_group_by_one_author_keeps_its_documents():
    assert find_nesting({"author": list("ppqqrrssssss")}, GROUPS, None, None).labels == [*"ppqqrr", *[None] * 6]


def test_a_headline_that_a_few_reviews_share_is_no_book():
    assert name_of({"Title": "g1234gg56789"}) is None
    assert name_of({"Title": "gg1234567890"}) == name_of({"Title": "ppqqrrrrssqq"}) == "Title"
    assert name_of({"author": "g1234gg56789"}) == "author"
