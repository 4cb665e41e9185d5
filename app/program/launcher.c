/* The main of a program with several variants. It takes --engine and --precision out of the
 * arguments, and runs the user's main in that variant. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "app/program/variant.h"
#include "base/memory_library.h"
#include "base/text.h"

/* Takes out each `flag VALUE` and `flag=VALUE` before any "--". The last one counts. */
static void take_flag(int *count, char **words, const char *flag, const char **value,
                      WispError *error) {
    const size_t length = strlen(flag);
    for (int n = 1; n < *count && strcmp(words[n], "--") != 0;) {
        const bool is_apart = strcmp(words[n], flag) == 0;
        if (!is_apart && (strncmp(words[n], flag, length) != 0 || words[n][length] != '=')) {
            n++;
            continue;
        }
        if (is_apart && n + 1 == *count) {
            error_set(error, WISP_BAD_INPUT, "%s needs a value", flag);
            return;
        }
        *value = is_apart ? words[n + 1] : words[n] + length + 1;
        *count -= 1 + is_apart;
        memmove(words + n, words + n + 1 + is_apart, (size_t)(*count - n + 1) * sizeof *words);
    }
}

/* Returns the variant if its device opens, and is a GPU where that is needed. */
static const ProgramVariant *open_variant(const EmbeddedVariant *v, bool needs_gpu,
                                          WispError *error) {
    void *library = memory_library_open(v->image, (size_t)(v->end - v->image), error);
    const ProgramVariant *variant = library ? dlsym(library, "wisp_variant") : NULL;
    WispEngineInfo info;
    if (!variant || !variant->describe(&info, error))
        return NULL;
    if (needs_gpu && !info.is_gpu)
        error_set(error, WISP_UNAVAILABLE, "device 0 (%s) is not a GPU", info.device);
    return needs_gpu && !info.is_gpu ? NULL : variant;
}

/* The first that opens, of one engine's or, for NULL, of any. It adds why the others do not. */
static const ProgramVariant *open_first(const char *engine, const char *precision, bool needs_gpu,
                                        WispError *reasons) {
    for (const EmbeddedVariant *v = embedded_variants; v->engine; v++) {
        WispError reason = {0};
        if (strcmp(v->precision, precision) != 0 || (engine && strcmp(v->engine, engine) != 0))
            continue;
        const ProgramVariant *variant = open_variant(v, needs_gpu, &reason);
        if (variant)
            return variant;
        text_append(reasons->message, sizeof reasons->message, "%s%s: %s",
                    *reasons->message ? "; " : "", v->engine, reason.message);
    }
    return NULL;
}

static const ProgramVariant *choose(const char *engine, const char *precision, WispError *error) {
    const bool is_auto = strcmp(engine, "auto") == 0, is_gpu = strcmp(engine, "gpu") == 0;
    WispError reasons = {0};
    const ProgramVariant *variant =
        is_auto ? open_first(NULL, precision, true, &(WispError){0}) : NULL;
    if (!variant)
        variant = open_first(is_auto || is_gpu ? NULL : engine, precision, is_gpu, &reasons);
    if (variant)
        return variant;
    if (!*reasons.message)
        for (const EmbeddedVariant *v = embedded_variants; v->engine; v++)
            text_append(reasons.message, sizeof reasons.message, "%s%s in %s",
                        v == embedded_variants ? "this program has only " : ", ", v->engine,
                        v->precision);
    error_set(error, WISP_UNAVAILABLE, "--engine=%s --precision=%s: %s", engine, precision,
              reasons.message);
    return NULL;
}

int main(int count, char **words) {
    WispError error = {0};
    const char *engine = "auto", *precision = embedded_variants[0].precision;
    take_flag(&count, words, "--engine", &engine, &error);
    take_flag(&count, words, "--precision", &precision, &error);
    const ProgramVariant *variant = error.status ? NULL : choose(engine, precision, &error);
    if (variant)
        return variant->main(count, words);
    fprintf(stderr, "%s: %s\n", words[0], error.message);
    return (int)error.status;
}
