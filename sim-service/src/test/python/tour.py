"""Creates a world, spawns and queries, through a client generated from the OpenAPI document."""

import json
import os
import sys

import orrery

settings = orrery.Configuration(host=sys.argv[1], access_token=os.environ.get("ORRERY_TOKEN"))
client = orrery.ApiClient(settings)
worlds, entities = orrery.WorldsApi(client), orrery.EntitiesApi(client)

spec = orrery.WorldSpec(
    name="python",
    paused=True,
    components={"position": "vec2", "hp": "int", "serial": "int"},
    rules=[orrery.RuleSpec(name="heal", var_with=["hp"], do=[orrery.ActionSpec(increase={"hp": 1})])],
)
assert worlds.create_world(world_spec=spec, replace=True).status == "paused"

spawned = entities.spawn(
    "python",
    [
        orrery.EntitySpec(key="ship", components={"position": [1, 2], "hp": 7, "serial": 2**53 + 1}),
        orrery.EntitySpec(count=3, set={"hp": "index"}),
    ],
)
assert len(spawned.ids) == 4
assert worlds.step("python", ticks=2).stopped_by == "ticks"

page = entities.query("python", var_with=["hp"], where="hp > 2 && hp < 99", sort="hp", descending=True)
assert [entity.components["hp"] for entity in page.entities] == [9, 4, 3], page
assert page.entities[0].components["serial"] == 2**53 + 1

try:
    entities.get_entity("python", "shpi")
    raise AssertionError("An unknown key must be refused.")
except orrery.ApiException as refusal:
    assert refusal.status == 404 and "'ship'" in json.loads(refusal.body)["detail"], refusal

worlds.delete_world("python")
print(f"The generated client spawned {len(spawned.ids)} entities, and found {page.total} of them.")
