"""From a name to coordinates. The geocoder offers, and code decides whether an offer is what was meant."""

from collections.abc import Iterator

from beacon.air.contract import Located
from beacon.air.language.gazetteer import Gazetteer, Town
from beacon.air.language.spelling import TAMIL, fold, sound
from beacon.air.meteo import Hit, OpenMeteo
from beacon.core.errors import BeaconError
from beacon.core.text import listed

MOST_CHOICES = 4
# A namesake with half the people is a rival. One with fewer is meant only by those who say so.
RIVAL_SHARE = 0.5
# Towns, then districts and islands. Countries, capes and continents have no one weather.
_KINDS = (("PPL",), ("ADM", "ISL"))


class Unplaced(BeaconError):
    """No one place has this name. `choices` are what may have been meant."""

    status = 400

    def __init__(self, name: str, choices: list[str]) -> None:
        remedy = f"did you mean {listed(choices, 'or')}?" if choices else "check the spelling, or name a town nearby"
        super().__init__(f"{'not sure of the' if choices else 'unknown'} city {name!r}: {remedy}")
        self.choices = choices


class Places:
    """Asks for a town by its present name, since to the geocoder Madras is also a town in Oregon."""

    def __init__(self, meteo: OpenMeteo, gazetteer: Gazetteer) -> None:
        self._meteo = meteo
        self._gazetteer = gazetteer

    def locate(self, text: str, home_country: str = "") -> Located:
        """The place called `NAME` or `NAME, REGION`. Of rival namesakes, one in the home country wins."""
        name, regions = self._split(text)
        offered: list[Hit] = []
        for query, town in self._queries(name, regions):
            hits = self._meteo.search(query)
            offered += hits
            fitting = [hit for hit in hits if self._is_called(hit, name, town) and self._lies_in(hit, regions)]
            if rivals := _rivals(fitting, home_country):
                if len(rivals) > 1:
                    raise Unplaced(text, _labels(rivals))
                (hit,) = rivals
                return Located(city=hit.name, lat=hit.latitude, lon=hit.longitude, country=hit.country or "")
        towns = [hit for hit in offered if _is_of(hit, _KINDS[0])]
        raise Unplaced(text, _labels(sorted(towns, key=_people, reverse=True)))

    def _split(self, text: str) -> tuple[str, list[str]]:
        name, *regions = [" ".join(part.split()) for part in text.split(",") if fold(part)] or [""]
        words = name.split()
        if not regions and not self._gazetteer.town(fold(name)) and not self._gazetteer.region(fold(name)):
            for at in range(1, len(words)):
                if self._gazetteer.region(fold(" ".join(words[at:]))):
                    return " ".join(words[:at]), [" ".join(words[at:])]
        return name.strip("?!. "), regions

    def _queries(self, name: str, regions: list[str]) -> Iterator[tuple[str, Town | None]]:
        """What to ask for in turn, each with the town that an answer under another name must be."""
        if not name:
            return
        town = self._gazetteer.town(fold(name))
        if town and fold(town.name) != fold(name):
            yield town.name, town
        yield name, town
        if regions:  # The one meant may be too small to be among the first namesakes.
            yield f"{name}, {regions[-1]}", town
        if not town and (alike := self._gazetteer.sounding_like(fold(name))):
            yield alike.name, alike

    def _is_called(self, hit: Hit, name: str, town: Town | None) -> bool:
        if fold(hit.name) == fold(name) or (TAMIL.search(name) and sound(fold(hit.name)) == sound(fold(name))):
            return True
        same_country = town and hit.country_code in (None, town.country_code)
        return bool(same_country and self._gazetteer.town(fold(hit.name)) == town)

    def _lies_in(self, hit: Hit, regions: list[str]) -> bool:
        areas = {fold(area) for area in (hit.country, hit.country_code, hit.admin1, hit.admin2) if area}
        meanings = [{fold(region), fold(self._gazetteer.region(fold(region)) or region)} for region in regions]
        if "tamil nadu" in areas:
            areas.add("tn")  # Which the gazetteer takes for Tennessee.
        return all(areas & meant for meant in meanings)


def _rivals(hits: list[Hit], home_country: str) -> list[Hit]:
    """The largest, and those that it does not clearly outweigh."""
    alike = next((found for kinds in _KINDS if (found := [hit for hit in hits if _is_of(hit, kinds)])), [])
    by_area: dict[tuple[str | None, str | None], Hit] = {}
    for hit in sorted(alike, key=_people, reverse=True):
        by_area.setdefault((hit.country, hit.admin1), hit)
    most = max(map(_people, alike), default=0)
    rivals = [hit for hit in by_area.values() if _people(hit) >= most * RIVAL_SHARE]
    return [hit for hit in rivals if hit.country == home_country] or rivals


def _labels(hits: list[Hit]) -> list[str]:
    """Names that `locate` would take without asking again."""
    countries = [(hit.name, hit.country) for hit in hits]
    parts = ((h.name, h.admin1 if countries.count((h.name, h.country)) > 1 else None, h.country) for h in hits)
    return list(dict.fromkeys(", ".join(filter(None, each)) for each in parts))[:MOST_CHOICES]


def _is_of(hit: Hit, kinds: tuple[str, ...]) -> bool:
    return (hit.feature_code or "PPL").startswith(kinds)


def _people(hit: Hit) -> int:
    return hit.population or 0
