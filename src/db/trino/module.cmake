add_module(trino src/db/trino "")
