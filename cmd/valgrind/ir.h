// Adding statements to a block of Valgrind's IR, in which every operand is a temporary or a
// constant.
#ifndef VALGRIND_IR_H
#define VALGRIND_IR_H

#include "machine.h"
#include "model/host.h"
#include "pub_tool_machine.h"
#include "pub_tool_tooliface.h"

#define BY_WORD(narrow, wide) (sizeof(UWord) == 4 ? (narrow) : (wide))
#define WORD BY_WORD(Ity_I32, Ity_I64)

// The name and the address of a function, as ir_call takes them.
#define REPORT(function) #function, VG_(fnptr_to_fnentry)(function)

static inline IRExpr *ir_word(UWord value)
{
    return mkIRExpr_HWord(value);
}

static inline IRExpr *ir_compute(IRSB *out, IRType type, IRExpr *value)
{
    IRTemp temporary = newIRTemp(out->tyenv, type);
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *ir_add(IRSB *out, IRExpr *value, UWord constant)
{
    return ir_compute(out, WORD,
                      IRExpr_Binop(BY_WORD(Iop_Add32, Iop_Add64), value, ir_word(constant)));
}

static inline IRExpr *ir_and(IRSB *out, IRExpr *a, IRExpr *b)
{
    return ir_compute(out, WORD, IRExpr_Binop(BY_WORD(Iop_And32, Iop_And64), a, b));
}

static inline IRExpr *ir_equal(IRSB *out, IRExpr *a, IRExpr *b)
{
    return ir_compute(out, Ity_I1, IRExpr_Binop(BY_WORD(Iop_CmpEQ32, Iop_CmpEQ64), a, b));
}

static inline IRExpr *ir_register(IRSB *out, Int offset)
{
    return ir_compute(out, WORD, IRExpr_Get(offset, WORD));
}

static inline IRExpr *ir_load(IRSB *out, IRExpr *address)
{
    return ir_compute(out, WORD, IRExpr_Load(MACHINE_BYTE_ORDER, WORD, address));
}

// Calls a function of the tool, if `guard` is true or NULL.
static inline void ir_call(IRSB *out, const HChar *name, void *function, IRExpr **arguments,
                           IRExpr *guard)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, function, arguments);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(out, IRStmt_Dirty(call));
}

#endif
