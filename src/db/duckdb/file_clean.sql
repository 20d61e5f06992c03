CREATE SCHEMA IF NOT EXISTS loaded;
CREATE TABLE loaded.{{name}} AS
FROM read_csv({{path}}, columns = {lead: 'TINYINT', {{types}} }, auto_detect = false, header = false,
              delim = ',', quote = '"', escape = '"', new_line = '\n', strict_mode = true,
              hive_partitioning = false, max_line_size = {{longest}}, buffer_size = {{buffer}});
CREATE VIEW main.{{name}} AS SELECT {{columns}} FROM loaded.{{name}};
