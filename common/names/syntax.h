// The parts of a function's name, as compilers, profilers and our demanglers write them:
//
//     name                        core             module
//     Lean.Meta.whnf [boxed]      Lean.Meta.whnf   Lean.Meta
//     shop::Cart::add(int) const  shop::Cart::add  shop::Cart
//     List.map spec at Shop.tax   List.map         List
//     0x1ab70 [libz.so.1]         0x1ab70          libz.so.1
//     png_read_row                png_read_row     png
#ifndef NAMES_SYNTAX_H
#define NAMES_SYNTAX_H

#include "base/text/buf.h"

// A name less its tags, parameters and template arguments, and less the places that Lean has
// specialized it for.
struct span name_core(struct span name);

// `tail` is what follows the core. A NUL follows that sooner or later. Empty if there is none.
struct span name_module(struct span core, struct span tail);

// Whether `text` is all of a name, or all but tags at its end: "tax" of "tax [shop]", and "f" of
// "f [boxed] spec at g (package) .cold".
bool name_is(struct span name, struct span text);

// Whether a name is only an address, such as "0x1ab70".
bool name_is_address(struct span name);

// Adds "[libz.so.1]" for a library or a module: its file's name, in brackets unless it has them.
void name_add_object(struct buf *out, struct span path);

// Whether a name is a JVM's for a method, as "com/shop/Cart$Item.tax" and "Cart.<init>" are.
bool name_is_java_method(struct span name);

// Adds the path that javac wants such a method's class to have, "com/shop/Cart.java"; or nothing.
void name_add_java_file(struct buf *out, struct span name);

// Whether the path of an object or a file is neither empty nor Valgrind's word for none.
static inline bool name_is_known_path(struct span path)
{
    return path.size && !span_is(path, "???");
}

#endif
