-- The tabs that each operation's record lists as closed, so that a search reads no record.
CREATE TABLE closed_tabs (
  id INTEGER PRIMARY KEY,
  operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
  tab INTEGER NOT NULL,
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  group_style TEXT,
  UNIQUE (operation, tab)
) STRICT;

-- What an operation set out to do, in words for the person.
CREATE TABLE operation_summaries (
  operation INTEGER PRIMARY KEY REFERENCES operations ON DELETE CASCADE,
  summary TEXT NOT NULL
) STRICT;

-- When each row of stashed_tabs was stashed.
CREATE TABLE stashed_times (item INTEGER PRIMARY KEY, at INTEGER) STRICT;

-- The folded text of stashed_tabs (source 0), closed_tabs (1) and saved_tabs (2), 64 ids a row.
-- SQL cannot fold text, so the triggers set `tabs` to NULL and the store fills it in before it
-- commits. That way they need no function of ours, and any program can write to those tables.
CREATE TABLE search_blocks (
  -- (source << 56) + (the tab's id >> 6)
  id INTEGER PRIMARY KEY,
  tabs BLOB
) STRICT;

CREATE INDEX search_blocks_to_pack ON search_blocks (id) WHERE tabs IS NULL;

CREATE TRIGGER search_stashed_insert AFTER INSERT ON stashed_tabs BEGIN
  INSERT INTO search_blocks (id) VALUES (new.id >> 6) ON CONFLICT DO UPDATE SET tabs = NULL;
  INSERT INTO stashed_times VALUES (new.id, coalesce(
    (SELECT started_at FROM operations WHERE id = new.filed_by),
    (SELECT saved_at FROM stashes WHERE id = new.stash)));
END;

CREATE TRIGGER search_stashed_update AFTER UPDATE ON stashed_tabs
WHEN (old.stash, old.filed_by, old.url, old.title, old.group_style, old.note)
  IS NOT (new.stash, new.filed_by, new.url, new.title, new.group_style, new.note) BEGIN
  UPDATE search_blocks SET tabs = NULL WHERE id = new.id >> 6;
  UPDATE stashed_times
  SET at = coalesce((SELECT started_at FROM operations WHERE id = new.filed_by), at)
  WHERE item = new.id;
END;

CREATE TRIGGER search_stashed_delete AFTER DELETE ON stashed_tabs BEGIN
  UPDATE search_blocks SET tabs = NULL WHERE id = old.id >> 6;
  DELETE FROM stashed_times WHERE item = old.id;
END;

CREATE TRIGGER search_closed_insert AFTER INSERT ON closed_tabs BEGIN
  INSERT INTO search_blocks (id) VALUES ((1 << 56) + (new.id >> 6)) ON CONFLICT DO UPDATE SET tabs = NULL;
END;

CREATE TRIGGER search_closed_delete AFTER DELETE ON closed_tabs BEGIN
  UPDATE search_blocks SET tabs = NULL WHERE id = (1 << 56) + (old.id >> 6);
END;

CREATE TRIGGER search_saved_insert AFTER INSERT ON saved_tabs BEGIN
  INSERT INTO search_blocks (id) VALUES ((2 << 56) + (new.id >> 6)) ON CONFLICT DO UPDATE SET tabs = NULL;
END;

CREATE TRIGGER search_saved_update AFTER UPDATE ON saved_tabs
WHEN (old.session, old.closed_at, old.url, old.title, old.group_style)
  IS NOT (new.session, new.closed_at, new.url, new.title, new.group_style) BEGIN
  UPDATE search_blocks SET tabs = NULL WHERE id = (2 << 56) + (new.id >> 6);
END;

CREATE TRIGGER search_saved_delete AFTER DELETE ON saved_tabs BEGIN
  UPDATE search_blocks SET tabs = NULL WHERE id = (2 << 56) + (old.id >> 6);
END;

INSERT INTO stashed_times
SELECT id, coalesce(
  (SELECT started_at FROM operations WHERE id = filed_by),
  (SELECT saved_at FROM stashes WHERE id = stash))
FROM stashed_tabs;

INSERT INTO search_blocks (id)
SELECT id >> 6 FROM stashed_tabs UNION SELECT (2 << 56) + (id >> 6) FROM saved_tabs;

-- Each part is materialized, or a record would be parsed again for each of its tabs. A record that
-- cannot be read must not keep the database from opening.
WITH records AS MATERIALIZED (
  SELECT id AS operation, record FROM operations WHERE closed_count > 0 AND json_valid(record)
), closed AS MATERIALIZED (
  SELECT operation, value AS tab FROM records, json_each(record, '$.closed')
), windows AS MATERIALIZED (
  SELECT operation, value AS strip FROM records, json_each(record, '$.before.windows')
), tabs AS MATERIALIZED (
  SELECT operation, value ->> 'id' AS tab, value ->> 'url' AS url, value ->> 'title' AS title,
    value ->> 'group' AS group_id
  FROM windows, json_each(strip, '$.tabs')
  WHERE (operation, value ->> 'id') IN closed
), styles AS MATERIALIZED (
  SELECT operation, value ->> 'id' AS group_id, value ->> 'style' AS style
  FROM windows, json_each(strip, '$.groups')
)
INSERT OR IGNORE INTO closed_tabs (operation, tab, url, title, group_style)
SELECT operation, tab, url, title, style FROM tabs LEFT JOIN styles USING (operation, group_id);
