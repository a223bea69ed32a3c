#include "stacks/function.h"

uint32_t functions_add_string(struct functions *functions, struct span string)
{
    if (intern_count(&functions->strings) == 0)
        intern_add(&functions->strings, span_of(""));
    return string.size ? intern_add(&functions->strings, string) : 0;
}

uint32_t functions_add_record(struct functions *functions, struct function_record record)
{
    // A key has room for three ids, so the parts after the name get one for each pair.
    struct idmap *homes = &functions->homes, *numbers = &functions->numbers;
    struct idmap_key key = {record.name};
    if (record.file || record.object)
        key.a =
            1 + idmap_add(homes, (struct idmap_key){0, record.file, record.object}, homes->count);
    if (record.kind || record.number)
        key.b = 1 + idmap_add(numbers, idmap_wide_key(record.kind, record.number), numbers->count);
    uint32_t id = idmap_add(&functions->ids, key, functions->list.count);
    if (id == functions->list.count)
        VEC_PUSH(functions->list, record);
    return id;
}

uint32_t functions_add(struct functions *functions, struct function function)
{
    struct function_record record = {function.number, .line = function.line, function.kind};
    record.name = functions_add_string(functions, function.name);
    record.file = functions_add_string(functions, function.file);
    record.object = functions_add_string(functions, function.object);
    return functions_add_record(functions, record);
}

struct function functions_get(const struct functions *functions, uint32_t id)
{
    const struct intern *strings = &functions->strings;
    struct function_record record = functions->list.at[id];
    return (struct function){intern_get(strings, record.name),
                             intern_get(strings, record.file),
                             intern_get(strings, record.object),
                             record.number,
                             record.line,
                             record.kind};
}

struct id_table functions_by_name(const struct functions *functions)
{
    struct id_table named = {0};
    for (uint32_t id = 0; id < functions->list.count; id++) {
        struct function_record record = functions->list.at[id];
        if (record.kind == FUNCTION_CODE && (record.file || record.object))
            id_table_set(&named, record.name,
                         id_table_get(&named, record.name) == NO_ID ? id : FUNCTIONS_SEVERAL);
    }
    return named;
}

void functions_free(struct functions *functions)
{
    intern_free(&functions->strings);
    free(functions->list.at);
    idmap_free(&functions->ids);
    idmap_free(&functions->homes);
    idmap_free(&functions->numbers);
}
