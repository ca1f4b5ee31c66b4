"""Running the server, over HTTP or stdio."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from beacon.core.console import say
from beacon.core.errors import InvalidInput, StorageError
from beacon.core.network import is_loopback
from beacon.memory.memory import Memory
from beacon.memory.server.tools import create_server
from beacon.memory.settings import MemorySettings

log = logging.getLogger(__name__)


def over_stdio(memory: Memory) -> None:
    """Serve one client until it closes the pipe."""
    _begin(memory)
    with suppress(KeyboardInterrupt):
        create_server(memory).run("stdio")


def over_http(memory: Memory) -> None:
    """Serve until interrupted."""
    from beacon.core import server
    from beacon.memory.server.app import create_app

    host = memory.settings.memory_host
    if not is_loopback(host):
        raise InvalidInput(f"{host} is not a loopback address, and whoever reaches the server can read your code")
    listener, app = server.bind(host, memory.settings.memory_port), create_app(memory)
    _begin(memory)
    say(f"Serving MCP at {server.url_of(listener)}/mcp")
    server.serve(app, listener)


def _begin(memory: Memory) -> None:
    settings = memory.settings
    _start_log(settings)
    log.info("Answers: %s.", settings.endpoint if settings.names_a_model else "excerpts, since no model is set")
    if memory.embedder.absence:
        log.info("Ranking by words only: %s.", memory.embedder.absence)
    memory.start()


def _start_log(settings: MemorySettings) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    if settings.memory_log_file:
        path = settings.memory_log_file.expanduser()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            sizes = settings.memory_log_max_bytes, settings.memory_log_backups
            handlers.append(RotatingFileHandler(path, "a", *sizes, encoding="utf-8"))
        except OSError as error:
            raise StorageError(f"cannot write the log {path}: {error.strerror}") from None
    # Only our own level is lowered: at theirs, the providers' libraries log whole requests.
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)
    logging.getLogger("beacon").setLevel(settings.memory_log_level)
