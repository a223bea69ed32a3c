#include "format/pprof/stack.h"

#include <inttypes.h>

#include "base/limit.h"
#include "names/syntax.h"

// The work that a profile may take, in bytes of text. A frame counts for the memory of its node.
// Real profiles have under one frame for each of their bytes; this allows ten.
enum { FRAME_BYTES = 24, MOST_GROWTH = 256 };
#define LEAST_ALLOWANCE (256 * MIB)

struct pprof_stack pprof_stack_make(const struct pprof_tables *tables, struct frames *frames,
                                    bool lines)
{
    return (struct pprof_stack){
        tables, frames, lines,
        .runs = mem_alloc(tables->locations.messages.count, sizeof(struct pprof_run)),
        .allowance = MAX(LEAST_ALLOWANCE, (uint64_t)tables->bytes.size * MOST_GROWTH)};
}

bool pprof_stack_spend(struct pprof_stack *stack, size_t size)
{
    if (size > stack->allowance)
        return diag_error(stack->tables->place,
                          "the profile's stacks expand past the limit of %d times its size",
                          MOST_GROWTH);
    stack->allowance -= size;
    return true;
}

static void keep_frame(struct pprof_stack *stack, struct pprof_run *run, struct frame parts)
{
    uint32_t frame = frames_add(stack->frames, parts);
    VEC_PUSH(stack->known, frame);
    run->count++;
    run->label_bytes += parts.function.name.size + parts.file.size;
}

static bool add_line(struct pprof_stack *stack, struct pprof_run *run, struct span message,
                     bool inlined)
{
    const struct pprof_tables *tables = stack->tables;
    struct wire_numbers line, function;
    struct span name, file;
    if (!pprof_tables_numbers(tables, message, &line))
        return false;
    uint32_t index = pprof_tables_need(tables, &tables->functions, line.of[LINE_FUNCTION]);
    if (index == NO_ID || !pprof_stack_spend(stack, tables->functions.messages.at[index].size) ||
        !pprof_tables_numbers(tables, tables->functions.messages.at[index], &function) ||
        !pprof_tables_string(tables, function.of[FUNCTION_NAME], &name) ||
        (name.size == 0 &&
         !pprof_tables_string(tables, function.of[FUNCTION_SYSTEM_NAME], &name)) ||
        !pprof_tables_string(tables, function.of[FUNCTION_FILE], &file) ||
        !pprof_stack_spend(stack, name.size + file.size))
        return false;
    if (name.size == 0)
        name = span_of(FRAME_UNKNOWN);
    uint64_t number = line.of[LINE_NUMBER] <= INT64_MAX ? line.of[LINE_NUMBER] : 0;
    struct frame frame = {
        {name, file, .line = (uint32_t)MIN(function.of[FUNCTION_START_LINE], UINT32_MAX)}};
    keep_frame(stack, run,
               stack->lines ? (struct frame){frame.function, file, number, inlined} : frame);
    return true;
}

// "0x7f01a2 [libc.so.6]"
static bool add_address(struct pprof_stack *stack, struct pprof_run *run, struct span message)
{
    const struct pprof_tables *tables = stack->tables;
    struct wire_numbers location, mapping;
    struct span file = span_of("");
    if (!pprof_tables_numbers(tables, message, &location))
        return false;
    uint32_t index = pprof_tables_find(tables, &tables->mappings, location.of[LOCATION_MAPPING]);
    if (index != NO_ID &&
        !(pprof_stack_spend(stack, tables->mappings.messages.at[index].size) &&
          pprof_tables_numbers(tables, tables->mappings.messages.at[index], &mapping) &&
          pprof_tables_string(tables, mapping.of[MAPPING_FILE], &file) &&
          pprof_stack_spend(stack, file.size)))
        return false;
    stack->label.size = 0;
    buf_printf(&stack->label, "0x%" PRIx64, location.of[LOCATION_ADDRESS]);
    if (file.size) {
        buf_add_char(&stack->label, ' ');
        name_add_object(&stack->label, file);
    }
    keep_frame(stack, run, (struct frame){{buf_span(&stack->label)}});
    stack->has_nameless = true;
    return true;
}

static bool read_location(struct pprof_stack *stack, struct pprof_run *run, struct span message)
{
    run->start = (uint32_t)stack->known.count;
    struct cursor location = {message};
    // All lines but the last are inlined, so each waits until it is known whether another follows.
    struct span line = {0};
    for (struct wire_field field; wire_next(&location, &field);) {
        if (field.number == LOCATION_LINE && line.data && !add_line(stack, run, line, true))
            return false;
        line = field.number == LOCATION_LINE ? field.bytes : line;
    }
    return line.data ? add_line(stack, run, line, false) : add_address(stack, run, message);
}

void pprof_stack_clear(struct pprof_stack *stack)
{
    stack->path.count = stack->label_bytes = 0;
}

bool pprof_stack_push(struct pprof_stack *stack, uint64_t id)
{
    const struct pprof_tables *tables = stack->tables;
    uint32_t index = pprof_tables_need(tables, &tables->locations, id);
    if (index == NO_ID)
        return false;
    struct pprof_run *run = &stack->runs[index];
    if ((run->count == 0 && !read_location(stack, run, tables->locations.messages.at[index])) ||
        !stack_tree_check_depth(stack->path.count + run->count, tables->place) ||
        !pprof_stack_spend(stack, (size_t)run->count * FRAME_BYTES))
        return false;
    stack->label_bytes += run->label_bytes;
    if (stack->label_bytes > LIMIT_LINE)
        return diag_error(tables->place, "a stack exceeds the limit of %zu MiB for a line",
                          LIMIT_LINE / MIB);
    for (uint32_t i = 0; i < run->count; i++)
        VEC_PUSH(stack->path, stack->known.at[run->start + i]);
    return true;
}

void pprof_stack_free(struct pprof_stack *stack)
{
    free(stack->path.at);
    free(stack->runs);
    free(stack->known.at);
    buf_free(&stack->label);
}
