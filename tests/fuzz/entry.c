// The entry point for libFuzzer; without it, a program that replays the files named.
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz((struct span){size ? (const char *)data : "", size});
    return 0;
}

#ifndef FUZZING
static bool replay(struct input *in, void *unused)
{
    (void)unused;
    struct span bytes;
    return input_rest(in, &bytes) &&
           LLVMFuzzerTestOneInput((const uint8_t *)bytes.data, bytes.size) == 0;
}

int main(int argc, char **argv)
{
    struct cli_words files = {(void *)(argv + 1), (size_t)argc - 1};
    return cli_read_files(files, replay, NULL) ? EXIT_DONE : EXIT_BAD;
}
#endif
