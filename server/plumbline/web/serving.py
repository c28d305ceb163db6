"""Listening on the loopback address."""

import errno
import logging
from typing import Any

from waitress.server import create_server

from plumbline.access import Keyring
from plumbline.core import Core
from plumbline.errors import PlumblineError
from plumbline.models.llm.turns import LONGEST_QUEUE
from plumbline.protocol import LARGEST_BODY
from plumbline.web.app import create_app


def listen(core: Core) -> Any:
    """A waitress server that holds the port. Its `run` serves until interrupted."""
    core.models.own_home()
    home, port = core.models.settings.home, core.models.settings.port
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        return create_server(
            create_app(core, Keyring(home, port)),
            host="127.0.0.1",
            port=port,
            # Each waiting explanation holds a thread, and verdicts must still find one.
            threads=LONGEST_QUEUE + 8,
            max_request_body_size=LARGEST_BODY,
            # Waitress would otherwise put large bodies, which hold page text, in temporary files.
            inbuf_overflow=LARGEST_BODY,
            outbuf_overflow=4 * LARGEST_BODY,
            # It notices a client's leaving only while it reads ahead.
            channel_request_lookahead=1,
            ident="plumbline",
        )
    except OSError as error:
        cause = "Another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise PlumblineError(
            f"Cannot listen on port {port}. {cause}. Choose another with --port, and set it in the extension's options."
        ) from error
