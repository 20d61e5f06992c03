#include "analyst/reply_schema.h"

#include "base/embedded.h"
#include "base/json.h"

const char *reply_schema(Arena *arena, const ReplyForm *form)
{
    json_t *schema = json_parse(arena, embedded_text("analyst/prompts/reply.json"));
    json_t *members = json_object_get(schema, "properties");
    if (!form->restates)
        json_object_del(members, "question");
    if (!form->plans)
        json_object_del(members, "plan");
    if (form->metrics.count) {
        json_t *request =
            json_array_get(json_object_get(json_object_get(members, "request"), "anyOf"), 0);
        json_t *names = json_object_get(
            json_object_get(json_object_get(request, "properties"), "metrics"), "items");
        json_object_set_new(names, "enum", json_from_strings(&form->metrics));
    } else {
        json_object_del(members, "request");
        json_array_remove(json_object_get(json_object_get(members, "action"), "enum"), 0);
    }
    /* Strict endpoints insist that every member is required. */
    json_t *required = json_array();
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach (members, name, member)
        json_array_append_new(required, json_string(name));
    json_object_set_new(schema, "required", required);
    return json_text(arena, schema);
}
