/* Listing engines, and choosing one. */
#include <stdlib.h>
#include <string.h>

#include "app/api/loader.h"
#include "app/api/objects.h"
#include "base/text.h"

const char *wisp_version(void) {
    return WISP_VERSION;
}

static WispEngine *open_module(const char *name, WispEngineOptions options, WispError *error) {
    const Module *module = loader_open(name, options.precision, error);
    WispEngine *engine = module ? error_calloc(error, 1, sizeof *engine) : NULL;
    if (!engine || !(engine->e = module->engine_create(options.device, options.threads, error))) {
        free(engine);
        return NULL;
    }
    engine->module = module;
    module->engine_describe(engine->e, &engine->info);
    engine->info.index = options.device;
    return engine;
}

static WispEngine *open_named(const char *name, WispEngineOptions options, WispError *error) {
    WispError reason = {0};
    char narrow[64];
    text_format(narrow, sizeof narrow, "%s" NARROW_SUFFIX, name);
    WispEngine *engine = open_module(name, options, &reason);
    if (!engine && options.precision == WISP_F32)
        engine = open_module(narrow, options, &(WispError){0});
    if (engine)
        text_format(engine->info.name, sizeof engine->info.name, "%s", name);
    else
        error_pass(error, &reason);
    return engine;
}

void wisp_engine_close(WispEngine *engine) {
    if (engine)
        engine->module->engine_destroy(engine->e);
    free(engine);
}

bool wisp_engine_use_unified_memory(WispEngine *engine, WispError *error) {
    engine->has_unified_memory = engine->module->engine_use_unified_memory(engine->e, error);
    WispEngineInfo now;
    engine->module->engine_describe(engine->e, &now);
    engine->info.free_bytes = now.free_bytes;
    return engine->has_unified_memory;
}

void wisp_engine_interrupt(WispEngine *engine) {
    engine->module->engine_interrupt(engine->e);
}

const WispEngineInfo *wisp_engine_info(const WispEngine *engine) {
    return &engine->info;
}

double wisp_engine_bandwidth(WispEngine *engine, int64_t bytes, WispError *error) {
    return engine->module->engine_bandwidth(engine->e, bytes, error);
}

static WispEngineInfo describe(const char *name, WispEngineOptions options) {
    WispError error = {0};
    WispEngine *engine = open_named(name, options, &error);
    WispEngineInfo info = {.index = options.device, .precision = options.precision};
    text_format(info.name, sizeof info.name, "%s", name);
    text_format(info.reason, sizeof info.reason, "%s", error.message);
    if (engine)
        info = engine->info;
    wisp_engine_close(engine);
    return info;
}

int wisp_engine_list(WispPrecision precision, WispEngineInfo *list, int capacity) {
    EngineNames names;
    loader_names(&names);
    int count = 0;
    for (int n = 0; n < names.count; n++) {
        WispError ignored = {0}; /* opening device 0 gives the same reason */
        const Module *module = loader_open(names.names[n], precision, &ignored);
        const int devices = module ? module->engine_device_count(&ignored) : 0;
        for (int device = 0; (device == 0 || device < devices) && count < capacity; device++)
            list[count++] = describe(names.names[n],
                                     (WispEngineOptions){.device = device, .precision = precision});
    }
    return count;
}

/* Opens the first engine whose device is a GPU. If there is none, the error gives each one's
 * reason. */
static WispEngine *open_gpu(const EngineNames *names, WispEngineOptions options, WispError *error) {
    WispError all = {0};
    for (int n = 0; n < names->known; n++) {
        if (strcmp(names->names[n], "cpu") == 0)
            continue;
        WispError reason = {0};
        WispEngine *engine = open_named(names->names[n], options, &reason);
        if (engine && engine->info.is_gpu)
            return engine;
        if (engine)
            error_set(&reason, WISP_UNAVAILABLE, "device %d (%s) is not a GPU", options.device,
                      engine->info.device);
        wisp_engine_close(engine);
        if (all.status == WISP_OK)
            all = reason;
        else
            text_append(all.message, sizeof all.message, "; %s: %s", names->names[n],
                        reason.message);
    }
    error_pass(error, &all);
    return NULL;
}

static WispEngine *open_any(const char *name, WispEngineOptions options, WispError *error) {
    EngineNames names;
    loader_names(&names);
    if (strcmp(name, "gpu") == 0)
        return open_gpu(&names, options, error);
    if (strcmp(name, "auto") == 0) {
        WispEngine *engine = open_gpu(&names, options, &(WispError){0});
        return engine ? engine : open_named("cpu", options, error);
    }
    char choices[512] = "auto, gpu";
    for (int n = 0; n < names.count; n++) {
        if (strcmp(name, names.names[n]) == 0)
            return open_named(name, options, error);
        text_append(choices, sizeof choices, ", %s", names.names[n]);
    }
    error_set(error, WISP_UNAVAILABLE, "there is no such engine among %s", choices);
    return NULL;
}

static bool cpu_works(WispPrecision precision) {
    return !*describe("cpu", (WispEngineOptions){.precision = precision}).reason;
}

WispEngine *wisp_engine_open(const WispEngineOptions *options, WispError *error) {
    const char *name = options->name ? options->name : "auto";
    WispError reason = {0};
    WispEngine *engine = open_any(name, *options, &reason);
    if (engine)
        return engine;
    const bool tried_cpu = strcmp(name, "cpu") == 0 || strcmp(name, "auto") == 0;
    error_set(error, reason.status, "--engine=%s: %s%s", name, reason.message,
              !tried_cpu && cpu_works(options->precision) ? "; --engine=cpu works here" : "");
    return NULL;
}
