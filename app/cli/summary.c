#include "app/cli/summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/cli/json.h"
#include "base/text.h"

enum { MAX_LINES = 48 };

typedef struct {
    bool is_json;
    int dimensions, lines;
} Summary;

static void put_json(const WispMeasure *m) {
    const int count = m->components * (m->points > 0 ? m->points : 1);
    if (count == 1) {
        json_number(m->name, m->values[0]);
        return;
    }
    json_open(m->name, '[');
    for (int n = 0; n < count; n++)
        json_number(NULL, m->values[n]);
    json_close(']');
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A line is for `wisp plot`, and a zero in a budget or a probe says nothing. */
static bool is_worth_a_line(const WispMeasure *m) {
    const bool is_zero = m->components == 1 && m->values[0] == 0;
    return m->points == 0 && m->components < 4 &&
           !(is_zero && (starts_with(m->name, "budget/") || starts_with(m->name, "probes/")));
}

/* In 2D a vector has no z, and a rotation has nothing else. */
static void put(Summary *s, WispMeasure m) {
    if (s->is_json)
        put_json(&m);
    if (s->is_json || !is_worth_a_line(&m) || s->lines++ >= MAX_LINES)
        return;
    const bool is_flat = s->dimensions == 2 && m.components == 3;
    const bool is_axial =
        starts_with(m.name, "torques/") || text_ends_with(m.name, "/angular_velocity");
    const int first = is_flat && is_axial ? 2 : 0, end = is_flat && !is_axial ? 2 : m.components;
    printf("  %-32s", m.name);
    for (int n = first; n < end; n++)
        printf("%s %.6g", n > first ? "," : "", m.values[n]);
    printf(strcmp(m.unit, "1") != 0 ? " %s\n" : "\n", m.unit);
}

static void put_named(Summary *s, const char *group, const char *name, const char *field,
                      const char *unit, int components, const double *values) {
    char path[320];
    text_format(path, sizeof path, "%s/%s%s%s", group, name, *field ? "/" : "", field);
    put(s, (WispMeasure){path, unit, 0, components, values});
}

static bool is_line(const WispSimulation *simulation, const char *probe) {
    char path[320];
    text_format(path, sizeof path, "probes/%s/density", probe);
    return wisp_simulation_measure(simulation, path) != NULL;
}

static void put_diagnostics(Summary *s, const WispSimulation *simulation,
                            const WispDiagnostics *d) {
    static const char *const sides[] = {"left", "right", "bottom", "top", "back", "front"};
    const WispScene *scene = wisp_simulation_scene(simulation);
    for (int side = 0; side < 6; side++)
        if (!isnan(d->heat_flux[side / 2][side % 2]))
            put_named(s, "heat_flux", sides[side], "", "K m/s", 1,
                      &d->heat_flux[side / 2][side % 2]);
    for (int n = 0; n < d->obstacle_count; n++)
        put_named(s, "forces", wisp_scene_obstacle_name(scene, n), "",
                  s->dimensions == 2 ? "m^3/s^2" : "m^4/s^2", 3, d->forces[n]);
    for (int n = 0; n < d->probe_count; n++) {
        const char *name = wisp_scene_probe_name(scene, n);
        if (is_line(simulation, name))
            continue;
        put_named(s, "probes", name, "velocity", "m/s", 3, d->probes[n].velocity);
        put_named(s, "probes", name, "pressure", "m^2/s^2", 1, &d->probes[n].pressure);
        put_named(s, "probes", name, "density", "1", 1, &d->probes[n].density);
        put_named(s, "probes", name, "temperature", "K", 1, &d->probes[n].temperature);
    }
}

bool summary_print(WispSimulation *simulation, bool is_json, WispError *error) {
    WispDiagnostics d;
    if (!wisp_simulation_diagnose(simulation, &d, error))
        return false;
    Summary s = {is_json, wisp_scene_info(wisp_simulation_scene(simulation))->grid.dimensions, 0};
    int count;
    const WispMeasure *measures = wisp_simulation_measures(simulation, &count);
    if (is_json)
        json_open("measures", '{');
    put_diagnostics(&s, simulation, &d);
    for (int n = 0; n < count; n++)
        put(&s, measures[n]);
    if (is_json)
        json_close('}');
    else if (s.lines > MAX_LINES)
        printf("  and %d more, which --json gives\n", s.lines - MAX_LINES);
    return true;
}
