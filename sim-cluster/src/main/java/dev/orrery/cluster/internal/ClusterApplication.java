package dev.orrery.cluster.internal;

import dev.orrery.service.internal.app.OrreryApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** One node of a cluster, as a program of its own. */
public final class ClusterApplication {
  private ClusterApplication() {}

  /** Starts the node. It ends with status 1 if the others have given it up, to be started anew. */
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
