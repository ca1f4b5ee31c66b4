"""Who says whether an observation is for a claim or against it."""

from beacon.arena.judges.base import Judge
from beacon.arena.judges.language import LanguageJudge
from beacon.arena.judges.local import LocalJudge
from beacon.arena.settings import ArenaSettings


def configured_judge(settings: ArenaSettings) -> Judge:
    """The judge that the settings ask for. Neither stands in for the other when it fails."""
    return LanguageJudge(settings) if settings.uses_a_model else LocalJudge(settings)
