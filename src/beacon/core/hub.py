"""Fetching models, which only a user's command does. Everything else finds them on disk or goes without."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from beacon.core.errors import BeaconError, InvalidInput, NotFound, StorageError
from beacon.core.text import listed


class HubError(BeaconError):
    """The model hub could not be reached, or refused."""

    status = 502


def folder_for(models: Path, name: str) -> Path:
    """Where the model with this hub name is kept, ready to use."""
    return models / "--".join(part for part in name.replace("\\", "/").split("/") if part.strip("."))


def fetch(source: str | Path, files: Sequence[str]) -> dict[str, Path]:
    """Where each file of a model lies. `source` is its name on the hub, or a folder that holds a copy."""
    if isinstance(source, Path):
        if absent := [name for name in files if not (source / name).is_file()]:
            raise NotFound(f"{source} lacks {listed(absent)}")
        return {name: source / name for name in files}
    return {name: _download(source, name) for name in files}


@contextmanager
def installing(target: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `target` once it is whole: no process ever sees half a model."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".part-", dir=target.parent) as scratch:
            staged = Path(scratch) / "model"
            staged.mkdir()
            yield staged
            shutil.rmtree(target, ignore_errors=True)
            staged.replace(target)
    except OSError as error:
        raise StorageError(f"cannot write {target}: {error.strerror}") from None


def _download(repository: str, name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from httpx2 import HTTPError
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(repository, name))
    except errors.HFValidationError:
        raise InvalidInput(f"{repository!r} is not a model's name, such as openai/whisper-base") from None
    except (errors.RepositoryNotFoundError, errors.RemoteEntryNotFoundError):
        raise NotFound(f"the model hub has no {name} of {repository}: check the name") from None
    except (OSError, HTTPError) as error:
        raise HubError(
            f"cannot fetch {repository} from the model hub ({type(error.__cause__ or error).__name__}): check the "
            "name and the connection, or copy the models folder from a machine that has it"
        ) from error
