#include "sql/phrases.h"

const SqlPhrases TRINO_PHRASES = {.has_date_types = true,
                                  .translations = (const SqlTranslation[]){{0}}};
