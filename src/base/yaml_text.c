#include "base/yaml_text.h"

#include "base/text.h"

static bool may_be_bare(const char *text)
{
    return g_ascii_isalpha(*text) &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z "0123456789_.")] &&
           !text_in_words(text, "y n yes no on off true false null");
}

/* YAML forbids some of these, takes others for line breaks, and a reader could see none of them. */
static bool needs_escape(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return !g_unichar_isprint(c) || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

const char *yaml_scalar(Arena *arena, const char *text)
{
    if (may_be_bare(text))
        return text;
    g_autoptr(GString) out = g_string_new("\"");
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '"' || c == '\\' || c == '\n')
            g_string_append_printf(out, "\\%c", c == '\n' ? 'n' : (char)c);
        else if (needs_escape(c))
            g_string_append_printf(out, c > 0xFFFF ? "\\U%08X" : "\\u%04X", c);
        else
            g_string_append_unichar(out, c);
    }
    return arena_printf(arena, "%s\"", out->str);
}

const char *yaml_scalars(Arena *arena, const StringList *texts)
{
    StringList scalars = {0};
    VEC_EACH (text, *texts)
        VEC_PUSH(arena, &scalars, yaml_scalar(arena, text));
    return arena_printf(arena, "[%s]", text_join(arena, &scalars, ", "));
}
