"""What a bare letter on a 9-line means: US and NATO cards differ."""

from typing import Literal

Lettering = Literal["us", "nato"]
