// What the writer and the reader of baselines share. profpipe-baseline(5) defines them. Tabs stand
// between the fields of a function, and nowhere else.
//
//     profpipe-baseline version=1
//     # unit: Ir
//     # event: Ir
//     # exit: status=0
//     total=230
//     main    file=shop.c    self=100    inclusive=230
//     tax     file=shop.c    self=130    inclusive=130
//     end functions=2
#ifndef FORMAT_BASELINE_LAYOUT_H
#define FORMAT_BASELINE_LAYOUT_H

#define BASELINE_MAGIC "profpipe-baseline version="
#define BASELINE_VERSION "1"
#define BASELINE_TOTAL "total="
#define BASELINE_DECIMALS "decimals="
#define BASELINE_END "end functions="

// In their order. Only self and inclusive are on every line.
#define BASELINE_FILE "\tfile="
#define BASELINE_OBJECT "\tobject="
#define BASELINE_SELF "\tself="
#define BASELINE_INCLUSIVE "\tinclusive="
#define BASELINE_NESTED "\tnested="

#endif
