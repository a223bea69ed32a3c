#include "instrument.h"

#include "allocation.h"
#include "code.h"
#include "follow.h"
#include "instrument_heap.h"

struct instrumenter {
    IRSB *out;
    Addr start;
    Int sp_offset, count_offset;

    IRExpr *count;  // that the shadow register should have, if that is known; or else NULL
    UInt uncounted; // instructions since then
    bool stored;    // the shadow register has `count`

    // The instructions with lines since the last exit, and the position of the last.
    uint32_t path, length, position;

    Bool *near_sp;  // by temporary, whether it is the stack pointer plus or less something
    IRExpr *old_sp; // from before the block loaded the stack pointer, if it has
};

// The instructions since the last report.
static IRExpr *count_so_far(struct instrumenter *block)
{
    if (!block->count)
        block->count = ir_register(block->out, block->count_offset);
    if (block->uncounted) {
        block->count = ir_add(block->out, block->count, block->uncounted);
        block->uncounted = 0;
        block->stored = false;
    }
    return block->count;
}

static void store_count(struct instrumenter *block)
{
    if (block->uncounted || !block->stored)
        addStmtToIRSB(block->out, IRStmt_Put(block->count_offset, count_so_far(block)));
    block->stored = true;
}

static void add_instruction(struct instrumenter *block, Addr address)
{
    uint32_t position = code_position(address);
    if (!position) {
        block->uncounted++;
        return;
    }
    block->path = lines_add_path(code_lines(), (struct path){block->path, position});
    block->position = position;
    block->length++;
}

static void report_path(struct instrumenter *block)
{
    if (!block->path)
        return;
    IRExpr **arguments = mkIRExprVec_3(ir_word(TREE_PATH + block->path), ir_word(block->length),
                                       ir_word(TREE_POSITION + block->position));
    ir_call(block->out, REPORT(follow_path), arguments, NULL);
    block->path = block->length = 0;
}

// `fourth` and `guard` may be NULL.
static void report(struct instrumenter *block, const HChar *name, void *function, IRExpr *third,
                   IRExpr *fourth, IRExpr *guard)
{
    IRExpr *count = count_so_far(block), *sp = ir_register(block->out, block->sp_offset);
    ir_call(block->out, name, function,
            fourth ? mkIRExprVec_4(count, sp, third, fourth) : mkIRExprVec_3(count, sp, third),
            guard);
    block->count =
        guard ? ir_compute(block->out, WORD, IRExpr_ITE(guard, ir_word(0), count)) : ir_word(0);
    block->stored = false;
}

static void report_entry(struct instrumenter *block, uint32_t function)
{
    report(block, REPORT(follow_entry), ir_word(function), NULL, NULL);
}

static void report_switch(struct instrumenter *block, IRExpr *target, IRExpr *guard)
{
    if (block->old_sp)
        report(block, REPORT(follow_switch), target, block->old_sp, guard);
}

static bool is_near_sp(const struct instrumenter *block, const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp && block->near_sp[atom->Iex.RdTmp.tmp];
}

static bool stays_near_sp(const struct instrumenter *block, const IRExpr *value)
{
    if (value->tag == Iex_Get)
        return value->Iex.Get.offset == block->sp_offset;
    if (value->tag == Iex_Binop) {
        // alloca subtracts. To add a variable is to follow a stack that has been moved.
        bool moves = value->Iex.Binop.op == BY_WORD(Iop_Add32, Iop_Add64) &&
                     value->Iex.Binop.arg2->tag != Iex_Const;
        return !moves && is_near_sp(block, value->Iex.Binop.arg1);
    }
    return is_near_sp(block, value);
}

static void prepare_for(struct instrumenter *block, const IRStmt *statement)
{
    if (statement->tag == Ist_IMark) {
        add_instruction(block, statement->Ist.IMark.addr);
    } else if (statement->tag == Ist_WrTmp) {
        block->near_sp[statement->Ist.WrTmp.tmp] = stays_near_sp(block, statement->Ist.WrTmp.data);
    } else if (statement->tag == Ist_Put && statement->Ist.Put.offset == block->sp_offset) {
        if (!block->old_sp && !is_near_sp(block, statement->Ist.Put.data))
            block->old_sp = ir_register(block->out, block->sp_offset);
    } else if (statement->tag == Ist_Exit && statement->Ist.Exit.jk != Ijk_SigSEGV) {
        // An exit left out is the check of an operand's alignment, which is frequent and never
        // fails.
        report_path(block);
        report_switch(block, ir_word(0), statement->Ist.Exit.guard);
        store_count(block);
    }
}

// A function that has a symbol reports its own start, however that is reached.
static void report_call(struct instrumenter *block, IRExpr *target)
{
    report_switch(block, ir_word(0), NULL);
    if (target->tag != Iex_Const) {
        report(block, REPORT(follow_call), target, NULL, NULL);
        return;
    }
    const IRConst *constant = target->Iex.Const.con;
    Addr address = BY_WORD(constant->Ico.U32, (Addr)constant->Ico.U64);
    if (!code_is_start(address) && !code_is_stub(address))
        report_entry(block, code_at(address).function);
}

// Most of these are the jumps of switch statements, which must stay cheap.
static void report_indirect_jump(struct instrumenter *block, IRExpr *target)
{
    if (code_is_stub(block->start)) {
        report(block, REPORT(follow_call), target, NULL, NULL);
        return;
    }
    const NSegment *segment = VG_(am_find_nsegment)(block->start);
    IRExpr *offset =
        ir_compute(block->out, WORD,
                   IRExpr_Binop(BY_WORD(Iop_Sub32, Iop_Sub64), target, ir_word(segment->start)));
    IRExpr *mask = ir_load(block->out, ir_word((UWord)&follower.jump_mask));
    offset = ir_compute(block->out, WORD, IRExpr_Binop(BY_WORD(Iop_Or32, Iop_Or64), offset, mask));
    IRExpr *leaves = ir_compute(block->out, Ity_I1,
                                IRExpr_Binop(BY_WORD(Iop_CmpLT32U, Iop_CmpLT64U),
                                             ir_word(segment->end - segment->start), offset));
    report(block, REPORT(follow_jump), target, NULL, leaves);
}

static void report_end(struct instrumenter *block, IRJumpKind kind, IRExpr *target)
{
    bool indirect = kind == Ijk_Ret || (kind == Ijk_Boring && target->tag != Iex_Const);
    report_path(block);
    if (kind == Ijk_Ret && allocation_is_recorded())
        instrument_heap_return(block->out, target, block->sp_offset);
    if (kind == Ijk_Call)
        report_call(block, target);
    else if (block->old_sp)
        report_switch(block, indirect ? target : ir_word(0), NULL);
    else if (kind == Ijk_Ret)
        report(block, REPORT(follow_return), target, NULL, NULL);
    else if (indirect)
        report_indirect_jump(block, target);
    store_count(block);
}

IRSB *instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word)
{
    (void)extents, (void)host, (void)guest_word, (void)host_word;
    // The core frees what LibVEX_Alloc gives when the translation is done.
    struct instrumenter block = {.out = deepCopyIRSBExceptStmts(in),
                                 .start = closure->readdr,
                                 .sp_offset = layout->offset_SP,
                                 .count_offset = layout->total_sizeB,
                                 .stored = true,
                                 .near_sp = LibVEX_Alloc((SizeT)in->tyenv->types_used)};
    VG_(memset)(block.near_sp, False, (SizeT)in->tyenv->types_used);

    // What comes before the first instruction is the core's own.
    Int i = 0;
    for (; i < in->stmts_used && in->stmts[i]->tag != Ist_IMark; i++)
        addStmtToIRSB(block.out, in->stmts[i]);
    if (code_is_start(block.start)) {
        const struct allocator *allocator =
            allocation_is_recorded() ? allocators_at(block.start) : NULL;
        if (allocator && instrument_heap_restart(block.out, allocator, block.start))
            return block.out;
        report_entry(&block, code_at(block.start).function);
        if (allocator)
            instrument_heap_entry(block.out, allocator, block.sp_offset);
    }
    bool watches_stores = allocation_watches_stores(block.start);
    for (; i < in->stmts_used; i++) {
        if (in->stmts[i]->tag == Ist_NoOp)
            continue;
        prepare_for(&block, in->stmts[i]);
        addStmtToIRSB(block.out, in->stmts[i]);
        if (watches_stores && in->stmts[i]->tag == Ist_Store &&
            !is_near_sp(&block, in->stmts[i]->Ist.Store.addr))
            instrument_heap_store(block.out, in->stmts[i]->Ist.Store.addr);
    }
    report_end(&block, in->jumpkind, in->next);
    return block.out;
}

UWord instrument_take_count(ThreadId tid)
{
    UWord count, zero = 0;
    VG_(get_shadow_regs_area)(tid, (UChar *)&count, 1, 0, sizeof count);
    VG_(set_shadow_regs_area)(tid, 1, 0, sizeof zero, (const UChar *)&zero);
    return count;
}
