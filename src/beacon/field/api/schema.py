"""Prints the OpenAPI schema, from which the dashboard's types are generated."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from beacon.field.api.app import create_app
from beacon.field.node import Node

if __name__ == "__main__":
    with TemporaryDirectory() as folder, Node(Path(folder, "field.db"), home=folder) as node:
        print(json.dumps(create_app(node).openapi()))
