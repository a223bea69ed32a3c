// Preloaded, it makes free slower by NOPS instructions, in a program that cannot be rebuilt.
#ifndef NOPS
#define NOPS "0"
#endif

void libc_free(void *block) __asm__("__libc_free");
void free(void *block);

void free(void *block)
{
    __asm__ volatile(".rept " NOPS "\nnop\n.endr");
    libc_free(block);
}
