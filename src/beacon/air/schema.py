"""Prints the OpenAPI schema, from which the app's types are generated."""

import json
from tempfile import TemporaryDirectory

from beacon.air.api import create_app
from beacon.air.assistant import Assistant
from beacon.air.settings import Settings

if __name__ == "__main__":
    with TemporaryDirectory() as folder, Assistant(Settings.load(home=folder)) as assistant:
        print(json.dumps(create_app(assistant).openapi()))
