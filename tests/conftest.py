import json
import os
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val):
    """pytest puts a test's name in the environment, where Windows takes 32,767 characters at most."""
    return ascii(val[:60]) if isinstance(val, str | bytes) and len(val) > 200 else None


@pytest.fixture(scope="session")
def data():
    """The folder of real texts and reference values."""
    folder = os.environ.get("WORDLAWS_TEST_DATA")
    if not folder:
        pytest.skip("WORDLAWS_TEST_DATA does not name the folder of reference data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def reference(data):
    return json.loads((data / "reference.json").read_text(encoding="utf-8"))


@pytest.fixture
def run(capsys):
    """Run the command line in this process; gives the exit status, standard output and standard error."""
    from wordlaws.cli import main

    def run_command(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run_command


@pytest.fixture
def peak_bytes():
    """A function that gives the most memory that a job takes."""

    def measured(job):
        tracemalloc.start()
        try:
            job()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    return measured


@pytest.fixture(scope="session", autouse=True)
def no_downloads(tmp_path_factory):
    """Point Tesseract's data source at an empty folder, so that no test can reach the network."""
    os.environ["WORDLAWS_TESSDATA_URL"] = tmp_path_factory.mktemp("no-mirror").as_uri()


@pytest.fixture(scope="session")
def prose():
    """Real English that every Python has."""
    from pydoc_data.topics import topics

    return "\n\n".join(topics.values())


@pytest.fixture(scope="session")
def book(prose, tmp_path_factory):
    """A file of about 12,000 English words."""
    path = tmp_path_factory.mktemp("book") / "book.txt"
    path.write_text(prose[:80_000], encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def cjk_font():
    from wordlaws.report.render import _glyph

    if not os.environ.get("CI") and len(set(map(_glyph, "한국日本"))) < 4:
        pytest.skip("no Korean and Japanese font is installed")


@pytest.fixture(autouse=True)
def own_measures_are_forgotten():
    """A measure that a test defines, or moves in the catalogue, must not reach the next one."""
    from wordlaws.measures.catalogue import _declared, catalogue

    before = dict(catalogue())
    yield
    if _declared != before or list(catalogue()) != list(before):
        _declared.clear()
        _declared.update(before)
        catalogue.cache_clear()
