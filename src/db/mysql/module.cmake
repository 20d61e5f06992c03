# Homebrew keeps libmariadb out of its main prefix, since it clashes with the server's.
if(APPLE)
  list(APPEND CMAKE_PREFIX_PATH /opt/homebrew/opt/mariadb-connector-c
       /usr/local/opt/mariadb-connector-c)
endif()
pkg_check_modules(LIBMARIADB REQUIRED IMPORTED_TARGET libmariadb>=3.3)
add_module(mysql src/db/mysql PkgConfig::LIBMARIADB)
