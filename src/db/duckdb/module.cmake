# libduckdb is not linked: library.c finds it at run time. zlib is for compressed CSV files.
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
add_module(duckdb src/db/duckdb PkgConfig::ZLIB)
