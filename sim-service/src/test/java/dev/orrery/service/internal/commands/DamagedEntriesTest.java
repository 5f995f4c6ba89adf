package dev.orrery.service.internal.commands;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.commands.CommandFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedEntriesTest {
  @ParameterizedTest
  @ValueSource(strings = {"define", "undefine"})
  void anUnknownKindOfDefinitionIsRefusedByName(String operation) {
    String entry = "{\"v\":1,\"op\":\"%s\",\"kind\":\"rule\",\"name\":\"a\"}".formatted(operation);
    assertThatThrownBy(() -> CommandFormat.read(entry))
        .isInstanceOf(WorldException.class)
        .hasMessage("Unknown kind of definition 'rule'. Did you mean 'rules'?");
  }
}
