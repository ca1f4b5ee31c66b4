"""A message's way, in the order of its defences: mask, rules, a model for the doubtful, the geocoder's match
checked, the safety gate, and only then a writer."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any, Self, get_args

import httpx2

from beacon.air import scales
from beacon.air.contract import (
    ChatReply,
    Coords,
    Details,
    Health,
    Located,
    ModelFails,
    ModelWorks,
    Nudge,
    Personality,
    Report,
    Skipped,
)
from beacon.air.facts import Facts, gather
from beacon.air.language.gazetteer import Gazetteer
from beacon.air.language.intent import Intent, Rules
from beacon.air.language.masking import masked
from beacon.air.language.spelling import TAMIL, fold
from beacon.air.meteo import OpenMeteo, Outage
from beacon.air.places import Places, Unplaced
from beacon.air.preferences import Language, ModelTrial, PreferenceFile, Saved
from beacon.air.providers import NoKey, Providers
from beacon.air.replies import phrasebook, roles
from beacon.air.replies.templates import Listener, Script
from beacon.air.settings import Settings
from beacon.air.trial import try_out
from beacon.core.errors import InvalidInput
from beacon.core.models.turns import ModelError
from beacon.core.text import listed

QUIET_HOURS = 12
# Requests to a service that hangs must leave connections for the other two.
_CONNECTIONS = httpx2.Limits(max_connections=None, max_keepalive_connections=20)


class Assistant:
    """Answers for one user. Any thread may call."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.time) -> None:
        self.settings = settings
        self.preferences = PreferenceFile(settings.home / "air.json")
        self._clock = clock
        self._closing = ExitStack()
        # A server on plain HTTP is a local one, which the proxy of the environment must not see.
        http = self._closing.enter_context(httpx2.Client(mounts={"http://": None}, limits=_CONNECTIONS))
        self._meteo = self._closing.enter_context(closing(OpenMeteo(settings, http, clock)))
        self._providers = self._closing.enter_context(closing(Providers(settings, http, clock)))
        gazetteer = Gazetteer()
        self._rules = Rules(gazetteer)
        self._places = Places(self._meteo, gazetteer)
        self._books = {language: phrasebook.load(language) for language in get_args(Language)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    def interrupt(self) -> None:
        """End the model's requests, so that the templates answer whoever is waiting."""
        self._providers.close()

    def locate(self, city: str) -> Located:
        """Where a city is; `Unplaced` if that is unknown or in doubt."""
        return self._places.locate(masked(city), self.preferences.load().coordinates.country)

    def run(self, city: str, **style: Any) -> Report:
        """The report for a city. `style` stands in for the saved `language` or `personality`."""
        saved = self._saved(style)
        return self._report(self._place(masked(city), saved), saved, Intent())

    def chat(self, message: str, **style: Any) -> ChatReply:
        """The reply to anything. Only an outage is an error."""
        saved, message = self._saved(style), masked(message)
        if saved.language == "Tanglish" and TAMIL.search(message):
            saved.language = "Tamil"
        book = self._books[saved.language]
        if not message.strip():
            return ChatReply(message=book.talk["help"], kind="error")
        intent, source, note = self._understand(message, saved)
        if intent.mood:
            self.preferences.keep_quiet(self._clock() + QUIET_HOURS * 3600)
        if intent.wish == "city" and (name := intent.place or saved.city):
            reply = self._about(name, saved, intent, message)
        else:
            said = intent.mood or {"city": "which_city", "settings": "settings"}.get(intent.wish, intent.remark)
            text = book.voices[saved.personality].greeting if said == "greeting" else book.talk[said]
            reply = ChatReply(message=text, kind="settings" if intent.wish == "settings" else "casual")
        reply.intent_source, reply.engine_note = f"{source}:{intent.wish}", reply.engine_note or note
        return reply

    def nudge(self) -> Nudge | Skipped:
        """The report for the saved city, unless the user should be left in peace."""
        saved = self.preferences.load()
        if not saved.city:
            return Skipped(skipped=True, reason="no city is saved")
        if not saved.preferences.notifications_enabled:
            return Skipped(skipped=True, reason="notifications are off")
        if self._clock() < saved.quiet_until:
            return Skipped(skipped=True, reason="nudges are paused while you rest; saving the settings resumes them")
        try:
            report = self.run(saved.city)
        except (Outage, Unplaced) as error:
            return Skipped(skipped=True, reason=str(error))
        index = report.pollution.european_aqi
        return Nudge(**dict(report), notify=index is not None and index >= saved.preferences.notify_aqi_threshold)

    def health(self) -> Health:
        """Which model would write now. One that is wrongly set is none, and `source` says why."""
        try:
            choice = self._providers.choose(self.preferences.load())
        except InvalidInput as error:
            return Health(status="ok", llm=None, provider=None, source=str(error))
        if choice is None:
            return Health(status="ok", llm=None, provider=None)
        return Health(status="ok", llm=choice.name, provider=choice.provider, source=choice.source)

    def try_model(self, trial: ModelTrial) -> ModelWorks | ModelFails:
        """Ask a model for a word, and save nothing."""
        try:
            choice = self._providers.named(trial, self.preferences.load().key_for(trial))
        except InvalidInput as error:
            return ModelFails(ok=False, category="auth" if isinstance(error, NoKey) else "unknown", error=str(error))
        return try_out(choice.settings, self.settings.air_model_timeout_s)

    def personalities(self) -> list[Personality]:
        """Each with a sample in the saved language."""
        saved = self.preferences.load()
        voices = self._books[saved.language].voices
        return [
            Personality(id=voice, name=name, preview=voices[voice].middling.format(city=saved.city or "Chennai"))
            for voice, (name, _) in phrasebook.PERSONALITIES.items()
        ]

    def _saved(self, style: dict[str, Any]) -> Saved:
        return self.preferences.load().model_copy(update={key: value for key, value in style.items() if value})

    def _understand(self, message: str, saved: Saved) -> tuple[Intent, str, str | None]:
        """The intent, who read it, and why a model that was asked did not."""
        intent = self._rules.read(message)
        try:
            if not intent.doubtful or intent.mood or not (choice := self._providers.choose(saved)):
                return intent, "fast", None
            reading = roles.classify(self._providers.model(choice), message, self.settings.air_model_timeout_s)
        except (ModelError, InvalidInput) as error:
            return intent, "fast", str(error)
        if reading.intent == "city" and reading.city and not self._rules.could_name_a_place(reading.city, message):
            return intent, "fast", "the model named a place that the message does not"
        return replace(intent, wish=reading.intent, place=reading.city or intent.place), "llm", None

    def _about(self, name: str, saved: Saved, intent: Intent, question: str) -> ChatReply:
        """The report as a chat's reply. Someone unwell gets their warmth even if there can be none."""
        talk = self._books[saved.language].talk
        warmth = f"{talk[intent.mood]}\n" if intent.mood else ""
        try:
            report = self._report(self._place(name, saved), saved, intent, question)
        except Unplaced as doubt:
            phrase = talk["doubtful_place" if doubt.choices else "unknown_place"]
            text = warmth + phrase.format(name=name, choices=listed(doubt.choices, talk["or"]))
            return ChatReply(message=text, kind="casual" if doubt.choices else "error", choices=doubt.choices)
        except Outage as outage:
            raise Outage(f"{warmth}{outage}") from None
        return ChatReply(**dict(report), message=report.meme)

    def _place(self, name: str, saved: Saved) -> Located:
        at = saved.coordinates
        if saved.city and fold(name) == fold(saved.city) and at.lat is not None and at.lon is not None:
            return Located(city=saved.city, lat=at.lat, lon=at.lon, country=at.country)
        return self._places.locate(name, at.country)

    def _report(self, place: Located, saved: Saved, intent: Intent, question: str = "") -> Report:
        facts = gather(place, *self._meteo.conditions(place.lat, place.lon), intent.when)
        sensitive = intent.sensitive or intent.mood in ("ill", "urgent") or any(saved.preferences.sensitive_groups)
        script = Script(facts, Listener(self._books[saved.language], saved.personality, sensitive, intent.mood))
        report = _filled(facts, script)
        if warning := script.warning():
            report.meme, report.kind, report.engine = warning, "safety", "fixed"
            return report
        try:
            if script.may_joke and (choice := self._providers.choose(saved)):
                model = self._providers.model(choice)
                report.meme = roles.write(model, script, question, self.settings.air_model_timeout_s)
                report.engine, report.engine_note = "model", choice.name
        except (ModelError, InvalidInput) as error:
            report.engine_note = str(error)
        return report


def _filled(facts: Facts, script: Script) -> Report:
    """The report as the template writes it."""
    return Report(
        city=facts.place.city,
        coords=Coords(**dict(facts.place)),
        weather=facts.weather,
        pollution=facts.pollution,
        aqi_level=scales.level(facts.index),
        meme=script.reply(),
        details=Details(
            us_aqi=facts.us_aqi,
            us_level=scales.us_level(facts.us_aqi),
            driver=facts.driver,
            hours=facts.hours,
            best_window=facts.best_window,
            advice=script.advice(),
            age_s=facts.age_s,
            stale=facts.stale,
            outage=", and ".join(filter(None, (facts.weather_outage, facts.air_outage))) or None,
        ),
    )
