import pytest
from hypothesis import HealthCheck, settings

from k8slab.cli.main import main
from k8slab.support.errors import collected

# The same examples in every run, and no check that depends on the machine's speed.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture
def said():
    """The warnings that the test has caused so far."""
    with collected() as warnings:
        yield warnings


@pytest.fixture
def run(capsys):
    """Run a command in this process, and give its status, output and errors."""

    def command(*arguments):
        with collected() as warnings:
            status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return status, out, "\n".join([*warnings, err])

    return command
