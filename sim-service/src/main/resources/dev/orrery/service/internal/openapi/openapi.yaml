# Served with the schemas of world.schema.json added (WorldSpec, EntitySpec, RuleSpec and so on), and without x-shared.
# A test sends the examples of every operation to the world `harbour`, and checks the replies against their schemas.
openapi: 3.1.0
info:
  title: Orrery
  version: "1"
  description: |
    To try the examples, first create the world `harbour` with `POST /api/worlds`.

    Bodies are JSON or YAML. A write is atomic and lands between two ticks; a refused one leaves no trace. A read shows one
    moment between ticks. Ignore fields, events and statuses that you do not know.
security: [{token: []}, {}]
tags:
  - {name: worlds, description: "Make, steer and delete worlds"}
  - {name: entities, description: "Spawn, change and query entities"}
  - {name: definitions, description: "Components, resources, prefabs, groups, rules, probes, layers, functions, invariants and tables of a live world"}
  - {name: rules, description: Run rules and expressions}
  - {name: hierarchy, description: Trees of entities}
  - {name: graphs, description: Relations between entities}
  - {name: streams, description: Server-Sent Events}
  - {name: players, description: Clients that may call some rules and see some of a world}
  - {name: history, description: "Checksums, snapshots and forks"}
  - {name: sweeps, description: One spec run for many values and seeds}

x-shared:
  problems: &problems
    4XX: {$ref: "#/components/responses/Refused"}
    5XX: {$ref: "#/components/responses/Unavailable"}
  gone: &gone {"204": {description: Done}, <<: *problems}
  parameters:
    - &world {$ref: "#/components/parameters/world"}
    - &entity {$ref: "#/components/parameters/entity"}
    - &graph {$ref: "#/components/parameters/graph"}
    - &sweep {$ref: "#/components/parameters/sweep"}
    - &once {$ref: "#/components/parameters/idempotencyKey"}
    - &with {$ref: "#/components/parameters/with"}
    - &without {$ref: "#/components/parameters/without"}
    - &where {$ref: "#/components/parameters/where"}
    - &group {$ref: "#/components/parameters/group"}
    - &inactive {$ref: "#/components/parameters/includeInactive"}
    - &select {$ref: "#/components/parameters/select"}
    - &column {$ref: "#/components/parameters/column"}
    - &from {$ref: "#/components/parameters/from"}
    - &to {$ref: "#/components/parameters/to"}
    - &ofEntity {$ref: "#/components/parameters/ofEntity"}
    - &partial {$ref: "#/components/parameters/partial"}
    - &wait {$ref: "#/components/parameters/wait"}
    - &sort {$ref: "#/components/parameters/sort"}
    - &descending {$ref: "#/components/parameters/descending"}
    - &limit {$ref: "#/components/parameters/limit"}
    - &after {$ref: "#/components/parameters/after"}
    - &format {$ref: "#/components/parameters/format"}
    - &self {$ref: "#/components/parameters/self"}
    - &playerTicket {$ref: "#/components/parameters/playerTicket"}
    - &atTick {$ref: "#/components/parameters/tick"}
    - &ifMatch {$ref: "#/components/parameters/ifMatch"}
    - &keyPrefix {$ref: "#/components/parameters/keyPrefix"}
    - &map {$ref: "#/components/parameters/map"}
    - &type {$ref: "#/components/parameters/type"}
    - &ticket {$ref: "#/components/parameters/ticket"}
  name: &name {name: name, in: path, required: true, description: Its name., schema: {type: string}}
  flag: &flag {in: query, schema: {type: boolean}}
  text: &text {in: query, schema: {type: string}}
  names: &names {in: query, explode: false, schema: {type: array, items: {type: string}}}
  long: &long {type: integer, format: int64}
  id: &id {type: integer, format: int64, description: An entity's id.}
  ids: &ids {type: array, items: *long}
  tick: &tick {type: integer, format: int64, description: The ticks that the world has run.}
  next: &next {type: [integer, "null"], format: int64, description: "The next page's `after`, or null on the last page."}
  warnings: &warnings {type: array, items: {type: string}, description: "What is allowed, but probably not meant."}
  data: &data {type: object, additionalProperties: true}
  location: &location {Location: {description: The path of what was made., schema: {type: string}}}
  yaml: &yaml {schema: {type: string}}
  csv: &csv {schema: {type: string}}
  snapshot: &snapshot {schema: {type: string, format: binary}}
  replies:
    - &aWorld {description: The world, content: {application/json: {schema: {$ref: "#/components/schemas/World"}}}}
    - &anEntity {description: The entity, headers: {ETag: {description: What If-Match takes., schema: {type: string}}}, content: {application/json: {schema: {$ref: "#/components/schemas/Entity"}}}}
    - &aValue {description: The bare value, content: {application/json: {schema: {}}}}
    - &aType {description: The type, content: {application/json: {schema: {$ref: "#/components/schemas/TypeSpec"}}}}
    - &aPrefab {description: The prefab, content: {application/json: {schema: {$ref: "#/components/schemas/EntitySpec"}}}}
    - &aGroup {description: The group, content: {application/json: {schema: {$ref: "#/components/schemas/GroupSpec"}}}}
    - &aRule {description: The rule, content: {application/json: {schema: {$ref: "#/components/schemas/RuleSpec"}}}}
    - &anExpression {description: Its expression, content: {application/json: {schema: {$ref: "#/components/schemas/ExpressionSpec"}}}}
    - &aLayer {description: The layer's shape, content: {application/json: {schema: {$ref: "#/components/schemas/Layer"}}}}
    - &aFunction {description: The function, content: {application/json: {schema: {$ref: "#/components/schemas/FunctionSpec"}}}}
    - &aTable {description: The table, content: {application/json: {schema: {$ref: "#/components/schemas/TableSpec"}}}}
    - &someRows
      description: "The rows, oldest first"
      headers: {Orrery-Dropped-Rows: {description: "For CSV: how many older rows were dropped, if any.", schema: *long}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Table"}}, text/csv: *csv}
    - &someWarnings {description: What is allowed but probably not meant, content: {application/json: {schema: {$ref: "#/components/schemas/Warnings"}}}}
    - &aRun {description: What the rule did, content: {application/json: {schema: {$ref: "#/components/schemas/RunReport"}}}}
    - &aPlace {description: Its place, content: {application/json: {schema: {$ref: "#/components/schemas/Hierarchy"}}}}
    - &aSweep {description: The sweep, content: {application/json: {schema: {$ref: "#/components/schemas/Sweep"}}}}
    - &aPage
      description: A page of the matches; as CSV, all of them
      headers: {Orrery-Warnings: {description: "For CSV: the warnings, as a list in JSON.", schema: {type: string}}}
      content:
        application/json: {schema: {$ref: "#/components/schemas/EntityPage"}}
        text/csv: {<<: *csv, example: "id,key,hp,position.x,position.y\r\n1,ship,7,0.0,0.0\r\n"}

paths:
  /api/worlds:
    get:
      operationId: listWorlds
      tags: [worlds]
      summary: List the worlds by name
      responses:
        "200": {description: The worlds, content: {application/json: {schema: {$ref: "#/components/schemas/WorldList"}}}}
        <<: *problems
    post:
      operationId: createWorld
      tags: [worlds]
      summary: Create a world from a spec or a snapshot
      description: A world from a snapshot needs `name`, and starts paused.
      parameters:
        - {<<: *text, name: name, description: Takes the place of the spec's name.}
        - {name: seed, in: query, description: Takes the place of the spec's seed., schema: *long}
        - {<<: *flag, name: paused, description: Takes the place of the spec's `paused`.}
        - {<<: *flag, name: replace, description: Replaces a world of the same name., example: true}
        - {<<: *flag, name: dryRun, description: "Only checks the spec, and replies with its warnings."}
        - name: res
          in: query
          description: Values for resources, each as a parameter named `res.<resource>`.
          schema: {type: object, additionalProperties: {type: string}}
          example: {res.wind: "0.25"}
        - *once
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WorldSpec"}
            example:
              name: harbour
              paused: true
              components: {position: vec2, hp: int, miles: float, cargo: float}
              resources: {wind: 0.5, toll: 3}
              prefabs: {buoy: {components: {position: [0, 0]}}, boat: {components: {position: [1, 0]}}}
              entities:
                - {key: ship, components: {position: [0, 0], hp: 7}, children: [{key: dinghy, components: {name: dinghy}}]}
                - {key: dock, components: {position: [9, 0]}}
                - {components: {relation: {graph: routes, start: ship, end: dock}, miles: 9}}
              groups: {damaged: {with: [hp], where: hp < 10}}
              rules:
                - {name: drift, with: [position, hp], do: [{increase: {position.x: res.wind}}]}
                - {name: repair, args: {amount: int}, with: [hp], do: [{increase: {hp: args.amount}}]}
                - {name: hail, args: {}, with: [position], do: [{emit: {event: ahoy, to: all}}]}
              players: {prefab: boat, calls: [hail], sees: {around: {with: [position], within: 5, show: {x: position.x}}}}
              space: {size: [10, 2]}
              layers: {depth: {type: int, set: 9 - int(here.x)}}
              functions: {knots: {args: {speed: float}, value: speed * 1.94}}
              tables: {log: {with: [hp], columns: {hp: hp, x: position.x}}}
              invariants: {sound: "entities(hp).all(o, o.hp >= 0)"}
              probes: {afloat: entities(hp).size()}
          application/yaml: {<<: *yaml, example: "name: lake\nresources: {wind: 0.5}\n"}
          application/vnd.orrery.snapshot: *snapshot
      responses:
        "201": {<<: *aWorld, headers: *location}
        "200": *someWarnings
        <<: *problems
  /api/worlds/{world}:
    parameters: [*world]
    get:
      operationId: getWorld
      tags: [worlds]
      summary: Show a world
      responses: {"200": *aWorld, <<: *problems}
    patch:
      operationId: setPace
      tags: [worlds]
      summary: Change a world's pace
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Pace"}, example: {tickRate: 60}}
      responses: {"200": *aWorld, <<: *problems}
    delete:
      operationId: deleteWorld
      tags: [worlds]
      summary: Delete a world
      responses: *gone
  /api/worlds/{world}/pause:
    parameters: [*world]
    post:
      operationId: pause
      tags: [worlds]
      summary: Pause a world, and end a step under way
      parameters: [*once]
      responses: {"200": *aWorld, <<: *problems}
  /api/worlds/{world}/resume:
    parameters: [*world]
    post:
      operationId: resume
      tags: [worlds]
      summary: Run a world at its pace
      parameters: [*once]
      responses: {"200": *aWorld, <<: *problems}
  /api/worlds/{world}/step:
    parameters: [*world]
    post:
      operationId: step
      tags: [worlds]
      summary: Run some ticks at full speed
      description: Replies when they have run. A world that is running or stepping answers 409.
      parameters:
        - {name: ticks, in: query, description: How many; 1 by default., schema: {type: integer, minimum: 1, maximum: 10000000}, example: 100}
        - {<<: *text, name: until, description: An expression that ends the step once it holds after a tick., example: tick >= 10}
        - *once
      responses: {"200": *aWorld, <<: *problems}
  /api/worlds/{world}/spec:
    parameters: [*world]
    get:
      operationId: getSpec
      tags: [worlds]
      summary: Show the present definitions as a spec with no entities
      parameters:
        - {name: format, in: query, description: Wins over Accept., schema: {type: string, enum: [json, yaml]}}
      responses:
        "200":
          description: The spec
          content: {application/json: {schema: {$ref: "#/components/schemas/WorldSpec"}}, application/yaml: *yaml}
        <<: *problems
  /api/worlds/{world}/origin:
    parameters: [*world]
    get:
      operationId: getOrigin
      tags: [worlds]
      summary: Show the spec that made a world, as it was sent
      responses:
        "200":
          description: The spec
          headers: {Orrery-Resources: {description: "The `res.` parameters that came with it, if any.", schema: {type: string}}}
          content: {application/yaml: *yaml}
        <<: *problems
    put:
      operationId: putOrigin
      tags: [worlds]
      summary: Replace the spec from which a world begins anew
      parameters:
        - {<<: *flag, name: apply, description: Also makes in the running world what differs between the old origin and this one.}
        - {<<: *flag, name: dryRun, description: "Only checks the text, and changes nothing."}
        - name: res
          in: query
          description: Values for resources, each as a parameter named `res.<resource>`.
          schema: {type: object, additionalProperties: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WorldSpec"}
            example: {name: harbour, entities: [{key: ship, components: {hp: 9}}]}
          application/yaml: *yaml
      responses: {"200": *someWarnings, <<: *problems}
  /api/worlds/{world}/restart:
    parameters: [*world]
    post:
      operationId: restartWorld
      tags: [worlds]
      summary: Replace a world with a new one from its origin
      parameters: [*once]
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/Restart"}, example: {seed: 2, definitions: present}}
      responses: {"201": *aWorld, <<: *problems}
  /api/worlds/{world}/systems:
    parameters: [*world]
    get:
      operationId: listSystems
      tags: [worlds]
      summary: List systems and rules in running order
      responses:
        "200": {description: The systems, content: {application/json: {schema: {$ref: "#/components/schemas/SystemList"}}}}
        <<: *problems
  /api/examples:
    get:
      operationId: listExamples
      tags: [worlds]
      summary: List the example specs
      responses:
        "200": {description: The examples, content: {application/json: {schema: {$ref: "#/components/schemas/ExampleList"}}}}
        <<: *problems
  /api/examples/{name}:
    parameters: [{<<: *name, example: epidemic}]
    get:
      operationId: getExample
      tags: [worlds]
      summary: Show an example's spec
      responses: {"200": {description: The spec, content: {application/yaml: *yaml}}, <<: *problems}
  /orrery/world.schema.json:
    get:
      operationId: getWorldSchema
      tags: [worlds]
      summary: Show the JSON Schema of world specs, for editors
      security: []
      responses: {"200": {description: The schema, content: {application/json: {schema: *data}}}, <<: *problems}
  /orrery/openapi.json:
    get:
      operationId: getOpenApi
      tags: [worlds]
      summary: Show this document
      responses: {"200": {description: The document, content: {application/json: {schema: *data}}}, <<: *problems}

  /api/worlds/{world}/entities:
    parameters: [*world]
    get:
      operationId: query
      tags: [entities]
      summary: Query entities
      parameters: [*with, *without, *where, *group, *inactive, *select, *column, *sort, *descending, *limit, *after, *format, *atTick]
      responses: {"200": *aPage, <<: *problems}
    post:
      operationId: spawn
      tags: [entities]
      summary: Spawn entities from specs or from CSV
      description: A single spec needs no list around it. CSV has the columns that a query gives, and optionally `prefab`.
      parameters:
        - {<<: *flag, name: upsert, description: Lays a spec whose key exists over that entity.}
        - {<<: *flag, name: dryRun, description: "Changes nothing, and shows what the spawn would make."}
        - *keyPrefix
        - *map
        - *type
        - *once
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: array, items: {$ref: "#/components/schemas/EntitySpec"}}
            example:
              - {key: tug, components: {position: [1, 2], hp: 5}}
              - {prefab: buoy, count: 3, set: {position: "vec2(index, 4)"}}
          application/yaml: {<<: *yaml, example: "- components: {hp: 5}\n"}
          application/x-ndjson: {schema: {type: string}, example: "{\"components\": {\"hp\": 1}}\n{\"components\": {\"hp\": 2}}\n"}
          text/csv: {<<: *csv, example: "key,hp,position.x,position.y\nferry,9,1.5,2\n"}
      responses:
        "200": {description: The preview of a dry run, content: {application/json: {schema: {$ref: "#/components/schemas/SpawnPreview"}}}}
        "201":
          description: The top-level entities, in order
          headers: *location
          content: {application/json: {schema: {$ref: "#/components/schemas/Spawned"}}}
        <<: *problems
    patch:
      operationId: feed
      tags: [entities]
      summary: Apply readings to entities that are there
      description: Readings apply in order, and one that is wrong does not stop the others. A feed makes no entity.
      parameters:
        - {<<: *text, name: newer, description: "A field that each reading must raise, such as `reading.at`."}
        - {name: onError, in: query, description: "`refuse` makes it all or nothing.", schema: {type: string, enum: [skip, refuse]}}
        - *once
        - *keyPrefix
        - *map
        - *type
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: array, items: {$ref: "#/components/schemas/Reading"}}
            example: [{key: ship, components: {hp: 6}}, {key: shop, components: {hp: 1}}]
          application/x-ndjson: {schema: {type: string}, example: "{\"key\": \"ship\", \"components\": {\"hp\": 1}}\n"}
          text/csv: {<<: *csv, example: "key,hp\nship,5\n"}
      responses:
        "200": {description: What came of them, content: {application/json: {schema: {$ref: "#/components/schemas/Fed"}}}}
        <<: *problems
  /api/worlds/{world}/entities/{entity}:
    parameters: [*world, *entity]
    get:
      operationId: getEntity
      tags: [entities]
      summary: Show an entity
      parameters: [*atTick]
      responses: {"200": *anEntity, <<: *problems}
    patch:
      operationId: patchEntity
      tags: [entities]
      summary: Change components field by field
      parameters: [*ifMatch]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Patch"}, example: {components: {position: {x: 3}, hp: null}}}
          application/merge-patch+json: {schema: {$ref: "#/components/schemas/Patch"}}
      responses: {"200": *anEntity, <<: *problems}
    delete:
      operationId: despawn
      tags: [entities]
      summary: Despawn an entity and its family
      parameters: [{<<: *flag, name: keepChildren, description: Detaches the children first.}, *ifMatch]
      responses: *gone
  /api/worlds/{world}/entities/{entity}/components/{name}:
    parameters: [*world, *entity, {<<: *name, example: position}]
    get:
      operationId: getComponent
      tags: [entities]
      summary: Show one component of an entity
      parameters: [*atTick]
      responses: {"200": *aValue, <<: *problems}
    put:
      operationId: setComponent
      tags: [entities]
      summary: Replace one component whole
      parameters: [*ifMatch]
      requestBody: {required: true, content: {application/json: {schema: {}, example: {x: 3, y: 4}}}}
      responses: {"200": *aValue, <<: *problems}
    delete:
      operationId: removeComponent
      tags: [entities]
      summary: Remove one component, if it is there
      parameters: [*ifMatch]
      responses: *gone

  /api/worlds/{world}/components:
    parameters: [*world]
    get:
      operationId: listTypes
      tags: [definitions]
      summary: List the components with their types
      parameters: [*atTick]
      responses:
        "200": {description: The types, content: {application/json: {schema: {$ref: "#/components/schemas/TypeList"}}}}
        <<: *problems
  /api/worlds/{world}/components/{name}:
    parameters: [*world, {<<: *name, example: cargo}]
    get:
      operationId: getType
      tags: [definitions]
      summary: Show a component's type
      parameters: [*atTick]
      responses: {"200": *aType, <<: *problems}
    put:
      operationId: putType
      tags: [definitions]
      summary: Declare a component, or add fields to it
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TypeSpec"}, example: float}}}
      responses: {"200": *aType, "201": *aType, <<: *problems}
    delete:
      operationId: deleteType
      tags: [definitions]
      summary: Forget a component that nothing uses
      responses: *gone
  /api/worlds/{world}/resources:
    parameters: [*world]
    get:
      operationId: listResources
      tags: [definitions]
      summary: List the resources with their values
      parameters: [*atTick]
      responses:
        "200": {description: The values, content: {application/json: {schema: {$ref: "#/components/schemas/ResourceList"}}}}
        <<: *problems
  /api/worlds/{world}/resources/{name}:
    parameters: [*world, {<<: *name, example: toll}]
    get:
      operationId: getResource
      tags: [definitions]
      summary: Show a resource's value
      parameters: [*atTick]
      responses: {"200": *aValue, <<: *problems}
    put:
      operationId: putResource
      tags: [definitions]
      summary: Set a resource
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ResourceSpec"}, example: 4.5}}}
      responses: {"200": *aValue, "201": *aValue, <<: *problems}
    delete:
      operationId: deleteResource
      tags: [definitions]
      summary: Delete a resource that nothing uses
      responses: *gone
  /api/worlds/{world}/prefabs:
    parameters: [*world]
    get:
      operationId: listPrefabs
      tags: [definitions]
      summary: List the prefabs
      parameters: [*atTick]
      responses:
        "200": {description: The prefabs, content: {application/json: {schema: {$ref: "#/components/schemas/PrefabList"}}}}
        <<: *problems
  /api/worlds/{world}/prefabs/{name}:
    parameters: [*world, {<<: *name, example: buoy}]
    get:
      operationId: getPrefab
      tags: [definitions]
      summary: Show a prefab
      parameters: [*atTick]
      responses: {"200": *aPrefab, <<: *problems}
    put:
      operationId: putPrefab
      tags: [definitions]
      summary: Add or replace a prefab
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/EntitySpec"}, example: {components: {position: [0, 0], hp: 1}}}
      responses: {"200": *aPrefab, "201": *aPrefab, <<: *problems}
    delete:
      operationId: deletePrefab
      tags: [definitions]
      summary: Delete a prefab that nothing uses
      responses: *gone
  /api/worlds/{world}/groups:
    parameters: [*world]
    get:
      operationId: listGroups
      tags: [definitions]
      summary: List the named filters
      parameters: [*atTick]
      responses:
        "200": {description: The groups, content: {application/json: {schema: {$ref: "#/components/schemas/GroupList"}}}}
        <<: *problems
  /api/worlds/{world}/groups/{name}:
    parameters: [*world, {<<: *name, example: damaged}]
    get:
      operationId: queryGroup
      tags: [definitions]
      summary: Query a group's members
      parameters: [*with, *without, *where, *inactive, *select, *column, *sort, *descending, *limit, *after, *format, *atTick]
      responses: {"200": *aPage, <<: *problems}
    put:
      operationId: putGroup
      tags: [definitions]
      summary: Add or replace a group
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/GroupSpec"}, example: {with: [hp], where: hp < 5}}
      responses: {"200": *aGroup, "201": *aGroup, <<: *problems}
    delete:
      operationId: deleteGroup
      tags: [definitions]
      summary: Delete a group
      responses: *gone
  /api/worlds/{world}/rules:
    parameters: [*world]
    get:
      operationId: listRules
      tags: [definitions]
      summary: List the rules in running order
      parameters: [*atTick]
      responses:
        "200": {description: The rules, content: {application/json: {schema: {$ref: "#/components/schemas/RuleList"}}}}
        <<: *problems
  /api/worlds/{world}/rules/{name}:
    parameters: [*world, {<<: *name, example: drift}]
    get:
      operationId: getRule
      tags: [definitions]
      summary: Show a rule
      parameters: [*atTick]
      responses: {"200": *aRule, <<: *problems}
    put:
      operationId: putRule
      tags: [definitions]
      summary: Add a rule last, or replace one in its place
      description: If the rule has a trap, the reply also has `warnings`.
      parameters: [{<<: *text, name: before, description: The rule that it is to run before.}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RuleSpec"}
            example: {with: [position, hp], do: [{increase: {position.y: res.wind}}]}
      responses: {"200": *aRule, "201": *aRule, <<: *problems}
    delete:
      operationId: deleteRule
      tags: [definitions]
      summary: Delete a rule
      responses: *gone
  /api/worlds/{world}/probes:
    parameters: [*world]
    get:
      operationId: listProbes
      tags: [definitions]
      summary: List the probes
      parameters: [*atTick]
      responses:
        "200": {description: The probes, content: {application/json: {schema: {$ref: "#/components/schemas/ProbeList"}}}}
        <<: *problems
  /api/worlds/{world}/probes/{name}:
    parameters: [*world, {<<: *name, example: afloat}]
    get:
      operationId: getProbe
      tags: [definitions]
      summary: Show a probe
      parameters: [*atTick]
      responses: {"200": *anExpression, <<: *problems}
    put:
      operationId: putProbe
      tags: [definitions]
      summary: Add or replace a probe
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ExpressionSpec"}, example: entities(position).size()}
      responses: {"200": *anExpression, "201": *anExpression, <<: *problems}
    delete:
      operationId: deleteProbe
      tags: [definitions]
      summary: Delete a probe
      responses: *gone
  /api/worlds/{world}/layers:
    parameters: [*world]
    get:
      operationId: listLayers
      tags: [definitions]
      summary: List the layers
      parameters: [*atTick]
      responses:
        "200": {description: The layers, content: {application/json: {schema: {$ref: "#/components/schemas/LayerList"}}}}
        <<: *problems
  /api/worlds/{world}/layers/{name}:
    parameters: [*world, {<<: *name, example: depth}]
    get:
      operationId: getLayer
      tags: [definitions]
      summary: Show a layer
      parameters: [*format, *atTick]
      responses:
        "200":
          description: Its rows, with y = 0 first
          content:
            application/json: {schema: {$ref: "#/components/schemas/RowsSpec"}}
            text/csv: *csv
        <<: *problems
    put:
      operationId: putLayer
      tags: [definitions]
      summary: Add or replace a layer
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/LayerSpec"}, example: {type: int, set: "randomInt(1, 9)"}}
          text/csv: {<<: *csv, example: "9,8,7,6,5,4,3,2,1,0\n9,9,8,8,7,7,6,6,5,5\n"}
      responses: {"200": *aLayer, "201": *aLayer, <<: *problems}
    delete:
      operationId: deleteLayer
      tags: [definitions]
      summary: Delete a layer
      responses: *gone
  /api/worlds/{world}/functions:
    parameters: [*world]
    get:
      operationId: listFunctions
      tags: [definitions]
      summary: List the functions
      parameters: [*atTick]
      responses:
        "200": {description: The functions, content: {application/json: {schema: {$ref: "#/components/schemas/FunctionList"}}}}
        <<: *problems
  /api/worlds/{world}/functions/{name}:
    parameters: [*world, {<<: *name, example: knots}]
    get:
      operationId: getFunction
      tags: [definitions]
      summary: Show a function
      parameters: [*atTick]
      responses: {"200": *aFunction, <<: *problems}
    put:
      operationId: putFunction
      tags: [definitions]
      summary: Add or replace a function
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/FunctionSpec"}
            example: {args: {speed: float}, value: speed * 1.944}
      responses: {"200": *aFunction, "201": *aFunction, <<: *problems}
    delete:
      operationId: deleteFunction
      tags: [definitions]
      summary: Delete a function
      responses: *gone
  /api/worlds/{world}/invariants:
    parameters: [*world]
    get:
      operationId: listInvariants
      tags: [definitions]
      summary: List the invariants
      parameters: [*atTick]
      responses:
        "200": {description: The invariants, content: {application/json: {schema: {$ref: "#/components/schemas/InvariantList"}}}}
        <<: *problems
  /api/worlds/{world}/invariants/{name}:
    parameters: [*world, {<<: *name, example: sound}]
    get:
      operationId: getInvariant
      tags: [definitions]
      summary: Show an invariant
      parameters: [*atTick]
      responses: {"200": *anExpression, <<: *problems}
    put:
      operationId: putInvariant
      tags: [definitions]
      summary: Add or replace an invariant
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ExpressionSpec"}, example: entities(hp).size() < 9}
      responses: {"200": *anExpression, "201": *anExpression, <<: *problems}
    delete:
      operationId: deleteInvariant
      tags: [definitions]
      summary: Delete an invariant
      responses: *gone
  /api/worlds/{world}/tables:
    parameters: [*world]
    get:
      operationId: listTables
      tags: [definitions]
      summary: List the tables
      parameters: [*atTick]
      responses:
        "200": {description: The tables, content: {application/json: {schema: {$ref: "#/components/schemas/TableList"}}}}
        <<: *problems
  /api/worlds/{world}/tables/{name}:
    parameters: [*world, {<<: *name, example: log}]
    get:
      operationId: getTable
      tags: [definitions]
      summary: Show the rows of a table
      parameters: [*from, *to, *ofEntity, *format, {name: limit, in: query, description: The most rows., schema: {<<: *long, minimum: 0}}]
      responses: {"200": *someRows, <<: *problems}
    put:
      operationId: putTable
      tags: [definitions]
      summary: Add a table, or replace one and keep its rows
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TableSpec"}
            example: {with: [hp], columns: {hp: hp}, every: change}
      responses: {"200": *aTable, "201": *aTable, <<: *problems}
    delete:
      operationId: deleteTable
      tags: [definitions]
      summary: Delete a table and its rows
      responses: *gone

  /api/worlds/{world}/run:
    parameters: [*world]
    post:
      operationId: runOnce
      tags: [rules]
      summary: Run a rule once, to update or despawn by query
      parameters: [*once]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RuleSpec"}
            example: {with: [hp], where: hp < 10, do: [{set: {hp: 10}}, {emit: {event: mended}}]}
      responses: {"200": *aRun, <<: *problems}
  /api/worlds/{world}/rules/{name}/run:
    parameters: [*world, {<<: *name, example: repair}]
    post:
      operationId: callRule
      tags: [rules]
      summary: Call a rule that has args
      parameters: [*self, *once]
      requestBody: {description: The arguments by name, content: {application/json: {schema: *data, example: {amount: 2}}}}
      responses: {"200": *aRun, <<: *problems}
  /api/worlds/{world}/eval:
    parameters: [*world]
    get:
      operationId: evaluate
      tags: [rules]
      summary: Work out an expression
      parameters: [{<<: *text, name: expr, required: true, description: The expression., example: hp * 2}, *self, *atTick]
      responses:
        "200": {description: Its value, content: {application/json: {schema: {$ref: "#/components/schemas/Evaluation"}}}}
        <<: *problems
  /api/worlds/{world}/samples:
    parameters: [*world]
    get:
      operationId: getSamples
      tags: [rules]
      summary: Show the samples of the probes
      parameters: [*from, *format]
      responses:
        "200":
          description: A row for each sample
          content: {application/json: {schema: {$ref: "#/components/schemas/Table"}}, text/csv: *csv}
        <<: *problems

  /api/worlds/{world}/entities/{entity}/hierarchy:
    parameters: [*world, *entity]
    get:
      operationId: getHierarchy
      tags: [hierarchy]
      summary: Show an entity's place in its tree
      parameters: [*atTick]
      responses: {"200": *aPlace, <<: *problems}
  /api/worlds/{world}/entities/{entity}/children:
    parameters: [*world, *entity]
    get:
      operationId: listChildren
      tags: [hierarchy]
      summary: List children in pre-order, inactive ones included
      parameters:
        - *atTick
        - {<<: *flag, name: recursive, description: Lists all descendants.}
        - {<<: *text, name: name, description: Only those whose `name` component is this.}
        - {<<: *names, name: with, description: Only those that have these components.}
      responses:
        "200": {description: The children, content: {application/json: {schema: {$ref: "#/components/schemas/Children"}}}}
        <<: *problems
    delete:
      operationId: detachChildren
      tags: [hierarchy]
      summary: Detach all children
      responses: *gone
  /api/worlds/{world}/entities/{entity}/children/{child}:
    parameters: [*world, *entity, {<<: *name, name: child, description: The child's id or key., example: dinghy}]
    put:
      operationId: insertChild
      tags: [hierarchy]
      summary: Insert or move a child
      parameters:
        - {name: index, in: query, description: "Its place from 0; by default -1, the last.", schema: {type: integer, minimum: -1}, example: 0}
      responses: {"200": {<<: *aPlace, description: The parent's place}, <<: *problems}
    delete:
      operationId: detachChild
      tags: [hierarchy]
      summary: Detach one child
      responses: *gone
  /api/worlds/{world}/tree:
    parameters: [*world]
    get:
      operationId: getTree
      tags: [hierarchy]
      summary: List the rows of a tree view
      parameters:
        - *atTick
        - {<<: *names, name: expanded, description: "The ids or keys of the open nodes, or `*`.", example: [ship]}
        - {name: offset, in: query, description: The rows to pass over., schema: {type: integer, minimum: 0}}
        - *limit
      responses:
        "200": {description: The rows, content: {application/json: {schema: {$ref: "#/components/schemas/Tree"}}}}
        <<: *problems

  /api/worlds/{world}/graphs:
    parameters: [*world]
    get:
      operationId: listGraphs
      tags: [graphs]
      summary: List the graphs that have relations
      parameters: [*atTick]
      responses:
        "200": {description: The graphs, content: {application/json: {schema: {$ref: "#/components/schemas/GraphList"}}}}
        <<: *problems
  /api/worlds/{world}/graphs/{graph}/relations:
    parameters: [*world, *graph]
    get:
      operationId: queryRelations
      tags: [graphs]
      summary: Query a graph's relations
      parameters:
        - *atTick
        - {<<: *text, name: start, description: Only those that start at this id or key., example: ship}
        - {<<: *text, name: end, description: Only those that end at this id or key.}
        - *with
        - *without
        - *where
        - *group
        - *inactive
        - *select
        - *column
        - *sort
        - *descending
        - *limit
        - *after
        - *format
      responses: {"200": *aPage, <<: *problems}
  /api/worlds/{world}/graphs/{graph}/relations/{start}/{end}:
    parameters:
      - *world
      - *graph
      - {<<: *name, name: start, description: The id or key of its start., example: ship}
      - {<<: *name, name: end, description: The id or key of its end., example: dock}
    get:
      operationId: getRelation
      tags: [graphs]
      summary: Show the relation of a pair
      parameters: [*atTick]
      responses: {"200": *anEntity, <<: *problems}
    put:
      operationId: relate
      tags: [graphs]
      summary: Get or create a relation, and change its components
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Patch"}, example: {components: {miles: 12}}}}}
      responses: {"200": *anEntity, "201": *anEntity, <<: *problems}
    delete:
      operationId: unrelate
      tags: [graphs]
      summary: Despawn a relation
      responses: *gone
  /api/worlds/{world}/graphs/{graph}/join:
    parameters: [*world, *graph]
    get:
      operationId: join
      tags: [graphs]
      summary: List nodes, each with its relations that pass the filter
      parameters:
        - *atTick
        - {name: mode, in: query, description: The end at which a node stands; by default either., schema: {type: string, enum: [start, end, all]}}
        - {<<: *names, name: nodeWith, description: The components that a node must have., example: [hp]}
        - *with
        - *without
        - *where
        - *group
        - *inactive
        - *limit
        - *after
      responses:
        "200": {description: A page of nodes, content: {application/json: {schema: {$ref: "#/components/schemas/Join"}}}}
        <<: *problems

  /api/worlds/{world}/events:
    parameters: [*world]
    get:
      operationId: streamEvents
      tags: [streams]
      summary: Follow the entities that pass a filter
      description: |
        The reply never ends, so use an SSE client. Here `where` may read only the entity's own components.

        | event | data |
        |---|---|
        | `reset` | `{tick, reason, warnings}`: forget what you knew |
        | `add` | `{tick, id, key, components}` |
        | `change` | `{tick, id, key, components, old}` |
        | `remove` | `{tick, id, key, old, despawned}` |
        | `emit` | `{tick, event, source, data}` |
        | `sync` | `{tick}`: everything up to here is one consistent state |
        | `closed` | `{reason}` |
      security: [{token: []}, {ticket: []}, {}]
      parameters:
        - *with
        - *without
        - *where
        - *group
        - *inactive
        - {<<: *names, name: select, description: "The watched components; by default those of `with`, or all."}
        - name: observe
          in: query
          description: The events to send; by default all.
          explode: false
          schema: {type: array, items: {type: string, enum: [add, change, remove, emit]}}
        - {<<: *names, name: event, description: The names of the emitted events to send; by default all.}
        - {<<: *flag, name: old, description: "False leaves `old` out of changes and removes."}
        - {<<: *flag, name: initial, description: Sends an `add` for each match after every `reset`., example: true}
        - {<<: *text, name: lastEventId, description: Goes on after this event.}
        - {name: Last-Event-ID, in: header, description: Wins over `lastEventId`., schema: {type: string}}
        - *ticket
      responses:
        "200":
          description: The stream
          content: {text/event-stream: {schema: {type: string}, example: "event: sync\ndata: {\"tick\":0}\n\n"}}
        <<: *problems
  /api/worlds/{world}/frames:
    parameters: [*world]
    get:
      operationId: streamFrames
      tags: [streams]
      summary: Follow whole pictures, for drawing
      description: Sends `frame` events of `{tick, total, ids, columns}` while the world changes. The reply never ends, so use an SSE client.
      security: [{token: []}, {ticket: []}, {}]
      parameters:
        - *with
        - *without
        - *where
        - *group
        - *inactive
        - &frameColumn {name: column, in: query, description: An expression for each array of `columns`., schema: {type: array, items: {type: string}}, example: [position]}
        - &frameShades {<<: *text, name: shades, description: "A layer to send as one byte for each cell, in `shades`."}
        - &frameLayer {<<: *names, name: layer, description: "Layers to send as rows, in `layers`."}
        - &frameGround {<<: *text, name: ground, description: "An expression of the cell `here`, to send as rows in `ground`."}
        - {name: fps, in: query, description: The most frames a second; 20 by default., schema: {type: number, exclusiveMinimum: 0, maximum: 240}}
        - &frameLimit {name: limit, in: query, description: "The most entities in a frame; 100,000 by default.", schema: {type: integer, minimum: 0, maximum: 1000000}}
        - *ticket
      responses:
        "200":
          description: The stream
          content:
            text/event-stream:
              schema: {type: string}
              example: "event: frame\ndata: {\"tick\":0,\"total\":1,\"ids\":[1],\"columns\":[[{\"x\":0.0,\"y\":0.0}]]}\n\n"
        <<: *problems
  /api/worlds/{world}/frame:
    parameters: [*world]
    get:
      operationId: getFrame
      tags: [streams]
      summary: Show one picture, of now or of a kept tick
      parameters: [*with, *without, *where, *group, *inactive, *frameColumn, *frameLayer, *frameShades, *frameGround, *frameLimit, *atTick]
      responses:
        "200": {description: "The frame: `{tick, total, ids, columns}`", content: {application/json: {schema: *data}}}
        <<: *problems
  /api/worlds/{world}/players:
    parameters: [*world]
    post:
      operationId: joinAsPlayer
      tags: [players]
      summary: Join as a player
      description: |
        It needs a write token or a JWT, unless the world has `players.join: anyone`. The same name, the same subject or a ticket
        gets the same entity again. A full world answers 409.
      security: [{token: []}, {playerTicket: []}, {}]
      parameters: [*playerTicket]
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/JoinRequest"}, example: {name: Ann}}
      responses:
        "201": {description: The player, content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}}
        <<: *problems
  /api/worlds/{world}/play:
    parameters: [*world, *playerTicket]
    get:
      operationId: streamViews
      tags: [players]
      summary: Follow what a player sees and hears
      description: |
        The reply never ends, so use an SSE client. It is compressed if the client accepts gzip.

        | event | data |
        |---|---|
        | `reset` | `{tick, reason, entity, views}`: forget what you knew |
        | `delta` | `{tick, view, ids, columns, gone}` |
        | `emit` | `{tick, event, data}` |
        | `closed` | `{reason}` |
      security: [{playerTicket: []}]
      responses:
        "200":
          description: The stream
          content: {text/event-stream: {schema: {type: string}}}
        <<: *problems
    delete:
      operationId: leaveAsPlayer
      tags: [players]
      summary: Leave, which despawns the player's entity
      security: [{playerTicket: []}]
      responses: *gone
  /api/worlds/{world}/play/{rule}:
    parameters: [*world, {<<: *name, name: rule, description: "One of the world's `players.calls`.", example: hail}, *playerTicket]
    post:
      operationId: callAsPlayer
      tags: [players]
      summary: Call a rule for the player's own entity
      security: [{playerTicket: []}]
      requestBody:
        content:
          application/json: {schema: *data, example: {}}
      responses:
        "200": {description: What the rule has emitted to this player, content: {application/json: {schema: {$ref: "#/components/schemas/PlayerReply"}}}}
        <<: *problems
  /api/tickets:
    post:
      operationId: createTicket
      tags: [streams]
      summary: Trade any token for a ticket to one world's streams
      description: A browser's EventSource cannot send headers. The ticket holds for twelve hours, while the token stands.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/TicketRequest"}, example: {world: harbour}}
      responses:
        "200": {description: The ticket, content: {application/json: {schema: {$ref: "#/components/schemas/Ticket"}}}}
        <<: *problems

  /api/worlds/{world}/entities/{entity}/history:
    parameters: [*world, *entity]
    get:
      operationId: getHistory
      tags: [history]
      summary: List the changes of an entity, and who made each
      parameters:
        - *select
        - *from
        - *to
        - {name: limit, in: query, description: "The changes after which the page ends with its tick; 1,000 by default.", schema: {type: integer, minimum: 0, maximum: 10000}}
      responses:
        "200": {description: "The changes, oldest first", content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        <<: *problems
  /api/worlds/{world}/series:
    parameters: [*world]
    get:
      operationId: getSeries
      tags: [history]
      summary: Work out expressions over past ticks
      parameters:
        - {name: expr, in: query, required: true, description: An expression for each column., schema: {type: array, items: {type: string}}, example: [hp]}
        - *self
        - *from
        - *to
        - {name: every, in: query, description: The ticks from one row to the next., schema: {<<: *long, minimum: 1}}
        - {<<: *flag, name: first, description: Gives only the first tick at which the first expression is true.}
        - *format
      responses: {"200": *someRows, <<: *problems}
  /api/worlds/{world}/checksum:
    parameters: [*world]
    get:
      operationId: getChecksum
      tags: [history]
      summary: Show a digest of a world's state
      parameters: [*atTick]
      responses:
        "200": {description: The digest, content: {application/json: {schema: {$ref: "#/components/schemas/Checksum"}}}}
        <<: *problems
  /api/worlds/{world}/snapshot:
    parameters: [*world]
    get:
      operationId: getSnapshot
      tags: [history]
      summary: Save a whole world, definitions included
      parameters: [{name: tick, in: query, description: Any tick that is kept; by default the present one., schema: *long}]
      responses:
        "200": {description: What `POST /api/worlds?name=` takes back, content: {application/vnd.orrery.snapshot: *snapshot}}
        <<: *problems
  /api/worlds/{world}/fork:
    parameters: [*world]
    post:
      operationId: fork
      tags: [history]
      summary: Make a paused copy of a world, as it is or as it was
      parameters: [*once]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Fork"}, example: {name: harbour-2, tick: 0, seed: 7}}
      responses: {"201": {<<: *aWorld, headers: *location}, <<: *problems}

  /api/worlds/{world}/salvage:
    parameters: [*world]
    post:
      operationId: salvage
      tags: [history]
      summary: Apply the remaining writes of a world that did not replay as it ran, and leave it paused
      parameters: [*once]
      responses:
        "200": *aWorld
        "409":
          description: It needs no salvage, or could not be loaded at all
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        <<: *problems

  /api/sweeps:
    get:
      operationId: listSweeps
      tags: [sweeps]
      summary: List the sweeps
      responses:
        "200": {description: The sweeps, content: {application/json: {schema: {$ref: "#/components/schemas/SweepList"}}}}
        <<: *problems
    post:
      operationId: startSweep
      tags: [sweeps]
      summary: Run a spec for every combination of resource values and seeds
      parameters: [*wait, {<<: *flag, name: replace, description: Replaces a sweep of the same name.}, *once]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SweepSpec"}
            example:
              name: contagions
              world:
                resources: {contagion: 0.05}
                components: {sick: tag}
                entities: [{count: 20, components: {age: 30}}]
                rules: [{name: catch, with: [age], where: chance(res.contagion), do: [{set: {sick: true}}]}]
                probes: {sick: entities(sick).size()}
                tables: {people: {with: [age], columns: {sick: sick}, every: end}}
              vary: {contagion: [0.02, 0.08]}
              seeds: 2
              ticks: 3
      responses: {"202": {<<: *aSweep, headers: *location}, "200": *aSweep, <<: *problems}
  /api/sweeps/{sweep}:
    parameters: [*sweep]
    get:
      operationId: getSweep
      tags: [sweeps]
      summary: Show how far a sweep has come, and what was asked
      parameters: [*wait]
      responses: {"200": *aSweep, <<: *problems}
    delete:
      operationId: deleteSweep
      tags: [sweeps]
      summary: Cancel and forget a sweep
      responses: *gone
  /api/sweeps/{sweep}/stop:
    parameters: [*sweep]
    post:
      operationId: stopSweep
      tags: [sweeps]
      summary: End a sweep, and keep its finished runs
      parameters: [*once]
      responses: {"200": *aSweep, <<: *problems}
  /api/sweeps/{sweep}/tables/{table}:
    parameters: [*sweep, {<<: *name, name: table, description: The table's name., example: people}]
    get:
      operationId: getSweepTable
      tags: [sweeps]
      summary: Show the rows of a table from all runs
      description: Each row begins with `run`, `seed` and the varied resources.
      parameters: [*from, *to, *ofEntity, *partial, *format]
      responses: {"200": *someRows, <<: *problems}
  /api/sweeps/{sweep}/results:
    parameters: [*sweep]
    get:
      operationId: getResults
      tags: [sweeps]
      summary: Show a sweep's samples in run order
      description: The columns are `run`, `seed`, the varied resources, `tick`, the probes and `error`.
      parameters:
        - *partial
        - {<<: *names, name: include, description: "More columns: `stoppedBy` and `skipped`."}
        - *format
      responses:
        "200":
          description: A row for each sample
          content: {application/json: {schema: {$ref: "#/components/schemas/Table"}}, text/csv: *csv}
        <<: *problems

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "One of orrery.access.read-tokens or write-tokens, if any are set; or a JWT, if an issuer is set."}
    playerTicket: {type: http, scheme: bearer, description: "From POST …/players, for a player's routes only."}
    ticket: {type: apiKey, in: query, name: ticket, description: "From POST /api/tickets, for streams only."}
  parameters:
    world: {<<: *name, name: world, description: The world's name., example: harbour}
    entity: {<<: *name, name: entity, description: The entity's id or key., example: ship}
    graph: {<<: *name, name: graph, description: The graph's name., example: routes}
    sweep: {<<: *name, name: sweep, description: The sweep's name., example: contagions}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: A request that is repeated with the same key within a day gets the first reply, and does nothing.
      schema: {type: string}
    with: {<<: *names, name: with, description: The components that an entity must have.}
    without: {<<: *names, name: without, description: The components that it must lack.}
    where: {<<: *text, name: where, description: "An expression that it must pass, such as `hp < 10`."}
    group: {<<: *text, name: group, description: A named filter that it must pass too.}
    includeInactive: {<<: *flag, name: includeInactive, description: Lets inactive entities match.}
    select: {<<: *names, name: select, description: The components to show; by default all.}
    column: {name: column, in: query, description: "One more value for each entity, as `name:expression`.", schema: {type: array, items: {type: string}}}
    from: {name: from, in: query, description: The first tick to show., schema: {<<: *long, minimum: 0}}
    to: {name: to, in: query, description: The last tick to show., schema: {<<: *long, minimum: 0}}
    ofEntity: {<<: *text, name: entity, description: The id or key of the only entity to show.}
    partial: {<<: *flag, name: partial, description: "Shows the finished runs of a running sweep, which otherwise answers 409.", example: true}
    wait: {<<: *flag, name: wait, description: Replies only once the sweep has ended.}
    sort: {<<: *text, name: sort, description: "An expression to order by, with nulls last and ties by id. Not with `after`."}
    descending: {<<: *flag, name: descending, description: Reverses `sort`.}
    limit: {name: limit, in: query, description: The size of a page; 100 by default., schema: {type: integer, minimum: 0, maximum: 10000}}
    after: {name: after, in: query, description: The id after which the page begins., schema: {<<: *long, minimum: 0}}
    format: {name: format, in: query, description: Wins over Accept., schema: {type: string, enum: [json, csv]}}
    self: {<<: *text, name: self, description: The id or key of the entity that is `self`., example: ship}
    tick: {name: tick, in: query, description: Answers as at the end of this kept tick., schema: {<<: *long, minimum: 0}}
    ifMatch: {name: If-Match, in: header, description: "The entity's ETag. If the entity has changed since, the answer is 412.", schema: {type: string}}
    keyPrefix: {<<: *text, name: keyPrefix, description: "For CSV: is put before every key and entity cell."}
    map: {name: map, in: query, description: "For CSV: gives a column a name, as `header:name`.", schema: {type: array, items: {type: string}}}
    type: {name: type, in: query, description: "For CSV: declares a column's type, as `name:type`.", schema: {type: array, items: {type: string}}}
    playerTicket: {<<: *text, name: ticket, description: "A player's ticket, unless it is sent as a bearer token."}
    ticket: {<<: *text, name: ticket, description: Takes the place of a token.}
  responses:
    Refused:
      description: |
        400: it does not parse. 401, 403: the token or site is not let in. 404: the path names nothing. 409: it clashes with the world.
        413: it is too large. 422: it is wrong, or past a limit. 429: busy.
      headers: &retry
        Retry-After: {description: "With 429 and 503, the seconds to wait.", schema: {type: integer}}
      content: &problem
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Unavailable:
      description: After a 503 a write's outcome may be unknown, so repeat it with its Idempotency-Key.
      headers: *retry
      content: *problem
  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string, description: A stable name of its kind.}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: "What was wrong, and what to do."}
        pointer: {type: string, description: The JSON Pointer of the place in the body.}
        line: {type: integer}
        column: {type: integer}
        errors: {type: array, items: {$ref: "#/components/schemas/BadCell"}, description: The first 100 bad cells of a CSV body.}
        rejected: {type: array, items: {$ref: "#/components/schemas/Rejection"}, description: The readings for which a feed was refused.}
      examples:
        - {type: "urn:orrery:problem:not-found", title: Not found, status: 404, detail: "Unknown world 'harbor'. Did you mean 'harbour'?"}
    BadCell:
      type: object
      required: [line, column, detail]
      properties:
        line: {type: integer, description: "The file's line, from 1."}
        column: {type: string, description: The column's name; empty if the whole row is wrong.}
        detail: {type: string}
    World:
      type: object
      required: [name, description, status, tick, time, tickRate, dt, seed, entityCount]
      properties:
        name: {type: string}
        description: {type: string}
        status: {type: string, description: "`running`, `paused`, `stepping` or `failed`."}
        tick: *tick
        time: {type: number, description: Simulated seconds.}
        tickRate: {type: number, description: Ticks a second.}
        dt: {type: number, description: Simulated seconds a tick.}
        seed: *long
        entityCount: {type: integer}
        error: {anyOf: [{$ref: "#/components/schemas/Failure"}, {type: "null"}]}
        stoppedBy: {type: string, description: "After a step: `ticks`, `until`, `pause` or `failure`."}
        keptFrom: {type: [integer, "null"], format: int64, description: "From GET: the oldest tick that can be read or forked. Null while the store is away."}
        salvage: {$ref: "#/components/schemas/Salvage"}
        warnings: *warnings
      examples:
        - {name: harbour, description: "", status: paused, tick: 0, time: 0, tickRate: 20, dt: 0.05, seed: 0, entityCount: 4, error: null}
    Salvage:
      type: object
      description: What went otherwise than it had.
      required: [total, differences]
      properties:
        total: *long
        differences: {type: array, description: The first 1000., items: {$ref: "#/components/schemas/Difference"}}
    Difference:
      type: object
      required: [kind, seq, tick, detail, write]
      properties:
        kind: {type: string, description: "`refused`, `changed`, `missing` or `tick-failed`."}
        seq: {type: [integer, "null"], description: The number of the entry in the journal.}
        tick: {type: [integer, "null"]}
        detail: {type: string}
        write: {type: [string, "null"], description: The start of the entry.}
    Failure:
      type: object
      required: [tick, system, message]
      properties: {tick: *tick, system: {type: string}, message: {type: string}}
    WorldList:
      type: object
      required: [worlds]
      properties:
        worlds: {type: array, items: {$ref: "#/components/schemas/World"}}
    Pace:
      type: object
      properties:
        tickRate: {type: number, exclusiveMinimum: 0, maximum: 1000}
    SystemList:
      type: object
      required: [systems]
      properties:
        tick: *tick
        systems: {type: array, items: {$ref: "#/components/schemas/SystemReport"}}
    SystemReport:
      type: object
      required: [name, kind, meanMicros]
      properties:
        name: {type: string}
        kind: {type: string}
        meanMicros: {type: number}
        matched: {type: [integer, "null"], description: The entities of its last run; null for Java code.}
        skipped: *long
        skippedInAll: *long
        lastSkip: {type: [string, "null"], description: Why something was last skipped.}
        lastSkipTick: {type: [integer, "null"], format: int64}
    ExampleList:
      type: object
      required: [examples]
      properties:
        examples: {type: array, items: {$ref: "#/components/schemas/Example"}}
    Example:
      type: object
      required: [name, description]
      properties: {name: {type: string}, description: {type: string}}
    Entity:
      type: object
      required: [id, components]
      properties:
        id: *id
        key: {type: string}
        components: *data
        columns: *data
        tick: *tick
        warnings: *warnings
      examples: [{id: 1, key: ship, components: {hp: 7, position: {x: 0, y: 0}}}]
    EntityPage:
      type: object
      required: [tick, total, entities, warnings]
      properties:
        tick: *tick
        total: {type: integer, description: "All matches, on any page."}
        entities: {type: array, items: {$ref: "#/components/schemas/Entity"}}
        next: *next
        warnings: *warnings
        name: {type: string, description: "For a group: its name, and with the next three its filter."}
        with: {type: array, items: {type: string}}
        without: {type: array, items: {type: string}}
        where: {$ref: "#/components/schemas/ExpressionSpec"}
      examples: [{tick: 0, total: 1, entities: [{id: 1, key: ship, components: {hp: 7}}], next: null, warnings: []}]
    Spawned:
      type: object
      required: [tick, ids]
      properties: {tick: *tick, ids: *ids, warnings: *warnings}
      examples: [{tick: 0, ids: [5, 6, 7, 8]}]
    SpawnPreview:
      type: object
      required: [count, components, entities, warnings]
      properties:
        count: *long
        components: {<<: *data, description: The types of the components that the entities would have.}
        entities: {description: The first ten., type: array, items: {$ref: "#/components/schemas/Entity"}}
        warnings: *warnings
    Patch:
      type: object
      properties:
        components: {<<: *data, description: Values by component. null removes one.}
    TypeList:
      type: object
      required: [components]
      properties: {tick: *tick, components: *data}
      examples: [{tick: 0, components: {hp: int, position: vec2}}]
    ResourceList:
      type: object
      required: [resources]
      properties: {tick: *tick, resources: *data}
      examples: [{tick: 0, resources: {wind: 0.5}}]
    PrefabList:
      type: object
      required: [prefabs]
      properties:
        tick: *tick
        prefabs: {type: object, additionalProperties: {$ref: "#/components/schemas/EntitySpec"}}
    GroupList:
      type: object
      required: [groups]
      properties:
        tick: *tick
        groups: {type: object, additionalProperties: {$ref: "#/components/schemas/GroupSpec"}}
    RuleList:
      type: object
      required: [rules]
      properties:
        tick: *tick
        rules: {type: array, items: {$ref: "#/components/schemas/RuleSpec"}}
    ProbeList:
      type: object
      required: [probes]
      properties: {tick: *tick, probes: *data}
      examples: [{tick: 0, probes: {afloat: entities(hp).size()}}]
    LayerList:
      type: object
      required: [layers]
      properties: {tick: *tick, layers: *data}
      examples: [{tick: 0, layers: {depth: int}}]
    Layer:
      type: object
      required: [name, type, width, height]
      properties: {name: {type: string}, type: {type: string}, width: {type: integer}, height: {type: integer}}
    FunctionList:
      type: object
      required: [functions]
      properties: {tick: *tick, functions: *data}
    InvariantList:
      type: object
      required: [invariants]
      properties: {tick: *tick, invariants: *data}
    TableList:
      type: object
      required: [tables]
      properties: {tick: *tick, tables: *data}
    Restart:
      type: object
      properties:
        seed: {<<: *long, description: By default the world's.}
        definitions: {type: string, enum: [present, original], description: By default the present ones.}
    Warnings:
      type: object
      required: [warnings]
      properties:
        warnings: *warnings
        applied: {description: "With `apply`: what has changed in the running world.", type: array, items: {type: string}}
        changedElsewhere: {description: "With `apply`: the definitions in which the world still differs from the text.", type: array, items: {type: string}}
        needsRestart: {description: "With `apply`: what takes effect only at a restart.", type: array, items: {type: string}}
    RunReport:
      type: object
      required: [tick, matched, skipped]
      properties:
        tick: *tick
        matched: {type: integer}
        skipped: *long
        lastSkip: {type: [string, "null"], description: Why something was last skipped.}
        emitted: {type: array, items: {$ref: "#/components/schemas/Emitted"}}
      examples: [{tick: 0, matched: 1, skipped: 0, lastSkip: null, emitted: []}]
    Emitted:
      type: object
      required: [tick, event]
      properties:
        tick: *tick
        event: {type: string}
        source: {type: [integer, "null"], format: int64, description: The acting entity.}
        to: {description: "The players who hear it, if any: `all`, or a list of ids."}
        data: {}
    Evaluation:
      type: object
      required: [tick]
      properties:
        tick: *tick
        value: {description: Entities are shown as ids.}
      examples: [{tick: 0, value: 14}]
    Table:
      type: object
      required: [columns, rows]
      properties:
        tick: *tick
        columns: {type: array, items: {type: string}}
        rows: {type: array, items: {type: array, items: {}}}
        dropped: {<<: *long, description: The rows that are too old to be kept.}
      examples: [{tick: 1, columns: [tick, afloat], rows: [[0, 1], [1, 1]], dropped: 0}]
    Hierarchy:
      type: object
      required: [children, linked, ancestors, root, depth, active]
      properties:
        tick: *tick
        parent: {type: [integer, "null"], format: int64}
        children: *ids
        linked: *ids
        ancestors: {<<: *ids, description: The nearest first.}
        root: *id
        depth: {type: integer}
        active: {type: boolean}
    Children:
      type: object
      required: [tick, entities]
      properties:
        tick: *tick
        entities: {type: array, items: {$ref: "#/components/schemas/Entity"}}
        warnings: *warnings
    Tree:
      type: object
      required: [tick, total, rows]
      properties:
        tick: *tick
        total: {type: integer}
        rows: {type: array, items: {$ref: "#/components/schemas/TreeRow"}}
    TreeRow:
      type: object
      required: [id, depth, hasChildren, expanded]
      properties:
        id: *id
        key: {type: [string, "null"]}
        name: {type: [string, "null"]}
        depth: {type: integer}
        hasChildren: {type: boolean}
        expanded: {type: boolean}
    GraphList:
      type: object
      required: [graphs]
      properties:
        tick: *tick
        graphs: {type: array, items: {$ref: "#/components/schemas/Graph"}}
    Graph:
      type: object
      required: [name, relationCount]
      properties: {name: {type: string}, relationCount: {type: integer}}
    Join:
      type: object
      required: [tick, nodes]
      properties:
        tick: *tick
        nodes: {type: array, items: {$ref: "#/components/schemas/JoinNode"}}
        next: *next
        warnings: *warnings
    JoinNode:
      type: object
      required: [id, relations]
      properties: {id: *id, relations: *ids}
    Reading:
      type: object
      properties: {key: {type: string}, id: *id, components: *data}
    Fed:
      type: object
      required: [tick, applied, rejected]
      properties:
        tick: *tick
        applied: {type: integer}
        rejected: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
        warnings: *warnings
    Rejection:
      type: object
      required: [index, reason, detail]
      properties:
        index: {type: integer, description: "The reading's place, from 0."}
        key: {description: Its key or id; null if it has neither.}
        reason: {type: string, description: "`unknown`, `invalid` or `stale`."}
        detail: {type: string}
    History:
      type: object
      required: [from, to, initial, changes]
      properties:
        from: *long
        to: *long
        initial: {<<: *data, description: The entity's components before the first change.}
        changes: {type: array, items: {$ref: "#/components/schemas/EntityChange"}}
        next: {type: [integer, "null"], format: int64, description: "The next page's `from`, or null on the last page."}
        warnings: *warnings
    EntityChange:
      type: object
      required: [tick, component, by]
      properties:
        tick: *tick
        component: {type: string}
        value: {description: Null if the component was removed or the entity died.}
        old: {description: Null if the entity lacked the component.}
        by: {$ref: "#/components/schemas/Author"}
    Author:
      type: object
      required: [kind, name]
      properties:
        kind: {type: string, description: "`rule`, `system`, `request` or `unknown`."}
        name: {type: string, description: "That of the rule or system, or the request's operation."}
        caller: {type: string, description: "Who sent the request, if that is known."}
    JoinRequest:
      type: object
      properties: {name: {type: string, maxLength: 64, description: Needed unless a JWT or a ticket says who joins.}}
    Player:
      type: object
      required: [entity, ticket]
      properties: {entity: *id, ticket: {type: string}}
    PlayerReply:
      type: object
      required: [tick, emitted]
      properties: {tick: *tick, emitted: {type: array, items: {$ref: "#/components/schemas/Emitted"}}}
    TicketRequest:
      type: object
      required: [world]
      properties: {world: {type: string}}
    Ticket:
      type: object
      required: [ticket, expiresAt]
      properties: {ticket: {type: string}, expiresAt: {type: string, format: date-time}}
    Checksum:
      type: object
      required: [tick, checksum]
      properties:
        tick: *tick
        checksum: {type: string, description: "In hex. Name, status and pace are no part of it."}
    Fork:
      type: object
      required: [name]
      properties:
        name: {type: string}
        tick: {<<: *long, description: Any tick that is kept; by default the present one.}
        seed: {<<: *long, description: By default the original's.}
    SweepSpec:
      type: object
      required: [name, ticks]
      properties:
        name: {type: string}
        world: {description: "A world spec, or the name of an example."}
        vary: {type: object, additionalProperties: {type: array, items: {}}, description: The values of each resource.}
        from:
          type: object
          description: In place of `world`, a live world to start from.
          required: [world]
          properties:
            world: {type: string}
            tick: {<<: *long, description: Any tick that is kept; by default the present one.}
            origin: {type: boolean, description: Starts from its origin and not from its state.}
            definitions: {type: string, enum: [present, original], description: With `origin`; by default the original ones.}
        set: {<<: *data, description: Values of resources for all runs.}
        points: {type: array, items: *data, description: Combinations of values of resources.}
        sample:
          type: object
          required: [method, count, ranges]
          properties:
            method: {type: string, enum: [lhs, sobol]}
            count: {type: integer}
            ranges: {type: object, additionalProperties: {type: array, items: {type: number}}, description: The least and the greatest value of each resource.}
            seed: *long
        seeds: {description: "A list of seeds, or their count from 0."}
        ticks: {<<: *long, description: The ticks of each run.}
        until: {type: string, description: An expression that ends a run early.}
        sampleEvery: {type: integer, description: "Samples these ticks too, and not just the last."}
    Sweep:
      type: object
      required: [name, status, total, done, failed]
      properties:
        name: {type: string}
        status: {type: string, description: "`running`, `done` or `stopped`."}
        total: {type: integer}
        done: {type: integer, description: Failed runs count too.}
        failed: {type: integer}
        asked: {<<: *data, description: The sweep as it was sent.}
        warnings: *warnings
      examples: [{name: contagions, status: running, total: 4, done: 1, failed: 0}]
    SweepList:
      type: object
      required: [sweeps]
      properties:
        sweeps: {type: array, items: {$ref: "#/components/schemas/Sweep"}}
