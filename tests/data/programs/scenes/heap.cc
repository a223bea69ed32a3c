// C++'s operators, and exceptions out of them.
#include <cstdint>
#include <new>

#include "scene.h"

struct alignas(128) Wide {
    char bytes[256];
};

static void *volatile kept;
static void *volatile reserve;
static volatile size_t too_many = SIZE_MAX / 4;

template <typename Type> static Type *keep(Type *block)
{
    kept = block;
    return block;
}

FRAME static void in_single()
{
    delete keep(new long);
    delete keep(new Wide);
    delete keep(new (std::nothrow) int);
}

FRAME static void in_array()
{
    delete[] keep(new char[1000]);
    delete[] keep(new Wide[2]);
    keep(new (std::nothrow) char[30]);
}

FRAME static void in_placement()
{
    struct Refusal {
        Refusal()
        {
            throw 1;
        }
    };
    try {
        new (keep(new char[70])) Refusal;
    } catch (int) {
    }
}

FRAME static void in_reserve()
{
    reserve = keep(new char[100000]);
}

// It lands where operator new would have returned, with the same stack pointer.
FRAME static void in_failure()
{
    std::set_new_handler([] {
        delete[] static_cast<char *>(reserve);
        throw std::bad_alloc();
    });
    try {
        keep(operator new(too_many));
    } catch (const std::bad_alloc &) {
        keep(new char[5]);
    }
}

int main()
{
    in_single();
    in_array();
    in_placement();
    in_reserve();
    in_failure();
}
