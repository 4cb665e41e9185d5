#include "app/cli/commands/matrices.h"

#include <string.h>

#include "app/cli/console.h"
#include "app/cli/json.h"
#include "app/cli/launcher.h"

bool matrices_read(const Options *options, const char *name, WispMatrix *A, WispError *error) {
    WispNotes notes = {0};
    wisp_matrix_read(name, A, &notes, error);
    if (!communicator_agree(launcher_communicator(), error))
        return false;
    console_notes(options, &notes);
    return true;
}

static bool is_writer(void) {
    return communicator_rank(launcher_communicator()) == 0;
}

static bool check_output(const Options *options, WispError *error) {
    for (int n = 0; options->output && n < options->argument_count; n++)
        if (!wisp_matrix_spares(options->output, options->arguments[n], error))
            return false;
    return !options->output || wisp_matrix_can_write(options->output, options->overwrite, error);
}

bool matrices_can_write(const Options *options, WispError *error) {
    if (is_writer())
        check_output(options, error);
    return communicator_agree(launcher_communicator(), error);
}

void matrices_write(const Options *options, const WispMatrix *A, WispError *error) {
    if (options->output && is_writer() &&
        wisp_matrix_write(options->output, A, options->overwrite, error) && options->json)
        json_text("output", options->output);
}

void matrices_prefix_error(const Options *options, WispError *error) {
    if (error->status != WISP_BAD_INPUT || options->argument_count == 0)
        return;
    const WispError bare = *error;
    const bool two = options->argument_count == 2;
    *error = (WispError){0};
    error_set(error, bare.status, "%s%s%s: %s", options->arguments[0], two ? " with " : "",
              two ? options->arguments[1] : "", bare.message);
}

/* Adding 0.0 turns −0 into 0. */
ShortText text_of_complex(Number z, int digits, bool is_complex) {
    ShortText phrase;
    text_format(phrase.text, sizeof phrase.text, "%.*g", digits, creal(z) + 0.0);
    if (is_complex)
        text_append(phrase.text, sizeof phrase.text, "%+.*gi", digits, cimag(z) + 0.0);
    return phrase;
}
