#include "base/module.h"

#include "base/file.h"
#include "base/text.h"

#include <dlfcn.h>

/* Modules lie beside the program in a build tree, and under lib/ once installed. */
static const char *module_path(Arena *arena, const char *name)
{
    const char *folder =
        arena_adopt(arena, g_path_get_dirname(text_or(file_program_path(arena), ".")));
    const char *built = arena_printf(arena, "%s/modules/%s.so", folder, name);
    const char *installed = arena_printf(arena, "%s/../lib/querent/%s.so", folder, name);
    return file_exists(installed) && !file_exists(built) ? installed : built;
}

const void *module_load(const char *name, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    void *module = dlopen(module_path(arena, name), RTLD_LAZY | RTLD_LOCAL);
    const void *table = module ? dlsym(module, arena_printf(arena, "querent_%s", name)) : NULL;
    if (!table) {
        error_set(error, ERROR_CONFIG, "could not load the %s module: %s", name, dlerror());
        error_hint(error, "Keep the modules folder beside the program, or run make again.");
    }
    return table;
}
