package dev.orrery.cluster.internal;

import dev.orrery.service.internal.app.OrreryApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** One node of a cluster, as a program of its own. */
public final class ClusterApplication {
  private ClusterApplication() {}

  /** Starts the node. It ends with status 1 if the others have given it up, to be started anew. */
  public static void main(String[] args) {
    // The HTTP client ends each exchange on this pool. With fewer than two threads there, as on two
    // cores, the JDK starts a new thread for each exchange instead.
    System.getProperties()
        .putIfAbsent(
            "java.util.concurrent.ForkJoinPool.common.parallelism",
            Integer.toString(Math.max(2, Runtime.getRuntime().availableProcessors() - 1)));
    ConfigurableApplicationContext context =
        OrreryApplication.builder()
            .properties(
                "management.endpoint.health.group.readiness.include=readinessState,cluster",
                "logging.level.org.apache.pekko=error",
                "logging.level.org.apache.pekko.cluster.sbr=warn")
            .run(args);
    if (context.getBean(Membership.class).awaitExpulsion()) {
      System.exit(1);
    }
  }
}
