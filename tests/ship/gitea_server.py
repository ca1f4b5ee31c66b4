"""A real Gitea on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from tests.support import eventually, free_port

NOBODY = 65534
SETTINGS = """\
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT={port}
ROOT_URL=http://127.0.0.1:{port}/
OFFLINE_MODE=true
DISABLE_SSH=true
[database]
DB_TYPE=sqlite3
PATH={folder}/gitea.db
SQLITE_JOURNAL_MODE=WAL
SQLITE_TIMEOUT=20000
[security]
INSTALL_LOCK=true
[cron.update_checker]
ENABLED=false
[actions]
ENABLED=false
[indexer]
ISSUE_INDEXER_TYPE=db
[log]
LEVEL=Warn
"""


class GiteaServer:
    """`tokens` has one for `dev`, who owns the repositories, one for `colleague` and one for `stranger`."""

    kind = "gitea"

    def __init__(self, url, tokens):
        self.url, self.api, self.tokens = url, f"{url}/api/v1", tokens

    def create(self, name):
        """Make a repository that `colleague` can write to, and return its git address."""
        with httpx2.Client(
            base_url=self.api, headers={"Authorization": f"token {self.tokens['dev']}"}, timeout=60
        ) as api:
            api.post("/user/repos", json={"name": name, "default_branch": "main", "auto_init": True}).raise_for_status()
            api.put(f"/repos/dev/{name}/collaborators/colleague", json={"permission": "write"}).raise_for_status()
        return f"{self.url}/dev/{name}.git"


@contextmanager
def running_gitea(program):
    # Gitea refuses root, and `nobody` may be unable to reach either the program or pytest's folders.
    with tempfile.TemporaryDirectory(prefix="gitea-") as name:
        folder, port = Path(name), free_port()
        shutil.copy(program, folder / "gitea")
        (folder / "app.ini").write_text(SETTINGS.format(port=port, folder=folder))
        options = {"cwd": folder, "env": {"HOME": name, "USER": "nobody", "PATH": "/usr/local/bin:/usr/bin:/bin"}}
        if os.geteuid() == 0:
            options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for path in (folder, *folder.iterdir()):
                os.chown(path, NOBODY, NOBODY)
        gitea = [folder / "gitea", "--work-path", folder, "--config", folder / "app.ini"]

        def run(command):
            return subprocess.run(
                [*gitea, *command.split()], capture_output=True, text=True, check=True, **options
            ).stdout

        run("migrate")
        tokens = {}
        for user in ("dev", "colleague", "stranger"):
            made = run(
                f"admin user create --username {user} --email {user}@example.invalid --random-password "
                "--must-change-password=false --access-token --access-token-scopes all"
            )
            tokens[user] = next(line for line in made.splitlines() if "token" in line).split()[-1]
        server = GiteaServer(f"http://127.0.0.1:{port}", tokens)

        def answers():
            with suppress(httpx2.TransportError):
                return httpx2.get(f"{server.api}/version").is_success

        with subprocess.Popen([*gitea, "web"], stdout=subprocess.DEVNULL, **options) as process:
            try:
                eventually(answers, timeout=90)
                yield server
            finally:
                process.kill()
