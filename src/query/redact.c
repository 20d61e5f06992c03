#include "query/redact.h"

#include "base/text.h"
#include "sql/lexer.h"

static const char OPENING_WORDS[] =
    "alter analyze attach begin call comment commit copy create database delete detach do drop "
    "execute explain from function grant index insert into lock merge pragma prepare reindex "
    "replace reset revoke role rollback schema select set show system table trigger truncate "
    "update user vacuum values view with";

static const char *mask(Arena *arena, const SqlDialect *dialect, const char *sql,
                        bool keeps_quoted_names)
{
    SqlTokens tokens = sql_tokenize(arena, dialect, sql);
    GString *out = arena_string(arena);
    uint32_t last_end = 0;
    VEC_EACH (token, tokens) {
        if (token.kind == TOKEN_END || token.kind == TOKEN_INVALID || sql_token_is(&token, ";"))
            break;
        if (out->len && token.offset > last_end)
            g_string_append_c(out, ' ');
        last_end = token.end;
        if (token.kind == TOKEN_WORD || token.kind == TOKEN_SYMBOL ||
            (token.kind == TOKEN_QUOTED_NAME && keeps_quoted_names))
            g_string_append_len(out, sql + token.offset, token.end - token.offset);
        else
            g_string_append_c(out, '?');
    }
    return out->str;
}

const char *redact_values(Arena *arena, const SqlDialect *dialect, const char *sql)
{
    return mask(arena, dialect, sql, true);
}

static const char *opening_of(Arena *arena, const SqlDialect *dialect, const char *sql)
{
    enum { LOOKED_AT_BYTES = 1024, MOST_WORDS = 2 };
    const char *start =
        arena_adopt(arena, g_utf8_make_valid(sql, (gssize)strnlen(sql, LOOKED_AT_BYTES)));
    SqlTokens tokens = sql_tokenize(arena, dialect, start);
    StringList words = {0};
    VEC_EACH (token, tokens) {
        if (token.kind != TOKEN_WORD || !text_in_words(token.key, OPENING_WORDS) ||
            words.count == MOST_WORDS)
            break;
        VEC_PUSH(arena, &words, token.key);
    }
    VEC_PUSH(arena, &words, "…");
    return text_join(arena, &words, " ");
}

const char *redact_refused(Arena *arena, const SqlDialect *dialect, const char *sql, ErrorCode code)
{
    bool is_a_query = code == ERROR_FUNCTION || code == ERROR_SCOPE || code == ERROR_SENSITIVE ||
                      code == ERROR_UNKNOWN_NAME || code == ERROR_JOIN;
    /* Text is lexed only once the guard has found it to be UTF-8 of a bounded length. */
    return is_a_query ? mask(arena, dialect, sql, false) : opening_of(arena, dialect, sql);
}
