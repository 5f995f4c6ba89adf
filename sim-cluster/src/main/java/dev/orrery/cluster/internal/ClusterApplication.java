package dev.orrery.cluster.internal;

import dev.orrery.service.internal.app.OrreryApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The main class of a stand-alone cluster node. */
public final class ClusterApplication {
  private ClusterApplication() {}

  /**
   * Starts the node. If the cluster expels it, the process exits with status 1 so that it can be
   * restarted.
   */
  public static void main(String[] args) {

    ConfigurableApplicationContext context =
        OrreryApplication.builder()
            .properties(
                "management.endpoint.health.group.readiness.include=readinessState,cluster",
                "logging.level.org.apache.pekko=error",
                "logging.level.org.apache.pekko.cluster.sbr=warn")
            .run(args);
    if (context.getBean(ClusterMembership.class).awaitExpulsion()) {
      System.exit(1);
    }
  }
}
