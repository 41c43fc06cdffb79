"""A pytest plugin that fails a run unless it called each function of the backend."""

from unittest.mock import Mock

import pytest

from nx_clustertree.classics import backend

SPIES = {name: Mock(wraps=getattr(backend, name)) for name in backend.__all__}
vars(backend).update(SPIES)


def pytest_sessionfinish(session):
    calls = {name: spy.call_count for name, spy in SPIES.items()}
    print("\nCalls of the backend:", calls)
    if not all(calls.values()):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
