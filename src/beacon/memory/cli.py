"""`beacon memory`. Each command imports what it needs, so that `--help` is quick and needs no extra."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from beacon.core.console import JsonFlag, note, progress, say, say_json, say_table
from beacon.core.errors import BeaconError, Conflict, InvalidInput
from beacon.core.text import counted
from beacon.memory import clients

if TYPE_CHECKING:
    from pydantic import BaseModel

    from beacon.memory import Memory
    from beacon.memory.settings import MemorySettings
    from beacon.memory.workspace import Workspace

CATCH_UP = 256
"""With no server to do it, a question first embeds the passages that changed, if they are no more than this."""

memory = typer.Typer(help="A read-only memory of a codebase for coding agents, over MCP.", no_args_is_help=True)

Cwd = Annotated[Path, typer.Option("--cwd", metavar="DIR", help="The workspace, or any folder in it.")]
Port = Annotated[int | None, typer.Option(help="Default: 7711.")]


@memory.command()
def serve(
    stdio: Annotated[bool, typer.Option("--stdio", help="Serve one client over stdin and stdout.")] = False,
    host: Annotated[str | None, typer.Option(help="A loopback address. Default: 127.0.0.1.")] = None,
    port: Port = None,
) -> None:
    """Serve MCP, over streamable HTTP unless told otherwise."""
    with _open(memory_host=host, memory_port=port) as opened:
        from beacon.memory.server import run

        (run.over_stdio if stdio else run.over_http)(opened)


@memory.command()
def ask(
    question: Annotated[str, typer.Argument(help="A question about the code, or a name in it.")],
    cwd: Cwd = Path(),
    timeout: Annotated[float, typer.Option(help="Seconds, from 5 to 1800. 0 is the default.")] = 0,
    max_answer_tokens: Annotated[int, typer.Option(help="From 256 to 32000. 0 is the default.")] = 0,
    no_model: Annotated[bool, typer.Option("--no-model", help="Answer with excerpts, even if a model is set.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Answer a question, as the MCP tool does."""
    with _open() as opened:
        _catch_up(opened, cwd)
        answer = opened.ask(question, _absolute(cwd), timeout, max_answer_tokens, use_model=not no_model)
    return say_json(answer) if as_json else say(str(answer))


@memory.command()
def search(
    query: Annotated[str, typer.Argument(help="A question, a few words or a name.")],
    cwd: Cwd = Path(),
    k: Annotated[int, typer.Option("-k", help="The most files to list.")] = 10,
    as_json: JsonFlag = False,
) -> None:
    """List the files that best match, each with its best passage."""
    with _open() as opened:
        _catch_up(opened, cwd)
        hits = opened.search(query, _absolute(cwd), k)
        snapshot = _workspace(opened, cwd).index.last()
    if snapshot and (snapshot.status.unembedded or not hits):
        note(f"{'Ranked' if hits else 'Nothing matches,'} by {snapshot.status.ranking}.")
    if as_json:
        return say_json(hits)
    return say_table([(f"{hit.score:.2f}", f"{hit.path}:{hit.start_line}-{hit.end_line}") for hit in hits])


@memory.command()
def index(
    cwd: Cwd = Path(),
    words_only: Annotated[bool, typer.Option("--words-only", help="Stop before the embeddings.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Index a workspace in full. The first run fetches the embedding model (23 MB)."""
    with _open() as opened:
        from beacon.memory.index.records import workers

        workspace = _workspace(opened, cwd)
        with progress("Indexing", total=1) as advance:
            status = workspace.index.refresh(advance).status
        if status.unembedded and not words_only and _has_embedding_model(opened.settings):
            note(f"Searchable by words. Embedding {counted(status.unembedded, 'passage')}; stopping loses nothing.")
            with progress("Embedding", total=1) as advance:
                workspace.index.embed(threads=workers(), progress=advance)
            status = workspace.index.refresh().status
    if as_json:
        return say_json({"cwd": workspace.tree.root, **status.model_dump()})
    extent = f"{counted(status.files, 'file')}, {counted(status.passages, 'passage')}"
    return say(f"{workspace.tree.root}: {extent}, ranked by {status.ranking}.")


@memory.command()
def stats(cwd: Cwd = Path(), as_json: JsonFlag = False) -> None:
    """Say what a workspace remembers, and what that has cost."""
    with _open() as opened:
        _workspace(opened, cwd).index.refresh()
        found = opened.stats(_absolute(cwd))
    return say_json(found) if as_json else _say_fields(found)


@memory.command()
def clear(
    cwd: Cwd = Path(),
    everything: Annotated[bool, typer.Option("--all", help="Every workspace.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Forget what was learned. Indexes and settings stay."""
    with _open() as opened:
        result = opened.clear(None if everything else _absolute(cwd))
    return say_json(result) if as_json else say(f"Cleared the memory of {counted(result.cleared, 'workspace')}.")


@memory.command()
def config(
    words: Annotated[list[str] | None, typer.Argument(metavar="[show | set KEY=VALUE...]")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the model, or set provider, base_url, model or api_key. An empty value removes a key."""
    from beacon.memory.settings import MemorySettings

    verb, *pairs = words or ["show"]
    if (verb, bool(pairs)) not in (("show", False), ("set", True)) or not all("=" in pair for pair in pairs):
        raise InvalidInput("say `show`, or `set KEY=VALUE...`")
    if pairs:
        settings = MemorySettings.load()
        settings.save_model(dict(pair.split("=", 1) for pair in pairs))
        note(_reload_server(settings))
    with _open() as opened:
        return say_json(opened.config()) if as_json else _say_fields(opened.config())


@memory.command()
def snippet(
    client: Annotated[clients.Client, typer.Argument()],
    http: Annotated[bool, typer.Option("--http", help="For a running server, not one that the client starts.")] = False,
) -> None:
    """Print the settings that connect an MCP client."""
    from beacon.memory.settings import MemorySettings

    note(f"For {clients.FILES[client]}:")
    say(clients.snippet(client, MemorySettings.load().url if http else None))


@memory.command()
def systemd(
    port: Port = None,
    print_only: Annotated[bool, typer.Option("--print", help="Print the unit, and write nothing.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a unit that differs.")] = False,
) -> None:
    """Write the systemd user unit that keeps the server running."""
    from beacon.core.files import read_text, write_private
    from beacon.memory import service
    from beacon.memory.settings import MemorySettings

    unit, path = service.unit(MemorySettings.load(memory_port=port)), service.unit_path()
    if print_only:
        return say(unit.rstrip())
    if path.exists() and read_text(path) != unit and not force:
        raise Conflict(f"{path} exists and differs: compare it with --print, and replace it with --force")
    write_private(path, unit.encode())
    return say(
        f"Wrote {path}. Start it with:\nsystemctl --user daemon-reload && systemctl --user enable --now {path.name}"
    )


def _open(**flags: Any) -> "Memory":
    from beacon.memory import Memory

    return Memory(**flags)


def _absolute(cwd: Path) -> str:
    return str(cwd if str(cwd).startswith("~") else cwd.absolute())


def _workspace(opened: "Memory", cwd: Path) -> "Workspace":
    from beacon.memory.memory import workspace_of

    return workspace_of(opened, _absolute(cwd))


def _catch_up(opened: "Memory", cwd: Path) -> None:
    workspace = _workspace(opened, cwd)
    with progress("Indexing", total=1) as advance:
        status = workspace.index.refresh(advance).status
    if status.unembedded <= CATCH_UP:
        workspace.index.embed()


def _has_embedding_model(settings: "MemorySettings") -> bool:
    from beacon.core import embeddings

    if settings.memory_embeddings and not embeddings.is_installed(settings.models):
        note(f"Searchable by words. Fetching the embedding model {embeddings.MODEL} (23 MB), once.")
        try:
            embeddings.pull(settings.models)
        except BeaconError as error:
            note(f"Ranking by words only: {error}.")
            return False
    return settings.memory_embeddings


def _reload_server(settings: "MemorySettings") -> str:
    import httpx2

    token = settings.memory_token
    headers = {"Authorization": f"Bearer {token.get_secret_value()}"} if token else {}
    try:
        reply = httpx2.post(f"{settings.url}/reload", headers=headers, trust_env=False)
    except httpx2.HTTPError:
        return f"Saved. No server answers at {settings.url}; one will read this when it starts."
    return "Saved, and the server has read it." if reply.is_success else f"Saved, but the server said: {reply.text}"


def _say_fields(report: "BaseModel") -> None:
    rows = []
    for name, value in report.model_dump().items():
        rows += (
            [(f"{name}.{key}", inner) for key, inner in value.items()] if isinstance(value, dict) else [(name, value)]
        )
    say_table([(name, "none" if value is None else value) for name, value in rows])
