import json
import pickle
import zipfile

import numpy as np
import pytest

import wordlaws as wl
from wordlaws.core.files import replacing
from wordlaws.core.results import bulk


class SomeResult(wl.Result, stored_as="a_slope"):
    slope: wl.Estimate
    bend: wl.Estimate
    everything: np.ndarray = bulk()


RESULT = SomeResult(
    slope=wl.Estimate(2, (1, 3)).beside([0, 1]), bend=wl.Estimate.absent("too short"), everything=np.ones(3)
)


def test_an_estimate_is_a_float_that_keeps_its_details():
    slope = pickle.loads(pickle.dumps(RESULT.slope))
    assert (slope + 1, slope.interval, slope.shuffled) == (3, (1, 3), 0.5)
    assert slope.through(lambda value: 6 / value).interval == (2, 6)


def test_json_has_plain_numbers_with_details_beside_them(tmp_path):
    wl.save(RESULT, tmp_path / "result.json")
    stored = wl.load(tmp_path / "result.json")
    assert (stored["format_version"], stored["result"]) == (3, "a_slope")
    assert (stored["slope"], stored["slope_interval"], stored["slope_shuffled"]) == (2, [1, 3], 0.5)
    assert (stored["bend"], stored["bend_missing"], "everything" in stored) == (None, "too short", False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[", "not JSON"), ("[]", "no format"), (json.dumps({"format_version": 99}), "newer")],
)
def test_other_files_are_not_loaded(tmp_path, content, cause):
    (tmp_path / "other.json").write_text(content)
    with pytest.raises(wl.WordlawsError, match=cause):
        wl.load(tmp_path / "other.json")


def test_users_text_is_inert_in_tables(tmp_path):
    table = wl.Table("T", {"word": ["=cmd()", "-", "\x1b[2J<b>"], "value": [-1.5, np.nan, 2]})
    assert table.to_csv().splitlines()[1:3] == ["'=cmd(),-1.5", "-,"]
    assert "\x1b" not in repr(table)
    assert "<b>" not in table._repr_html_()
    table.save(tmp_path / "t.xlsx")
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "kept.txt").write_text("old")
    with pytest.raises(wl.WordlawsError, match="No space"), replacing(tmp_path / "kept.txt") as scratch:
        scratch.write_text("half of the new")
        raise OSError(28, "No space left on device")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.txt": "old"}


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "private.json").touch(0o600)
    wl.save(RESULT, tmp_path / "private.json")
    assert (tmp_path / "private.json").stat().st_mode & 0o777 == 0o600


def test_every_public_name_resolves():
    assert all(getattr(wl, name) is not None for name in wl.__all__)
