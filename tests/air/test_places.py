def test_old_names_other_scripts_and_regions_resolve(app):
    places = {
        "Madras": ("Chennai", "India"),
        "சென்னை": ("Chennai", "India"),
        " chenai ": ("Chennai", "India"),
        "Madras, Oregon": ("Madras", "United States"),
        "Bangalore": ("Bengaluru", "India"),
        "ஊட்டி": ("Udhagamandalam", "India"),
        "Delhi": ("Delhi", "India"),
        "Delhi, NY": ("Delhi", "United States"),
        "Madurai, TN": ("Madurai", "India"),
        "Coburg, Germany": ("Coburg", "Germany"),
        "coburg australia": ("Coburg", "Australia"),
        "sao paulo": ("São Paulo", "Brazil"),
        "Farhaven": ("Farhaven", ""),
    }
    found = {name: app.post("geocode", city=name) for name in places}
    assert {name: (place["city"], place["country"]) for name, place in found.items()} == places


def test_a_doubtful_match_is_asked_about_and_each_choice_settles_it(app, meteo):
    doubts = {
        "Coburg": ["Coburg, Germany", "Coburg, Australia"],
        "Springfield": ["Springfield, Missouri, United States", "Springfield, Illinois, United States"],
        "Farhav": ["Farhaven"],
        "Chennai, France": ["Chennai, India"],
    }
    for name, choices in doubts.items():
        reply = app.chat(f"weather in {name}")
        assert (reply["choices"], reply["city"]) == (choices, None)
        assert choices[0] in reply["message"]
        assert choices[0] in app.run(name, 400)["detail"]
    assert meteo.asked("forecast") == []
    assert len({app.chat(f"air in {choice}")["coords"]["lat"] for each in doubts.values() for choice in each}) == 6
    assert app.chat("Springfield, Illinois, United States")["coords"]["lat"] == 39.80172


def test_the_home_country_settles_a_doubt(app):
    app.save(city="Sydney", coordinates={"lat": -33.9, "lon": 151.2, "country": "Australia"})
    assert app.run("Coburg")["coords"]["country"] == "Australia"


def test_a_continent_or_an_unrelated_offer_is_not_taken(app, meteo):
    assert "unknown city" in app.run("Africa", 400)["detail"]
    meteo.faults["search"] = b'{"results": [{"name": "Pallur", "latitude": 1, "longitude": 2}]}'
    assert "did you mean Pallur?" in app.post("geocode", 404, city="Blorp")["detail"]
    assert app.post("geocode", city="பள்ளூர்")["city"] == "Pallur"


def test_an_unknown_place_in_chat_is_a_reply(app):
    reply = app.chat("air in Blorpville?")
    assert (reply["kind"], reply["city"]) == ("error", None)
    assert 'could not find a place called "Blorpville"' in reply["message"]
