pkg_check_modules(LIBCRYPTO REQUIRED IMPORTED_TARGET libcrypto>=3.0)
add_module(snowflake src/db/snowflake PkgConfig::LIBCRYPTO)
