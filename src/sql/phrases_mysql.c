#include "sql/phrases.h"

const SqlPhrases MYSQL_PHRASES = {.has_date_types = true,
                                  .translations = (const SqlTranslation[]){{0}}};
