import pytest

from tests.installation import Installation


@pytest.fixture
def install(tmp_path):
    """Makes installations, and stops whatever they started."""
    made = []

    def make(name="home", **environment):
        made.append(Installation(tmp_path / name, **environment))
        return made[-1]

    yield make
    for installation in reversed(made):
        installation.stop()
