// The header lines that readers add to those of a file, for views to explain its figures by. The
// tree form stores them, so their spelling is fixed.
#ifndef STACKS_ABOUT_H
#define STACKS_ABOUT_H

#define ABOUT_RPROF "creator: Rprof"
#define ABOUT_RPROFMEM "creator: Rprofmem"

// Before the most bytes that one run had in use, where no event says who had them.
#define ABOUT_PEAK "peak: "

#endif
