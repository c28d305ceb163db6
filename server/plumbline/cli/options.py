"""What all commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from plumbline.errors import PlumblineError

_Command = TypeVar("_Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class Commands(click.Group):
    """A user's mistake is one short sentence, not a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PlumblineError as error:
            raise click.ClickException(str(error)) from error


def setting_options(command: _Command) -> _Command:
    """The flags that override settings. They stand before or after a command's name."""
    for flag, metavar, text in (
        ("--tau", "NUMBER", "A neighbour joins a sentence above this cosine similarity."),
        ("--llm", "MODEL", "A GGUF file, a hub repository or an OpenAI-compatible URL."),
        ("--port", "PORT", "The server's port."),
        ("--home", "DIR", "The folder for all stored state."),
    ):
        command = click.option(flag, metavar=metavar, help=text, expose_value=False, callback=_remember)(command)
    return command


def flags() -> dict[str, object]:
    given: dict[str, object] = click.get_current_context().meta.get(__name__, {})
    return given


def _remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.meta.setdefault(__name__, {})[option.name] = value
