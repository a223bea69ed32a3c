// The functions of a profile. Two with one name are two if their files, objects or numbers differ.
#ifndef STACKS_FUNCTION_H
#define STACKS_FUNCTION_H

#include "base/table/idmap.h"
#include "base/table/intern.h"

enum function_kind {
    FUNCTION_CODE,
    FUNCTION_THREAD,  // its object names its process, and its number is its id
    FUNCTION_COMMAND, // a first frame that stands for its thread where threads are merged
    FUNCTION_SCRIPT,  // code outside any function, which is a caller only where lines are shown
};

// The number of a thread that has no id.
#define FUNCTION_NO_TID UINT64_MAX

// A part that is not known is empty, or 0.
struct function {
    struct span name, file, object;
    uint64_t number; // of code: tells apart symbols that demangle to one name
    uint32_t line;   // where it begins, which is no part of its identity
    enum function_kind kind;
};

// A function with ids in `strings` for its spans.
struct function_record {
    uint64_t number;
    uint32_t name, file, object, line;
    enum function_kind kind;
};

// Gives each distinct function an id: 0, 1, 2, in order of arrival. It starts zeroed.
struct functions {
    struct intern strings;
    VEC(struct function_record) list;
    struct idmap ids, homes, numbers;
};

// The id of a function, which is copied if it is new.
uint32_t functions_add(struct functions *functions, struct function function);

// The same for one whose strings are in the table.
uint32_t functions_add_record(struct functions *functions, struct function_record record);

// The id of a string, which is copied if it is new. That of the empty one is 0.
uint32_t functions_add_string(struct functions *functions, struct span string);

// The spans have a NUL after them, and live as long as the table.
struct function functions_get(const struct functions *functions, uint32_t id);

static inline uint32_t functions_count(const struct functions *functions)
{
    return (uint32_t)functions->list.count;
}

// What functions_by_name gives for a name that more than one has.
#define FUNCTIONS_SEVERAL (NO_ID - 1)

// By string, the function of that name that has a file or an object, or else NO_ID. The caller
// frees `at`.
struct id_table functions_by_name(const struct functions *functions);

void functions_free(struct functions *functions);

#endif
