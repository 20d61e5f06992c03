#include "config/project.h"

#include "base/file.h"
#include "base/record.h"
#include "base/text.h"

static const char FILE_NAME[] = "querent.yaml";

typedef struct {
    const YamlNode *node, *version, *name, *llm, *embeddings, *connections, *state;
} ProjectFile;

static const RecordShape PROJECT = {"a project", sizeof(ProjectFile),
                                    (const RecordKey[]){
                                        {RECORD_KEY(ProjectFile, connections, RECORD_NODE)},
                                        {RECORD_KEY(ProjectFile, llm, RECORD_NODE)},
                                        {RECORD_KEY(ProjectFile, embeddings, RECORD_NODE)},
                                        {RECORD_KEY(ProjectFile, state, RECORD_NODE)},
                                        {RECORD_KEY(ProjectFile, name, RECORD_NODE)},
                                        {RECORD_KEY(ProjectFile, version, RECORD_NODE)},
                                        {0},
                                    }};

static const RecordShape MODEL = {"the model settings", sizeof(ModelSettings),
                                  (const RecordKey[]){
                                      {RECORD_KEY(ModelSettings, provider, RECORD_TEXT)},
                                      {RECORD_KEY(ModelSettings, model, RECORD_TEXT)},
                                      {RECORD_KEY(ModelSettings, base_url, RECORD_TEXT)},
                                      {RECORD_KEY(ModelSettings, api_key, RECORD_TEXT)},
                                      {RECORD_KEY(ModelSettings, temperature, RECORD_NUMBER)},
                                      {RECORD_KEY(ModelSettings, max_tokens, RECORD_NUMBER)},
                                      {RECORD_KEY(ModelSettings, second, RECORD_NODE)},
                                      {0},
                                  }};

static const RecordShape EMBEDDINGS = {"the embedding settings", sizeof(ModelSettings),
                                       (const RecordKey[]){
                                           {RECORD_KEY(ModelSettings, provider, RECORD_TEXT)},
                                           {RECORD_KEY(ModelSettings, model, RECORD_TEXT)},
                                           {RECORD_KEY(ModelSettings, base_url, RECORD_TEXT)},
                                           {RECORD_KEY(ModelSettings, api_key, RECORD_TEXT)},
                                           {0},
                                       }};

typedef struct {
    const YamlNode *node;
    const char *url, *type, *database_path, *host, *port, *database, *user, *password, *sslmode,
        *schema;
    const char *account, *warehouse, *role, *catalog, *authenticator, *private_key_path;
    const char *token, *private_key_passphrase, *date_order, *access;
    bool read_only, direct;
} ConnectionFile;

static const RecordShape CONNECTION = {
    "a connection", sizeof(ConnectionFile),
    (const RecordKey[]){
        {RECORD_KEY(ConnectionFile, url, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, type, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, database_path, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, host, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, port, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, database, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, user, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, password, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, sslmode, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, schema, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, account, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, warehouse, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, role, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, catalog, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, authenticator, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, private_key_path, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, token, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, private_key_passphrase, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, date_order, RECORD_TEXT)},
        {RECORD_KEY(ConnectionFile, access, RECORD_TEXT)},

        {RECORD_KEY(ConnectionFile, read_only, RECORD_BOOL)},
        {RECORD_KEY(ConnectionFile, direct, RECORD_BOOL)},
        {0},
    }};

static const char *nearest_project(Arena *arena)
{
    for (const char *folder = arena_adopt(arena, g_get_current_dir());;) {
        if (file_exists(file_join(arena, folder, FILE_NAME)) ||
            file_exists(file_join(arena, folder, "querent.yml")))
            return folder;
        const char *parent = arena_adopt(arena, g_path_get_dirname(folder));
        if (text_equal(parent, folder))
            return NULL;
        folder = parent;
    }
}

static bool check_file(const Project *project, Error *error)
{
    ProjectFile file = {0};
    if (!record_read(&file, &PROJECT, project->root, &(RecordReader){.arena = project->arena},
                     error) ||
        (file.llm && !record_check_keys(&MODEL, file.llm, error)))
        return false;
    if (file.embeddings && file.embeddings->kind != YAML_TEXT &&
        !record_check_keys(&EMBEDDINGS, file.embeddings, error))
        return false;
    if (file.state && file.state->kind != YAML_TEXT)
        return yaml_fail(file.state, error, "\"state\" must be a postgres:// URL");
    if (file.connections && file.connections->kind != YAML_MAP)
        return yaml_fail(file.connections, error,
                         "\"connections\" must map each name to its settings");
    for (size_t i = 0; file.connections && i < file.connections->pairs.count; i++)
        if (!record_check_keys(&CONNECTION, file.connections->pairs.items[i].value, error))
            return false;
    return true;
}

bool project_load(Project *out, Arena *arena, const char *folder, bool may_be_new, Error *error)
{
    *out = (Project){.arena = arena, .environment = {.arena = arena}};
    out->folder =
        folder ? arena_adopt(arena, g_canonicalize_filename(folder, NULL)) : nearest_project(arena);
    if (!out->folder && may_be_new)
        out->folder = arena_adopt(arena, g_get_current_dir());
    if (!out->folder)
        return true;
    out->path = file_join(arena, out->folder, FILE_NAME);
    if (!environment_load(&out->environment, file_join(arena, out->folder, ".env"), error))
        return false;
    if (file_exists(out->path))
        return (out->root = yaml_file_load(arena, out->path, error)) && check_file(out, error);
    bool is_misnamed = file_exists(file_join(arena, out->folder, "querent.yml"));
    if (may_be_new && !is_misnamed)
        return true;
    error_set(error, ERROR_CONFIG, "there is no %s in \"%s\"", FILE_NAME, out->folder);
    return error_hint(error, is_misnamed ? "Rename querent.yml to that."
                                         : "Create one with: querent connect DATABASE");
}

static RecordReader expanding_reader(const Project *project)
{
    return (RecordReader){project->arena, environment_expand, &project->environment};
}

/* Splits "provider:name". The path of a GGUF file stands for "local:" and itself. */
static void name_model(ModelSettings *settings, Arena *arena, const char *spec)
{
    size_t length = strcspn(spec, ":");
    bool is_path = !spec[length] && g_str_has_suffix(spec, ".gguf");
    settings->provider = is_path ? "local" : arena_strndup(arena, spec, length);
    settings->model = is_path ? spec : text_or(spec + length + (spec[length] == ':'), NULL);
}

bool project_model(ModelSettings *out, const Project *project, const char *spec, Error *error)
{
    const YamlNode *node = yaml_get(project->root, "llm");
    RecordReader reader = expanding_reader(project);
    ModelSettings own = {.temperature = -1};
    *out = own;
    bool is_readable = !node || record_read(&own, &MODEL, node, &reader, error);
    if (!own.provider)
        name_model(&own, project->arena, text_or(own.model, "local"));
    name_model(out, project->arena, text_or(spec, own.provider));
    if (!text_equal_folded(out->provider, own.provider))
        return true;
    own.model = text_or(out->model, own.model);
    *out = own;
    return is_readable;
}

bool project_second_model(ModelSettings *out, const Project *project, const ModelSettings *first,
                          const char *spec, Error *error)
{
    const YamlNode *node = spec ? NULL : first->second;
    RecordReader reader = expanding_reader(project);
    *out = (ModelSettings){.temperature = -1};
    if (node && node->kind == YAML_TEXT &&
        !(spec = environment_expand(node, &project->environment, error)))
        return false;
    if (node && !spec && !record_read(out, &MODEL, node, &reader, error))
        return false;
    if (spec)
        name_model(out, project->arena, spec);
    else if (node && !out->provider)
        out->provider = first->provider;
    if (text_equal_folded(out->provider, first->provider) && !out->base_url) {
        out->base_url = first->base_url;
        out->api_key = text_or(out->api_key, first->api_key);
    }
    return true;
}

bool project_embeddings(ModelSettings *out, const Project *project, Error *error)
{
    const YamlNode *node = yaml_get(project->root, "embeddings");
    RecordReader reader = expanding_reader(project);
    *out = (ModelSettings){.temperature = -1};
    if (!node)
        return true;
    if (node->kind == YAML_TEXT
            ? !(out->model = environment_expand(node, &project->environment, error))
            : !record_read(out, &EMBEDDINGS, node, &reader, error))
        return false;
    if (!out->provider)
        name_model(out, project->arena, text_or(out->model, "local"));
    const char *beside = text_equal_folded(out->provider, "local") && out->model
                             ? file_join(project->arena, project->folder, out->model)
                             : NULL;
    if (beside && file_exists(beside))
        out->model = beside;
    return true;
}

StringList project_connection_names(const Project *project)
{
    StringList names = {0};
    const YamlNode *connections = yaml_get(project->root, "connections");
    for (size_t i = 0; connections && i < connections->pairs.count; i++)
        VEC_PUSH(project->arena, &names, connections->pairs.items[i].key->text);
    return names;
}

static void add_parameter(GString *url, const char *name, const char *value)
{
    if (value) {
        g_string_append_printf(url, "%c%s=", strchr(url->str, '?') ? '&' : '?', name);
        g_string_append_uri_escaped(url, value, NULL, FALSE);
    }
}

static const char *url_from_fields(const Project *project, const ConnectionFile *file)
{
    Arena *arena = project->arena;
    if (text_in_words(file->type, "sqlite duckdb files csv parquet"))
        return text_or(file->database_path, file->database);
    GString *url = arena_string(arena);
    g_string_printf(url, "%s:///", file->type);
    g_string_append_uri_escaped(url, text_or(file->catalog, text_or(file->database, "")), NULL,
                                FALSE);
    add_parameter(url, "host", text_or(file->host, file->account));
    add_parameter(url, "account", file->host ? file->account : NULL);
    add_parameter(url, "port", file->port);
    add_parameter(url, "user", file->user);
    add_parameter(url, "sslmode", file->sslmode);
    add_parameter(url, "warehouse", file->warehouse);
    add_parameter(url, "role", file->role);
    add_parameter(url, "authenticator", file->authenticator);
    if (file->private_key_path)
        add_parameter(url, "private_key_path",
                      *file->private_key_path == '~'
                          ? file->private_key_path
                          : arena_adopt(arena, g_canonicalize_filename(file->private_key_path,
                                                                       project->folder)));
    if (file->schema && g_ascii_strncasecmp(file->type, "postgres", strlen("postgres")) == 0)
        add_parameter(url, "options", arena_printf(arena, "-csearch_path=%s", file->schema));
    else
        add_parameter(url, "schema", file->schema);
    return url->str;
}

static bool read_connection(ConnectionSettings *out, const Project *project, const YamlPair *entry,
                            Error *error)
{
    ConnectionFile file = {.read_only = true};
    RecordReader reader = expanding_reader(project);
    if (!record_read(&file, &CONNECTION, entry->value, &reader, error))
        return false;
    if (!file.read_only || (file.access && !text_equal(file.access, "read_only"))) {
        yaml_fail(entry->key, error, "connection \"%s\" asks for write access", entry->key->text);
        return error_hint(error, "Querent only reads. Set \"access: read_only\".");
    }
    bool has_fields = file.database_path || file.host || file.port || file.database || file.user ||
                      file.sslmode || file.schema || file.account || file.warehouse || file.role ||
                      file.catalog || file.authenticator || file.private_key_path;
    *out = (ConnectionSettings){
        entry->key->text, file.url,
        text_or(file.token, text_or(file.private_key_passphrase, file.password)), file.direct,
        file.date_order};
    if (!file.url && file.type)
        out->url = url_from_fields(project, &file);
    if (out->url && !(file.url && has_fields))
        return true;
    yaml_fail(entry->key, error, "connection \"%s\" must say in one way where its database is",
              entry->key->text);
    return error_hint(
        error,
        "Give either \"url\", or \"type\" with \"database_path\" or \"host\" and \"database\".");
}

bool project_connection(ConnectionSettings *out, const Project *project, const char *name,
                        Error *error)
{
    StringList names = project_connection_names(project);
    const char *wanted = name ? name : names.count == 1 ? names.items[0] : "default";
    const YamlPair *entry = yaml_find(yaml_get(project->root, "connections"), wanted);
    if (entry)
        return read_connection(out, project, entry, error);
    if (names.count == 0) {
        error_set(error, ERROR_CONFIG,
                  name ? "there is no connection \"%s\"" : "no database is given%s",
                  text_or(name, ""));
        return error_hint(
            error,
            "%sPass --db FILE or --db URL, or save a connection with: querent connect DATABASE",
            name ? "A question or query of several words needs quotes. " : "");
    }
    if (name)
        error_set(error, ERROR_CONFIG, "there is no connection \"%s\"", name);
    else
        error_set(error, ERROR_USAGE, "the project has several connections, and none is named");
    return error_hint(error, "%s", text_suggest(project->arena, wanted, &names, "connections"));
}

const char *project_state_folder(const Project *project)
{
    return project->root ? file_join(project->arena, project->folder, ".querent")
                         : file_home(project->arena, FOLDER_STATE);
}

const char *project_cache_folder(const Project *project)
{
    return project->root ? project_state_folder(project) : file_home(project->arena, FOLDER_CACHE);
}

bool project_state_url(const char **out, const Project *project, Error *error)
{
    const YamlNode *node = yaml_get(project->root, "state");
    *out = node ? environment_expand(node, &project->environment, error) : NULL;
    return !node || *out;
}
