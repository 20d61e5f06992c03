#include "db/duckdb/file_records.h"

#include "base/file.h"
#include "base/text.h"

#include <zlib.h>

enum { BLOCK = 64 << 10, MOST_FIELDS = 16384 };

#define BOM "\xEF\xBB\xBF"
#define SAVE_AS_UTF8 "Save it again as \"CSV UTF-8\", or convert it with iconv."
#define MEND_QUOTES "Put the whole value in quotes, and double each quote inside it."

struct CsvReader {
    const SourceFile *file;
    const Task *task;
    gzFile stream;
    GIConv decoder; /* NULL for UTF-8 */
    char separator;
    char encoded[BLOCK];
    size_t encoded_size;
    char block[2 * BLOCK];
    const char *at, *end; /* what is left of the block */
    bool after_return;    /* the last line ended with CR, which an LF may complete */
    bool ended;
    GString *line;
    size_t line_number;
    bool line_is_ascii;
};

bool csv_fail(Error *error, const SourceFile *file, size_t line, const char *fault,
              const char *hint)
{
    error_set(error, ERROR_CONFIG, "line %zu of \"%s\" %s", line, file->name, fault);
    return error_hint(error, "%s", hint);
}

static void close_reader(void *resource)
{
    CsvReader *reader = resource;
    gzclose(reader->stream);
    if (reader->decoder)
        g_iconv_close(reader->decoder);
}

static bool read_bytes(CsvReader *reader, Error *error)
{
    int size = gzread(reader->stream, reader->encoded + reader->encoded_size,
                      (unsigned)(BLOCK - reader->encoded_size));
    int status = Z_OK;
    gzerror(reader->stream, &status);
    if (status == Z_ERRNO)
        return file_fail(error, "read", reader->file->path);
    if (size < 0 || status != Z_OK) {
        error_set(error, ERROR_CONFIG, "\"%s\" is damaged or cut short", reader->file->name);
        return error_hint(error, "Copy or compress it again.");
    }
    reader->encoded_size += (size_t)size;
    return true;
}

/* Leaves the block empty at the end of the file. */
static bool fill_block(CsvReader *reader, Error *error)
{
    if (!task_check(reader->task, "reading the files", error) || !read_bytes(reader, error))
        return false;
    if (!reader->decoder) {
        reader->at = reader->encoded;
        reader->end = reader->encoded + reader->encoded_size;
        reader->encoded_size = 0;
        return true;
    }
    char *from = reader->encoded, *to = reader->block;
    size_t room = sizeof reader->block;
    g_iconv(reader->decoder, &from, &reader->encoded_size, &to, &room);
    if (reader->encoded_size && to == reader->block)
        return csv_fail(error, reader->file, reader->line_number, "is not valid UTF-16",
                        SAVE_AS_UTF8);
    memmove(reader->encoded, from, reader->encoded_size);
    reader->at = reader->block;
    reader->end = to;
    return true;
}

/* NULs that pad a value become spaces. Any others mean that this is not UTF-8 text. */
static bool check_encoding(CsvReader *reader, Error *error)
{
    char *text = reader->line->str;
    for (size_t i = reader->line->len; i-- > 1;)
        if (!text[i] && (!text[i + 1] || text[i + 1] == reader->separator || text[i + 1] == '"' ||
                         text[i + 1] == ' '))
            text[i] = ' ';
    if (!g_utf8_validate_len(text, reader->line->len, NULL))
        return csv_fail(error, reader->file, reader->line_number, "is not UTF-8 text",
                        SAVE_AS_UTF8);
    if (g_str_has_prefix(text, BOM))
        g_string_erase(reader->line, 0, strlen(BOM));
    g_string_replace(reader->line, "\u00A0", " ", 0);
    g_string_replace(reader->line, "\u202F", " ", 0);
    return true;
}

static bool has_loose_accents(const char *text)
{
    enum { FIRST_JAMO = 0x1100, LAST_JAMO = 0x11FF };
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = (guchar)*text < 0xCC ? 0 : g_utf8_get_char(text);
        if (letter &&
            (g_unichar_combining_class(letter) || (letter >= FIRST_JAMO && letter <= LAST_JAMO)))
            return true;
    }
    return false;
}

static bool tidy_line(CsvReader *reader, Error *error)
{
    if (!check_encoding(reader, error))
        return false;
    if (has_loose_accents(reader->line->str)) {
        g_autofree char *composed = g_utf8_normalize(reader->line->str, -1, G_NORMALIZE_NFC);
        g_string_assign(reader->line, composed);
    }
    return true;
}

/* Takes what the block has of the line. True if that includes its end. */
static bool take_line(CsvReader *reader)
{
    const char *start = reader->at + (reader->after_return && *reader->at == '\n'), *at = start;
    bool is_ascii = true;
    for (; at < reader->end && *at != '\n' && *at != '\r'; at++)
        is_ascii &= (signed char)*at > 0;
    g_string_append_len(reader->line, start, at - start);
    reader->line_is_ascii &= is_ascii;
    bool is_whole = at < reader->end;
    reader->after_return = is_whole && *at == '\r';
    reader->at = at + is_whole;
    return is_whole;
}

static bool read_line(CsvReader *reader, Error *error)
{
    g_string_truncate(reader->line, 0);
    reader->line_number++;
    reader->line_is_ascii = true;
    do {
        if (reader->at == reader->end && !fill_block(reader, error))
            return false;
        if (reader->at == reader->end) {
            reader->ended = reader->line->len == 0;
            break;
        }
        if (reader->line->len > CSV_LONGEST_RECORD)
            return csv_fail(error, reader->file, reader->line_number, "is longer than 16 MB",
                            "Check that it is a CSV file.");
    } while (!take_line(reader));
    return reader->line_is_ascii || tidy_line(reader, error);
}

static bool check_signature(const CsvReader *reader, Error *error)
{
    static const struct {
        const char *start, *kind, *hint;
    } OTHERS[] = {
        {"PK\x03\x04", "an Excel workbook or a zip archive", CSV_WORKBOOK_HINT},
        {"\xD0\xCF\x11\xE0", "an Excel workbook", CSV_WORKBOOK_HINT},
        {"\x28\xB5\x2F\xFD", "compressed with Zstandard", "Decompress it, or use gzip."},
        {"PAR1\x15", "a Parquet file", "End its name with .parquet."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++)
        if (g_str_has_prefix(reader->encoded, OTHERS[i].start)) {
            error_set(error, ERROR_CONFIG, "cannot read \"%s\", which is %s", reader->file->name,
                      OTHERS[i].kind);
            return error_hint(error, "%s", OTHERS[i].hint);
        }
    return true;
}

CsvReader *csv_open(const SourceFile *file, char separator, const Task *task, Error *error)
{
    CsvReader *reader = ARENA_NEW(task->arena, CsvReader);
    reader->file = file;
    reader->task = task;
    reader->separator = separator;
    reader->line = arena_string(task->arena);
    if (!(reader->stream = gzopen(file->path, "rbe"))) {
        file_fail(error, "read", file->path);
        error->code = ERROR_CONFIG;
        return NULL;
    }
    arena_defer(task->arena, close_reader, reader);
    if (!read_bytes(reader, error) || !check_signature(reader, error))
        return NULL;
    if (g_str_has_prefix(reader->encoded, "\xFF\xFE"))
        reader->decoder = g_iconv_open("UTF-8", "UTF-16LE");
    else if (g_str_has_prefix(reader->encoded, "\xFE\xFF"))
        reader->decoder = g_iconv_open("UTF-8", "UTF-16BE");
    if (reader->decoder != (GIConv)-1)
        return reader;
    reader->decoder = NULL;
    csv_fail(error, file, 1, "is UTF-16, which this system cannot convert", SAVE_AS_UTF8);
    return NULL;
}

static const char *skip_padding(const CsvReader *reader, const char *at)
{
    while (*at == ' ' || (*at == '\t' && reader->separator != '\t'))
        at++;
    return at;
}

/* Each reader of a field returns what follows it: a separator, or the end of the line. */
static const char *read_bare(CsvRecord *record, const CsvReader *reader, const char *at)
{
    const char *end = at;
    while (*end && *end != reader->separator)
        end++;
    g_string_append_len(record->text, at, end - at);
    return end;
}

/* As in: "Big" deal. The quotes are part of such a value, provided that they hide no separator. */
static const char *read_partly_quoted(CsvRecord *record, const CsvReader *reader, const char *open,
                                      const char *close)
{
    g_string_truncate(record->text, record->starts.items[record->starts.count - 1]);
    const char *end = read_bare(record, reader, open);
    return end > close && end[-1] != '"' && close[-1] != '\\' ? end : NULL;
}

static const char *read_quoted(CsvRecord *record, CsvReader *reader, const char *open, Error *error)
{
    size_t first_line = reader->line_number;
    const char *at = open + 1, *quote;
    while (!(quote = strchr(at, '"')) || quote[1] == '"') {
        if (quote) {
            g_string_append_len(record->text, at, quote + 1 - at);
            at = quote + 2;
            continue;
        }
        g_string_append_c(g_string_append(record->text, at), '\n');
        if (!read_line(reader, error))
            return NULL;
        if (reader->ended || record->text->len > CSV_LONGEST_RECORD) {
            csv_fail(error, reader->file, first_line, "opens a quote that is never closed",
                     MEND_QUOTES);
            return NULL;
        }
        at = reader->line->str;
    }
    g_string_append_len(record->text, at, quote - at);
    at = skip_padding(reader, quote + 1);
    if (*at && *at != reader->separator)
        at = first_line == reader->line_number ? read_partly_quoted(record, reader, open, quote)
                                               : NULL;
    if (!at)
        csv_fail(error, reader->file, first_line, "has a quote in the middle of a quoted value",
                 MEND_QUOTES);
    return at;
}

static void end_field(CsvRecord *record)
{
    size_t *start = &record->starts.items[record->starts.count - 1], end = record->text->len;
    const char *text = record->text->str;
    while (end > *start && g_ascii_isspace(text[end - 1]))
        end--;
    while (*start < end && g_ascii_isspace(text[*start]))
        ++*start;
    /* ="007" is how exports keep a spreadsheet from dropping the zeros. */
    if (end - *start >= strlen("=\"\"") && text[*start] == '=' && text[*start + 1] == '"' &&
        strchr(text + *start + 2, '"') == text + end - 1) {
        *start += 2;
        end--;
    }
    if (end < record->text->len)
        g_string_truncate(record->text, end);
    g_string_append_c(record->text, '\0');
    if (end > *start) {
        record->count = record->starts.count;
        record->filled++;
    }
}

static bool split_line(CsvRecord *record, CsvReader *reader, Error *error)
{
    g_string_truncate(record->text, 0);
    record->starts.count = record->count = record->filled = 0;
    record->line = reader->line_number;
    for (const char *at = reader->line->str;; at++) {
        if (record->starts.count > MOST_FIELDS)
            return csv_fail(error, reader->file, record->line, "has more than 16,384 fields",
                            "Check that it is a CSV file.");
        VEC_PUSH(reader->task->arena, &record->starts, record->text->len);
        at = skip_padding(reader, at);
        at = *at == '"' ? read_quoted(record, reader, at, error) : read_bare(record, reader, at);
        if (!at)
            return false;
        end_field(record);
        if (!*at)
            return true;
    }
}

/* Excel's "sep=;" line, or the fence around text that was copied from Markdown. */
static bool take_directive(CsvReader *reader)
{
    const char *line = reader->line->str;
    if (*line == '`')
        return g_regex_match_simple("^```[a-z]* *$", line, 0, 0);
    line += *line == '"';
    if (reader->line_number > 1 || g_ascii_strncasecmp(line, "sep=", strlen("sep=")) != 0 ||
        !line[strlen("sep=")] || g_ascii_isalnum(line[strlen("sep=")]))
        return false;
    reader->separator = line[strlen("sep=")];
    return true;
}

bool csv_read(CsvRecord *out, CsvReader *reader, Error *error)
{
    if (!out->text)
        out->text = arena_string(reader->task->arena);
    for (out->follows_gap = false; read_line(reader, error); out->follows_gap = true) {
        if (reader->ended) {
            out->line = 0;
            return true;
        }
        if (take_directive(reader))
            continue;
        if (!split_line(out, reader, error))
            return false;
        if (out->filled)
            return true;
    }
    return false;
}

char csv_separator(const CsvReader *reader)
{
    return reader->separator;
}
