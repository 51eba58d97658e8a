"""Run these tests on a notebook with `pytest autograder --notebook NOTEBOOK`."""

from pathlib import Path

from thetalab.course import plugin


def pytest_addoption(parser):
    plugin.add_option(parser)


def pytest_configure(config):
    plugin.register(config, Path(__file__).parent)
