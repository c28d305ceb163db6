"""The `plumbline` command."""

import click

from plumbline.cli.audit import audit
from plumbline.cli.calibrate import calibrate
from plumbline.cli.check import check, corrections, rewrite
from plumbline.cli.library import controversies, library
from plumbline.cli.models import models
from plumbline.cli.options import Commands, setting_options
from plumbline.cli.server import doctor, serve, setup
from plumbline.cli.stance import headlines, stance


@click.group(
    cls=Commands,
    commands=[
        setup,
        serve,
        check,
        rewrite,
        stance,
        headlines,
        library,
        controversies,
        corrections,
        models,
        calibrate,
        audit,
        doctor,
    ],
)
@click.version_option(package_name="plumbline")
@setting_options
def main() -> None:
    """Shows where a text leans, and why. Nothing that you check leaves this machine."""
