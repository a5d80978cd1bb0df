import pytest

from judgments import LocalBackend


@pytest.fixture(scope="package")
def local():
    return LocalBackend()
