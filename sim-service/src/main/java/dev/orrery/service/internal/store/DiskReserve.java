package dev.orrery.service.internal.store;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A file that holds a little of the disk back. SQLite must write to its log even to delete, so on a
 * full disk nothing could ever be deleted without it.
 */
final class DiskReserve {
  /** Twice what SQLite's log may keep, so that there is room to move the log into the database. */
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

  /** Gives its room to the disk, and tells whether it had any. */
  synchronized boolean release() {
    whole = false;
    return file.delete();
  }

  /** Takes back as much of its room as the disk has, and tells whether that is all of it. */
  synchronized boolean refill() {
    if (!whole) {
      // Random, since some file systems store zeros in no room at all.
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
