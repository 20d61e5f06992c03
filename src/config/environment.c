#include "config/environment.h"

#include "base/file.h"
#include "base/text.h"

enum { LARGEST_FILE = 1 << 20 };

/* Quoted values follow the shell's rules. An unquoted one runs to a comment or the line's end. */
static const char *parse_value(Arena *arena, char *text)
{
    g_auto(GStrv) words = NULL;
    if (*text == '"' || *text == '\'')
        return g_shell_parse_argv(text, NULL, &words, NULL) ? arena_strdup(arena, words[0]) : NULL;
    char *comment = strstr(text, " #");
    if (comment)
        *comment = '\0';
    return arena_strdup(arena, g_strchomp(text));
}

bool environment_load(Environment *environment, const char *path, Error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Arena *arena = environment->arena;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    const GString *contents = file_read(arena, path, LARGEST_FILE, error);
    if (!contents)
        return false;
    size_t skipped = g_str_has_prefix(contents->str, byte_order_mark) ? strlen(byte_order_mark) : 0;
    g_auto(GStrv) lines = g_strsplit(contents->str + skipped, "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        char *line = g_strstrip(lines[i]);
        if (!*line || *line == '#')
            continue;
        line += g_str_has_prefix(line, "export ") ? strlen("export ") : 0;
        char *equals = strchr(line, '=');
        g_autoptr(GString) written = g_string_new(equals ? g_strchug(equals + 1) : "");
        const char *value = equals ? parse_value(arena, written->str) : NULL;
        unsigned first = i;
        while (equals && !value && lines[i + 1]) /* a quoted value that runs over several lines */
            value = parse_value(
                arena,
                g_string_append(g_string_append_c(written, '\n'), g_strchomp(lines[++i]))->str);
        if (!value) {
            error_set(error, ERROR_CONFIG, "%s:%u: expected NAME=value", path, first + 1);
            return error_hint(error, "Close any quotes, and save the file as UTF-8.");
        }
        VEC_PUSH(arena, &environment->names,
                 g_strstrip(arena_strndup(arena, line, (size_t)(equals - line))));
        VEC_PUSH(arena, &environment->values, value);
    }
    return true;
}

const char *environment_get(const Environment *environment, const char *name)
{
    const char *value = text_or(g_getenv(name), NULL);
    for (size_t i = environment->names.count; !value && i-- > 0;)
        if (text_equal(environment->names.items[i], name))
            return text_or(environment->values.items[i], NULL);
    return value;
}

const char *environment_expand(const YamlNode *text, const void *payload, Error *error)
{
    const Environment *environment = payload;
    GString *expanded = arena_string(environment->arena);
    const char *rest = text->text;
    for (const char *open, *close; (open = strstr(rest, "${")) && (close = strchr(open, '}'));
         rest = close + 1) {
        g_autofree char *name = g_strndup(open + 2, (size_t)(close - open - 2));
        const char *value = environment_get(environment, name);
        if (!value) {
            yaml_fail(text, error, "variable \"%s\" is not set", name);
            error_hint(error, "Export it, or add it to the project's .env file.");
            return NULL;
        }
        g_string_append(g_string_append_len(expanded, rest, open - rest), value);
    }
    return g_string_append(expanded, rest)->str;
}

const char *environment_line(Arena *arena, const char *name, const char *value)
{
    g_autofree char *quoted = g_shell_quote(value);
    return arena_printf(arena, "%s=%s\n", name, quoted);
}

const char *environment_or(const Environment *environment, const char *option, const char *name)
{
    return text_or(option, environment_get(environment, name));
}
