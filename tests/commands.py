"""Running commands as a user does."""

import csv
import shlex

from click.testing import CliRunner

from plumbline.cli.main import main as plumbline_main


def run(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def serve(printed, *flags):
    """Runs the `plumbline models use` command that the export printed."""
    run(plumbline_main, *shlex.split(printed.splitlines()[-1])[1:], *flags)


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
