/* What `power` and `solve` share: reading matrices, and showing numbers. */
#ifndef WISP_APP_CLI_COMMANDS_MATRICES_H
#define WISP_APP_CLI_COMMANDS_MATRICES_H

#include "app/cli/options.h"
#include "base/host_algebra.h"
#include "base/text.h"

/* Reads a matrix, and prints the reader's notes. Every rank reads it, and all fail if one does. */
bool matrices_read(const Options *options, const char *name, WispMatrix *A, WispError *error);

/* Checks that the file of -o, if any, can be written. Call it before the solve, so that no work is
 * lost. Every rank gets rank 0's answer. */
bool matrices_can_write(const Options *options, WispError *error);

/* On rank 0, writes to -o, and adds its name to the JSON. */
void matrices_write(const Options *options, const WispMatrix *A, WispError *error);

/* Puts the names of the input files in front of a WISP_BAD_INPUT message. */
void matrices_prefix_error(const Options *options, WispError *error);

/* Formats z as "2" or "2-0.5i", to `digits` significant digits. */
ShortText text_of_complex(Number z, int digits, bool is_complex);

/* The index of a flag's word, which the parser has checked; 0 if the flag was not given. */
int matrices_choice(const char *word, const char *const *names, int count);

void matrices_json_attempts(const WispEngine *engine);

#endif
