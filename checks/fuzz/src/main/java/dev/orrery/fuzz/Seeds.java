package dev.orrery.fuzz;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.spec.internal.data.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Writes the inputs from which each target starts. */
public final class Seeds {
  private Seeds() {}

  /** Takes the folder that is to hold one for each target. */
  public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
    Path root = Path.of(args[0]);
    write(root, "Document", documents());
    for (String target : List.of("Spec", "Typing", "Saved", "Journal")) {
      write(root, target, choices());
    }
    write(root, "Expression", utf8(choices().stream().map(Choices::new).map(Grammar::expression)));
    write(root, "Csv", sheets());
    write(root, "Snapshot", List.of(snapshot()));
  }

  private static List<byte[]> documents() {
    String marks =
        """
        %YAML 1.2
        ---
        a: &a {b: [1, -2.5e3, 0x1F, .inf, ~, "\\u00e9\\n", 'it''s'], ? c : !!str 1} # d
        e: {<<: *a, f: *a}
        g: |-
          text
        h: >
          folded
        """;
    String json = "{\"a\": [1, 2.5e-3, true, null, \"\\ud83d\\ude00\",], /* b */ \"c\": {}} // d\n";
    return Stream.concat(
            utf8(Stream.of(Garden.SPEC, Json.toText(Garden.TREE), marks, json, json + json))
                .stream(),
            Stream.of(json.getBytes(UTF_16)))
        .toList();
  }

  private static List<byte[]> sheets() {
    return utf8(
        Stream.of(
            """
            key,prefab,hp.now,hp.max,foe,sick,alive,label,path,memo,friends,mood.calm,parent
            a,egg,1,2.5,b,true,no,'=1,"[[1,2]]","{""a"":1}","[""b""]",007,ant
            b,,9007199254740993,NaN,1,,1,"x""y",,null,[],1e3,a
            """,
            "\uFEFFsep=;\r\nA title;;\r\n\r\nid;position.x;position.y;cost\r\n1;1,5;1.234,5;-3\r\n;;;\r\n",
            "key\tlabel\tdisabled\nk\t\"two\nlines\"\tWAHR\n"));
  }

  private static List<byte[]> choices() {
    Random random = new Random(1);
    return Stream.generate(() -> new byte[2 + random.nextInt(8)])
        .limit(100)
        .map(
            bytes -> {
              random.nextBytes(bytes);
              return bytes;
            })
        .toList();
  }

  private static byte[] snapshot() throws NoSuchAlgorithmException {
    World world = Garden.build().world();
    Hierarchy.of(world).makePrefab(world.copy(world.entity("leg")));
    world.flush();
    byte[] content = SnapshotTarget.open(world.snapshot());
    // If the envelope were wrong, every input would be refused and the run would prove nothing.
    Soundness.restore(Snapshot.read(new ByteArrayInputStream(SnapshotTarget.seal(content))));
    return content;
  }

  private static List<byte[]> utf8(Stream<String> texts) {
    return texts.map(text -> text.getBytes(UTF_8)).toList();
  }

  private static void write(Path root, String target, List<byte[]> inputs) throws IOException {
    Path folder = Files.createDirectories(root.resolve(target));
    for (int i = 0; i < inputs.size(); i++) {
      Files.write(folder.resolve("seed-" + i), inputs.get(i));
    }
  }
}
