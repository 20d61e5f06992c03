/* Fontconfig keeps its settings for the life of the process, behind offsets that LeakSanitizer
 * cannot follow as pointers. */

#include <sanitizer/lsan_interface.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig.so\n";
}

/* NOLINTEND(bugprone-reserved-identifier) */
