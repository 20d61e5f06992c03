-- Who ran which SQL. It names users and databases by value, so that it outlasts them.
CREATE TABLE audit (
  ran_at BIGINT NOT NULL, -- microseconds since 1970
  id BIGINT NOT NULL, -- tells apart the entries of one microsecond
  caller TEXT NOT NULL,
  caller_name TEXT NOT NULL,
  face TEXT NOT NULL,
  database_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  outcome TEXT NOT NULL, -- ok, or an error's code
  row_count BIGINT NOT NULL,
  microseconds BIGINT NOT NULL,
  query TEXT NOT NULL,
  PRIMARY KEY (ran_at, id)
);
CREATE INDEX audit_by_caller ON audit (caller_name, ran_at, id);
CREATE INDEX audit_by_database ON audit (database_name, ran_at, id);
