-- How many commits a world has had. If the store has fewer than its owner has made, it has lost some.
ALTER TABLE worlds ADD COLUMN commits BIGINT NOT NULL DEFAULT 0;

-- Where a world's history begins. Earlier entries and snapshots were set aside by a salvage or a failover.
-- They are never replayed, and stay until the world is deleted.
ALTER TABLE worlds ADD COLUMN first_seq BIGINT NOT NULL DEFAULT 0;

-- JSON from which a world can be listed without being loaded. It holds only while its tick and seq are those of the row.
ALTER TABLE worlds ADD COLUMN summary TEXT;
