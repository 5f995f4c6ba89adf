package dev.orrery.service.internal;

import dev.orrery.service.internal.entities.DefinitionController;
import dev.orrery.service.internal.entities.EntityController;
import dev.orrery.service.internal.entities.QueryController;
import dev.orrery.service.internal.entities.TableController;
import dev.orrery.service.internal.explorer.ExplorerController;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.ProblemAdvice;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.past.PastController;
import dev.orrery.service.internal.past.ReadDispatcher;
import dev.orrery.service.internal.players.PlayerController;
import dev.orrery.service.internal.players.ScriptController;
import dev.orrery.service.internal.rules.ExampleController;
import dev.orrery.service.internal.rules.RuleController;
import dev.orrery.service.internal.streams.DisconnectDetector;
import dev.orrery.service.internal.streams.StreamController;
import dev.orrery.service.internal.structure.GraphController;
import dev.orrery.service.internal.structure.TreeController;
import dev.orrery.service.internal.sweeps.SweepController;
import dev.orrery.service.internal.worlds.CopyController;
import dev.orrery.service.internal.worlds.OriginController;
import dev.orrery.service.internal.worlds.WorldController;
import dev.orrery.spec.internal.document.DocumentLimits;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Registers the HTTP controllers if the application has a servlet web server. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@Import({
  WorldController.class,
  CopyController.class,
  OriginController.class,
  TableController.class,
  SweepController.class,
  EntityController.class,
  QueryController.class,
  DefinitionController.class,
  TreeController.class,
  GraphController.class,
  RuleController.class,
  ExampleController.class,
  StreamController.class,
  PlayerController.class,
  PastController.class,
  ReadDispatcher.class,
  DisconnectDetector.class,
  ScriptController.class,
  ExplorerController.class,
  ProblemAdvice.class
})
final class RoutesConfiguration {
  @Bean
  Bodies orreryBodies(DocumentLimits limits, Heap heap) {
    return new Bodies(limits, heap);
  }
}
