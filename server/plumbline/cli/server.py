"""Setting up, running and examining the server."""

import signal
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
import psutil

from plumbline.cli.options import flags, setting_options
from plumbline.client import Plumbline
from plumbline.settings import load_settings

if TYPE_CHECKING:
    from plumbline.models.provision import Provision

EXTENSION = Path(__file__).parent.parent / "extension"


@click.command()
@click.option("--models/--no-models", default=True, help="Whether to fetch the models as well.")
@setting_options
def setup(models: bool) -> None:
    """Install the llama.cpp build that suits this machine, and fetch the models."""
    from plumbline.models.provision import Provision

    provision = Provision(load_settings(**flags()))
    _follow(provision, provision.start(models))
    if provision.failure:
        raise click.exceptions.Exit(1)


@click.command()
@click.option("--setup", "with_setup", is_flag=True, help="Do what `plumbline setup` does, in the background.")
@setting_options
def serve(with_setup: bool) -> None:
    """Run the server for the browser extension, until Ctrl-C."""
    from plumbline.core import Core
    from plumbline.web.serving import listen

    with closing(Core(load_settings(**flags()))) as core:
        core.analyst.score("The first verdict loads the encoder.")
        models, server = core.models, listen(core)
        _say(f"Plumbline is running at http://127.0.0.1:{models.settings.port}\n\n{_how_to_load()}\n")
        threading.Thread(target=core.warm_up, daemon=True).start()
        if with_setup:
            threading.Thread(target=_follow, args=[models.provision, models.provision.start()], daemon=True).start()
        else:
            llm = models.llm.status()
            _say("\n".join(filter(None, [llm.message or f"Explanations: {llm.model} on {llm.device}", llm.advice])))

        signal.signal(signal.SIGINT, _interrupt)
        signal.signal(signal.SIGTERM, _interrupt)
        with suppress(KeyboardInterrupt):
            server.run()
        _kill_children()


@click.command()
@setting_options
def doctor() -> None:
    """Say which model runs on which device, and what to do about anything amiss."""
    with Plumbline(**flags()) as plumbline:
        status, port = plumbline.status(), plumbline.server_port
        llm = status.llm
        state = {"asleep": "loads on first use"}.get(llm.state, llm.state)
        for name, text in {
            "Version": status.version,
            "Home": plumbline.settings.home,
            "Server": f"running at http://127.0.0.1:{port}" if port else "not running; start it with `plumbline serve`",
            "Verdicts": f"{status.encoder} on {status.encoder_device}",
            "Explanations": f"{llm.model} on {llm.device} ({state}). {llm.message}".strip(),
            "Licence": llm.licence,
            "GPU": llm.advice,
            "Privacy": llm.remote and f"text that is explained leaves this machine for {llm.device}",
            "Extension": EXTENSION if EXTENSION.exists() else "not built; in the checkout, run `make extension`",
        }.items():
            if text:
                click.echo(f"{name:13} {text}")


def _interrupt(*_: object) -> None:
    # Waitress waits for its threads, and one may be waiting for the LLM.
    _kill_children()
    raise KeyboardInterrupt


def _kill_children() -> None:
    """The LLM's worker, an installer or a converter."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()


def _how_to_load() -> str:
    if not EXTENSION.exists():
        return "The extension is not built. Run `make extension`, which needs Node 20."
    manifest = "manifest.json"
    return (
        "Load the extension once, then press Pair on the page that opens:\n"
        f"  Chrome, Edge  chrome://extensions > Developer mode > Load unpacked > {EXTENSION / 'chromium'}\n"
        f"  Firefox       about:debugging > This Firefox > Load Temporary Add-on > {EXTENSION / 'firefox' / manifest}"
    )


def _follow(provision: "Provision", work: threading.Thread) -> None:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn()
    said = ""
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        bar = bars.add_task("")
        while work.is_alive():
            status = provision.status()
            if status.state == "preparing" and status.message != said:
                said = status.message
                bars.console.print(
                    said + f" {status.size / 1e6:,.0f} MB" * bool(status.size), markup=False, soft_wrap=True
                )
            bars.update(bar, completed=status.fetched, total=status.size or None, visible=bool(status.fetched))
            work.join(0.2)
    _say(provision.failure or "Set-up is done. `plumbline doctor` says which model runs on which device.")


def _say(text: str) -> None:
    click.echo(text, err=True)
