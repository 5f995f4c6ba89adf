package dev.orrery.service.internal.store;

import dev.orrery.ecs.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Reads and writes the bytes of snapshots. Each is stored in pieces of about 1 MB, one per
 * transaction, so that a large snapshot never delays a commit for long.
 */
public final class Snapshots {
  private static final int PIECE_BYTES = 1 << 20;

  private final Database database;

  /** A snapshot that is stored, and belongs to no world yet. */
  public record Draft(long id, long bytes) {}

  Snapshots(Database database) {
    this.database = database;
  }

  /** Stores a snapshot as a draft. */
  public Draft write(Snapshot snapshot) {
    PieceWriter pieces = new PieceWriter();
    try {
      snapshot.writeTo(pieces);
      pieces.store(true);
      return new Draft(pieces.id, pieces.bytes);
    } catch (StoreException storeAway) {
      if (pieces.count > 0) {
        // Delete the partial draft, since it may be what filled the disk.
        discard(pieces.id);
      }
      throw storeAway;
    }
  }

  static boolean isWhole(JdbcTemplate sql, long id) {
    return !sql.queryForList("SELECT 1 FROM snapshots WHERE id = ? AND weight IS NOT NULL", id)
        .isEmpty();
  }

  /** Loads a snapshot. Throws as {@link Snapshot#read} does if it is invalid or too large. */
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing but an Enumeration.
  public Snapshot read(long id, long maxMemoryBytes) {
    Enumeration<InputStream> pieces =
        new Enumeration<>() {
          private int next;
          private List<byte[]> found = readPiece(id, 0);

          @Override
          public boolean hasMoreElements() {
            return !found.isEmpty();
          }

          @Override
          public InputStream nextElement() {
            InputStream piece = new ByteArrayInputStream(found.get(0));
            found = readPiece(id, ++next);
            return piece;
          }
        };
    return Snapshot.read(new SequenceInputStream(pieces), maxMemoryBytes);
  }

  private List<byte[]> readPiece(long id, int piece) {
    return database.read(
        sql ->
            sql.query(
                "SELECT bytes FROM snapshot_pieces WHERE snapshot = ? AND piece = ?",
                (row, i) -> row.getBytes(1),
                id,
                piece));
  }

  /** Deletes a snapshot that belongs to no world. */
  public void discard(long id) {
    List<Integer> pieces =
        database.read(
            sql ->
                sql.query(
                    "SELECT piece FROM snapshot_pieces WHERE snapshot = ? AND piece > 0",
                    (row, i) -> row.getInt(1),
                    id));
    for (int piece : pieces) {
      database.delete(
          sql ->
              sql.update(
                  "DELETE FROM snapshot_pieces WHERE snapshot = ? AND piece = ?", id, piece));
    }
    database.delete(sql -> sql.update("DELETE FROM snapshots WHERE id = ?", id));
  }

  private final class PieceWriter extends OutputStream {
    final long id = Database.newId();
    private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
    int count;
    long bytes;

    @Override
    public void write(int oneByte) {
      piece.write(oneByte);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
      if (piece.size() >= PIECE_BYTES) {
        store(false);
      }
      piece.write(source, offset, length);
    }

    void store(boolean last) {
      database.write(
          sql -> {
            if (count == 0) {
              sql.update(
                  "INSERT INTO snapshots (id, begun_at) VALUES (?, ?)",
                  id,
                  System.currentTimeMillis());
            }
            sql.update(
                "INSERT INTO snapshot_pieces (snapshot, piece, bytes) VALUES (?, ?, ?)",
                id,
                count,
                piece.toByteArray());
            // A non-null weight marks the snapshot as complete. Count the pieces first, since a
            // failover may have lost some.
            if (last
                && sql.update(
                        "UPDATE snapshots SET weight = 0 WHERE id = ? AND (SELECT count(*) FROM snapshot_pieces WHERE snapshot = ?) = ?",
                        id,
                        id,
                        count + 1)
                    == 0) {
              throw StoreException.away();
            }
            return last;
          });
      count++;
      bytes += piece.size();
      piece.reset();
    }
  }
}
