/* A request bears a token: the user's own, or a JWT that their private key signs. */
#include "db/snowflake/snowflake.h"

#include "base/file.h"
#include "base/text.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <sodium.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_MD_CTX, EVP_MD_CTX_free)

/* Each request gets a new JWT, so that none is ever near its end, and a stolen one is soon void. */
enum { JWT_LIFETIME_S = 600, LONGEST_KEY_FILE = 1 << 16 };

struct SfCredentials {
    const char *token_type; /* NULL leaves Snowflake to tell from the token */
    const char *token;
    EVP_PKEY *key; /* in place of a token */
    const char *subject, *fingerprint;
};

static const char KEY_PAIR[] = "KEYPAIR_JWT";

static const struct {
    const char *names;
    const char *token_type;
} AUTHENTICATORS[] = {
    {"snowflake", NULL},
    {"snowflake_jwt jwt keypair", KEY_PAIR},
    {"programmatic_access_token pat", "PROGRAMMATIC_ACCESS_TOKEN"},
    {"oauth", "OAUTH"},
};

static bool choose_token_type(const char **out, const char *authenticator, Error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(AUTHENTICATORS); i++) {
        *out = AUTHENTICATORS[i].token_type;
        if (text_in_words(authenticator, AUTHENTICATORS[i].names))
            return true;
    }
    error_set(error, ERROR_CONFIG, "Snowflake's SQL API cannot sign in with that authenticator");
    return error_hint(error, "Use snowflake_jwt, programmatic_access_token or oauth.");
}

static const char *base64(Arena *arena, const void *bytes, size_t size, int variant)
{
    size_t room = sodium_base64_encoded_len(size, variant);
    return sodium_bin2base64(arena_alloc(arena, room), room, bytes, size, variant);
}

static const char *jwt_part(Arena *arena, const void *bytes, size_t size)
{
    return base64(arena, bytes, size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

static bool fail_key(const char *path, const char *pem, const char *passphrase, Error *error)
{
    if (!strstr(pem, "ENCRYPTED")) {
        error_set(error, ERROR_CONFIG, "\"%s\" is not an RSA private key in PEM form", path);
        return error_hint(error, "Give the private half of the pair, such as rsa_key.p8.");
    }
    error_set(error, ERROR_CONFIG,
              passphrase ? "the passphrase does not open the key \"%s\""
                         : "the key \"%s\" is encrypted, and no passphrase is given",
              path);
    return error_hint(error, "Give it as private_key_passphrase, or in QUERENT_DB_PASSWORD.");
}

static EVP_PKEY *read_key(Arena *arena, const char *path, const char *passphrase, Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    if (g_str_has_prefix(path, "~/"))
        path = file_join(scratch, g_get_home_dir(), path + strlen("~/"));
    GString *pem = file_read(scratch, path, LONGEST_KEY_FILE, error);
    if (!pem)
        return NULL;
    g_autoptr(BIO) source = BIO_new_mem_buf(pem->str, (int)pem->len);
    /* Given no passphrase at all, OpenSSL would ask for one on the terminal. */
    EVP_PKEY *key =
        arena_defer(arena, (GDestroyNotify)EVP_PKEY_free,
                    PEM_read_bio_PrivateKey(source, NULL, NULL, (char *)text_or(passphrase, "")));
    ERR_clear_error(); /* or the next TLS call on this thread would take them for its own */
    bool is_rsa = key && EVP_PKEY_is_a(key, "RSA");
    if (!is_rsa)
        fail_key(path, key ? "" : pem->str, passphrase, error);
    sodium_memzero(pem->str, pem->len);
    return is_rsa ? key : NULL;
}

static const char *fingerprint_of(Arena *arena, const EVP_PKEY *key)
{
    unsigned char *public_key = NULL;
    unsigned char digest[crypto_hash_sha256_BYTES];
    int size = i2d_PUBKEY(key, &public_key);
    crypto_hash_sha256(digest, public_key, (size_t)MAX(size, 0));
    OPENSSL_free(public_key);
    return arena_printf(arena, "SHA256:%s",
                        base64(arena, digest, sizeof digest, sodium_base64_VARIANT_ORIGINAL));
}

/* ACCOUNT.USER, without the region and cloud, or the suffix of a global account's name. */
static const char *subject_of(Arena *arena, const char *account, const char *user)
{
    int length = (int)strcspn(account, strstr(account, ".global") ? "-." : ".");
    return arena_adopt(arena,
                       g_utf8_strup(arena_printf(arena, "%.*s.%s", length, account, user), -1));
}

static bool use_key(SfCredentials *credentials, Arena *arena, const DbAddress *address,
                    const char *account, const char *passphrase, Error *error)
{
    const char *path = db_address_parameter(address, "private_key_path");
    if (!path || !address->user) {
        error_set(error, ERROR_CONFIG, "a Snowflake key pair needs a %s",
                  path ? "user" : "private_key_path");
        return error_hint(error, "Write snowflake://USER@ACCOUNT/DATABASE?private_key_path=FILE.");
    }
    credentials->token_type = KEY_PAIR;
    credentials->key = read_key(arena, path, text_or(passphrase, NULL), error);
    if (!credentials->key)
        return false;
    credentials->subject = subject_of(arena, account, address->user);
    credentials->fingerprint = fingerprint_of(arena, credentials->key);
    return true;
}

static bool use_token(SfCredentials *credentials, Arena *arena, const char *token, Error *error)
{
    credentials->token = g_strstrip(arena_strdup(arena, text_or(token, "")));
    if (*credentials->token)
        return true;
    error_set(error, ERROR_CONFIG, "the Snowflake connection has neither a key nor a token");
    return error_hint(error, "Give private_key_path, or put an access token in "
                             "QUERENT_DB_PASSWORD or the connection's \"token\".");
}

SfCredentials *sf_credentials_new(Arena *arena, const DbAddress *address, const char *account,
                                  const char *secret, Error *error)
{
    SfCredentials *credentials = ARENA_NEW(arena, SfCredentials);
    const char *authenticator = db_address_parameter(address, "authenticator");
    if (authenticator && !choose_token_type(&credentials->token_type, authenticator, error))
        return NULL;
    bool has_key = credentials->token_type
                       ? credentials->token_type == KEY_PAIR
                       : db_address_parameter(address, "private_key_path") != NULL;
    bool is_ready = has_key ? use_key(credentials, arena, address, account, secret, error)
                            : use_token(credentials, arena, secret, error);
    return is_ready ? credentials : NULL;
}

static const char *jwt_claims(Arena *arena, const SfCredentials *credentials)
{
    json_int_t now = g_get_real_time() / G_USEC_PER_SEC;
    const char *issuer =
        arena_printf(arena, "%s.%s", credentials->subject, credentials->fingerprint);
    g_autoptr(json_t) claims =
        json_pack("{ss, ss, sI, sI}", "iss", issuer, "sub", credentials->subject, "iat", now, "exp",
                  now + JWT_LIFETIME_S);
    return json_text(arena, claims);
}

static const char *sign_jwt(Arena *arena, const SfCredentials *credentials, Error *error)
{
    static const char header[] = "{\"alg\":\"RS256\",\"typ\":\"JWT\"}";
    const char *claims = jwt_claims(arena, credentials);
    const char *text = arena_printf(arena, "%s.%s", jwt_part(arena, header, strlen(header)),
                                    jwt_part(arena, claims, strlen(claims)));
    size_t size = (size_t)EVP_PKEY_get_size(credentials->key);
    unsigned char *signature = arena_alloc(arena, size);
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    if (EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, credentials->key) == 1 &&
        EVP_DigestSign(context, signature, &size, (const unsigned char *)text, strlen(text)) == 1)
        return arena_printf(arena, "%s.%s", text, jwt_part(arena, signature, size));
    ERR_clear_error();
    error_set(error, ERROR_CONFIG, "cannot sign with the private key");
    error_hint(error, "Snowflake needs an RSA key of at least 2,048 bits.");
    return NULL;
}

bool sf_authorize(StringList *headers, Arena *arena, const SfCredentials *credentials, Error *error)
{
    const char *token = credentials->key ? sign_jwt(arena, credentials, error) : credentials->token;
    if (!token)
        return false;
    VEC_PUSH(arena, headers, arena_printf(arena, "Authorization: Bearer %s", token));
    if (credentials->token_type)
        VEC_PUSH(arena, headers,
                 arena_printf(arena, "X-Snowflake-Authorization-Token-Type: %s",
                              credentials->token_type));
    return true;
}

bool sf_fail_credentials(const SfCredentials *credentials, const char *reason, Error *error)
{
    if (credentials->key) {
        error_set(error, ERROR_CONNECTION, "Snowflake refused the key pair: %s", reason);
        return error_hint(error,
                          "Check that the account and login name are %s, that DESC USER shows the "
                          "fingerprint %s, and that this machine's clock is right.",
                          credentials->subject, credentials->fingerprint);
    }
    error_set(error, ERROR_CONNECTION, "Snowflake refused the token: %s",
              strstr(reason, credentials->token) ? "it is not valid" : reason);
    if (text_equal(credentials->token_type, "OAUTH"))
        return error_hint(error, "OAuth tokens expire within minutes or hours. Get a new one.");
    return error_hint(error,
                      "Its SQL API takes no passwords, so a password is sent as a token. Give a "
                      "programmatic access token that has not expired and that a network policy "
                      "admits, or a key pair with private_key_path.");
}
