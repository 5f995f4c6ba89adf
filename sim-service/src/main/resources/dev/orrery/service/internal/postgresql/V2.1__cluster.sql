-- The worlds that were created, taken over or deleted in the last day. The nodes of a cluster follow this table.
CREATE TABLE world_changes (
  world      BIGINT PRIMARY KEY,
  name       TEXT NOT NULL,
  txid       BIGINT NOT NULL DEFAULT txid_current(),
  changed_at TIMESTAMPTZ NOT NULL DEFAULT now()
);
CREATE INDEX world_changes_by_txid ON world_changes (txid);
CREATE INDEX world_changes_by_age ON world_changes (changed_at);

CREATE FUNCTION note_world_change() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  INSERT INTO world_changes (world, name) VALUES (COALESCE(NEW.id, OLD.id), COALESCE(NEW.name, OLD.name))
  ON CONFLICT (world) DO UPDATE SET txid = excluded.txid, changed_at = excluded.changed_at;
  RETURN NULL;
END
$$;
CREATE TRIGGER world_changed AFTER INSERT OR DELETE OR UPDATE OF owner ON worlds
  FOR EACH ROW EXECUTE FUNCTION note_world_change();

-- The node that last renewed its cluster's hold on this store. No other cluster may form while that is recent.
CREATE TABLE cluster_lease (holder TEXT NOT NULL, renewed_at TIMESTAMPTZ NOT NULL);
INSERT INTO cluster_lease VALUES ('', 'epoch');
