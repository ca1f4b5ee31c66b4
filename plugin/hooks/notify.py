"""Tells `beacon memory` which files the agent used. It sends their names, never their text.

It runs after every read and edit, on whatever Python the machine has, so it uses only the standard library.
"""

import json
import os
import sys
import threading
import urllib.request
from contextlib import suppress
from pathlib import Path

TIMEOUT_S = 1.5
PATH_KEYS = ("path", "file_path", "filePath", "notebook_path")


def setting(name):
    return os.environ.get(f"LIVE_MEMORY_{name}") or os.environ.get(f"BEACON_MEMORY_{name}")


def notice(event):
    given = event.get("tool_input") or {}
    holders = [event, given, *(given.get("edits") or [])]
    paths = list(dict.fromkeys(holder[key] for holder in holders for key in PATH_KEYS if holder.get(key)))
    tool = event.get("tool_name")
    return {
        "kind": "changed" if not tool else "read" if tool == "Read" else "edited",
        "cwd": event.get("cwd") or event.get("project_dir") or os.environ.get("CLAUDE_PROJECT_DIR") or str(Path.cwd()),
        "paths": paths,
        "contents": dict.fromkeys(paths if tool else [], ""),
    }


def send():
    # The memory is current without this, so nothing that goes wrong here is worth disturbing the agent for.
    with suppress(Exception):
        body = notice(json.load(sys.stdin.buffer))
        root = (setting("URL") or f"http://127.0.0.1:{setting('PORT') or 7711}").rstrip("/").removesuffix("/mcp")
        request = urllib.request.Request(setting("NOTIFY_URL") or f"{root}/notify", json.dumps(body).encode())
        request.add_header("Content-Type", "application/json")
        if setting("TOKEN"):
            request.add_header("Authorization", f"Bearer {setting('TOKEN')}")
        if body["paths"]:
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()


if __name__ == "__main__":
    sender = threading.Thread(target=send, daemon=True)
    sender.start()
    sender.join(TIMEOUT_S)
    os._exit(0)
