#include "instrument_heap.h"

#include "allocation.h"
#include "follow.h"

static void translate_again(IRSB *out, Addr start)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    addStmtToIRSB(out, IRStmt_Put(MACHINE_DISCARD_START, ir_word(segment->start)));
    addStmtToIRSB(out,
                  IRStmt_Put(MACHINE_DISCARD_SIZE, ir_word(segment->end - segment->start + 1)));
    out->next = ir_word(start);
    out->jumpkind = Ijk_InvalICache;
}

bool instrument_heap_restart(IRSB *out, const struct allocator *allocator, Addr start)
{
    if (!allocator_is_nim(allocator) || allocation_watches_stores(start))
        return false;
    allocation_watch_stores(start);
    translate_again(out, start);
    return true;
}

void instrument_heap_entry(IRSB *out, const struct allocator *allocator, Int sp_offset)
{
    static const Int registers[] = {MACHINE_ARGUMENTS};
    if (allocator->kind == ALLOCATOR_NIM_OTHER)
        return;
    IRExpr **arguments =
        mkIRExprVec_6(ir_word((UWord)allocator), ir_load(out, ir_register(out, sp_offset)),
                      ir_register(out, registers[0]), ir_register(out, registers[1]),
                      ir_register(out, registers[2]), ir_register(out, registers[3]));
    ir_call(out, REPORT(allocation_enter), arguments, NULL);
    if (allocator->kind == ALLOCATOR_FREES && allocator->old_block) {
        Int offset = registers[allocator->old_block - 1];
        IRExpr *mask = ir_load(out, ir_word((UWord)&allocation_free_mask));
        addStmtToIRSB(out, IRStmt_Put(offset, ir_and(out, ir_register(out, offset), mask)));
    }
}

// Any function may return for an allocator, which can end in a tail call.
void instrument_heap_return(IRSB *out, IRExpr *target, Int sp_offset)
{
    IRExpr *stack = ir_load(out, ir_word((UWord)&follower.stack));
    IRExpr *awaited =
        ir_load(out, ir_add(out, stack, offsetof(struct stack, allocator_calls.awaited)));
    ir_call(out, REPORT(allocation_return),
            mkIRExprVec_2(ir_register(out, sp_offset), ir_register(out, MACHINE_RESULT)),
            ir_equal(out, awaited, target));
}

void instrument_heap_store(IRSB *out, IRExpr *address)
{
    IRExpr *past_header = ir_and(out, address, ir_word(NIM_PAGE - NIM_HEADER));
    ir_call(out, REPORT(allocation_store), mkIRExprVec_1(address),
            ir_equal(out, past_header, ir_word(0)));
}
