// Where Xdebug's records are not the returns of one stack in one process.
//
// Fibers interleave their records, and each side of a switch goes on counting while the other runs:
// Fiber->resume states the fiber's time as its own, and Fiber::suspend that of all the rest.
//
// After pcntl_fork both processes go on writing to one file. Each begins with its copy of what was
// still in the buffer, perhaps in mid-line, and ends with a summary:
//
//     load  pcntl_fork 14  child   {main}, calls load, pcntl_fork, child    summary:
//     load  pcntl_fork 9   parent  {main}, calls load, pcntl_fork, parent   summary:
//
// Each process times the fork for itself. So a later one's own records begin at the first fork
// whose cost line is new, and its calls from before that have been counted. A process's last fork
// is in no other's buffer, so a later line that equals it does so by chance, and is new too.
#ifndef FORMAT_CALLGRIND_PHP_H
#define FORMAT_CALLGRIND_PHP_H

#include "format/callgrind/aliases.h"
#include "graph/rejoin.h"

// The ids that php_reserve_names gives to these functions.
enum php_name {
    PHP_FORK = GRAPH_NO_NAME + 1,
    PHP_FIBER_SUSPEND,
    PHP_FIBER_START,
    PHP_FIBER_RESUME,
    PHP_FIBER_THROW,
    PHP_NAMES_END
};

// It starts zeroed.
struct php_forks {
    struct intern lines; // the cost lines of the forks so far, but for the last of each process
    struct buf last;     // of this process
    bool has_forked;
    bool later;      // this process is not the file's first
    bool repeating;  // and has not come to its own records
    uint64_t shared; // self cost that may be from before a fork, over the later processes
};

// For a graph that has no names yet. With small ids, one comparison tells them from all others.
void php_reserve_names(struct call_graph *graph);

// The name of the file that PHP's own functions are said to be in, or GRAPH_NO_NAME.
uint32_t php_internal_file(const struct call_graph *graph);

// Whether the function passes control to another fiber.
static inline bool php_is_switch(uint32_t name)
{
    return name >= PHP_FIBER_SUSPEND && name < PHP_NAMES_END;
}

// Takes note of the cost line of a fork's record.
void php_note_fork(struct php_forks *forks, struct span line);

// Completes the tree of a process that has ended, and corrects its costs. False, in silence, if
// some call has no record.
bool php_finish(struct php_forks *forks, struct rejoin *fibers, struct call_graph *graph);

#endif
