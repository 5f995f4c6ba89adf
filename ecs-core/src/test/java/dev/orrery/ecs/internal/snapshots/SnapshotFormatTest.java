package dev.orrery.ecs.internal.snapshots;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Snapshots.bytesOf;
import static dev.orrery.ecs.Snapshots.read;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.LIMIT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Parents;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.Snapshots;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.ValueType;
import dev.orrery.ecs.internal.values.Width;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Damaged snapshots, and forged ones whose checksum is right. */
class SnapshotFormatTest {
  enum Mood {
    CALM,
    WILD
  }

  record Pet(int age, Mood mood, List<Entity> friends) {}

  private static final int DIGEST_BYTES = 32;
  private static final World.Builder BUILDER = World.builder().module(new Parents());

  private final byte[] bytes = small();

  private static byte[] small() {
    World world = BUILDER.build();
    Entity root = world.blueprint().key("root").set("name", "é").spawn();
    world.blueprint().set("parent", root).set(new Pet(3, Mood.WILD, List.of(root))).spawn(2);
    world.getResources().set("note", List.of(1, 0.5, true, Map.of("a", BigDecimal.ONE)));
    world.tick();
    return bytesOf(world.snapshot().withSection("rules", 1, new byte[] {7}));
  }

  private static byte[] resealed(byte[] bytes) {
    int end = bytes.length - DIGEST_BYTES;
    byte[] digest = SnapshotOutput.newDigest().digest(Arrays.copyOf(bytes, end));
    System.arraycopy(digest, 0, bytes, end, DIGEST_BYTES);
    return bytes;
  }

  private static SnapshotInput forged(Consumer<SnapshotOutput> content) throws IOException {
    ByteArrayOutputStream sink = new ByteArrayOutputStream();
    SnapshotOutput out = new SnapshotOutput(sink);
    content.accept(out);
    out.finish();
    return SnapshotInput.verify(new ByteArrayInputStream(sink.toByteArray()), 1 << 24);
  }

  @Test
  void theFormatChangesOnlyWithItsVersion() {
    assertThat(HexFormat.of().formatHex(bytes, 0, 12)).isEqualTo("4f52524552590d0a00000002");
    assertThat(HexFormat.of().formatHex(bytes, bytes.length - DIGEST_BYTES, bytes.length))
        .isEqualTo("576b02136250a8c956a59a146ae3b3843842a37b5994c47284d2160906583948");
  }

  @Test
  void everyTruncationIsRefused() {
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertRefused(INVALID, () -> read(cut), "truncated");
    }
    assertRefused(INVALID, () -> read(Arrays.copyOf(bytes, bytes.length + 1)), "follow its end");
  }

  @Test
  void aChangeOfAnyByteIsRefused() {
    Set<String> reasons = new HashSet<>();
    for (int at = 0; at < bytes.length; at++) {
      for (int mask : new int[] {1, 2, 4, 8, 16, 32, 64, 128, 255}) {
        byte[] changed = bytes.clone();
        changed[at] ^= (byte) mask;
        try {
          read(changed);
          reasons.add("accepted with a change at " + at);
        } catch (WorldException refusal) {
          reasons.add(refusal.getKind() + " " + refusal.getMessage());
        }
      }
    }
    assertThat(reasons)
        .allMatch(reason -> reason.matches("INVALID .*(altered|truncated|newer|not begin like).*"));
  }

  @Test
  void aNewerFormatOrSectionIsRefused() {
    byte[] format = bytes.clone();
    format[11] = 3;
    assertRefused(INVALID, () -> read(resealed(format)), "format has version 3", "Upgrade");
    bytes[new String(bytes, ISO_8859_1).indexOf("tables") + "tables".length()] = 2;
    assertRefused(INVALID, () -> read(resealed(bytes)), "section 'tables' has version 2");
  }

  @Test
  void aForgeryIsRefusedOrGivesAWorldThatWorks() {
    Random random = new Random(5);
    int refused = 0;
    int rounds = 4 * bytes.length;
    for (int round = 0; round < rounds; round++) {
      byte[] changed = bytes.clone();
      int[] values = {bytes[round / 4] - 1, bytes[round / 4] + 1, 255, random.nextInt(40)};
      changed[round / 4] = (byte) values[round % 4];
      World world;
      try {
        world = BUILDER.restore(read(resealed(changed)));
      } catch (WorldException refusal) {
        refused++;
        continue;
      }
      assertThat(BUILDER.restore(Snapshots.saved(world)).checksum()).isEqualTo(world.checksum());
      world.capture(world.group().toList());
      world.group().toList().forEach(world::despawn);
      assertThat(world.getEntityCount()).isZero();
      assertThat(world.extension(Reference.class).targets()).isEmpty();
    }
    assertThat(refused).isBetween(rounds / 2, rounds - 100);
  }

  @Test
  void aLengthIsNotBelievedBeyondTheBytesThatFollow() throws IOException {
    for (int length : new int[] {Integer.MAX_VALUE, -1, 100}) {
      SnapshotInput in = forged(out -> out.count(length));
      assertRefused(INVALID, in::text, "greater than what follows");
      assertRefused(INVALID, () -> in.primitives(Width.LONG, length), "greater than what follows");
    }
  }

  @Test
  void aListOfWhatTakesNoBytesIsBoundedByMemory() throws IOException {
    Type hollow = Type.list(Type.struct(Map.of("a", Type.TAG)));
    SnapshotInput in =
        forged(
            out -> {
              out.flag(false);
              out.count(Integer.MAX_VALUE);
            });
    assertRefused(LIMIT, () -> ValueFormat.read(in, hollow.stored(), 1), "memory");
  }

  @Test
  void nestingIsBounded() throws IOException {
    SnapshotInput lists = forged(out -> repeat(out, 34));
    assertRefused(INVALID, () -> TypeFormat.read(lists), "nests too deep");
    SnapshotInput arrays =
        forged(
            out -> {
              out.flag(false);
              repeat(out, 7, 1);
            });
    assertRefused(INVALID, () -> ValueFormat.read(arrays, ValueType.JSON, 1), "nests too deep");
  }

  private static void repeat(SnapshotOutput out, int... codes) {
    for (int i = 0; i < 100_000; i++) {
      out.count(codes[i % codes.length]);
    }
  }

  @Test
  void latinTextIsChargedOneByteForACharacter() {
    Function<String, ByteArrayInputStream> filledWith =
        letter -> {
          World world = World.builder().build();
          for (int i = 0; i < 100; i++) {
            world.set(world.spawn(), "note", i + letter.repeat(10_000));
          }
          return new ByteArrayInputStream(Snapshots.bytesOf(world.snapshot()));
        };
    Snapshot latin = Snapshot.read(filledWith.apply("x"), 1_500_000);
    assertThat(World.builder().restore(latin).getEntityCount()).isEqualTo(100);
    assertRefused(LIMIT, () -> Snapshot.read(filledWith.apply("ж"), 1_500_000), "memory");
  }

  @Test
  void aLongStreamIsCutOffAtTheLimitBeforeItsEnd() {
    ByteBuffer stream = ByteBuffer.allocate(12 + 5 * 100_000).put(bytes, 0, 12);
    while (stream.hasRemaining()) {
      stream.putInt(1).put((byte) 0);
    }
    ByteArrayInputStream in = new ByteArrayInputStream(stream.array());
    assertRefused(LIMIT, () -> Snapshot.read(in, 1_000_000), "1000000 bytes of memory");
    assertThat(in.available()).isGreaterThan(400_000);
  }
}
