/* wisp selftest: checks an engine against known answers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/commands/commands.h"
#include "app/cli/commands/selftest_child.h"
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

/* Takes the results from the child if there is one, and else runs the checks. */
static void report_checks(const Options *options, const WispEngine *engine, SelftestChild *child,
                          Tally *tally) {
    for (int n = 0; n < wisp_selftest_count(engine); n++) {
        const WispCheck check = child ? selftest_child_next(child) : wisp_selftest_run(engine, n);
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

/* OpenCL spends most of its time in the host's compiler, so there the child takes the second
 * precision meanwhile. */
static Tally run_checks(const Options *options, const WispEngine *engine, SelftestChild *child,
                        WispError *error) {
    const WispEngineInfo *info = wisp_engine_info(engine);
    const WispEngineOptions wanted = {info->name, info->index, WISP_F64, options->threads};
    WispEngine *wide = options->precision ? NULL : options_open(options, wanted, error);
    const bool delegates = wide && strcmp(info->name, "opencl") == 0 &&
                           selftest_child_start(child, wisp_engine_info(wide));
    Tally tally = {0};
    report_checks(options, engine, NULL, &tally);
    if (wide)
        report_checks(options, wide, delegates ? child : NULL, &tally);
    wisp_engine_close(wide);
    return tally;
}

static void test_engine(const Options *options, const WispEngine *engine, SelftestChild *child,
                        WispError *error) {
    print_head(options, wisp_engine_info(engine));
    const Tally tally = run_checks(options, engine, child, error);
    if (options->json) {
        json_close(']');
        json_bool("passed", tally.failed == 0 && error->status == WISP_OK);
    } else {
        printf("\n%d of %d checks passed\n", tally.run - tally.failed, tally.run);
    }
    if (tally.failed > 0)
        error_set(error, WISP_FAILED, "%d checks failed on engine %s", tally.failed,
                  wisp_engine_info(engine)->name);
}

/* Tests both precisions, unless --precision names one. */
void command_selftest(const Options *options, WispError *error) {
    /* PoCL would compile each kernel once more for its group's size, which pays only in a long run.
     */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    SelftestChild child = selftest_child_fork(options);
    WispEngine *engine = options_open_engine(options, WISP_F32, error);
    if (engine)
        test_engine(options, engine, &child, error);
    wisp_engine_close(engine);
    selftest_child_end(&child);
}
