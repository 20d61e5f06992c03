/* Turns a URL into the library's options. No option file is read, since none is named. */
#include "db/mysql/maria.h"

#include "base/text.h"

typedef enum { TLS_DISABLE, TLS_PREFER, TLS_REQUIRE, TLS_VERIFY_CA, TLS_VERIFY_FULL } TlsMode;

/* Ways to sign in that do not hand the password itself to whoever answers. */
static const char CHALLENGES[] =
    "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519,parsec";

static bool read_tls_mode(TlsMode *out, const MariaRoute *route, Error *error)
{
    static const char *const names[] = {"disable", "prefer", "require", "verify-ca", "verify-full"};
    bool has_authority = db_address_parameter(&route->address, "sslrootcert");
    TlsMode usual = has_authority ? TLS_VERIFY_FULL : route->socket ? TLS_DISABLE : TLS_PREFER;
    const char *name = text_or(db_address_parameter(&route->address, "sslmode"), names[usual]);
    for (*out = TLS_DISABLE; !text_equal_folded(name, names[*out]); ++*out) {
        if (*out == TLS_VERIFY_FULL) {
            error_set(error, ERROR_CONFIG, "the database's URL has an unknown sslmode");
            return error_hint(error, "Use disable, prefer, require, verify-ca or verify-full.");
        }
    }
    if (*out == TLS_REQUIRE && has_authority)
        *out = TLS_VERIFY_CA;
    if (*out != TLS_VERIFY_CA || has_authority)
        return true;
    error_set(error, ERROR_CONFIG, "sslmode=verify-ca needs a certificate authority");
    return error_hint(error, "Name its file in the URL, with sslrootcert=FILE.");
}

/* After 3.3, the library checks the authority only if it checks the host's name too. */
static bool checks_in_part(void)
{
    return g_str_has_prefix(mysql_get_client_info(), "3.3.");
}

static void set_tls(MYSQL *link, const DbAddress *address, TlsMode mode)
{
    bool checks_name = mode == TLS_VERIFY_FULL || (mode == TLS_VERIFY_CA && !checks_in_part());
    mysql_options(link, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &(my_bool){(my_bool)checks_name});
    mysql_options(link, MYSQL_OPT_SSL_ENFORCE, &(my_bool){(my_bool)(mode != TLS_DISABLE)});
    if (mode == TLS_DISABLE)
        return;
    if (mode >= TLS_VERIFY_CA)
        mysql_options(link, MYSQL_OPT_SSL_CA, db_address_parameter(address, "sslrootcert"));
    mysql_options(link, MYSQL_OPT_SSL_CERT, db_address_parameter(address, "sslcert"));
    mysql_options(link, MYSQL_OPT_SSL_KEY, db_address_parameter(address, "sslkey"));
}

bool maria_configure(MariaRoute *out, MariaConnection *connection, Error *error)
{
    /* Of the library's coroutine, on which names are resolved and certificates read. */
    static const size_t stack_size = 1 << 19;
    MYSQL *link = connection->link;
    TlsMode mode = TLS_PREFER;
    /* URLs written for other clients often have a charset. Here it is always utf8mb4. */
    if (!db_target_address(&out->address, connection->arena, connection->target,
                           "socket sslmode sslrootcert sslcert sslkey charset", error))
        return false;
    out->socket = db_address_parameter(&out->address, "socket");
    if (!read_tls_mode(&mode, out, error))
        return false;
    out->needs_tls = mode >= TLS_REQUIRE;
    /* Left to itself, the library takes "localhost" for a socket and ignores the port. */
    bool is_local = out->socket || !out->address.host;
    mysql_options(link, MYSQL_OPT_PROTOCOL,
                  &(unsigned){is_local ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP});
    mysql_options(link, MYSQL_OPT_NONBLOCK, &stack_size);
    mysql_options(link, MYSQL_OPT_LOCAL_INFILE, &(unsigned){0});
    mysql_options(link, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    mysql_optionsv(link, MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "querent");
    if (!is_local && mode < TLS_VERIFY_FULL)
        mysql_options(link, MARIADB_OPT_RESTRICTED_AUTH, CHALLENGES);
    set_tls(link, &out->address, mode);
    return true;
}
