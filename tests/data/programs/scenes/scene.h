// Programs whose stacks are known. Each plays the scene that its first argument names. The frames
// that matter are named in_*, and their work is done by spin, in whole units.
#ifndef SCENE_H
#define SCENE_H

#include <stdlib.h>
#include <string.h>

// A function that stays one, whatever the compiler's options.
#ifdef __clang__
#define FRAME __attribute__((noinline))
#else
#define FRAME __attribute__((noipa))
#endif

// Follows a call that must not become a tail call.
#define STAY() __asm__ volatile("" ::: "memory")

FRAME static void spin_for(int units)
{
    for (volatile int left = units * 20000; left; left = left - 1)
        continue;
}

#define SPIN(units)                                                                                \
    do {                                                                                           \
        spin_for(units);                                                                           \
        STAY();                                                                                    \
    } while (0)

#define PLAY(scene)                                                                                \
    do {                                                                                           \
        if (argc > 1 && strcmp(argv[1], #scene) == 0)                                              \
            in_##scene();                                                                          \
    } while (0)

#endif
