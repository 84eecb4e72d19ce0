import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real agency data, which is not part of the project."""
    folder = os.environ.get("GWCORE_REAL_DATA", "")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GWCORE_REAL_DATA does not name a folder of real data")
    return Path(folder)
