#include "harness.h"

#include "demangle/nim/symbol.h"

void fuzz(struct span input)
{
    struct nim_demangler nim = {input.size % 2};
    check_filter(nim_language(&nim), nim_language(&nim), input);
}
