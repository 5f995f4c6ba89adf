package dev.orrery.service.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An account of 250 MB, on a make-believe heap of 1,000 MB. */
class MemoryAccountTest {
  private static final long MB = 1 << 20;

  private long live;
  private final Heap heap = new Heap(700 * MB, 1000 * MB, () -> live, () -> {});
  private final MemoryAccount account = new MemoryAccount(heap);

  private Lease take(long megabytes) {
    Lease lease = account.open();
    lease.resize(megabytes * MB);
    return lease;
  }

  @Test
  void largeLeasesLeaveRoomForSmallOnes() {
    List<Lease> large = Stream.generate(() -> take(40)).limit(6).toList();
    assertThatThrownBy(() -> take(40)).isInstanceOf(NoRoomException.class);
    take(5);
    large.get(0).close();
    large.get(1).close();
    take(40);
  }

  @Test
  void oneLeaseAtATimeMayBeAsLargeAsTheAccount() {
    Lease first = take(240);
    assertThatThrownBy(() -> take(100)).isInstanceOf(NoRoomException.class);
    first.close();
    take(240).close();
    assertThatThrownBy(() -> take(260))
        .isInstanceOf(WorldException.class)
        .hasMessageContaining("260 MB");
  }

  @Test
  void theOldestCachesGoBeforeAReaderIsRefused() {
    List<String> dropped = new ArrayList<>();
    Stream.of("old", "middle", "new")
        .forEach(name -> account.openCache(() -> dropped.add(name)).record(70 * MB));
    take(10);
    assertThat(dropped).isEmpty();
    take(40);
    assertThat(dropped).containsExactly("old");
    account.openCache(() -> dropped.add("newest")).record(100 * MB);
    assertThat(dropped).containsExactly("old", "middle");
  }

  @Test
  void aHeapThatIsReallyFullTakesNoSecondLargeReader() {
    take(50);
    live = 840 * MB;
    assertThatThrownBy(() -> take(20)).isInstanceOf(NoRoomException.class);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void itCountsWhatOpenLeasesHoldAndGetsAllBack(long seed) {
    Random random = new Random(seed);
    List<Lease> leases = Stream.generate(account::open).limit(20).collect(Collectors.toList());
    Map<Lease, Long> model = new HashMap<>();
    for (int step = 0; step < 5000; step++) {
      int index = random.nextInt(leases.size());
      Lease lease = leases.get(index);
      long size = MB << random.nextInt(8);
      if (random.nextInt(4) == 0) {
        lease.close();
        lease.record(size);
        model.remove(lease);
        leases.set(index, account.open());
      } else {
        try {
          lease.resize(size);
          model.put(lease, size);
        } catch (NoRoomException refused) {
          assertThat(size).isGreaterThan(model.getOrDefault(lease, 0L));
        }
      }
      assertThat(account.heldBytes())
          .isEqualTo(model.values().stream().mapToLong(Long::longValue).sum())
          .isLessThanOrEqualTo(account.capacity() * 3 / 2);
    }
    leases.forEach(Lease::close);
    take(125);
    take(62);
  }
}
