CREATE TABLE browsers (
  id TEXT PRIMARY KEY,
  -- The name that the extension asked for, and the unique one that it got.
  wanted_name TEXT NOT NULL,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  session TEXT NOT NULL,
  connected INTEGER NOT NULL,
  seen_at INTEGER NOT NULL
) STRICT;

-- AUTOINCREMENT, so that an id is never given to a second tab.
CREATE TABLE tab_ids (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session TEXT NOT NULL,
  key INTEGER NOT NULL,
  UNIQUE (session, key)
) STRICT;

CREATE TABLE operations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  browser TEXT NOT NULL,
  session TEXT NOT NULL,
  client TEXT NOT NULL,
  command TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  state TEXT NOT NULL,
  announced INTEGER NOT NULL DEFAULT 0,
  undo_of INTEGER,
  undone_by INTEGER,
  unknown_above INTEGER,
  touched_count INTEGER NOT NULL,
  closed_count INTEGER NOT NULL,
  opened_count INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;

CREATE INDEX operations_to_announce ON operations (state, announced);

CREATE TABLE successors (
  closed INTEGER PRIMARY KEY,
  reopened INTEGER NOT NULL,
  at INTEGER NOT NULL
) STRICT;

CREATE TABLE stashes (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  saved_at INTEGER NOT NULL
) STRICT;

CREATE TABLE stashed_tabs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  stash INTEGER NOT NULL REFERENCES stashes ON DELETE CASCADE,
  url TEXT NOT NULL,
  title TEXT NOT NULL,
  pinned INTEGER NOT NULL,
  group_style TEXT
) STRICT;

CREATE INDEX stashed_tabs_by_stash ON stashed_tabs (stash);

CREATE TABLE audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  client TEXT NOT NULL,
  command TEXT NOT NULL,
  sites TEXT NOT NULL,
  outcome TEXT NOT NULL
) STRICT;

CREATE TABLE monitors (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  slug TEXT NOT NULL UNIQUE COLLATE NOCASE,
  owner TEXT NOT NULL,
  browser TEXT NOT NULL,
  url TEXT NOT NULL,
  selector TEXT,
  realtime INTEGER NOT NULL,
  interval INTEGER NOT NULL,
  active INTEGER NOT NULL DEFAULT 1,
  last_run INTEGER,
  next_run INTEGER NOT NULL,
  failures INTEGER NOT NULL DEFAULT 0,
  error TEXT,
  script TEXT,
  baseline TEXT
) STRICT;

CREATE TABLE scripts (
  version INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE COLLATE NOCASE,
  owner TEXT NOT NULL,
  domain TEXT NOT NULL,
  active INTEGER NOT NULL,
  last_run INTEGER,
  error TEXT,
  code TEXT NOT NULL
) STRICT;

-- AUTOINCREMENT, so that a cursor stays valid when events are erased.
CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- What it is limited and kept with: its monitor, its script, or its adapter and type.
  stream TEXT NOT NULL,
  at INTEGER NOT NULL,
  source TEXT NOT NULL COLLATE NOCASE,
  event_type TEXT NOT NULL COLLATE NOCASE,
  slug TEXT COLLATE NOCASE,
  url TEXT NOT NULL,
  data TEXT NOT NULL
) STRICT;

CREATE INDEX events_by_stream ON events (stream);

CREATE TABLE readers (
  name TEXT PRIMARY KEY,
  cursor INTEGER NOT NULL,
  at INTEGER NOT NULL
) STRICT;

CREATE TABLE signals (
  adapter TEXT NOT NULL,
  browser TEXT NOT NULL,
  event_type TEXT NOT NULL,
  subject TEXT NOT NULL,
  at INTEGER NOT NULL,
  state TEXT NOT NULL,
  PRIMARY KEY (adapter, browser, event_type, subject)
) STRICT;

CREATE TABLE apps (
  id INTEGER PRIMARY KEY,
  origin TEXT NOT NULL,
  key TEXT NOT NULL COLLATE NOCASE,
  UNIQUE (origin, key)
) STRICT;

-- AUTOINCREMENT, so that an id in an old conversation never means another entry.
CREATE TABLE map_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  app INTEGER NOT NULL REFERENCES apps ON DELETE CASCADE,
  pattern TEXT NOT NULL,
  kind TEXT NOT NULL,
  purpose TEXT NOT NULL COLLATE NOCASE,
  payload TEXT NOT NULL,
  verified_at INTEGER,
  failed_at INTEGER,
  use_count INTEGER NOT NULL DEFAULT 0,
  fail_count INTEGER NOT NULL DEFAULT 0,
  UNIQUE (app, pattern, kind, purpose)
) STRICT;

CREATE TABLE flows (
  id INTEGER PRIMARY KEY,
  app INTEGER NOT NULL REFERENCES apps ON DELETE CASCADE,
  name TEXT NOT NULL COLLATE NOCASE,
  description TEXT,
  origins TEXT NOT NULL,
  steps TEXT NOT NULL,
  verified_at INTEGER,
  failed_at INTEGER,
  use_count INTEGER NOT NULL DEFAULT 0,
  fail_count INTEGER NOT NULL DEFAULT 0,
  UNIQUE (app, name)
) STRICT;
