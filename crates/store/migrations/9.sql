-- What a monitor passes over: patterns, one a line, and every line that was only removed.
ALTER TABLE monitors ADD COLUMN ignored TEXT NOT NULL DEFAULT '';
ALTER TABLE monitors ADD COLUMN added_only INTEGER NOT NULL DEFAULT 0;
