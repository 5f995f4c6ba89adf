-- One row for each world: how far it has come, and how it advances.
-- Only the process that knows the owner token may write for it, and each loading draws a new one.
CREATE TABLE worlds (
  name   TEXT PRIMARY KEY,
  id     BIGINT NOT NULL UNIQUE,
  owner  BIGINT NOT NULL,
  tick   BIGINT NOT NULL,
  seq    BIGINT NOT NULL,
  course TEXT NOT NULL
);

-- An entry was applied after its tick and before the next, in the order of seq.
CREATE TABLE journal (
  world   BIGINT NOT NULL REFERENCES worlds (id) ON DELETE CASCADE,
  seq     BIGINT NOT NULL,
  tick    BIGINT NOT NULL,
  outcome TEXT NOT NULL,
  entry   TEXT NOT NULL,
  PRIMARY KEY (world, seq)
);

-- A snapshot without a world is a draft while it has no tick, and otherwise waits to be deleted.
-- Its weight is its bytes and those of the journal since the snapshot before.
CREATE TABLE snapshots (
  id         BIGINT PRIMARY KEY,
  begun_at   BIGINT NOT NULL,
  world      BIGINT REFERENCES worlds (id) ON DELETE SET NULL,
  tick       BIGINT,
  seq        BIGINT,
  weight     BIGINT,
  written_by TEXT
);
CREATE INDEX snapshots_by_world ON snapshots (world);

CREATE TABLE snapshot_pieces (
  snapshot BIGINT NOT NULL REFERENCES snapshots (id) ON DELETE CASCADE,
  piece    INTEGER NOT NULL,
  bytes    ${bytes} NOT NULL,
  PRIMARY KEY (snapshot, piece)
);

-- The first reply to each request that had an Idempotency-Key.
CREATE TABLE receipts (
  request_key TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  given_at    BIGINT NOT NULL,
  outcome     TEXT NOT NULL
);
CREATE INDEX receipts_by_age ON receipts (given_at);

CREATE TABLE sweeps (
  name   TEXT PRIMARY KEY,
  id     BIGINT NOT NULL UNIQUE,
  total  INTEGER NOT NULL,
  done   INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  plan   TEXT NOT NULL
);

CREATE TABLE sweep_runs (
  sweep   BIGINT NOT NULL REFERENCES sweeps (id) ON DELETE CASCADE,
  run     INTEGER NOT NULL,
  samples TEXT NOT NULL,
  PRIMARY KEY (sweep, run)
);

-- Written to find out whether the store takes writes again.
CREATE TABLE pulse (beaten_at BIGINT NOT NULL);
INSERT INTO pulse VALUES (0);
