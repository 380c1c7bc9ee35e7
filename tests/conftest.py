import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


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
