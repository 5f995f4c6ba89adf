-- The rows of worlds' tables, in chunks. A table numbers its rows from 1, and cells is a JSON array of the last row_count rows up to
-- last_row. Those before first_row have been dropped. The serial grows from chunk to chunk, so that none is added twice.
-- The run is always 0, and is there so that both tables have one shape.
CREATE TABLE world_rows (
  owner        BIGINT NOT NULL REFERENCES worlds (id) ON DELETE CASCADE,
  name         TEXT NOT NULL,
  run          INTEGER NOT NULL,
  last_row     BIGINT NOT NULL,
  first_row    BIGINT NOT NULL,
  row_count    INTEGER NOT NULL,
  serial       BIGINT NOT NULL,
  first_tick   BIGINT NOT NULL,
  last_tick    BIGINT NOT NULL,
  column_names TEXT NOT NULL,
  cells        TEXT NOT NULL,
  PRIMARY KEY (owner, name, run, last_row)
);

-- The same for each run of a sweep. They count once the run is in sweep_runs.
CREATE TABLE sweep_rows (
  owner        BIGINT NOT NULL REFERENCES sweeps (id) ON DELETE CASCADE,
  name         TEXT NOT NULL,
  run          INTEGER NOT NULL,
  last_row     BIGINT NOT NULL,
  first_row    BIGINT NOT NULL,
  row_count    INTEGER NOT NULL,
  serial       BIGINT NOT NULL,
  first_tick   BIGINT NOT NULL,
  last_tick    BIGINT NOT NULL,
  column_names TEXT NOT NULL,
  cells        TEXT NOT NULL,
  PRIMARY KEY (owner, name, run, last_row)
);

-- 1 if a sweep was stopped before all its runs were done.
ALTER TABLE sweeps ADD COLUMN stopped INTEGER NOT NULL DEFAULT 0;

-- The snapshot from which each of its runs goes on, if any.
ALTER TABLE sweeps ADD COLUMN snapshot BIGINT;
