#include "cli/commands.h"

#include "cli/chat.h"
#include "cli/serving.h"

typedef struct {
    Operation operation;
    CommandRunner *run;
    const char *follows; /* the operation after which the help lists it */
} OwnCommand;

static bool only_check(G_GNUC_UNUSED Reply *reply, G_GNUC_UNUSED const Call *call,
                       G_GNUC_UNUSED Error *error)
{
    return true;
}

static const Parameter *chat_parameters(Arena *arena)
{
    VEC(Parameter) parameters = {0};
    EACH_PARAMETER (parameter, operation_named("ask")->parameters)
        if (!text_in_words(parameter->name, "question choose"))
            VEC_PUSH(arena, &parameters, *parameter);
    VEC_PUSH(arena, &parameters, (Parameter){0});
    return parameters.items;
}

OperationList commands_all(Arena *arena)
{
    const OwnCommand own[] = {
        {{"chat", "Hold a conversation in the terminal", chat_parameters(arena),
          .handle = only_check},
         chat_run,
         "analyze"},
        {{"mcp", "Serve MCP on standard input and output", MCP_PARAMETERS, .handle = only_check},
         serving_run_mcp,
         "doctor"},
        {{"serve", "Serve REST and MCP over HTTP", SERVE_PARAMETERS, .handle = only_check},
         serving_run_http,
         "doctor"},
    };
    OwnCommand *kept = memcpy(arena_alloc(arena, sizeof own), own, sizeof own);
    OperationList commands = {0};
    EACH_OPERATION (operation) {
        if (!operation->has_no_command)
            VEC_PUSH(arena, &commands, operation);
        for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
            if (text_equal(own[i].follows, operation->name))
                VEC_PUSH(arena, &commands, &kept[i].operation);
    }
    return commands;
}

const Operation *command_named(Arena *arena, const char *name)
{
    OperationList commands = commands_all(arena);
    VEC_EACH (operation, commands)
        if (text_equal(operation->name, name))
            return operation;
    return NULL;
}

CommandRunner *command_runner(const Operation *operation)
{
    return operation->handle == only_check ? ((const OwnCommand *)operation)->run : NULL;
}
