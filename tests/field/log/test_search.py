import pytest

from beacon.field.log import catalogue


@pytest.mark.parametrize("many", [1, 1000], ids=["common words", "rare words"])
def test_a_search_finds_the_same_whichever_way_it_goes(node, clock, monkeypatch, many):
    monkeypatch.setattr(catalogue, "MANY_MATCHES", many)
    in_fields = node.report_event(type="sighting", description="a tractor by the ford")
    clock.advance(minutes=1)
    node.report_event(type="sighting", description="nothing to see")
    (in_message,) = node.ask("Bravo Co has 200 gal diesel on hand, thanks for the tractor").records
    assert "tractor" not in str(in_message.fields)

    first = node.catalogue.page(q="tract", limit=1)
    second = node.catalogue.page(q="tract", after=first.next)
    assert (first.items, second.items, second.next) == ([in_message], [in_fields], None)
