package dev.orrery.service.internal.store;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A ballast file that reserves a little disk space for emergencies. SQLite must append to its
 * write-ahead log even to delete rows, so without the reserve nothing could be deleted on a full
 * disk.
 */
final class DiskReserve {
  /**
   * The largest reserve. It is twice the size limit of SQLite's write-ahead log, so that there is
   * room to copy the log into the database.
   */
  static final long MAX_BYTES = 16 << 20;

  private static final int DISK_SHARE = 8;
  private static final int BLOCK_BYTES = 1 << 16;

  private final File folder;
  private final File file;
  private final long bytes;
  private boolean whole;

  DiskReserve(StoreLocation.Folder location) {
    folder = location.path().toFile();
    file = new File(folder, "orrery.reserve");
    bytes = location.temporary() ? 0 : Math.min(MAX_BYTES, folder.getTotalSpace() / DISK_SHARE);
  }

  long freeDiskBytes() {
    return folder.getUsableSpace();
  }

  /** Deletes the file to free its space, and returns whether it existed. */
  synchronized boolean release() {
    whole = false;
    return file.delete();
  }

  /** Grows the file back as far as the disk allows, and returns whether it has its full size. */
  synchronized boolean refill() {
    if (!whole) {
      // Use random bytes, since some file systems store zeros without allocating space.
      byte[] block = new byte[BLOCK_BYTES];
      ThreadLocalRandom.current().nextBytes(block);
      try (OutputStream out =
          Files.newOutputStream(
              file.toPath(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        for (long length = file.length(); length < bytes; length += BLOCK_BYTES) {
          out.write(block);
        }
        whole = true;
      } catch (IOException diskFull) {
        return false;
      }
    }
    return true;
  }
}
