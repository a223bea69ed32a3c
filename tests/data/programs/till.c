// Two threads and a coroutine share the work, and tax has about a fifth of it.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { TAX_ROUNDS = 50000, ORDERS = 20, STACK_SIZE = 1 << 16 };

static ucontext_t till, printer;
static char stack[STACK_SIZE];
static volatile long sink;

__attribute__((noinline)) static void tax(long cents)
{
    for (long i = 0; i < TAX_ROUNDS; i++)
        sink = cents * i % 7;
}

__attribute__((noinline)) static void discount(long cents)
{
    for (long i = 0; i < 60000; i++)
        sink = cents * i % 11;
}

__attribute__((noinline)) static void receipt(long cents)
{
    for (long i = 0; i < 2000; i++) {
        char *line = malloc(32);
        sink = line ? snprintf(line, 32, "%ld", cents + i) : 0;
        free(line);
    }
}

static void *serve(void *unused)
{
    for (long order = 1; order <= ORDERS; order++)
        discount(order);
    return unused;
}

static void print(void)
{
    for (long order = 1;; order++) {
        tax(order);
        receipt(order);
        swapcontext(&printer, &till);
    }
}

int main(void)
{
    pthread_t clerks[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&clerks[i], NULL, serve, NULL);
    getcontext(&printer);
    printer.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&printer, print, 0);
    for (int order = 0; order < ORDERS; order++)
        swapcontext(&till, &printer);
    for (int i = 0; i < 2; i++)
        pthread_join(clerks[i], NULL);
    return 0;
}
