/* What `power` and `solve` share: reading matrices, and showing numbers. */
#ifndef WISP_APP_CLI_COMMANDS_MATRICES_H
#define WISP_APP_CLI_COMMANDS_MATRICES_H

#include "app/cli/options.h"
#include "base/host_algebra.h"
#include "base/text.h"

/* Says the reader's notes. */
bool matrices_read(const Options *options, const char *name, WispMatrix *A, WispError *error);

/* Whether -o, if it is given, can be written: asked before the work, so that none is lost. */
bool matrices_can_write(const Options *options, WispError *error);

/* Writes to -o, and adds its name to the JSON. */
void matrices_write(const Options *options, const WispMatrix *A, WispError *error);

/* Leads a refusal with the files that it is about. */
void matrices_prefix_error(const Options *options, WispError *error);

/* "2" or "2-0.5i", to so many significant digits. */
Phrase text_of_complex(Number z, int digits, bool is_complex);

#endif
