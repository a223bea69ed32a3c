#include "load/demangle.h"

#include <zlib.h>

#include "names/runtime.h"
#include "stacks/transform/shape.h"

static void look_for_runtimes(struct load_demangler *d, struct span symbol)
{
    d->has_lean = d->has_lean || runtime_is_sign(RUNTIME_LEAN, symbol);
    d->has_nim = d->has_nim || runtime_is_sign(RUNTIME_NIM, symbol);
}

// Says whether there is any.
static bool choose_languages(struct load_demangler *d)
{
    size_t count = 0;
    if (d->has_lean)
        d->scanner.languages[count++] = lean_language(&d->lean);
    if (d->has_nim)
        d->scanner.languages[count++] = nim_language(&d->nim);
    return count > 0;
}

// Leaves the readable name in `name`, and returns the function's number; or 0 if it is no symbol.
// A checksum pairs the functions of two profiles as their symbols would.
static uint32_t demangle(struct load_demangler *d, struct span symbol)
{
    d->name.size = 0;
    if (!scanner_rewrite(&d->scanner, symbol, &d->name))
        return 0;
    return (uint32_t)crc32_z(0, (const Bytef *)symbol.data, symbol.size) | 1U << 31;
}

void load_demangle_graph(void *demangler, struct call_graph *graph)
{
    struct load_demangler *d = demangler;
    for (size_t i = 0; i < graph->functions.count; i++)
        look_for_runtimes(d, call_graph_name(graph, graph->functions.at[i].name));
    if (!choose_languages(d))
        return;
    for (size_t i = 0; i < graph->functions.count; i++) {
        struct graph_function *function = &graph->functions.at[i];
        if ((function->number = demangle(d, call_graph_name(graph, function->name))))
            function->name = intern_add(&graph->names, buf_span(&d->name));
    }
}

static uint32_t demangle_frame(void *demangler, struct frames *frames, uint32_t id)
{
    struct load_demangler *d = demangler;
    struct frame frame = frames_get(frames, id);
    if (frame.function.kind != FUNCTION_CODE || frame.function.number ||
        !(frame.function.number = demangle(d, frame.function.name)))
        return id;
    frame.function.name = buf_span(&d->name);
    return frames_add(frames, frame);
}

void load_demangle_tree(struct load_demangler *demangler, struct stack_tree *tree)
{
    const struct functions *functions = &tree->frames.functions;
    for (uint32_t id = 0; id < functions_count(functions); id++)
        look_for_runtimes(demangler, functions_get(functions, id).name);
    if (choose_languages(demangler))
        stack_shape_replace(tree, demangle_frame, demangler);
}

void load_demangler_free(struct load_demangler *demangler)
{
    lean_demangler_free(&demangler->lean);
    buf_free(&demangler->name);
}
