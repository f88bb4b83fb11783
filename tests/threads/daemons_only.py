"""A pytest plugin that keeps only the tests that start a daemon."""


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if "start" in item.fixturenames]
