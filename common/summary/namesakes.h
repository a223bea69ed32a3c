// Tells functions of one name apart by as little of their paths as that takes, so that no
// checkout's folder shows:
//
//     run   /w/1/app/a.py            a.py
//     run   /w/1/app/x/util.py       x/util.py
//     run   /w/1/app/y/util.py       y/util.py
#ifndef SUMMARY_NAMESAKES_H
#define SUMMARY_NAMESAKES_H

#include "stacks/function.h"

// The file of a function, or else its object.
static inline struct span namesake_path(struct function function)
{
    return function.file.size ? function.file : function.object;
}

struct namesake {
    struct span name, path;
    bool is_alone; // no other has its name
};

static inline struct namesake namesake_of(struct function function)
{
    return (struct namesake){function.name, namesake_path(function)};
}

// Shortens each path, and sets `is_alone`.
void namesakes_shorten(struct namesake *functions, size_t count);

#endif
