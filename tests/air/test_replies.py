from string import Formatter
from typing import get_args

import pytest

from beacon.air.language.spelling import TAMIL
from beacon.air.preferences import Language, Voice
from beacon.air.replies import phrasebook

LANGUAGES, VOICES = get_args(Language), get_args(Voice)


def blanks(phrases):
    if isinstance(phrases, dict):
        return {key: blanks(phrase) for key, phrase in phrases.items()}
    return {name for _, name, _, _ in Formatter().parse("".join(phrases)) if name}


def test_every_language_has_every_phrase_with_the_same_blanks():
    books = [blanks(phrasebook.load(language).model_dump()) for language in LANGUAGES]
    assert all(book == books[0] for book in books)


def test_six_personalities_in_four_languages_give_the_real_numbers(app):
    replies = set()
    for language in LANGUAGES:
        for voice in VOICES:
            app.save(language=language, personality=voice)
            report = app.run()
            replies.add(text := report["meme"])
            assert (report["engine"], len(text.splitlines())) == ("template", 4)
            assert all(part in text for part in ("Chennai", "31.2", "AQI 44", "AQI 73", "PM2.5", "Open-Meteo"))
            assert bool(TAMIL.search(text)) == (language == "Tamil")
    assert len(replies) == 24


@pytest.mark.parametrize(("index", "word"), [(100, "unhealthy"), (150, "hazardous")])
def test_the_gate_gives_one_fixed_warning_for_each_language(app, meteo, index, word):
    meteo.now["european_aqi"] = index
    warnings = {}
    for language in LANGUAGES:
        for voice in VOICES[:2]:
            app.save(language=language, personality=voice)
            report = app.run()
            assert (report["kind"], report["engine"]) == ("safety", "fixed")
            assert warnings.setdefault(language, report["meme"]) == report["meme"]
    assert len(set(warnings.values())) == 4
    assert f"is {word}.\nEuropean AQI {index}" in warnings["English"]
    assert warnings["Tamil"].startswith("எச்சரிக்கை")


def test_advice_starts_at_poor_and_earlier_for_sensitive_groups(start, meteo):
    app = start(air_cache_s=0)

    def advice(index, groups=()):
        meteo.now["european_aqi"] = index
        app.save(preferences={"sensitive_groups": groups})
        report = app.run()
        assert report["meme"].endswith(report["details"]["advice"] or "")
        return report["details"]["advice"]

    assert advice(59) is advice(39, ["asthma"]) is None
    assert "cut down" in advice(60)
    assert "avoid exercise" in advice(99)
    assert advice(40, ["asthma"]).startswith("Sensitive groups")
    app.save()
    assert "Sensitive groups" in app.chat("can my toddler play outside in Chennai?")["message"]
    meteo.now["pm2_5"] = 120
    assert "avoid exercise" in advice(None)


def test_the_time_asked_about_is_answered_and_bad_air_ahead_ends_the_joking(app, meteo):
    meteo.hourly["european_aqi"] = lambda time: 110 if time.hour == 19 else 44
    reply = app.chat("can I run in Chennai this evening?")
    assert "This evening: European AQI up to 110" in reply["message"]
    assert reply["message"].startswith("Here is how Chennai looks.")
    assert "avoid exercise" in reply["message"]
    assert "Tomorrow morning: European AQI up to 44" in app.chat("Chennai in the morning?")["message"]


def test_the_best_window_avoids_night_rain_and_unknown_hours(app, meteo):
    clean = {2: 5, 3: 5, 6: 10, 7: 10, 9: 20, 10: 20, 17: None, 18: None}
    meteo.hourly = {
        "european_aqi": lambda time: clean.get(time.hour, 50),
        "precipitation_probability": lambda time: 90 if time.hour in (6, 7) else 0,
    }
    report = app.run()
    assert len(report["details"]["hours"]) == 48
    assert "tomorrow 09:00–11:00" in report["meme"]


def test_heat_and_rain_change_the_tip(start, meteo):
    app = start(air_cache_s=0)
    app.save()
    meteo.now = {"precipitation": 1.2}
    assert "umbrella" in app.run()["meme"]
    meteo.now = {"apparent_temperature": 43}
    assert "The heat is the risk" in app.run()["meme"]


def test_small_talk_and_settings_never_reach_the_geocoder(app, meteo):
    kinds = {"enna": "casual", "Nice": "casual", "po da": "casual", "change the language": "settings", " ": "error"}
    assert {message: app.chat(message)["kind"] for message in kinds} == kinds
    assert app.chat("how's the air?")["message"].startswith("Which city?")
    assert meteo.requests == []
    reply = app.chat("hi, air in delhi?")
    assert (reply["city"], reply["kind"], reply["intent_source"]) == ("Delhi", "chat", "fast:city")


def test_tamil_script_is_answered_in_kind_until_a_language_is_chosen(start):
    app = start()
    assert TAMIL.search(app.chat("வணக்கம்")["message"])
    app.save(language="English")
    assert not TAMIL.search(app.chat("வணக்கம்")["message"])


@pytest.mark.parametrize("message", ["I'm down with fever", "I feel so low", "leave me alone"])
def test_someone_unwell_gets_warmth_and_no_nudge(app, clock, message):
    app.save(city="Chennai")
    reply = app.chat(message)
    assert reply["kind"] == "casual"
    assert not any(word in reply["message"].lower() for word in ("city", "weather", "air", "?"))
    assert "paused" in app.post("nudge")["reason"]
    clock.advance(hours=13)
    assert app.post("nudge")["city"] == "Chennai"


def test_someone_unwell_who_asks_gets_the_numbers_without_a_joke(app):
    text = app.chat("I have a fever, how is the air in Chennai?")["message"]
    assert text.startswith("I'm sorry you're unwell")
    assert "AQI 44" in text
    assert "Best time" not in text


def test_a_pointer_to_help_outlives_an_unknown_place_and_an_outage(app, meteo):
    assert "emergency number" in app.chat("I can't breathe, how is the air in Blorpville?")["message"]
    meteo.faults["search"] = 503
    assert "emergency number" in app.chat("I can't breathe, how is the air in Delhi?", 500)["detail"]


def test_a_day_of_the_coming_week_gets_its_own_values_and_best_time(app, meteo):
    meteo.hourly["european_aqi"] = lambda time: time.day  # Today is Monday the 9th.
    for asked, said in {
        "on Saturday": "Saturday: European AQI up to 14",
        "Thursday evening": "Thursday evening: European AQI up to 12",
        "on Monday": "Today: European AQI up to 9",
        "next Tuesday": "Tomorrow: European AQI up to 10",
        "the day after tomorrow": "Wednesday: European AQI up to 11",
        "in 4 days": "Friday: European AQI up to 13",
        "this weekend": "Saturday: European AQI up to 14",
    }.items():
        assert said in app.chat(f"how is the air in Chennai {asked}?")["message"]
    assert "go outside: Sunday 06:00" in app.chat("can I run in Chennai on Sunday?")["message"]
    app.save(language="Tamil")
    assert "வெள்ளிக்கிழமை மாலை: ஐரோப்பிய AQI 13" in app.chat("வெள்ளிக்கிழமை மாலை சென்னையில் மழை வருமா?")["message"]


def test_a_time_that_the_forecast_does_not_reach_is_said_to_be_so(app):
    for asked in ("next Monday", "on Monday morning", "next week", "in 30 days", "yesterday", "last Friday", "in July"):
        assert "these are the present values" in app.chat(f"how is the air in Chennai {asked}?")["message"], asked
    assert "present values" not in app.chat("it rained in Chennai yesterday, and tomorrow?")["message"]
