/* wisp engines: lists each engine's devices, or why it cannot run. */
#include <stdio.h>

#include "app/cli/commands/commands.h"
#include "app/cli/json.h"
#include "base/fields.h"
#include "base/text.h"

static void print_engine(const WispEngineInfo *e) {
    if (*e->reason) {
        printf("%-8s cannot run here: %s\n", e->name, e->reason);
        return;
    }
    printf("%-8s device %d: %s, %s free", e->name, e->index, e->device,
           text_of_bytes((double)e->free_bytes).text);
    if (e->threads > 0)
        printf(", %d threads", e->threads);
    printf("\n%-8s %s\n", "", e->libraries);
}

static void print_engine_json(const WispEngineInfo *e) {
    json_open(NULL, '{');
    json_text("engine", e->name);
    json_bool("available", !*e->reason);
    if (*e->reason) {
        json_text("reason", e->reason);
    } else {
        json_number("index", e->index);
        json_text("device", e->device);
        json_bool("gpu", e->is_gpu);
        json_text("libraries", e->libraries);
        json_number("free_bytes", (double)e->free_bytes);
    }
    json_close('}');
}

void command_engines(const Options *options, WispError *error) {
    (void)error;
    static WispEngineInfo list[64];
    const WispPrecision precision = options_engine(options, WISP_F32).precision;
    const int count = wisp_engine_list(precision, list, COUNT_OF(list));
    if (options->json) {
        json_open(NULL, '{');
        json_text("precision", precision_name(precision));
        json_open("engines", '[');
    }
    for (int n = 0; n < count; n++)
        (options->json ? print_engine_json : print_engine)(&list[n]);
    if (options->json)
        json_close(']');
}
