package dev.orrery.benchmarks;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Measures what this process holds. */
final class Memory {
  private Memory() {}

  /**
   * The size of all reachable objects. The heap's own figure is no measure of that: a collector
   * rounds each large array up to whole regions, whose size depends on the heap's.
   */
  static long liveBytes() throws JMException {
    String histogram =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "gcClassHistogram",
                    new Object[] {new String[0]},
                    new String[] {String[].class.getName()});
    String total = histogram.strip();
    return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
  }

  /** What the loaded classes take, after a collection has unloaded those that it can. */
  static long metaspaceBytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().equals("Metaspace"))
        .mapToLong(pool -> pool.getUsage().getUsed())
        .sum();
  }
}
