// What a symbol server is asked, and what it answers.
#ifndef FORMAT_FXPROF_SERVER_H
#define FORMAT_FXPROF_SERVER_H

#include "format/fxprof/addresses.h"

// A new value that asks for all the addresses.
json_t *fxprof_server_request(const struct fxprof_addresses *addresses);

// Fails, blaming `place`, if the JSON is a complaint, or no answer at all.
bool fxprof_server_check_answer(const json_t *answer, struct place place);

// Gives each address the function that the answer has for it. Fails, blaming `place`, if the answer
// is for another profile.
bool fxprof_server_take_answer(struct fxprof_addresses *addresses, const json_t *answer,
                               struct place place);

#endif
