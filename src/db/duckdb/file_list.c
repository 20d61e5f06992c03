#include "db/duckdb/file_list.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

enum { DEEPEST = 16, FINE_TICK_US = 20 * 1000, COARSE_TICK_US = 2 * G_USEC_PER_SEC };

typedef enum { KIND_OTHER, KIND_CSV, KIND_PARQUET, KIND_WORKBOOK, KIND_FOLDER } Kind;

typedef struct {
    FileListing *listing;
    Arena *arena;
    const char *root; /* with no links in it */
    GString *stamp;
} Lister;

static const char *without_compression(Arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && text_in_words(dot, ".gz .zst") ? arena_strndup(arena, name, (size_t)(dot - name))
                                                 : name;
}

static Kind kind_of_name(Arena *arena, const char *name)
{
    const char *extension = text_or(strrchr(without_compression(arena, name), '.'), "none");
    return text_in_words(extension, ".csv .tsv")               ? KIND_CSV
           : text_in_words(extension, ".parquet")              ? KIND_PARQUET
           : text_in_words(extension, ".xls .xlsx .xlsm .ods") ? KIND_WORKBOOK
                                                               : KIND_OTHER;
}

/* A link to a folder is not followed. */
static Kind kind_of_entry(Arena *arena, const char *folder, const char *name)
{
    struct stat status;
    if (strchr("._~", *name) || lstat(file_join(arena, folder, name), &status) != 0)
        return KIND_OTHER;
    return S_ISDIR(status.st_mode) ? KIND_FOLDER : kind_of_name(arena, name);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool list_folder(StringList *out, Arena *arena, const char *folder)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        if (kind_of_entry(arena, folder, name))
            VEC_PUSH(arena, out, arena_strdup(arena, name));
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, by_text);
    return directory;
}

static void refuse(FileTable *table, Lister *lister, const char *name, const char *reason,
                   const char *hint)
{
    if (table->fault)
        return;
    table->fault = ARENA_NEW(lister->arena, Error);
    error_set(table->fault, ERROR_CONFIG, "cannot read \"%s\", %s",
              (char *)arena_adopt(lister->arena, g_utf8_make_valid(name, -1)), reason);
    error_hint(table->fault, "%s", hint);
    g_string_append(lister->stamp, table->fault->message);
}

static void stamp_file(Lister *lister, const char *name, const struct stat *status)
{
    g_string_append_printf(lister->stamp, "%s/ %ju %jd %jd.%ld %jd.%ld\n", name,
                           (uintmax_t)status->st_ino, (intmax_t)status->st_size,
                           (intmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                           (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    int64_t steady = status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000 +
                     (status->st_ctim.tv_nsec ? FINE_TICK_US : COARSE_TICK_US);
    /* A time in the future comes from another machine's clock, and waiting would not help. */
    if (steady <= g_get_real_time() + COARSE_TICK_US)
        lister->listing->unsteady_until = MAX(lister->listing->unsteady_until, steady);
}

static void read_partitions(SourceFile *file, Arena *arena)
{
    for (const char *part = file->name, *end; (end = strchr(part, '/')); part = end + 1) {
        const char *equals = memchr(part, '=', (size_t)(end - part));
        if (!equals)
            continue;
        const char *value = arena_adopt(arena, g_uri_unescape_segment(equals + 1, end, NULL));
        if (!value || !g_utf8_validate(value, -1, NULL))
            value = arena_strndup(arena, equals + 1, (size_t)(end - equals - 1));
        VEC_PUSH(arena, &file->keys, arena_strndup(arena, part, (size_t)(equals - part)));
        VEC_PUSH(arena, &file->values,
                 text_in_words(value, "__HIVE_DEFAULT_PARTITION__ NULL") ? "" : value);
    }
}

static bool is_inside(const char *path, const char *root)
{
    return g_str_has_prefix(path, root) && (path[strlen(root)] == '/' || !path[strlen(root)]);
}

static void add_file(FileTable *table, Lister *lister, const char *path, const char *name,
                     Kind kind)
{
    SourceFile *file = ARENA_NEW(lister->arena, SourceFile);
    *file =
        (SourceFile){.path = arena_defer(lister->arena, free, realpath(path, NULL)), .name = name};
    struct stat status;
    if (!file->path || stat(file->path, &status) != 0 || !S_ISREG(status.st_mode))
        refuse(table, lister, name, "which is not an ordinary file", "Put a copy in its place.");
    else if (!is_inside(file->path, lister->root))
        refuse(table, lister, name, "which is a link that leaves the folder",
               "Copy the file into the folder.");
    else if (!g_utf8_validate(file->path, -1, NULL) || !g_utf8_validate(name, -1, NULL))
        refuse(table, lister, name, "whose path is not UTF-8", "Rename it.");
    else if (kind == KIND_WORKBOOK)
        refuse(table, lister, name, "which is a workbook", CSV_WORKBOOK_HINT);
    else if (table->files.count && table->is_parquet != (kind == KIND_PARQUET))
        refuse(table, lister, table->entry, "which has both CSV and Parquet files",
               FILE_PARTS_HINT);
    else
        stamp_file(lister, name, &status);
    read_partitions(file, lister->arena);
    table->is_parquet = kind == KIND_PARQUET;
    VEC_PUSH(lister->arena, &table->files, file);
}

/* Their folders keep the files of deleted rows. */
static bool is_lakehouse_table(Arena *arena, const char *folder)
{
    return file_exists(file_join(arena, folder, "_delta_log")) ||
           file_exists(file_join(arena, folder, ".hoodie")) ||
           (g_file_test(file_join(arena, folder, "metadata"), G_FILE_TEST_IS_DIR) &&
            g_file_test(file_join(arena, folder, "data"), G_FILE_TEST_IS_DIR));
}

/* `name` is relative to the root, and empty for the root itself. */
static void add_entry(FileTable *table, Lister *lister, const char *name, Kind kind, int depth)
{
    Arena *arena = lister->arena;
    const char *path = file_join(arena, lister->root, name);
    StringList entries = {0};
    if (kind != KIND_FOLDER)
        add_file(table, lister, path, name, kind);
    else if (is_lakehouse_table(arena, path))
        refuse(table, lister, text_or(name, table->entry),
               "which is laid out as a Delta, Hudi or Iceberg table",
               "Export its rows to Parquet, or reach it through Trino.");
    else if (depth > DEEPEST || !list_folder(&entries, arena, path))
        refuse(table, lister, name, "a folder that cannot be listed", "Check its permissions.");
    VEC_EACH (entry, entries)
        add_entry(table, lister, *name ? file_join(arena, name, entry) : entry,
                  kind_of_entry(arena, path, entry), depth + 1);
}

static FileTable *new_table(Arena *arena, const char *entry)
{
    FileTable *table = ARENA_NEW(arena, FileTable);
    table->entry = arena_adopt(arena, g_utf8_make_valid(entry, -1));
    return table;
}

static void keep_table(Lister *lister, FileTable *table)
{
    if (table->files.count || table->fault)
        VEC_PUSH(lister->arena, &lister->listing->tables, table);
}

/* As Spark, Hive, Arrow and DuckDB name the pieces of one table. */
static bool are_parts(const StringList *entries)
{
    VEC_EACH (entry, *entries)
        if (!g_regex_match_simple(
                "^([^=.]+=|part[-_.]?\\d|data_\\d\\d?\\d?\\.|\\d{6}_\\d[._]|[0-9a-f]{32}-\\d)",
                entry, G_REGEX_RAW, 0))
            return false;
    return true;
}

static bool add_folder(Lister *lister, const char *title, Error *error)
{
    Arena *arena = lister->arena;
    StringList entries = {0};
    if (!list_folder(&entries, arena, lister->root))
        return file_fail(error, "list", lister->root);
    if (are_parts(&entries) || is_lakehouse_table(arena, lister->root)) {
        FileTable *table = new_table(arena, title);
        add_entry(table, lister, "", KIND_FOLDER, 0);
        keep_table(lister, table);
        return true;
    }
    VEC_EACH (entry, entries) {
        FileTable *table = new_table(arena, entry);
        add_entry(table, lister, entry, kind_of_entry(arena, lister->root, entry), 0);
        keep_table(lister, table);
    }
    return true;
}

GHashTable *file_name_set(Arena *arena)
{
    return arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                       g_hash_table_new(text_folded_hash, text_folded_key_equal));
}

const char *file_claim_name(GHashTable *taken, Arena *arena, const char *name)
{
    const char *free_name = name;
    for (size_t i = 2; g_hash_table_contains(taken, free_name); i++)
        free_name = arena_printf(arena, "%s_%zu", name, i);
    g_hash_table_add(taken, (char *)free_name);
    return free_name;
}

/* "Sales (2024)" gives sales_2024. */
static const char *plain_name(Arena *arena, const char *text)
{
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    GString *name = arena_string(arena);
    bool after_gap = false;
    for (const char *at = composed; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_kept = g_unichar_isalnum(letter) || g_unichar_ismark(letter);
        if (is_kept && after_gap && name->len)
            g_string_append_c(name, '_');
        if (is_kept)
            g_string_append_unichar(name, g_unichar_tolower(letter));
        after_gap = !is_kept;
    }
    return text_or(name->str, "data");
}

static const char *stem_of(Arena *arena, const char *entry)
{
    const char *name = without_compression(arena, entry), *dot = strrchr(name, '.');
    bool has_extension = dot && (kind_of_name(arena, name) || text_equal_folded(dot, ".txt"));
    return has_extension ? arena_strndup(arena, name, (size_t)(dot - name)) : name;
}

/* Files whose names would clash all keep their extensions, so that none passes for the other. A
 * workbook yields to the CSV file that was saved from it. */
static void name_tables(FileListing *listing, Arena *arena)
{
    GHashTable *seen = file_name_set(arena), *clashing = file_name_set(arena);
    VEC_EACH (table, listing->tables) {
        table->name = plain_name(arena, stem_of(arena, table->entry));
        if (kind_of_name(arena, table->entry) != KIND_WORKBOOK &&
            !g_hash_table_add(seen, (char *)table->name))
            g_hash_table_add(clashing, (char *)table->name);
    }
    GHashTable *taken = file_name_set(arena);
    VEC_EACH (table, listing->tables) {
        bool is_workbook = kind_of_name(arena, table->entry) == KIND_WORKBOOK;
        if (g_hash_table_contains(is_workbook ? seen : clashing, table->name))
            table->name = plain_name(arena, table->entry);
        table->name = file_claim_name(taken, arena, table->name);
    }
}

bool file_list(FileListing *out, Arena *arena, const char *location, Error *error)
{
    *out = (FileListing){0};
    const char *title = arena_adopt(arena, g_path_get_basename(location));
    Lister lister = {out, arena, arena_defer(arena, free, realpath(location, NULL)),
                     arena_string(arena)};
    if (!lister.root)
        file_fail(error, "open", location);
    if (!lister.root ||
        (g_file_test(lister.root, G_FILE_TEST_IS_DIR) && !add_folder(&lister, title, error))) {
        error->code = ERROR_CONFIG;
        return false;
    }
    if (!g_file_test(lister.root, G_FILE_TEST_IS_DIR)) {
        FileTable *table = new_table(arena, title);
        add_file(table, &lister, lister.root, title, kind_of_name(arena, title));
        keep_table(&lister, table);
    }
    if (!out->tables.count) {
        error_set(error, ERROR_CONFIG, "the folder \"%s\" has no CSV or Parquet files", location);
        return error_hint(error,
                          "Give a database file, or a folder with .csv, .tsv or .parquet files.");
    }
    name_tables(out, arena);
    out->stamp = digest_text(arena, g_string_append(lister.stamp, lister.root)->str);
    return true;
}
