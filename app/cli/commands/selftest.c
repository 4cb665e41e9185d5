/* wisp selftest: checks an engine against known answers. */
#include <stdio.h>

#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/json.h"
#include "base/fields.h"

static void print_check(const WispEngineInfo *engine, const WispCheck *check) {
    printf("%-6s %-9s %-44s %9.2g %9.2g%s%s\n", check->passed ? "ok" : "FAILED",
           precision_name(engine->precision), check->name, check->error, check->bound,
           *check->failure.message ? "  " : "", check->failure.message);
    fflush(stdout);
}

static void print_check_json(const WispEngineInfo *engine, const WispCheck *check) {
    json_open(NULL, '{');
    json_text("name", check->name);
    json_text("precision", precision_name(engine->precision));
    json_bool("passed", check->passed);
    json_number("worst", check->error);
    json_number("bound", check->bound);
    if (*check->failure.message)
        json_text("failure", check->failure.message);
    json_close('}');
}

typedef struct {
    int run, failed;
} Tally;

static void run_checks(const Options *options, const WispEngine *engine, Tally *tally) {
    for (int n = 0; n < wisp_selftest_count(engine); n++) {
        const WispCheck check = wisp_selftest_run(engine, n);
        (options->json ? print_check_json : print_check)(wisp_engine_info(engine), &check);
        tally->run++;
        tally->failed += !check.passed;
    }
}

static void print_head(const Options *options, const WispEngineInfo *engine) {
    console_engine(options, engine);
    if (options->json) {
        json_open_result(engine);
        json_open("checks", '[');
    } else {
        printf("%s: %s; %s\n\n", engine->name, engine->device, engine->libraries);
        printf("%-6s %-9s %-44s %9s %9s\n", "", "precision", "check", "error", "bound");
    }
}

/* Tests both precisions, unless --precision names one. */
void command_selftest(const Options *options, WispError *error) {
    WispEngine *engine = options_open_engine(options, WISP_F32, error);
    if (!engine)
        return;
    const WispEngineInfo info = *wisp_engine_info(engine);
    Tally tally = {0};
    print_head(options, &info);
    run_checks(options, engine, &tally);
    wisp_engine_close(engine);
    const WispEngineOptions wide = {info.name, info.index, WISP_F64, options->threads};
    if (!options->precision && (engine = options_open(options, wide, error))) {
        run_checks(options, engine, &tally);
        wisp_engine_close(engine);
    }
    if (options->json) {
        json_close(']');
        json_bool("passed", tally.failed == 0 && error->status == WISP_OK);
    } else {
        printf("\n%d of %d checks passed\n", tally.run - tally.failed, tally.run);
    }
    if (tally.failed > 0)
        error_set(error, WISP_FAILED, "%d checks failed on engine %s", tally.failed, info.name);
}
