#include "retrieval/sample.h"

#include "base/json.h"
#include "base/text.h"
#include "query/personal.h"
#include "query/remembered.h"
#include "sql/printer.h"

enum { SAMPLE_ROWS = 1000, MOST_COLUMNS = 40, SHELF_BYTES = 64 << 20 };

struct SampleShelf {
    GMutex lock;
    Arena *arena;
    GHashTable *samples; /* by Relation */
    size_t bytes;
};

static void close_shelf(void *opaque)
{
    SampleShelf *shelf = opaque;
    g_hash_table_unref(shelf->samples);
    arena_free(shelf->arena);
    g_mutex_clear(&shelf->lock);
}

SampleShelf *sample_shelf_new(Arena *arena)
{
    SampleShelf *shelf = ARENA_NEW(arena, SampleShelf);
    shelf->arena = arena_new();
    shelf->samples = g_hash_table_new(NULL, NULL);
    g_mutex_init(&shelf->lock);
    return arena_defer(arena, close_shelf, shelf);
}

static const Sample *find_on_shelf(SampleShelf *shelf, const Relation *relation)
{
    HOLD_LOCK(&shelf->lock);
    return g_hash_table_lookup(shelf->samples, relation);
}

static StringList copy_to_shelf(SampleShelf *shelf, const StringList *texts)
{
    StringList copy = {ARENA_ARRAY(shelf->arena, const char *, texts->count), 0, texts->count};
    VEC_EACH (text, *texts) {
        copy.items[copy.count++] = arena_strdup(shelf->arena, text);
        shelf->bytes += strlen(text) + 2 * sizeof text;
    }
    return copy;
}

static void shelve(SampleShelf *shelf, const Relation *relation, const Sample *sample)
{
    HOLD_LOCK(&shelf->lock);
    if (shelf->bytes > SHELF_BYTES || g_hash_table_contains(shelf->samples, relation))
        return;
    Sample *copy = ARENA_NEW(shelf->arena, Sample);
    copy->truncated = sample->truncated;
    VEC_EACH (column, sample->columns) {
        column.values = copy_to_shelf(shelf, &column.values);
        column.folded = copy_to_shelf(shelf, &column.folded);
        VEC_PUSH(shelf->arena, &copy->columns, column);
    }
    g_hash_table_insert(shelf->samples, (Relation *)relation, copy);
}

const char *sample_fold(Arena *arena, const char *text)
{
    return arena_adopt(arena, g_str_is_ascii(text) ? g_ascii_strdown(text, -1)
                                                   : g_utf8_casefold(text, -1));
}

const char *sample_as_text(const Request *request, const Column *column)
{
    Arena *arena = request->task.arena;
    return arena_printf(arena, "CAST(%s AS TEXT)",
                        sql_quote_name(arena, request->artifact->dialect, column->name));
}

double sample_seconds(const Request *request)
{
    return request_is_on_warehouse(request) ? 10 : 0.5;
}

static bool is_worth_sampling(const Request *request, const Column *column)
{
    TypeKind kind = column->type.kind;
    bool form_varies =
        type_is_dated(kind) && !(request->artifact->dialect->syntax & SYNTAX_TYPED_LITERALS);
    return (kind == TYPE_TEXT || kind == TYPE_UNKNOWN || form_varies) &&
           column_is_readable(column) && !column->hidden;
}

static bool prepare(Statement *out, const Request *request, const ColumnList *columns)
{
    Arena *arena = request->task.arena;
    if (!columns->count)
        return false;
    StringList items = {0};
    VEC_EACH (column, *columns)
        VEC_PUSH(arena, &items,
                 arena_printf(arena, "SUBSTR(%s, 1, %d)", sample_as_text(request, column),
                              SAMPLE_LONGEST_VALUE + 1));
    const char *table =
        sql_quote_relation(arena, request->artifact->dialect, columns->items[0]->relation);
    const char *sql = arena_printf(arena, "SELECT %s FROM %s LIMIT %d",
                                   text_join(arena, &items, ", "), table, SAMPLE_ROWS + 1);
    return query_prepare_own(out, request, sql, &(Error){0});
}

/* The columns to read, and the statement that reads them; false if there are none. A warehouse may
 * compute the whole of a view to give its first rows. Its people's names are not read, since they
 * could not be kept and so would cost a scan for every question. */
static bool plan(ColumnList *columns, Statement *statement, const Request *request,
                 const Relation *relation)
{
    Arena *arena = request->task.arena;
    bool is_warehouse = request_is_on_warehouse(request);
    ColumnList candidates = {0};
    VEC_EACH (column, relation->columns)
        if (candidates.count < MOST_COLUMNS && is_worth_sampling(request, column))
            VEC_PUSH(arena, &candidates, column);
    if ((is_warehouse && relation->kind != RELATION_TABLE) ||
        !prepare(statement, request, &candidates))
        return false;
    Privacy most = is_warehouse ? PRIVACY_NONE : PRIVACY_NAME;
    for (size_t i = 0; i < candidates.count; i++)
        if (privacy_of_field(arena, statement->tree->fields.items[i]) <= most)
            VEC_PUSH(arena, columns, candidates.items[i]);
    return columns->count == candidates.count || prepare(statement, request, columns);
}

static bool looks_like_date(const Column *column, const char *value)
{
    size_t lead = strspn(value, "0123456789");
    bool has_date_shape = lead > 0 && lead <= 4 && value[lead] && strchr("-/", value[lead]) &&
                          strchr(value + lead + 1, value[lead]) &&
                          (strlen(value) <= 10 || strchr(value, ':'));
    return type_is_dated(column->type.kind) || has_date_shape;
}

static SampledColumn boil_down(Arena *arena, Column *column, const ResultSet *rows, size_t index)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SampledColumn sampled = {.column = column};
    VEC_EACH (row, rows->rows) {
        if (row[index].kind == VALUE_NULL)
            continue;
        if (!g_hash_table_add(seen, (char *)row[index].text))
            sampled.repeats = true;
        else if (row[index].length > SAMPLE_LONGEST_VALUE)
            sampled.has_long = true;
        else
            VEC_PUSH(arena, &sampled.values, row[index].text);
    }
    sampled.is_date = sampled.values.count && looks_like_date(column, sampled.values.items[0]);
    if (sampled.is_date)
        sampled.values.count = 1;
    return sampled;
}

static bool shows_personal_value(const SampledColumn *sampled)
{
    VEC_EACH (value, sampled->values)
        if (privacy_shows_in_value(value))
            return true;
    return false;
}

static void add_column(Arena *arena, Sample *sample, SampledColumn sampled)
{
    VEC_EACH (value, sampled.values)
        VEC_PUSH(arena, &sampled.folded, sample_fold(arena, value));
    VEC_PUSH(arena, &sample->columns, sampled);
}

static bool read_sample(Sample *out, const Request *request, const Statement *statement,
                        const ColumnList *columns)
{
    Arena *arena = request->task.arena;
    ResultSet rows;
    if (!query_peek(&rows, request, statement, SAMPLE_ROWS, sample_seconds(request), &(Error){0}))
        return false;
    out->truncated = rows.truncated;
    for (size_t i = 0; i < columns->count; i++) {
        SampledColumn sampled = boil_down(arena, columns->items[i], &rows, i);
        sampled.is_name = privacy_of_field(arena, statement->tree->fields.items[i]) == PRIVACY_NAME;
        if (sampled.is_date || !shows_personal_value(&sampled))
            add_column(arena, out, sampled);
    }
    return true;
}

/* NULL if it holds what may not be written down. */
static json_t *sample_as_json(const Sample *sample)
{
    g_autoptr(json_t) columns = json_object();
    VEC_EACH (sampled, sample->columns) {
        if (sampled.is_name || shows_personal_value(&sampled))
            return NULL;
        json_object_set_new(
            columns, sampled.column->name,
            json_pack("{so, sb, sb, sb}", "values", json_from_strings(&sampled.values), "is_date",
                      sampled.is_date, "has_long", sampled.has_long, "repeats", sampled.repeats));
    }
    return json_pack("{sO, sb}", "columns", columns, "truncated", sample->truncated);
}

static bool recall_sample(Sample *out, const Memory *memory, const ColumnList *columns)
{
    Arena *arena = memory->request->task.arena;
    const json_t *kept = memory_recall(memory);
    out->truncated = json_is_true(json_object_get(kept, "truncated"));
    VEC_EACH (column, *columns) {
        const json_t *entry = json_object_get(json_object_get(kept, "columns"), column->name);
        StringList values = json_to_strings(arena, json_object_get(entry, "values"));
        if (values.count)
            add_column(arena, out,
                       (SampledColumn){.column = column,
                                       .values = values,
                                       .is_date = json_is_true(json_object_get(entry, "is_date")),
                                       .has_long = json_is_true(json_object_get(entry, "has_long")),
                                       .repeats = json_is_true(json_object_get(entry, "repeats"))});
    }
    return kept != NULL;
}

/* Returns whether the sample is settled, so that it may be shelved. */
static bool obtain(Sample *out, const Request *request, const Relation *relation,
                   SampleEffort effort)
{
    ColumnList columns = {0};
    Statement statement;
    if (!plan(&columns, &statement, request, relation))
        return true;
    Memory memory = memory_open(request, &statement);
    if (effort != SAMPLE_AFRESH && recall_sample(out, &memory, &columns))
        return true;
    if (effort == SAMPLE_IF_KNOWN)
        return false;
    bool was_read = read_sample(out, request, &statement, &columns);
    /* A warehouse would charge for the same failure with every question. */
    if (memory.path &&
        (was_read || (request_is_on_warehouse(request) && !task_should_stop(&request->task))))
        memory_keep(&memory, sample_as_json(out),
                    was_read ? REMEMBER_SAMPLE_SECONDS : REMEMBER_VERDICT_SECONDS);
    return was_read;
}

const Sample *sample_of(const Request *request, const Relation *relation, SampleEffort effort)
{
    const Sample *shelved =
        effort == SAMPLE_AFRESH ? NULL : find_on_shelf(request->samples, relation);
    if (shelved)
        return shelved;
    Sample *sample = ARENA_NEW(request->task.arena, Sample);
    if (obtain(sample, request, relation, effort) && effort != SAMPLE_AFRESH)
        shelve(request->samples, relation, sample);
    return sample;
}

typedef struct {
    Request request;
    const Relation *relation;
} Errand;

static void *run_errand(void *opaque)
{
    const Errand *errand = opaque;
    sample_of(&errand->request, errand->relation, SAMPLE_IF_NEEDED);
    return NULL;
}

void sample_side_by_side(const Request *request, const RelationList *relations, size_t count)
{
    g_autoptr(Arena) arena = arena_new();
    VEC(GThread *) threads = {0};
    for (size_t i = 0; i < MIN(count, relations->count); i++) {
        if (find_on_shelf(request->samples, relations->items[i]))
            continue;
        Errand *errand = ARENA_NEW(arena, Errand);
        *errand = (Errand){*request, relations->items[i]};
        errand->request.task.arena = arena_new_child(arena);
        VEC_PUSH(arena, &threads, g_thread_new("sample", run_errand, errand));
    }
    VEC_EACH (thread, threads)
        g_thread_join(thread);
}
