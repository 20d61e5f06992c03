#include "cli/arguments.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/secret.h"
#include "sql/lexer.h"

/* Every value is taken as bytes ("filename"), which GLib would otherwise convert from the locale.
 */
typedef struct {
    char *db, *project, *model, *second_model, *base_url, *now, *date_order, *format;
    char **semantic, **exclude, **include, **allow_function;
} CommonOptions;

typedef struct {
    const Parameter *parameter;
    char *text;
    char **texts;
    StringList list; /* the same, once the arena owns them */
    gboolean is_set;
} Slot;

static const char *overview(Arena *arena)
{
    GString *text =
        g_string_append(arena_string(arena), "Ask a database a question in plain language.\n\n"
                                             "Usage:\n  querent COMMAND [OPTION…]\n\nCommands:\n");
    OperationList commands = commands_all(arena);
    VEC_EACH (operation, commands)
        g_string_append_printf(text, "  %-15s %s\n", operation->name, operation->summary);
    g_string_append(text, "\nFor example:\n  querent ask --db shop.db \"Which five products sold "
                          "the most last month?\"\n\n"
                          "See \"querent COMMAND --help\" for its options.\n");
    return text->str;
}

static bool is_flag(Arena *arena, const char *option)
{
    OperationList commands = commands_all(arena);
    VEC_EACH (operation, commands)
        EACH_PARAMETER (parameter, operation->parameters)
            if (parameter->type == PARAMETER_FLAG &&
                text_equal(option + 2, parameter_option(arena, parameter)))
                return true;
    return text_in_words(option, "--help --version");
}

/* The position of the command, which options may precede; or 0. */
static int find_command(Arena *arena, int count, char **words)
{
    for (int i = 1; i < count; i++) {
        if (words[i][0] != '-')
            return i;
        i +=
            g_str_has_prefix(words[i], "--") && !strchr(words[i], '=') && !is_flag(arena, words[i]);
    }
    return 0;
}

static void notice_format(Command *command, int count, char **words)
{
    for (int i = 1; i < count; i++) {
        if (g_str_has_prefix(words[i], "--format="))
            format_named(&command->format, strchr(words[i], '=') + 1, &(Error){0});
        else if (text_equal(words[i], "--format") && i + 1 < count)
            format_named(&command->format, words[i + 1], &(Error){0});
    }
}

static void add_common_options(GOptionContext *context, CommonOptions *options)
{
    const GOptionEntry entries[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &options->db,
         "The database: " DB_TARGET_FORMS " [QUERENT_DB]", "FILE|URL"},
        {"date-order", 0, 0, G_OPTION_ARG_FILENAME, &options->date_order,
         "How to read 03/04/2026 in a CSV file that does not show it: dmy, mdy or ymd", "ORDER"},
        {"project", 0, 0, G_OPTION_ARG_FILENAME, &options->project,
         "The folder of querent.yaml (default: the nearest)", "DIR"},
        {"semantic", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->semantic, "A semantic model",
         "FILE"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->exclude,
         "Tables and views to leave out of scope", "GLOB"},
        {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->include,
         "Trust a view whose sources cannot be seen", "NAME"},
        {"allow-function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->allow_function,
         "Admit a function of your own", "NAME"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &options->model,
         "local (default), openai:NAME, azure:NAME, anthropic:NAME, gemini:NAME, ollama:NAME or "
         "none [QUERENT_MODEL]",
         "MODEL"},
        {"second-model", 0, 0, G_OPTION_ARG_FILENAME, &options->second_model,
         "Another model for the second path [QUERENT_SECOND_MODEL]", "MODEL"},
        {"base-url", 0, 0, G_OPTION_ARG_FILENAME, &options->base_url,
         "The model's endpoint [QUERENT_BASE_URL]", "URL"},
        {"now", 0, 0, G_OPTION_ARG_FILENAME, &options->now, "Take this as the present",
         "TIMESTAMP"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options->format,
         "table (default), json, csv or markdown", "FORMAT"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static GOptionContext *new_context(Arena *arena, const Operation *operation, Slot *slots)
{
    GString *usage = arena_string(arena);
    GString *summary =
        g_string_append(g_string_append(arena_string(arena), operation->summary), ".\n");
    for (const Parameter *parameter = operation->parameters; parameter->name; parameter++) {
        if (parameter->positional) {
            g_string_append_printf(usage, parameter->may_be_piped ? "%s " : "[%s] ",
                                   parameter->placeholder);
            g_string_append_printf(summary, "\n  %-12s %s%s", parameter->placeholder,
                                   parameter->help,
                                   parameter->may_be_piped ? " (\"-\" reads standard input)" : "");
        } else if (parameter->type == PARAMETER_SECRET) {
            g_string_append_printf(summary, "\n\n%s.\nIt is asked for, or piped in as one line.",
                                   parameter->help);
        }
    }
    g_set_prgname(arena_printf(arena, "querent %s", operation->name));
    GOptionContext *context = g_option_context_new(g_strchomp(usage->str));
    g_option_context_set_summary(context, summary->str);
    g_option_context_set_help_enabled(context, FALSE);
    for (Slot *slot = slots; slot->parameter; slot++) {
        const Parameter *parameter = slot->parameter;
        GOptionEntry entries[] = {{parameter_option(arena, parameter), 0,
                                   parameter->positional ? G_OPTION_FLAG_HIDDEN : 0,
                                   G_OPTION_ARG_FILENAME, &slot->text, parameter->help,
                                   parameter->placeholder},
                                  G_OPTION_ENTRY_NULL};
        if (parameter->type == PARAMETER_FLAG) {
            entries->arg = G_OPTION_ARG_NONE;
            entries->arg_data = &slot->is_set;
        } else if (parameter->type == PARAMETER_TEXTS && !parameter->positional) {
            entries->arg = G_OPTION_ARG_FILENAME_ARRAY;
            entries->arg_data = &slot->texts;
        }
        if (parameter->help)
            g_option_context_add_main_entries(context, entries, NULL);
    }
    return context;
}

static StringList adopt_list(Arena *arena, char **texts)
{
    size_t count = texts ? g_strv_length(texts) : 0;
    return (StringList){arena_defer(arena, (GDestroyNotify)g_strfreev, texts), count, count};
}

static Settings adopt_settings(Arena *arena, const CommonOptions *options)
{
    return (Settings){.db = arena_adopt(arena, options->db),
                      .project = arena_adopt(arena, options->project),
                      .model = arena_adopt(arena, options->model),
                      .second_model = arena_adopt(arena, options->second_model),
                      .base_url = arena_adopt(arena, options->base_url),
                      .now = arena_adopt(arena, options->now),
                      .date_order = arena_adopt(arena, options->date_order),
                      .semantic_files = adopt_list(arena, options->semantic),
                      .scope = {adopt_list(arena, options->exclude),
                                adopt_list(arena, options->include),
                                adopt_list(arena, options->allow_function)}};
}

/* Hands the words that are not options to the positional parameters, from the last back. Returns
 * whether there was a place for each. */
static bool place_positionals(Slot *slots, size_t slot_count, char **words)
{
    size_t left = g_strv_length(words);
    for (size_t i = slot_count; i-- > 0 && left > 0;)
        if (slots[i].parameter->positional && !slots[i].text)
            slots[i].text = words[--left];
    return left == 0;
}

static bool refuse_extra_words(const Operation *operation, Error *error)
{
    error_set(error, ERROR_USAGE, "there are too many arguments");
    EACH_PARAMETER (parameter, operation->parameters)
        if (parameter->type == PARAMETER_SECRET)
            return error_hint(
                error, "%s is not an argument: it is asked for, or piped in. Put * in quotes.",
                parameter->placeholder);
    return error_hint(error, "Put a question or query of several words in quotes.");
}

static bool check_text(const Parameter *parameter, const char *text, size_t length, Error *error)
{
    if (g_utf8_validate_len(text, length, NULL))
        return true;
    error_set(error, ERROR_USAGE, "%s is not UTF-8 text", parameter->placeholder);
    return error_hint(error, "Save it as UTF-8.");
}

static bool add_list(json_t *arguments, Arena *arena, const Slot *slot, Error *error)
{
    StringList texts = slot->list;
    if (slot->text)
        VEC_PUSH(arena, &texts, slot->text);
    VEC_EACH (text, texts)
        if (!check_text(slot->parameter, text, strlen(text), error))
            return false;
    if (texts.count)
        json_object_set_new(arguments, slot->parameter->name, json_from_strings(&texts));
    return true;
}

static bool add_argument(json_t *arguments, Arena *arena, const Slot *slot, Error *error)
{
    const Parameter *parameter = slot->parameter;
    const char *text = slot->text;
    size_t length = text ? strlen(text) : 0;
    if (parameter->may_be_piped && text_equal(text, "-")) {
        const GString *piped = file_read_stream(arena, stdin, SQL_LONGEST_TEXT);
        text = piped->str;
        length = piped->len;
        if (length > SQL_LONGEST_TEXT) {
            error_set(error, ERROR_LIMIT, "standard input is longer than the limit of 1 MB");
            return error_hint(error, "Put long lists of values in a table, and join to it.");
        }
    }
    if (text && !check_text(parameter, text, length, error))
        return false;
    if (text || slot->is_set)
        json_object_set_new(arguments, parameter->name,
                            text ? parameter_value(parameter, text) : json_true());
    return true;
}

/* Nobody is asked for a secret only to be told that something else was missing. */
static bool add_secrets(Command *command, Arena *arena, Error *error)
{
    const Parameter *parameters = command->operation->parameters;
    EACH_PARAMETER (parameter, parameters)
        if (parameter->type != PARAMETER_SECRET &&
            !parameter_check(parameter, json_object_get(command->arguments, parameter->name),
                             FACE_COMMAND, &(Error){0}))
            return true;
    EACH_PARAMETER (parameter, parameters) {
        if (parameter->type != PARAMETER_SECRET || !parameter_is_on(parameter, FACE_COMMAND))
            continue;
        g_autofree char *noun = g_ascii_strdown(parameter->placeholder, -1);
        const char *secret = secret_read(arena, noun, error);
        if (!secret)
            return false;
        json_object_set_new(command->arguments, parameter->name, json_string(secret));
    }
    return true;
}

/* The words after the program's name, less the command. SQL that opens with a comment gets a space
 * before it, so that it is not taken for an option. */
static char **words_to_parse(Arena *arena, int count, char **words, int command,
                             bool has_subcommand)
{
    char **kept = ARENA_ARRAY(arena, char *, (size_t)count + 1);
    for (int i = 0, at = 0; i < count; i++) {
        bool is_text =
            words[i][0] == '-' && g_ascii_isspace(words[i][strcspn(words[i], "= \t\r\n")]);
        if (i < command || i > command + has_subcommand)
            kept[at++] = is_text ? arena_printf(arena, " %s", words[i]) : words[i];
    }
    return kept;
}

static bool asks_for(char **words, const char *options)
{
    for (; *words && !text_equal(*words, "--"); words++)
        if (text_in_words(*words, options))
            return true;
    return false;
}

static bool parse_options(Command *out, Arena *arena, char **words, Error *error)
{
    size_t slot_count = 0;
    while (out->operation->parameters[slot_count].name)
        slot_count++;
    Slot *slots = ARENA_ARRAY(arena, Slot, slot_count + 1);
    slot_count = 0;
    EACH_PARAMETER (parameter, out->operation->parameters)
        if (parameter_is_on(parameter, FACE_COMMAND) && parameter->type != PARAMETER_SECRET)
            slots[slot_count++].parameter = parameter;
    CommonOptions options = {0};
    g_autoptr(GError) failure = NULL;
    g_autoptr(GOptionContext) context = new_context(arena, out->operation, slots);
    add_common_options(context, &options);
    if (asks_for(words, "--help -h")) {
        out->help = arena_adopt(arena, g_option_context_get_help(context, TRUE, NULL));
        return true;
    }
    int count = (int)g_strv_length(words);
    if (!g_option_context_parse(context, &count, &words, &failure)) {
        failure->message[0] = g_ascii_tolower(failure->message[0]);
        error_set(error, ERROR_USAGE, "%.*s", (int)strcspn(failure->message, "="),
                  failure->message);
        return error_hint(error, "See: querent %s --help", out->operation->name);
    }
    words[count] = NULL;
    out->settings = adopt_settings(arena, &options);
    arena_adopt(arena, options.format);
    for (size_t i = 0; i < slot_count; i++) {
        slots[i].text = text_equal(slots[i].parameter->name, "format")
                            ? options.format
                            : arena_adopt(arena, slots[i].text);
        slots[i].list = adopt_list(arena, slots[i].texts);
    }
    bool parsed = (!options.format || format_named(&out->format, options.format, error)) &&
                  (place_positionals(slots, slot_count, words + 1 + text_equal(words[1], "--")) ||
                   refuse_extra_words(out->operation, error));
    for (size_t i = 0; parsed && i < slot_count; i++)
        parsed = (slots[i].parameter->type == PARAMETER_TEXTS ? add_list : add_argument)(
            out->arguments, arena, &slots[i], error);
    return parsed && add_secrets(out, arena, error);
}

static bool refuse_command(Arena *arena, const char *word, Error *error)
{
    StringList names = {0};
    StringList subcommands = {0};
    OperationList commands = commands_all(arena);
    VEC_EACH (operation, commands) {
        VEC_PUSH(arena, &names, operation->name);
        if (word && g_str_has_prefix(operation->name, arena_printf(arena, "%s ", word)))
            VEC_PUSH(arena, &subcommands, operation->name);
    }
    if (subcommands.count) {
        error_set(error, ERROR_USAGE, "\"%s\" needs a subcommand", word);
        return error_hint(error, "Use: querent %s",
                          text_join(arena, &subcommands, ", or querent "));
    }
    if (word)
        error_set(error, ERROR_USAGE, "unknown command \"%s\"", word);
    else
        error_set(error, ERROR_USAGE, "no command is given");
    return error_hint(error, "%s See: querent --help",
                      text_suggest(arena, text_or(word, ""), &names, "commands"));
}

bool command_parse(Command *out, Arena *arena, int count, char **words, Error *error)
{
    int position = find_command(arena, count, words);
    const char *name = position ? words[position] : NULL;
    const Operation *subcommand =
        name && position + 1 < count
            ? command_named(arena, arena_printf(arena, "%s %s", name, words[position + 1]))
            : NULL;
    *out = (Command){.operation = subcommand ? subcommand : command_named(arena, name),
                     .arguments = json_adopt(arena, json_object())};

    notice_format(out, count, words);
    if (out->operation)
        return parse_options(out, arena, words_to_parse(arena, count, words, position, subcommand),
                             error);
    if (!name && asks_for(words, "--version"))
        out->help = "querent " QUERENT_VERSION "\n";
    else if (text_equal(name, "help") || (!name && asks_for(words, "--help -h")))
        out->help = overview(arena);
    return out->help || refuse_command(arena, name, error);
}
