// All that the tool knows of processors. Only amd64 has been tried.
#ifndef VALGRIND_MACHINE_H
#define VALGRIND_MACHINE_H

#include "libvex_guest_offsets.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_vki.h"

// What a call takes from the stack pointer, and a return gives back.
#if defined(VGA_amd64) || defined(VGA_x86)
#define MACHINE_CALL_BYTES sizeof(Addr)
#else
#define MACHINE_CALL_BYTES 0
#endif

// The registers of a function's first four arguments and of its result, as offsets in the core's
// state of a thread. The return address is at the stack pointer. Then the two words that tell the
// core which translations to discard.
#if defined(VGA_amd64)
#include "libvex_guest_amd64.h"
#define MACHINE_KNOWS_ARGUMENTS true
#define MACHINE_ARGUMENTS OFFSET_amd64_RDI, OFFSET_amd64_RSI, OFFSET_amd64_RDX, OFFSET_amd64_RCX
#define MACHINE_RESULT OFFSET_amd64_RAX
#define MACHINE_DISCARD_START offsetof(VexGuestAMD64State, guest_CMSTART)
#define MACHINE_DISCARD_SIZE offsetof(VexGuestAMD64State, guest_CMLEN)
#else
#define MACHINE_KNOWS_ARGUMENTS false
#define MACHINE_ARGUMENTS 0, 0, 0, 0
#define MACHINE_RESULT 0
#define MACHINE_DISCARD_START 0
#define MACHINE_DISCARD_SIZE 0
#endif

#if defined(VG_BIGENDIAN)
#define MACHINE_BYTE_ORDER Iend_BE
#else
#define MACHINE_BYTE_ORDER Iend_LE
#endif

// Whether a function may begin with this stack pointer. Calls are made at multiples of 16.
#define MACHINE_MAY_BEGIN_AT(sp) (((sp) + MACHINE_CALL_BYTES) % 16 == 0)

// Whether the code at an address without a symbol only passes a call on to another function.
static inline Bool machine_is_stub(Addr address)
{
#if defined(VGA_amd64)
    // The core knows .plt, but not .plt.sec and .plt.got: [endbr64] [bnd] jmp *offset(%rip).
    if (VG_(am_is_valid_for_client)(address, 8, VKI_PROT_READ)) {
        const HChar *code = (const HChar *)address; // NOLINT(performance-no-int-to-ptr)
        code += VG_(memcmp)(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
        code += *code == '\xf2';
        if (VG_(memcmp)(code, "\xff\x25", 2) == 0)
            return True;
    }
#endif
    return VG_(DebugInfo_sect_kind)(NULL, address) == Vg_SectPLT;
}

#endif
