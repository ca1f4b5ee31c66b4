"""The written phrases of one language, from `phrases/`."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from beacon.air.preferences import Language, Voice

PERSONALITIES: Mapping[Voice, tuple[str, str]] = {
    "sarcastic_meme": ("Sarcastic meme", "a teasing Tamil meme page, with an emoji or two"),
    "caring_friend": ("Caring friend", "a gentle, caring friend"),
    "serious_analyst": ("Serious analyst", "an analyst who gives the number, then the action, and makes no jokes"),
    "strict_amma": ("Strict Amma", "a Tamil mother who scolds, then softens"),
    "dry_humor": ("Dry humour", "a deadpan observer"),
    "motivational_mentor": ("Motivational mentor", "a calm mentor with a small life lesson"),
}
"""Each one's name, and how a model is told to sound."""


class Lines(BaseModel):
    """What one personality says: an opening for each kind of air, and a tip for air that needs no advice."""

    greeting: str
    clean: str
    middling: str
    bad: str
    tip: str


class Phrasebook(BaseModel):
    """Phrases are `str.format` patterns."""

    style: str
    """The language, as a model is told it."""
    levels: dict[str, str]
    pollutants: dict[str, str]
    weekdays: dict[str, str]
    times: dict[str, tuple[str, str, str]]
    """Each part of today, of tomorrow, and of a day that is named."""
    facts: dict[str, str]
    health: dict[str, str]
    talk: dict[str, str]
    voices: dict[Voice, Lines]


def load(language: Language) -> Phrasebook:
    """A language's own phrases, and the English ones where it has none."""
    english, own = _read("English"), _read(language)
    merged = {key: part | own.get(key, {}) if isinstance(part, dict) else own[key] for key, part in english.items()}
    return Phrasebook(**merged)


def _read(language: Language) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "phrases" / f"{language.lower()}.toml").read_text("utf-8"))
