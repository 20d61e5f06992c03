pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq>=14)
add_module(postgres src/db/postgres PkgConfig::LIBPQ)
