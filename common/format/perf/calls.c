// Addresses and offsets seldom repeat, and make no difference to a frame, so its key lacks them:
//
//          401a2b tax+0x1b (/opt/shop)       " tax+0x0 (/opt/shop)"
#include "format/perf/calls.h"

#include "base/limit.h"
#include "base/text/stride.h"

// Room for some 20,000 keys. The table begins again when it is full.
#define KEYS_BYTES (4 * MIB)

_Static_assert((int)PERF_ADDRESS_WIDTH == STRIDE, "an address is checked in one stride");

static stride_mask are_spaces(stride_bytes bytes)
{
    return bytes == ' ';
}

static stride_mask are_in_address(stride_bytes bytes)
{
    return are_spaces(bytes) | (bytes - '0' < 10) | (bytes - 'a' < 6);
}

// Takes a tab and an address off the front, if they are just as perf writes them. The kernel's
// addresses may be all that shows a frame to be the kernel's, and stay.
static bool skip_address(struct span *text)
{
    struct span rest = *text;
    if (!span_skip(&rest, "\t") || rest.size <= PERF_ADDRESS_WIDTH ||
        rest.data[PERF_ADDRESS_WIDTH] != ' ' || span_starts(rest, "ff") ||
        stride_count(rest.data, are_in_address) < PERF_ADDRESS_WIDTH)
        return false;
    size_t blanks = stride_count(rest.data, are_spaces);
    if (span_index(span_from(rest, blanks), ' ') != PERF_ADDRESS_WIDTH - blanks)
        return false;
    *text = span_from(rest, PERF_ADDRESS_WIDTH);
    return true;
}

// The digits after the first "+0x", or none.
static struct span find_offset(struct span text)
{
    size_t at = span_find(text, "+0x");
    struct span rest = span_from(text, at == SPAN_NONE ? text.size : at + strlen("+0x"));
    return span_skip_while(&rest, is_hex_digit);
}

static struct perf_call make_call(struct perf_calls *calls, const struct perf_frame *frame)
{
    calls->label.size = 0;
    perf_frame_add_label(&calls->label, frame, calls->marked);
    // A JIT has a file for each process, or for each time that it compiles.
    struct function function = {buf_span(&calls->label),
                                .object = perf_frame_is_jit(frame) ? span_of("") : frame->object};
    return (struct perf_call){frames_add(calls->frames, (struct frame){function}),
                              perf_root_of(frame), frame->form};
}

// Empty if the text has none. No other text has the key of one that has lost its address, as no
// other key begins with a space.
static inline struct span key_of(struct perf_calls *calls, struct span text, struct span *offset)
{
    struct span key = text;
    *offset = span_head(text, 0);
    if (!skip_address(&key) && span_starts(text, " "))
        return span_head(text, 0);
    if ((*offset = find_offset(key)).size == 0)
        return key;
    // One digit stays, since "+0x" alone is no offset.
    buf_set(&calls->key, span_between(key.data, offset->data));
    buf_add_char(&calls->key, '0');
    buf_add(&calls->key, span_between(offset->data + offset->size, key.data + key.size));
    return buf_span(&calls->key);
}

struct perf_call perf_calls_recall(struct perf_calls *calls, struct span text)
{
    struct span offset, key = key_of(calls, text, &offset);
    uint32_t id = key.size ? intern_find(&calls->keys, key) : NO_ID;
    return id == NO_ID ? (struct perf_call){NO_ID} : calls->known.at[id];
}

struct perf_call perf_calls_find(struct perf_calls *calls, struct span text)
{
    struct span offset, key = key_of(calls, text, &offset);
    uint32_t id = key.size ? intern_find(&calls->keys, key) : NO_ID;
    if (id != NO_ID)
        return calls->known.at[id];

    struct perf_frame frame;
    if (!perf_frame_parse(text, &frame))
        return (struct perf_call){NO_ID};
    struct perf_call call = make_call(calls, &frame);
    // Digits within a name do make a difference.
    if (key.size &&
        (!offset.size || frame.symbol.data + frame.symbol.size + strlen("+0x") == offset.data)) {
        if (intern_bytes(&calls->keys) > KEYS_BYTES) {
            intern_free(&calls->keys);
            calls->known.count = 0;
        }
        intern_add(&calls->keys, key);
        VEC_PUSH(calls->known, call);
    }
    return call;
}

void perf_calls_free(struct perf_calls *calls)
{
    intern_free(&calls->keys);
    free(calls->known.at);
    buf_free(&calls->key);
    buf_free(&calls->label);
}
