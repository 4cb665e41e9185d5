#include "io/frames/measure_names.h"

#include <string.h>

static const char *term_name(const Scene *scene, int term) {
    if (term < BUDGET_FIRST_SIDE)
        return budget_term_names[term];
    FOR_SCENE_SIDES (side, scene) {
        const Side *all = scene_side(scene, side);
        const int part = term - budget_term_of_part(scene, side, 0);
        if (part <= all->patches.count)
            return part < all->patches.count ? side_patch(all, part)->name
                                             : side_names[side / 2][side % 2];
    }
    return scene_obstacle(scene, term - budget_term_of_obstacle(scene, 0))->name;
}

static MeasureName named(const char *group, const char *first, const char *second,
                         const char *unit) {
    MeasureName name;
    text_format(name.path, sizeof name.path, "%s/%s%s%s", group, first, second ? "/" : "",
                second ? second : "");
    text_format(name.unit, sizeof name.unit, "%s", unit);
    return name;
}

/* A value of that unit times a volume, and then `per`. */
static ShortText integral_unit(const Scene *scene, const char *unit, const char *per) {
    const bool has_unit = strcmp(unit, "1") != 0;
    ShortText text;
    text_format(text.text, sizeof text.text, "%.40s%sm^%d%s", has_unit ? unit : "",
                has_unit ? " " : "", scene->grid.dimensions, per);
    return text;
}

static MeasureName name_of_obstacle(const Scene *scene, const Measure *m) {
    static const char *const motions[][2] = {{"position", "m"},
                                             {"velocity", "m/s"},
                                             {"angular_velocity", "rad/s"},
                                             {"orientation", "1"}};
    const char *name = scene_obstacle(scene, m->of)->name;
    if (m->kind == MEASURE_TORQUE)
        return named("torques", name, NULL, scene->grid.dimensions == 2 ? "m^4/s^2" : "m^5/s^2");
    if (m->kind == MEASURE_HEAT)
        return named("heat", name, NULL, integral_unit(scene, "K", "/s").text);
    const char *const *motion = motions[m->kind - MEASURE_POSITION];
    return named("bodies", name, motion[0], motion[1]);
}

MeasureName measure_name(const Scene *scene, const Measure *m) {
    if (m->kind >= MEASURE_TORQUE)
        return name_of_obstacle(scene, m);
    if (m->kind == MEASURE_PROBE)
        return named("probes", scene_probe(scene, m->of)->name,
                     scene_field_name(scene, (WispField)m->with),
                     scene_field_unit(scene, (WispField)m->with));
    if (m->kind == MEASURE_FLOW)
        return named("flow", term_name(scene, m->with), NULL, integral_unit(scene, "1", "/s").text);
    const bool is_total = m->kind == MEASURE_TOTAL;
    return named(is_total ? "totals" : "budget", scene_scalar_name(scene, m->of),
                 is_total ? NULL : term_name(scene, m->with),
                 integral_unit(scene, scene_field_unit(scene, field_of_scalar(m->of)), "").text);
}
