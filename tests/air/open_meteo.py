"""Open-Meteo on loopback, after its documentation and recorded replies. The weather is made up."""

import math
from datetime import datetime, timedelta

from beacon.air.language.spelling import fold
from tests.loopback import Loopback

FIELDS = ("name", "latitude", "longitude", "feature_code", "country_code", "country", "admin1", "population")
PLACES = [
    ("Chennai", 13.08784, 80.27847, "PPLA", "IN", "India", "Tamil Nadu", 4681087),
    ("Madras", 44.63345, -121.12949, "PPLA2", "US", "United States", "Oregon", 6662),
    ("Delhi", 42.27814, -74.91599, "PPLA2", "US", "United States", "New York", 3129),
    ("Delhi", 28.65195, 77.23149, "PPLA", "IN", "India", "Delhi", 11034555),
    ("Madurai", 9.919, 78.11953, "PPLA2", "IN", "India", "Tamil Nadu", 1465625),
    ("Bengaluru", 12.97194, 77.59369, "PPLA", "IN", "India", "Karnataka", 8495492),
    ("Udhagamandalam", 11.4134, 76.69521, "PPL", "IN", "India", "Tamil Nadu", 233426),
    ("Coburg", -37.75, 144.96667, "PPLX", "AU", "Australia", "Victoria", 26574),
    ("Coburg", 50.25937, 10.96384, "PPLA3", "DE", "Germany", "Bavaria", 41901),
    ("Springfield", 37.21533, -93.29824, "PPLA2", "US", "United States", "Missouri", 170188),
    ("Springfield", 39.80172, -89.64371, "PPLA", "US", "United States", "Illinois", 114394),
    ("São Paulo", -23.5475, -46.63611, "PPLA", "BR", "Brazil", "São Paulo", 12400232),
    ("Africa", 7.1881, 21.09375, "CONT", None, None, None, None),
    ("Farhaven", 1.5, 2.5, "PPL", None, None, None, None),  # Fictional, and with every empty field left out.
]
NOW = datetime.fromisoformat("2026-03-09T14:15")
VARIABLES = {
    "forecast": {
        "temperature_2m": 31.2,
        "apparent_temperature": 35.4,
        "relative_humidity_2m": 68,
        "wind_speed_10m": 12.6,
        "precipitation": 0.0,
        "precipitation_probability": 10,
    },
    "air-quality": {
        "european_aqi": 44,
        "us_aqi": 73,
        "pm2_5": 22.1,
        "pm10": 38.5,
        "nitrogen_dioxide": 9.3,
        "ozone": 57.0,
        "carbon_monoxide": 284.0,
        "sulphur_dioxide": 6.2,
    },
}
FAILURES = {400: "Cannot initialize WeatherVariable", 429: "Minutely API request limit exceeded", 503: "Overloaded"}


class OpenMeteo(Loopback):
    """`now` and `hourly` override variables. `faults` maps a route to a status, raw bytes, or something to wait on."""

    def __init__(self):
        self.now, self.hourly, self.faults, self.requests = {}, {}, {}, []
        self.places = list(PLACES)
        super().__init__()
        root = f"{self.url}/v1"
        self.environment = {
            "BEACON_AIR_GEOCODING_URL": f"{root}/search",
            "BEACON_AIR_FORECAST_URL": f"{root}/forecast",
            "BEACON_AIR_QUALITY_URL": f"{root}/air-quality",
            "BEACON_AIR_OLLAMA_URL": root,  # Which answers 404, as no Ollama does.
        }

    def asked(self, route):
        return [query for name, query in self.requests if name == route]

    def answer(self, request):
        return *self.reply_to(request.route.rpartition("/")[2], request.query), {}

    def reply_to(self, route, query):
        if route != "search" and route not in VARIABLES:
            return 404, {"error": True, "reason": "Not Found"}
        self.requests.append((route, query))
        fault = self.faults.get(route)
        if isinstance(fault, bytes):
            return 200, fault
        if isinstance(fault, int):
            return fault, {"error": True, "reason": FAILURES[fault]}
        if fault:
            fault.wait(20)
        return (200, self._search(query["name"])) if route == "search" else self._values(VARIABLES[route], query)

    def _search(self, text):
        name, _, country = map(fold, text.partition(","))
        hits = [
            {key: value for key, value in zip(FIELDS, place, strict=True) if value}
            for place in self.places
            if (fold(place[0]).startswith(name) and len(name) > 2) and country in ("", fold(place[5] or ""))
        ]
        if name in ("ooty", "ootacamund"):  # The real one also searches other names.
            hits = self._search("Udhagamandalam")["results"]
        return {"generationtime_ms": 0.5} | ({"results": hits} if hits else {})

    def _values(self, usual, query):
        current, hourly = (query[part].split(",") if part in query else [] for part in ("current", "hourly"))
        if not {*current, *hourly} <= usual.keys():
            return 400, {"error": True, "reason": FAILURES[400]}
        now = usual | self.now
        times = [
            NOW.replace(hour=0, minute=0) + timedelta(hours=n) for n in range(24 * int(query.get("forecast_days", 5)))
        ]

        def series(name):
            return self.hourly.get(name) or (lambda time: _daily(now[name], time))

        return 200, {
            "latitude": round(float(query["latitude"]), 1),
            "longitude": round(float(query["longitude"]), 1),
            "utc_offset_seconds": 19800,
            "timezone": "Asia/Kolkata",
            "current": {"time": f"{NOW:%Y-%m-%dT%H:%M}", "interval": 900} | {name: now[name] for name in current},
            "hourly": {"time": [f"{time:%Y-%m-%dT%H:%M}" for time in times]}
            | {name: list(map(series(name), times)) for name in hourly},
        }


def _daily(peak, time):
    """Highest at 14:00, and three tenths lower at 02:00."""
    return None if peak is None else round(peak * (0.85 + 0.15 * math.cos((time.hour - 14) * math.pi / 12)))
