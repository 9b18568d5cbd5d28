"""An address that holds a calculation or a plan keeps showing it."""

from time import time

import pytest

from ratings.models import Rules
from ratings.systems import SYSTEMS
from tests.helpers import play, player


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(("parameters", "change"), [("k=32&d=400&w=1", 16), ("step=7", 7)])
def test_the_calculators_parameters_tell_its_system(client, db, system, parameters, change):
    Rules.objects.create(system=system)
    page = client.get(f"/calculator/?{parameters}&rating=1000&score=3&rating=1000&score=2")
    assert [stake.change for stake in page.context["calculator"].stakes] == [change, -change]
    assert client.get("/calculator/?rating=1&rating=2").context["calculator"].table.system.name == system


def test_each_plan_stays_at_its_address_for_twelve_hours(as_ann, transactional_db, monkeypatch):
    people = [player(name).pk for name in "ABCDEFGH"]

    def tables(**query):
        found = as_ann.get("/plan/", {**query, "wait": 1}).context.get("tables", [])
        return [[name for name, chance in table["sides"]] for table in found]

    def asking():
        return {"players": people, "mode": "mixed", "plan": as_ann.get("/plan/").context["next_plan"]}

    first = tables(**(address := asking()))
    for names in first:
        play(dict.fromkeys(names, 1))
    second = tables(**asking())
    assert sorted(map(sorted, second)) != sorted(map(sorted, first))
    assert (tables(**address), tables()) == (first, second)
    monkeypatch.setattr("clubsite.views.planner.time", lambda: time() + 12 * 3600)
    assert tables() == []
