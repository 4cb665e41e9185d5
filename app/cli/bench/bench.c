/* Times an engine, against the bandwidth of its memory. */
#include "app/cli/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/json.h"
#include "base/fields.h"
#include "base/text.h"

static const struct {
    const char *name;
    void (*run)(const Bench *b, WispError *error);
} parts[] = {{"power", bench_power},
             {"lu", bench_lu},
             {"cg", bench_cg},
             {"plume", bench_plumes},
             {"schroedinger", bench_schroedinger}};

int64_t bench_size(double x, double minimum) {
    return (int64_t)fmax(exp2(floor(log2(x) + 1e-9)), minimum);
}

static int part_bit(const char *word, size_t length, WispError *error) {
    char names[128] = "";
    for (int n = 0; n < COUNT_OF(parts); n++) {
        if (text_is_word(word, length, parts[n].name))
            return 1 << n;
        text_append(names, sizeof names, "%s%s", n ? ", " : "", parts[n].name);
    }
    error_set(error, WISP_BAD_INPUT, "--parts: there is no part '%.*s'; the parts are %s",
              (int)length, word, names);
    return 0;
}

/* A bit for each part in a list such as "lu,cg". */
static int chosen_parts(const char *list, WispError *error) {
    const size_t length = strcspn(list, ",");
    const int bit = part_bit(list, length, error);
    return list[length] ? bit | chosen_parts(list + length + 1, error) : bit;
}

static void time_memory(Bench *b, WispError *error) {
    const double usual = b->info->is_gpu ? 0x1p32 : 0x1p29, asked = 0x1p20 * b->options->megabytes;
    b->bytes = fmin(asked > 0 ? asked : usual, (double)b->info->free_bytes / 8);
    b->bandwidth = wisp_engine_bandwidth(b->engine, (int64_t)b->bytes, error);
    if (error->status != WISP_OK)
        return;
    if (b->options->json) {
        json_open_result(b->info);
        json_text("libraries", b->info->libraries);
        json_number("bandwidth_bytes_per_second", b->bandwidth);
    } else {
        printf("%s: %s; %s; %s\n\n", b->info->name, b->info->device, b->info->libraries,
               precision_name(b->info->precision));
        printf("%-28s %9.1f GB/s, on arrays of %s\n", "memory", 1e-9 * b->bandwidth,
               text_of_bytes(b->bytes).text);
    }
}

void command_bench(const Options *options, WispError *error) {
    const int chosen = options->parts ? chosen_parts(options->parts, error) : ~0;
    if (error->status != WISP_OK)
        return;
    Bench b = {.options = options, .engine = options_open_engine(options, WISP_F32, error)};
    if (!b.engine)
        return;
    b.info = wisp_engine_info(b.engine);
    console_engine(options, b.info);
    time_memory(&b, error);
    for (int n = 0; n < COUNT_OF(parts) && error->status == WISP_OK; n++) {
        fflush(stdout);
        if (chosen >> n & 1)
            parts[n].run(&b, error);
    }
    wisp_engine_close(b.engine);
}
