/* What a scene says about its scalars and its fields. */
#ifndef WISP_PHYSICS_SCENE_SCALARS_H
#define WISP_PHYSICS_SCENE_SCALARS_H

#include "base/fields.h"
#include "physics/scene_sides.h"

enum { FIELD_NUMBERS = WISP_NAMED_SCALAR + MAX_SCALARS - BUILT_IN_SCALARS };
_Static_assert(FIELD_NUMBERS < 64, "a set of fields is a uint64_t");

static inline int scene_scalar_count(const Scene *scene) {
    return BUILT_IN_SCALARS + scene->scalars.named;
}

#define FOR_SCENE_SCALARS(n, scene) for (int n = 0; n < scene_scalar_count(scene); n++)

static inline WispField field_of_scalar(int index) {
    return (WispField)(index < BUILT_IN_SCALARS ? index
                                                : WISP_NAMED_SCALAR + index - BUILT_IN_SCALARS);
}

static inline int named_scalar_of(WispField field) {
    return BUILT_IN_SCALARS + (int)field - WISP_NAMED_SCALAR;
}

/* Negative for a field that is not carried as a scalar. */
static inline int scalar_of_field(WispField field) {
    const int number = (int)field;
    return number < BUILT_IN_SCALARS    ? number
           : number < WISP_NAMED_SCALAR ? -1
                                        : named_scalar_of(field);
}

static inline bool scene_has_field(const Scene *scene, WispField field) {
    return (unsigned)field < (unsigned)(WISP_NAMED_SCALAR + scene->scalars.named) &&
           field != WISP_FIELD_COUNT;
}

/* What a channel other than the particles is made from. */
static inline WispField field_of_channel(WispChannel channel) {
    static const WispField fields[] = {[WISP_SHOW_DENSITY] = WISP_DENSITY,
                                       [WISP_SHOW_TEMPERATURE] = WISP_TEMPERATURE,
                                       [WISP_SHOW_SPEED] = WISP_VELOCITY,
                                       [WISP_SHOW_VORTICITY] = WISP_VORTICITY,
                                       [WISP_SHOW_PRESSURE] = WISP_PRESSURE};
    return (int)channel < WISP_SHOW_PARTICLES ? fields[channel] : (WispField)channel;
}

#define FOR_FIELDS_IN(field, set)                                  \
    for (WispField field = 0; (int)field < FIELD_NUMBERS; field++) \
        if ((set) >> field & 1)

static inline const char *scene_field_name(const Scene *scene, WispField field) {
    return field < WISP_FIELD_COUNT ? field_names[field]
                                    : scene->scalars.names[named_scalar_of(field)];
}

static inline const char *scene_field_unit(const Scene *scene, WispField field) {
    const char *unit = field < WISP_FIELD_COUNT ? field_units[field]
                                                : scene->scalars.units[named_scalar_of(field)];
    return unit ? unit : "1";
}

static inline const char *scene_scalar_name(const Scene *scene, int index) {
    return scene_field_name(scene, field_of_scalar(index));
}

static inline double scene_ambient(const Scene *scene, int index) {
    return or_zero(scene->fluid.ambient[index]);
}

static inline double scene_field_ambient(const Scene *scene, WispField field) {
    return scalar_of_field(field) < 0 ? 0 : scene_ambient(scene, scalar_of_field(field));
}

static inline uint64_t scene_statistics(const Scene *scene) {
    return scene->output.statistics.fields == NO_CHOICES ? 0 : scene->output.statistics.fields;
}

static inline bool obstacle_fixes(const Obstacle *obstacle, int index) {
    return obstacle->fixes >> index & 1;
}

/* Whether a scalar passes through its surface. */
static inline bool obstacle_gives(const Obstacle *obstacle, int index) {
    return obstacle_fixes(obstacle, index) ||
           (index == WISP_TEMPERATURE && quantity_is_nonzero(obstacle->heat_flux));
}

static inline bool scene_obstacles_give(const Scene *scene, int index) {
    bool any = false;
    for (int n = 0; n < scene->obstacles.count; n++)
        any |= obstacle_gives(scene_obstacle(scene, n), index);
    return any;
}

static inline bool side_has_heat_flux(const Side *side) {
    bool any = false;
    FOR_PARTS_OF_SIDE (part, side)
        any |= quantity_is_nonzero(side_part(side, part)->heat_flux);
    return any;
}

static inline bool scene_has_heat_flux(const Scene *scene) {
    bool any = false;
    for (int n = 0; n < scene->obstacles.count; n++)
        any |= quantity_is_nonzero(scene_obstacle(scene, n)->heat_flux);
    FOR_SCENE_SIDES (side, scene)
        any |= side_has_heat_flux(scene_side(scene, side));
    return any;
}

/* Whether a scalar enters through an obstacle's surface, or by a given flux through a side. */
static inline bool scene_walls_give(const Scene *scene, int index) {
    return scene_obstacles_give(scene, index) ||
           (index == WISP_TEMPERATURE && scene_has_heat_flux(scene));
}

/* A dye is the density times what the smoke's colour lacks of red, green or blue. */
static inline bool scalar_is_dye(const Scene *scene, int index) {
    return scene->scalars.dyes > 0 && index >= scene->scalars.dyes;
}

static inline bool scalar_is_flame(const Scene *scene, int index) {
    return scene_burns(scene) && index == scene->scalars.flame;
}

static inline bool scene_carries(const Scene *scene, WispField field) {
    return scalar_of_field(field) >= 0 && !scalar_is_flame(scene, scalar_of_field(field));
}

static inline bool scalar_is_fuel(const Scene *scene, int index) {
    return scene->scalars.fuel > 0 && index == scene->scalars.fuel;
}

/* Whether the grid of the detail carries it. */
static inline bool scalar_has_detail(const Scene *scene, int index) {
    return index == WISP_DENSITY || scalar_is_fuel(scene, index) || scalar_is_dye(scene, index);
}

static inline bool emitter_adds(const Emitter *emitter, int index) {
    return quantity_is_nonzero(emitter->release[index]) ||
           (index == WISP_DENSITY && quantity_is_nonzero(emitter->rate));
}

static inline bool quantity_differs(Quantity q, double value) {
    return q.formula || fabs(q.value - value) > 0;
}

/* Whether its start, an emitter or a surface takes this scalar from its ambient value. */
static inline bool scene_supplies_scalar(const Scene *scene, int index) {
    if (index >= BUILT_IN_SCALARS + scene->scalars.keyed)
        return false;
    const double ambient = scene_ambient(scene, index);
    bool sets = quantity_differs(scene->initial.scalar[index], ambient) ||
                scene->initial.stored_scalar[index] || scene_walls_give(scene, index) ||
                (index == WISP_DENSITY && scene->model == MODEL_SCHROEDINGER);
    for (int n = 0; n < scene->emitters.count; n++)
        sets |= quantity_differs(scene_emitter(scene, n)->scalar[index], ambient) ||
                emitter_adds(scene_emitter(scene, n), index);
    FOR_SCENE_SIDES (side, scene)
        FOR_PARTS_OF_SIDE (part, scene_side(scene, side))
            sets |=
                quantity_differs(side_part(scene_side(scene, side), part)->scalar[index], ambient);
    return sets;
}

/* Whether this scalar is carried from the start. */
static inline bool scene_sets_scalar(const Scene *scene, int index) {
    if (scene->is_detail && !scalar_has_detail(scene, index))
        return false;
    if (scalar_is_dye(scene, index) ||
        (scene_burns(scene) && (index < BUILT_IN_SCALARS || scalar_is_fuel(scene, index))))
        return true;
    return scene_supplies_scalar(scene, index);
}

static inline bool scene_diffuses_scalar(const Scene *scene, int index) {
    return !scalar_is_flame(scene, index) &&
           (scene->fluid.diffusivity[index] > 0 || scene_is_turbulent(scene) ||
            scene_walls_give(scene, index));
}

static inline bool scene_diffuses_scalars(const Scene *scene) {
    bool any = false;
    FOR_SCENE_SCALARS (n, scene)
        any |= scene_diffuses_scalar(scene, n);
    return any;
}

/* Budgets take time, so a scene gets them only if it asks, or has what they are wanted for. */
static inline bool scene_keeps_budgets(const Scene *scene) {
    if (scene->output.budgets != SCENE_UNSET)
        return scene->output.budgets;
    bool keeps = scene->scalars.keyed > 0;
    FOR_SCENE_SCALARS (n, scene) {
        keeps |= scene_walls_give(scene, n) || scene_ambient(scene, n) != 0;
        for (int k = 0; k < scene->emitters.count; k++)
            keeps |= quantity_is_nonzero(scene_emitter(scene, k)->release[n]);
    }
    FOR_SCENE_SIDES (side, scene)
        keeps |= scene_is_turbulent(scene) && side_is_heated(scene_side(scene, side));
    return keeps || scene_patch_count(scene) > 0;
}

#endif
