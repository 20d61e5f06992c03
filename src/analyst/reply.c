#include "analyst/reply.h"

#include "base/json.h"
#include "base/text.h"
#include "sql/parser.h"

enum { MOST_CANDIDATES = 32, MOST_NOTES = 6, LONGEST_NOTE = 400 };
static const char FENCE[] = "```";

static const char *after_thinking(const char *text)
{
    const char *end = g_strrstr(text, "</think>");
    return end ? end + strlen("</think>") : text;
}

static const SqlToken *tokens_of(Arena *arena, const SqlDialect *dialect, const char *text)
{
    return sql_tokenize(arena, dialect, text).items;
}

static bool starts_second_statement(const SqlToken *token)
{
    while (sql_token_is(token, "("))
        token++;
    return text_in_words(token->key, "SELECT WITH VALUES") || sql_starts_command(token);
}

/* After a semicolon, "From" is more likely to start a sentence. */
static bool starts_statement(const SqlDialect *dialect, const SqlToken *token)
{
    return starts_second_statement(token) ||
           (dialect->syntax & SYNTAX_FROM_FIRST && sql_token_is(token, "FROM"));
}

/* A refusal for what a statement does still shows that it is SQL; only bad syntax does not. */
static bool is_sql(Arena *arena, const SqlDialect *dialect, const char *text)
{
    Error error;
    return sql_parse(arena, dialect, text, &error) || error.code != ERROR_SYNTAX;
}

/* The statement that starts `text`, without any prose after it. A second statement is kept, so that
 * the guard sees it. */
static const char *cut_statement(Arena *arena, const SqlDialect *dialect, const char *text)
{
    const SqlToken *tokens = tokens_of(arena, dialect, text);
    const SqlToken *last = tokens;
    while (last->kind != TOKEN_END &&
           !(sql_token_is(last, ";") && !starts_second_statement(last + 1)))
        last++;
    const char *whole =
        arena_strndup(arena, text, last->kind == TOKEN_END ? strlen(text) : last->offset);
    if (last->kind != TOKEN_END || is_sql(arena, dialect, whole))
        return whole;
    /* Prose follows a blank line. SQL that goes on past one starts with a keyword or a symbol. */
    for (const SqlToken *token = tokens + 1; token < last; token += token->closer + 1) {
        bool after_blank_line =
            g_strstr_len(text + token[-1].end, token->offset - token[-1].end, "\n\n");
        const char *head = after_blank_line ? arena_strndup(arena, text, token[-1].end) : NULL;
        if (head && token->kind == TOKEN_WORD && !token->reserved &&
            !text_in_words(token->key, "LEFT RIGHT FULL INNER CROSS OFFSET LIMIT FETCH") &&
            is_sql(arena, dialect, head))
            return head;
    }
    return whole;
}

/* The last block that holds a statement: a model that writes two has thought better of the first.
 */
static const char *find_fenced(Arena *arena, const SqlDialect *dialect, const char *text)
{
    const char *found = NULL;
    for (const char *open; (open = strstr(text, FENCE));) {
        const char *start = open + strlen(FENCE);
        const char *close = strstr(start, FENCE);
        const char *block = close ? arena_strndup(arena, start, (size_t)(close - start)) : start;
        const SqlToken *first = tokens_of(arena, dialect, block);
        if (first->kind == TOKEN_WORD && first->offset == 0 && !starts_statement(dialect, first))
            block += first++->end; /* the name of the language */
        if (starts_statement(dialect, first))
            found = block;
        text = close ? close + strlen(FENCE) : "";
    }
    return found;
}

/* Unlike a sentence that starts with "With" or "Select". */
static bool opens_like_a_query(const SqlToken *token, const char *text)
{
    if (sql_token_is(token, "WITH"))
        return token[1].kind != TOKEN_END &&
               (sql_token_is(token + 1, "RECURSIVE") || text_in_words(token[2].key, "AS ("));
    return g_str_has_prefix(text + token->offset, "SELECT") ||
           g_str_has_prefix(text + token->offset, "select");
}

static const char *next_start(const char *at)
{
    at += strcspn(at, "\n:");
    return *at ? at + 1 + strspn(at + 1, " \t") : NULL;
}

/* A statement that starts a line or follows a colon. Starts inside an earlier one are passed over,
 * so a broken WITH is reported as broken and never mistaken for its last SELECT. */
static const char *find_in_prose(Arena *arena, const SqlDialect *dialect, const char *text)
{
    const char *found = NULL;
    size_t tried = 0;
    for (const char *at = text; at && tried < MOST_CANDIDATES; at = next_start(at)) {
        g_autofree char *head = g_utf8_substring(at, 0, g_utf8_strlen(at, 200));
        if (!opens_like_a_query(tokens_of(arena, dialect, head), head))
            continue;
        tried++;
        found = cut_statement(arena, dialect, at);
        at += strlen(found);
    }
    return found;
}

static const char *find_sql(Arena *arena, const SqlDialect *dialect, const char *text)
{
    const SqlToken *first = tokens_of(arena, dialect, text);
    if (starts_statement(dialect, first) && !sql_starts_command(first) &&
        is_sql(arena, dialect, text))
        return cut_statement(arena, dialect, text);
    const char *found = find_fenced(arena, dialect, text);
    bool is_command =
        sql_starts_command(first) && (g_str_has_prefix(text + first->offset, first->key) ||
                                      g_ascii_islower(text[first->offset]));
    if (!found && is_command)
        return text;
    return found ? found : find_in_prose(arena, dialect, text);
}

static const json_t *find_object(Arena *arena, const char *text)
{
    const json_t *found = NULL;
    size_t tried = 0;
    for (const char *at = text; tried < MOST_CANDIDATES && (at = strchr(at, '{')); at++, tried++) {
        const json_t *object = json_adopt(arena, json_loads(at, JSON_DISABLE_EOF_CHECK, NULL));
        if (json_get_text(object, "action") || json_get_text(object, "sql"))
            found = object;
    }
    return found;
}

static RequestWords read_request(Arena *arena, const json_t *request)
{
    RequestWords words = {.metrics = json_to_strings(arena, json_object_get(request, "metrics")),
                          .by = json_to_strings(arena, json_object_get(request, "by")),
                          .filters = json_to_strings(arena, json_object_get(request, "filters")),
                          .period = json_get_text(request, "period"),
                          .limit = (size_t)MAX(json_get_integer(request, "limit"), 0)};
    if (json_get_text(request, "order"))
        VEC_PUSH(arena, &words.order, json_get_text(request, "order"));
    return words;
}

/* A member of another name or type would be a condition that is silently dropped. */
static bool check_request(const json_t *request, Error *error)
{
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach ((json_t *)request, name, member) {
        bool fits = text_in_words(name, "metrics by filters") ? json_is_array(member)
                    : text_in_words(name, "period order")
                        ? json_is_string(member)
                        : text_equal(name, "limit") && json_is_integer(member);
        for (size_t i = 0; i < json_array_size(member); i++)
            fits &= json_is_string(json_array_get(member, i));
        if (!fits && !json_is_null(member))
            return error_set(
                error, ERROR_MODEL_REPLY,
                "the model's request has a \"%.40s\" that is not of the form that was shown", name);
    }
    return json_is_object(request) ||
           error_set(error, ERROR_MODEL_REPLY, "the model's reply has no \"request\"");
}

static bool read_object(ModelReply *out, Arena *arena, const SqlDialect *dialect,
                        const json_t *object, Error *error)
{
    static const char *const actions[] = {"answer", "look",    "metrics",
                                          "search", "clarify", "decline"};
    const char *action = text_or(json_get_text(object, "action"), "answer");
    const char *sql = text_or(json_get_text(object, "sql"), "");
    while (out->action < G_N_ELEMENTS(actions) && !text_equal(action, actions[out->action]))
        out->action++;
    StringList notes = json_to_strings(arena, json_object_get(object, "notes"));
    for (size_t i = 0; i < MIN(notes.count, MOST_NOTES); i++)
        VEC_PUSH(arena, &out->notes, text_excerpt(arena, notes.items[i], LONGEST_NOTE));
    out->sql = text_or(find_sql(arena, dialect, sql), sql);
    out->plan = json_get_text(object, "plan");
    out->question = json_get_text(object, "question");
    const json_t *request = json_object_get(object, "request");
    /* Small models fill in one member and name the action of the other. */
    if (out->action == ACTION_ANSWER && !*out->sql && json_is_object(request))
        out->action = ACTION_METRICS;
    else if (out->action == ACTION_METRICS && *out->sql && !json_is_object(request))
        out->action = ACTION_ANSWER;
    if (out->action == ACTION_METRICS) {
        out->request = read_request(arena, request);
        return check_request(request, error);
    }
    if (out->action == G_N_ELEMENTS(actions))
        return error_set(error, ERROR_MODEL_REPLY,
                         "the model's reply has the unknown action \"%s\"",
                         text_excerpt(arena, action, 40));
    if (out->action <= ACTION_LOOK && !*out->sql)
        return error_set(error, ERROR_MODEL_REPLY, "the model's reply has no query in \"sql\"");
    if (out->action == ACTION_CLARIFY && out->notes.count < 2)
        return error_set(error, ERROR_MODEL_REPLY,
                         "the model asked to clarify without giving two readings in \"notes\"");
    return true;
}

bool reply_read(ModelReply *out, Arena *arena, const SqlDialect *dialect, const char *text,
                Error *error)
{
    *out = (ModelReply){.action = ACTION_ANSWER};
    text = after_thinking(text);
    /* A query may hold JSON in a string, and must not be taken for it. */
    const SqlToken *first = tokens_of(arena, dialect, text);
    const json_t *object = starts_statement(dialect, first) && is_sql(arena, dialect, text) &&
                                   !sql_starts_command(first)
                               ? NULL
                               : find_object(arena, text);
    if (object)
        return read_object(out, arena, dialect, object, error);
    out->sql = sql_token_is(first, "{") ? NULL : find_sql(arena, dialect, text);
    return out->sql ||
           error_set(error, ERROR_MODEL_REPLY,
                     "the model's reply is neither the JSON that was asked for nor SQL: \"%s\"",
                     text_excerpt(arena, text, 160));
}
