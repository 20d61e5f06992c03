-- What each of a caller's ids names: their turns on the database where they last used it.
CREATE TABLE conversations (
  caller TEXT NOT NULL,
  id TEXT NOT NULL,
  database_key TEXT, -- NULL until it has a turn
  database_name TEXT, -- NULL if none was chosen yet, or its turns are older than this table
  title TEXT, -- NULL to go by its first question
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  PRIMARY KEY (caller, id)
);
CREATE INDEX conversations_by_use ON conversations (caller, updated_at, id);
CREATE INDEX turns_by_conversation ON turns (caller, conversation);

INSERT INTO conversations (caller, id, database_key, created_at, updated_at)
SELECT caller, conversation, database_key, first_at, asked_at
FROM (
  SELECT caller, conversation, database_key, asked_at,
    MIN(asked_at) OVER (PARTITION BY caller, conversation) AS first_at,
    ROW_NUMBER() OVER (PARTITION BY caller, conversation ORDER BY asked_at DESC) AS place
  FROM turns
) AS ranked
WHERE place = 1;
