package example;

import dev.orrery.service.Orrery;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.info.BuildProperties;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The shop's own routes. */
@RestController
class Counter {
  record Good(String name, int unitPrice) {}

  private final JdbcClient database;
  private final ObjectProvider<BuildProperties> build;
  private final Orrery orrery;

  Counter(JdbcClient database, ObjectProvider<BuildProperties> build, Orrery orrery) {
    this.database = database;
    this.build = build;
    this.orrery = orrery;
  }

  @GetMapping("/")
  String home() {
    return "The shop, " + build.stream().map(BuildProperties::getName).findAny().orElse("unreleased");
  }

  @GetMapping("/api/goods")
  List<Good> goods() {
    return database.sql("select * from goods").query(Good.class).list();
  }

  @PutMapping("/api/goods")
  List<Good> reprice(@RequestParam int price) {
    database.sql("update goods set unit_price = ?").param(price).update();
    return goods();
  }

  @GetMapping("/api/stock")
  Shop.Stock stock() {
    return orrery.world("till").read(world -> world.get(world.entity("tea"), Shop.Stock.class));
  }

  @GetMapping("/api/tables")
  List<String> tables() {
    return database
        .sql("select lower(table_name) from information_schema.tables where table_schema = 'PUBLIC' order by 1")
        .query(String.class)
        .list();
  }
}
