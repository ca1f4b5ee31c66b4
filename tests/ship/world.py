"""A repository on a forge, a clone of it, and what its maintainer does."""

import asyncio
import json
import os
import subprocess
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx2

from beacon.ship.folder import Folder
from beacon.ship.project import Project
from tests.ship.github_server import IDENTITY
from tests.support import BEACON, eventually

AGENT = Path(__file__).with_name("agent.sh")
# The suite fails on a file called `broken`, and on `left` and `right` together.
CHECK = """\
if [ -e broken ]; then echo "FAILED: something is broken"; exit 1; fi
if [ -e left ] && [ -e right ]; then echo "FAILED: left clashes with right"; exit 1; fi
"""


class World:
    def __init__(self, server, folder):
        self.server, self.token = server, server.tokens["dev"]
        self.name = uuid.uuid4().hex[:12]
        self.remote = server.create(self.name)
        self.clone, self.other, self.notes = folder / "clone", folder / "other", folder / "notes"
        self.folder = Folder(self.clone)
        self.environment = {"BEACON_FORGE_TOKEN": self.token}
        # It is plain HTTP, and loading the certificates takes as long as all the rest.
        self._client = httpx2.Client(base_url=f"{server.api}/repos/dev/{self.name}", timeout=60, verify=False)
        self._labels = set()
        self.notes.mkdir()
        self.git("clone", "--template=", self.remote, self.other, cwd=folder)
        self.push({"check.sh": CHECK})
        self.git("clone", "--template=", self.remote, self.clone, cwd=folder)
        self.config = {
            "forge": server.kind,
            "forge_url": server.url,
            "repo": f"dev/{self.name}",
            "test_command": self.agent("tests")["command"],
            "agents": {name: self.agent(name) for name in ("junior", "senior", "critic")},
            "reviewer": "critic",
            "require_ci": False,
            "github_write_gap_ms": 0,
        }
        self.configure()

    def agent(self, name):
        return {"command": ["sh", str(AGENT), name, str(self.notes)]}

    def configure(self, **changes):
        self.config |= changes
        self.folder.create()
        self.folder.config.write_text(json.dumps(self.config))

    # The forge

    def api(self, method, path, body=None, user="dev"):
        headers = {"Authorization": f"token {self.server.tokens[user]}"}
        response = self._client.request(method, path, json=body, headers=headers)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def issue(self, *lines, title="A change", labels=("agent:ready", "complexity:simple")):
        number = self.api("POST", "/issues", {"title": title, "body": "\n".join(lines)})["number"]
        self.label(number, *labels)
        return number

    def label(self, number, *names):
        if set(names) - self._labels:
            self._labels = {label["name"] for label in self.api("GET", "/labels")}
        for name in set(names) - self._labels:
            self._labels.add(self.api("POST", "/labels", {"name": name, "color": "cccccc"})["name"])
        if names:
            self.api("POST", f"/issues/{number}/labels", {"labels": names})

    def unlabel(self, number, name):
        (label,) = (one for one in self.api("GET", f"/issues/{number}/labels") if one["name"] == name)
        self.api("DELETE", f"/issues/{number}/labels/{label.get('id', name)}")

    def marks(self, number):
        """Beacon's labels on an issue."""
        names = (label["name"] for label in self.api("GET", f"/issues/{number}/labels"))
        return {name.removeprefix("beacon:") for name in names if name.startswith("beacon:")}

    def comments(self, number):
        return [comment["body"] for comment in self.api("GET", f"/issues/{number}/comments")]

    def close(self, number):
        self.api("PATCH", f"/issues/{number}", {"state": "closed"})

    def pulls(self, number=None):
        every = self.api("GET", "/pulls?state=all&limit=50&per_page=50")
        return [pull for pull in every if not number or pull["title"].startswith(f"issue-{number}:")]

    def report(self, commit, state, description="", context="ci"):
        self.api("POST", f"/statuses/{commit}", {"state": state, "context": context, "description": description})

    def review(self, pull, event, body="", comments=(), user="colleague"):
        event = "APPROVED" if (event, self.server.kind) == ("APPROVE", "gitea") else event
        lines = [{"path": path, "body": text, "new_position": 1} for path, text in comments]
        self.api("POST", f"/pulls/{pull}/reviews", {"event": event, "body": body, "comments": lines}, user)

    @contextmanager
    def ci(self, judge=lambda pull: "success"):
        """Report once on each head of an open pull request."""
        ended, seen = threading.Event(), set()

        def watch():
            while not ended.wait(0.3):
                for pull in self.api("GET", "/pulls?state=open&limit=50&per_page=50"):
                    if pull["state"] == "open" and pull["head"]["sha"] not in seen:
                        seen.add(pull["head"]["sha"])
                        self.report(pull["head"]["sha"], judge(pull), "line 7 is too long")

        thread = threading.Thread(target=watch)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    # Git, in a second clone that is the maintainer's own

    def git(self, *arguments, cwd=None):
        command = ["git", "-c", f"http.extraHeader=Authorization: token {self.token}", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd or self.other, env=os.environ | IDENTITY, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def push(self, files, branch="main", onto=None):
        self.git("fetch")
        self.git("checkout", "--detach", f"origin/{onto or branch}")
        for name, text in files.items():
            (self.other / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "-m", "By hand")
        self.git("push", "origin", f"HEAD:refs/heads/{branch}")
        return self.git("rev-parse", "HEAD")

    def files(self, branch="main"):
        """What a branch on the forge holds, besides what it began with."""
        self.git("fetch")
        self.git("checkout", "--detach", f"origin/{branch}")
        names = set(self.git("ls-files").splitlines()) - {"README.md", "check.sh"}
        return {name: (self.other / name).read_text().strip() for name in names}

    def branches(self):
        return {line.rpartition("refs/heads/")[2] for line in self.git("ls-remote", "--heads").splitlines()}

    def was_always_green(self):
        self.git("fetch")
        for commit in self.git("rev-list", "origin/main").split():
            self.git("checkout", "--detach", commit)
            if subprocess.run(["sh", "-c", CHECK], cwd=self.other).returncode:
                return False
        return True

    # Beacon

    def run(self):
        """`start --until-idle`, in this process. Returns the issues of state.json."""
        asyncio.run(Project(self.folder).run(until_idle=True))
        return self.issues()

    @contextmanager
    def running(self):
        """`start`, on a thread of this process, until the block ends."""
        loop = asyncio.new_event_loop()
        task = loop.create_task(Project(self.folder).run())
        thread = threading.Thread(target=loop.run_until_complete, args=(asyncio.wait([task]),))
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(task.cancel)
            thread.join()
            loop.close()
        assert task.cancelled(), task.exception()

    def ship(self, *arguments, check=True):
        """The real command."""
        with self.spawn(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            done = subprocess.CompletedProcess(arguments, None, *process.communicate())
        done.returncode = process.returncode
        assert not (check and done.returncode), done.stderr
        return done

    @contextmanager
    def spawn(self, *arguments, **streams):
        command = [*BEACON, "ship", *map(str, arguments)]
        with subprocess.Popen(
            command, cwd=self.clone, env=os.environ | self.environment, text=True, **streams
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def state(self):
        return json.loads(self.folder.state.read_text())

    def issues(self):
        issues = self.state()["issues"] if self.folder.state.exists() else {}
        return {int(number): record for number, record in issues.items()}

    def reaches(self, number, state):
        return eventually(lambda: self.issues().get(number, {}).get("state") == state, timeout=90)

    # The scripted agents

    def runs(self, number, role="worker"):
        """The agents that have had an issue in a role."""
        journal = self.notes / "journal"
        lines = [line.split() for line in journal.read_text().splitlines()] if journal.exists() else []
        return [name for issue, had, name in lines if (int(issue), had) == (number, role)]

    def prompt(self, number, attempt=1, role="worker"):
        return (self.notes / f"{number}-{role}-{attempt}").read_text()

    def at_gate(self, name):
        """The id of the process, once one has come to the gate."""
        path = self.notes / f"{name}.reached"
        eventually(path.exists, timeout=90)
        return int(path.read_text())

    def open_gate(self, name):
        (self.notes / f"{name}.open").touch()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")
