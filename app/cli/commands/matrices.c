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
    if (options->output && options->mass &&
        !wisp_matrix_spares(options->output, options->mass, error))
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
    const char *second = options->argument_count == 2 ? options->arguments[1] : options->mass;
    *error = (WispError){0};
    error_set(error, bare.status, "%s%s%s: %s", options->arguments[0], second ? " with " : "",
              second ? second : "", bare.message);
}

int matrices_choice(const char *word, const char *const *names, int count) {
    int index = count - 1;
    while (index > 0 && !(word && strcmp(word, names[index]) == 0))
        index--;
    return index;
}

static void json_unless_empty(const char *key, const char *text) {
    if (*text)
        json_text(key, text);
}

void matrices_json_attempts(const WispEngine *engine) {
    const WispAttempts attempts = wisp_engine_attempts(engine);
    json_open("attempts", '[');
    for (const WispAttempt *a = attempts.list; a < attempts.list + attempts.count; a++) {
        json_open(NULL, '{');
        json_text("method", a->method);
        json_unless_empty("preconditioner", a->preconditioner);
        json_text("reason", a->reason);
        json_unless_empty("details", a->details);
        json_number("iterations", a->iterations);
        json_unless_empty("failure", a->failure);
        json_close('}');
    }
    json_close(']');
}

/* Adding 0.0 turns −0 into 0. */
ShortText text_of_complex(Number z, int digits, bool is_complex) {
    ShortText phrase;
    text_format(phrase.text, sizeof phrase.text, "%.*g", digits, creal(z) + 0.0);
    if (is_complex)
        text_append(phrase.text, sizeof phrase.text, "%+.*gi", digits, cimag(z) + 0.0);
    return phrase;
}
