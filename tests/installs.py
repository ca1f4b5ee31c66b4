"""Beacon as a user gets it: built from a copy of the working tree, and run with nothing of the developer's."""

import os
import shutil
import subprocess

from tests.manual import ROOT


def copy_of_tree(folder):
    """What a clone would hold, were everything committed."""
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def environment(**variables):
    """This process's variables, less those that could lead to the checkout or to its packages."""
    return {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")} | variables


def run(*command, cwd, env=None):
    """What a command that must succeed prints."""
    done = subprocess.run(command, cwd=cwd, env=env or environment(), capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout
