// A command with many options of every kind, which prints the steps that it was given.
#include "check.h"

#include <inttypes.h>
#include <stdio.h>

enum { OWN = 4, SPARE = 300 };

int main(int argc, char **argv)
{
    struct cli_steps steps = {0};
    struct cli_option options[OWN + SPARE + 1] = {
        {'k', "keep", "PATTERN", "", .steps = &steps},
        {'i', "invert", NULL, "", .steps = &steps},
        {0, "runtime", "lean|nim", "", .steps = &steps},
        {0, "prune", "N%", "", .steps = &steps, .most = 100, .decimals = 3},
    };
    char names[SPARE][20];
    for (int i = 0; i < SPARE; i++) {
        snprintf(names[i], sizeof names[i], "spare%d", i);
        options[OWN + i] = (struct cli_option){0, names[i], NULL, "", .steps = &steps};
    }
    cli_parse(&(struct cli_command){"cli_test", "", "", "", options}, argc, argv);
    for (size_t i = 0; i < steps.count; i++)
        printf("%s %s %d %" PRIu64 "\n", options[steps.at[i].option].name,
               steps.at[i].text ? steps.at[i].text : "-", steps.at[i].choice, steps.at[i].number);
    free(steps.at);
    return 0;
}
