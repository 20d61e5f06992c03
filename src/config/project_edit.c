#include "config/project_edit.h"

#include "base/file.h"
#include "base/text.h"
#include "base/yaml_text.h"

#include <sys/stat.h>

enum { LARGEST_FILE = 16 << 20 };

typedef struct {
    const char *path;
    GString *text; /* ends with a line break unless it is empty */
    const char *line_break;
    int mode;
} TextFile;

static bool open_text(TextFile *out, const Project *project, const char *name, int mode,
                      Error *error)
{
    struct stat status;
    *out = (TextFile){.path = file_join(project->arena, project->folder, name), .mode = mode};
    bool exists = stat(out->path, &status) == 0;
    out->text = exists ? file_read(project->arena, out->path, LARGEST_FILE, error)
                       : arena_string(project->arena);
    if (!out->text)
        return false;
    if (!g_utf8_validate(out->text->str, (gssize)out->text->len, NULL)) {
        error_set(error, ERROR_CONFIG, "cannot add to \"%s\", which is not UTF-8", out->path);
        return error_hint(error, "Save the file as UTF-8.");
    }
    out->mode &= exists ? (int)status.st_mode : mode;
    out->line_break = strstr(out->text->str, "\r\n") ? "\r\n" : "\n";
    if (out->text->len && !g_str_has_suffix(out->text->str, "\n"))
        g_string_append(out->text, out->line_break);
    return true;
}

/* Inserts `lines` after line number `after`, or at the end when that is 0, and saves the file. */
static bool insert_lines(TextFile *file, unsigned after, const char *lines, Error *error)
{
    const char *at = after ? file->text->str : file->text->str + file->text->len;
    for (unsigned i = 0; i < after && *at; i++)
        at = strchr(at, '\n') + 1;
    g_autoptr(GString) inserted = g_string_new(lines);
    g_string_replace(inserted, "\n", file->line_break, 0);
    g_string_insert(file->text, at - file->text->str, inserted->str);
    return file_replace(file->path, file->text->str, file->mode, error);
}

static bool ignore_in_git(const Project *project, const char *entry, Error *error)
{
    TextFile file;
    if (!open_text(&file, project, ".gitignore", FILE_SHARED, error))
        return false;
    g_auto(GStrv) lines = g_strsplit_set(file.text->str, "\r\n", -1);
    return g_strv_contains((const char *const *)lines, entry) ||
           insert_lines(&file, 0, arena_printf(project->arena, "%s\n", entry), error);
}

static const char *password_variable(const Project *project, const char *connection)
{
    char *name = arena_adopt(project->arena, g_ascii_strup(connection, -1));
    g_strcanon(name, G_CSET_A_2_Z G_CSET_DIGITS, '_');
    const char *variable = arena_printf(project->arena, "QUERENT_%s_PASSWORD", name);
    /* Never take over a variable that holds another connection's secret. */
    while (environment_get(&project->environment, variable) ||
           text_equal(variable, "QUERENT_DB_PASSWORD"))
        variable = arena_printf(project->arena, "%s_2", variable);
    return variable;
}

static bool save_password(const Project *project, const char *variable, const char *password,
                          Error *error)
{
    TextFile file;
    if (strpbrk(password, "\r\n"))
        return error_set(error, ERROR_USAGE, "cannot save a password that holds a line break");
    return ignore_in_git(project, ".env", error) &&
           open_text(&file, project, ".env", FILE_PRIVATE, error) &&
           insert_lines(&file, 0, environment_line(project->arena, variable, password), error);
}

static bool check_room(const Project *project, const YamlPair *section, const char *name,
                       Error *error)
{
    if (!g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_-]*$", name, G_REGEX_DOLLAR_ENDONLY, 0) ||
        text_equal_folded(name, "null")) {
        error_set(error, ERROR_USAGE, "\"%s\" cannot name a connection", name);
        return error_hint(error, "Use letters, digits, \"_\" and \"-\", starting with a letter.");
    }
    const YamlPair *taken = section ? yaml_find(section->value, name) : NULL;
    if (taken) {
        yaml_fail(taken->key, error, "there is already a connection \"%s\"", name);
        return error_hint(error, "Choose another name with --name, or edit the file.");
    }
    if ((project->root && project->root->inline_style) ||
        (section && section->value->inline_style)) {
        yaml_fail(project->root, error, "cannot add to connections that are written in braces");
        return error_hint(error,
                          "Add the connection by hand, or put each key on a line of its own.");
    }
    return true;
}

bool project_add_connection(const Project *project, const ConnectionSettings *connection,
                            Error *error)
{
    Arena *arena = project->arena;
    const YamlPair *section = yaml_find(project->root, "connections");
    TextFile file;
    if (!check_room(project, section, connection->name, error) ||
        !file_make_folder(project->folder, error) ||
        !open_text(&file, project, "querent.yaml", FILE_SHARED, error))
        return false;
    int indent = section && section->value->pairs.count
                     ? (int)section->value->pairs.items[0].key->column - 1
                     : 2;
    GString *lines = g_string_append(arena_string(arena), section ? "" : "connections:\n");
    g_string_append_printf(lines, "%*s%s:\n%*surl: %s\n", indent, "", connection->name, 2 * indent,
                           "", yaml_scalar(arena, connection->url));
    if (connection->date_order)
        g_string_append_printf(lines, "%*sdate_order: %s\n", 2 * indent, "",
                               yaml_scalar(arena, connection->date_order));
    if (connection->password) {
        const char *variable = password_variable(project, connection->name);
        if (!save_password(project, variable, connection->password, error))
            return false;
        g_string_append_printf(lines, "%*spassword: ${%s}\n", 2 * indent, "", variable);
    }
    return ignore_in_git(project, ".querent/", error) &&
           insert_lines(&file, section ? section->key->line : 0, lines->str, error);
}
