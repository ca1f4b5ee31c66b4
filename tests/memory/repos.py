"""Small workspaces, and ways to look at what a memory did with them."""

import json
import os
import subprocess

from beacon.core.models.turns import Call
from beacon.memory.recall import tools
from beacon.memory.recall.evidence import Evidence
from beacon.memory.repo.tree import Tree

SECRET = "xylophonequartz"
RETRY = '''"""Trying again."""

MAX_ATTEMPTS = 3


def backoff_delay(attempt):
    """Seconds to sleep before the next attempt."""
    return min(2**attempt, 60)
'''
FILES = {
    ".gitignore": ".env\nprivate/\n*.log\n",
    ".env": f"PASSWORD={SECRET}\n",
    "private/notes.txt": f"The password is {SECRET}\n",
    "README.md": "# Shop\n\nSells widgets.\n",
    "shop/retry.py": RETRY,
    "shop/client.py": "from shop.retry import backoff_delay\n\n\ndef fetch(url):\n    sleep(backoff_delay(1))\n",
    "shop/cart.py": "class ShoppingCart:\n    def total(self):\n        return sum(self.prices)\n",
}


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def git(root, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout


def commit(root, message, *forced):
    git(root, "add", "--all")
    if forced:
        git(root, "add", "--force", *forced)
    git(root, "commit", "--quiet", "--message", message)


def use(root, tool, **arguments):
    """What the answering model would be told."""
    tree = Tree(root)
    return tools.run(Call("1", tool, arguments), Evidence(tree, tree.walk()), room=1 << 20)


def sent(server, number=-1):
    """A request's messages, as one text."""
    return json.dumps(server.requests[number]["messages"])


def stored(home):
    """Every byte that was written."""
    return b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
