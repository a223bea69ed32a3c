// Each harness gives one input to one reader, and asserts what must hold if the reader accepts it.
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "../unit/check.h"

void fuzz(struct span input);

#endif
