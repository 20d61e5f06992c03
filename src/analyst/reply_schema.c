#include "analyst/reply_schema.h"

#include "base/embedded.h"
#include "base/json.h"

static json_t *members_of(const json_t *schema)
{
    return json_object_get(schema, "properties");
}

static json_t *request_of(const json_t *schema)
{
    return json_array_get(json_object_get(json_object_get(members_of(schema), "request"), "anyOf"),
                          0);
}

/* Strict endpoints insist on this. */
static json_t *require_all(json_t *schema)
{
    json_t *required = json_array();
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach (members_of(schema), name, member)
        json_array_append_new(required, json_string(name));
    json_object_set_new(schema, "required", required);
    return schema;
}

static json_t *without_request(json_t *schema)
{
    json_object_del(members_of(schema), "request");
    json_array_remove(json_object_get(json_object_get(members_of(schema), "action"), "enum"), 0);
    return require_all(schema);
}

/* A small model fills in every member that it must write, so it is made to write none but the
 * metrics, and cannot name a period when the question has none. */
static json_t *only_request(json_t *schema, const ReplyForm *form)
{
    json_t *request = request_of(schema);
    json_object_set_new(request, "required", json_pack("[s]", "metrics"));
    if (!form->may_have_period)
        json_object_set_new(members_of(request), "period", json_pack("{ss}", "const", ""));
    json_object_set(members_of(schema), "request", request);
    json_object_set_new(members_of(schema), "action", json_pack("{ss}", "const", "metrics"));
    json_object_del(members_of(schema), "sql");
    json_object_del(members_of(schema), "notes");
    return require_all(schema);
}

const char *reply_schema(Arena *arena, const ReplyForm *form)
{
    json_t *schema = json_parse(arena, embedded_text("analyst/prompts/reply.json"));
    if (!form->restates)
        json_object_del(members_of(schema), "question");
    if (!form->plans)
        json_object_del(members_of(schema), "plan");
    if (!form->metrics.count)
        return json_text(arena, without_request(schema));
    json_t *names =
        json_object_get(json_object_get(members_of(request_of(schema)), "metrics"), "items");
    json_object_set_new(names, "enum", json_from_strings(&form->metrics));
    if (!form->is_for_a_grammar)
        return json_text(arena, require_all(schema));
    return json_text(arena, json_adopt(arena, json_pack("{s[oo]}", "anyOf",
                                                        only_request(json_deep_copy(schema), form),
                                                        without_request(json_deep_copy(schema)))));
}
