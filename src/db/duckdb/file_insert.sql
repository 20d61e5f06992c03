-- The parallel reader guesses where rows start, and fails on some sound files.
INSERT INTO loaded.{{name}}
SELECT * EXCLUDE (lead)
FROM read_csv({{path}}, columns = {lead: 'TINYINT', {{types}} }, auto_detect = false, header = false,
              delim = ',', quote = '"', escape = '"', new_line = '\n', strict_mode = true,
              hive_partitioning = false, parallel = false, max_line_size = {{longest}},
              buffer_size = {{buffer}});
