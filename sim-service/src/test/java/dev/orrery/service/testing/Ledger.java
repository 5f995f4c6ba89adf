package dev.orrery.service.testing;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.data.TableChunks;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Writers that keep spawning into running worlds, repeat each request until it is acknowledged, and
 * at the end hold every world against a run in which nothing went wrong.
 */
public final class Ledger implements AutoCloseable {
  private record Write(String world, String specs, long tick, long firstId) {}

  private static final String TABLES =
      """
    tables:
      notes: {with: [note], columns: {number: self.id}, every: change}
      turns: {with: [note], where: (self.id + tick) % 10 == 0, columns: {at: time}}
    """;

  private final Supplier<Client> api;
  private final Map<String, String> specs = new TreeMap<>();
  private final Queue<Write> acknowledged = new ConcurrentLinkedQueue<>();
  private final List<CompletableFuture<?>> writers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean writing = true;

  /** Each request goes to the service that is supplied at that moment. */
  public Ledger(Supplier<Client> api) {
    this.api = api;
  }

  /** Creates a running world from an example. */
  public void create(String name, String example) {
    String spec = send("GET", "/api/examples/" + example, "").text() + TABLES;
    specs.put(name, spec);
    send("POST", "/api/worlds?paused=false&name=" + name, spec).expect(201);
  }

  /** Starts writers, each of which waits this long between its writes. */
  public void startWriters(int count, Duration gap) {
    List<String> worlds = List.copyOf(specs.keySet());
    for (int i = 0; i < count; i++) {
      Random random = new Random(i);
      writers.add(
          CompletableFuture.runAsync(
              () -> {
                while (writing) {
                  write(worlds.get(random.nextInt(worlds.size())));
                  LockSupport.parkNanos(gap.toNanos());
                }
              },
              threads));
    }
  }

  private void write(String world) {
    String pair =
        "[{components: {note: '%s'}}, {components: {luck: 0}, set: {luck: 'random()'}}]"
            .formatted(UUID.randomUUID());
    Tree reply = send("POST", "/api/worlds/" + world + "/entities", pair).expect(201);
    acknowledged.add(new Write(world, pair, reply.whole("tick"), reply.whole("ids/0")));
  }

  /** Repeats a request under one Idempotency-Key until the service is there to answer it. */
  public Response send(String method, String path, String body) {
    String key = UUID.randomUUID().toString();
    AtomicReference<Response> answer = new AtomicReference<>();
    eventually(
        () -> {
          try {
            answer.set(api.get().send(method, path, body, "Idempotency-Key", key));
          } catch (CompletionException unreachable) {
            throw new AssertionError(unreachable);
          }
          assertThat(answer.get().status()).as(answer.get().text()).isNotIn(429, 502, 503, 504);
        });
    return answer.get();
  }

  public int count() {
    writers.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    return acknowledged.size();
  }

  /** Waits until this many more writes are acknowledged. */
  public void awaitMore(int writes) {
    int wanted = count() + writes;
    eventually(() -> assertThat(count()).isGreaterThanOrEqualTo(wanted));
  }

  /** Lets each writer finish its write, and pauses the worlds, which must still be running. */
  public void finish() {
    writing = false;
    writers.forEach(CompletableFuture::join);
    for (String world : specs.keySet()) {
      send("GET", "/api/worlds/" + world, "").expect(200).has("{status: running}");
      send("POST", "/api/worlds/" + world + "/pause", "").expect(200);
    }
  }

  /** Asserts that each world is what its acknowledged writes, at their ticks, make of its spec. */
  public void verify() {
    specs.forEach(
        (name, spec) -> {
          Simulation model =
              new WorldDefinition(node(spec), Map.of())
                  .build(List.of(), WorldLimits.DEFAULT)
                  .simulation();

          TableChunks recorded = new TableChunks();
          model.tables().begin(recorded::add);
          List<Write> writes =
              acknowledged.stream()
                  .filter(write -> write.world.equals(name))
                  .sorted(Comparator.comparing(Write::firstId))
                  .toList();
          for (Write write : writes) {
            advance(model, write.tick);
            List<Entity> ids =
                model.write(() -> model.spawn(EntitySpec.parseAll(node(write.specs)), false));
            model.world().flush();
            assertThat(ids.get(0).id()).as("%s", write).isEqualTo(write.firstId);
          }
          Tree found = send("GET", "/api/worlds/" + name + "/checksum", "").expect(200);
          advance(model, found.whole("tick"));
          send("GET", "/api/worlds/" + name + "/entities?with=note&limit=0", "")
              .expect(200)
              .has("{total: %s}", writes.size());
          assertThat(found.text("checksum")).as(name).isEqualTo(model.world().checksum());
          List.of("notes", "turns").forEach(table -> verifyTable(name, table, recorded));
        });
  }

  /** No row is missing or doubled. */
  private void verifyTable(String world, String table, TableChunks recorded) {
    List<?> rows =
        recorded.all().stream()
            .filter(chunk -> chunk.table.equals(table))
            .flatMap(chunk -> TableChunk.read(chunk.text(), chunk.columns, chunk.columns))
            .toList();
    assertThat(rows).as("%s of %s", table, world).isNotEmpty();
    assertThat(send("GET", "/api/worlds/" + world + "/tables/" + table, "").expect(200).at("rows"))
        .as("%s of %s", table, world)
        .isEqualTo(Tree.parse(Json.toText(rows)));
  }

  private static void advance(Simulation model, long tick) {
    assertThat(model.world().getTick()).isLessThanOrEqualTo(tick);
    while (model.world().getTick() < tick) {
      model.tick();
    }
  }

  private static Node node(String yaml) {
    return Node.root(Documents.read(yaml, Format.YAML, DocumentLimits.DEFAULT));
  }

  @Override
  public void close() {
    writing = false;
    threads.shutdownNow();
  }
}
