/* The records of a delimited text file, which may be gzipped, in UTF-8 or marked as UTF-16.
 *
 * DuckDB's reader is not given the user's file: once it is lenient enough for ragged rows and mixed
 * line ends, it drops the rows after an unclosed quote, and surplus fields, without a word. */
#pragma once

#include "base/task.h"

typedef struct {
    const char *path;
    const char *name; /* for messages */
    StringList keys;  /* from folders called key=value */
    StringList values;
} SourceFile;

/* Fields are trimmed, in composed form, and have plain spaces for no-break ones. */
typedef struct {
    GString *text;    /* the fields, each terminated */
    IndexList starts; /* one for each field, empty or not */
    size_t count;     /* of fields up to the last that is not empty */
    size_t filled;    /* of fields that are not empty; never 0 */
    size_t line;      /* where it starts, from 1; 0 after the last record */
    bool follows_gap; /* an empty row came just before it */
} CsvRecord;

typedef struct CsvReader CsvReader;

/* The task's arena closes it. A first line such as "sep=;" overrides `separator`. */
CsvReader *csv_open(const SourceFile *file, char separator, const Task *task, Error *error);

/* Reads the next record that has anything in it. `out` starts as all zeroes, and may be reused. */
bool csv_read(CsvRecord *out, CsvReader *reader, Error *error);

/* Empty when the record has no such field. */
static inline const char *csv_field(const CsvRecord *record, size_t index)
{
    return index < record->count ? record->text->str + record->starts.items[index] : "";
}

/* Reports that a line of the file `fault`, such as "has too many fields". Returns false. */
bool csv_fail(Error *error, const SourceFile *file, size_t line, const char *fault,
              const char *hint);

enum { CSV_LONGEST_RECORD = 16 << 20 };

/* The separator in use, once a record has been read. */
char csv_separator(const CsvReader *reader);

#define CSV_WORKBOOK_HINT "Save each sheet as \"CSV UTF-8\", and give that file or their folder."
