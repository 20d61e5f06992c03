#include "insight/picture.h"

#include "base/module.h"

GString *picture_render(Arena *arena, const Chart *chart, PictureFormat format, Error *error)
{
    const PictureBackend *backend = module_load("cairo", error);
    GString *bytes = arena_string(arena);
    return backend && backend->render(bytes, chart, format, error) ? bytes : NULL;
}
