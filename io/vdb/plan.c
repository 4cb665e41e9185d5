#include "io/vdb/plan.h"

#include <string.h>

#include "base/black_body.h"
#include "base/text.h"

static const double LARGEST_HALF = 65504;

static uint64_t bit(int field) {
    return (uint64_t)1 << field;
}

static uint64_t dyes_of(const VdbPlan *plan) {
    return plan->first_dye ? 7 * bit(plan->first_dye) : 0;
}

/* Blender looks for `velocity` and `color`, and Houdini for `vel` and `Cd`. */
static VdbField describe(const Scene *scene, WispField field) {
    VdbField f = {.field = field, .name = "color", .unit = "1", .alias = "Cd", .background = 1};
    if (field == VDB_COLOR)
        return f;
    f.alias = field == WISP_VELOCITY ? "vel" : NULL;
    f.background = (float)scene_field_ambient(scene, field);
    if (field == WISP_TEMPERATURE && (scene_burns(scene) || scene->view.smoke.glow > 0))
        f.kelvin_per_unit = view_kelvin_per_unit(&scene->view);
    text_format(f.name, sizeof f.name, "%s", scene_field_name(scene, field));
    text_format(f.unit, sizeof f.unit, "%s", scene_field_unit(scene, field));
    return f;
}

static bool is_taken(const VdbPlan *plan, const char *name) {
    bool taken = false;
    FOR_FIELDS_IN (field, plan->offered)
        taken |= strcmp(plan->grids[field].name, name) == 0;
    return taken;
}

void vdb_plan_start(VdbPlan *plan, const Scene *scene, uint64_t available) {
    *plan = (VdbPlan){.grid = scene_output_grid(scene),
                      .fps = scene->time.fps,
                      .flame = scene->view.flame_channel,
                      .first_dye =
                          scene->scalars.dyes > 0 ? (int)field_of_scalar(scene->scalars.dyes) : 0};
    FOR_FIELDS_IN (field, available)
        plan->offered |= scene_has_field(scene, field) ? bit(field) : 0;
    const uint64_t mixed = dyes_of(plan) | bit(WISP_DENSITY);
    if (plan->first_dye && (plan->offered & mixed) == mixed)
        plan->offered |= bit(VDB_COLOR);
    FOR_FIELDS_IN (field, plan->offered)
        plan->grids[field] = describe(scene, field);
    FOR_FIELDS_IN (field, plan->offered)
        if (plan->grids[field].alias && is_taken(plan, plan->grids[field].alias))
            plan->grids[field].alias = NULL;
    const uint64_t named = scene->output.fields >> WISP_NAMED_SCALAR << WISP_NAMED_SCALAR;
    plan->written =
        plan->offered & (bit(WISP_DENSITY) | bit(WISP_TEMPERATURE) | bit(WISP_VELOCITY) |
                         bit(VDB_COLOR) | bit(plan->flame) | (named & ~dyes_of(plan)));
    vdb_plan_choose(plan, NULL, (double)NAN, false, false, &(WispError){0});
}

static bool add_grid(VdbPlan *plan, const char *name, size_t length, WispError *error) {
    char offered[FIELD_NUMBERS * 42] = "";
    FOR_FIELDS_IN (field, plan->offered) {
        const VdbField *f = &plan->grids[field];
        if (text_is_word(name, length, f->name) ||
            (f->alias && strlen(f->alias) == length && !strncmp(name, f->alias, length))) {
            plan->written |= bit(field);
            return true;
        }
        text_append(offered, sizeof offered, "%s%s", *offered ? ", " : "", f->name);
    }
    return error_set(error, WISP_BAD_INPUT,
                     "there is no grid '%.*s' for the OpenVDB files; there are %s", (int)length,
                     name, offered);
}

static uint64_t clipping_fields(const VdbPlan *plan) {
    return isnan(plan->clip) ? 0 : plan->offered & (bit(WISP_DENSITY) | bit(plan->flame));
}

bool vdb_plan_choose(VdbPlan *plan, const char *names, double clip, bool is_half, bool is_z_up,
                     WispError *error) {
    plan->written = names ? 0 : plan->written;
    for (const char *name = names; name; name = strchr(name, ',')) {
        name += strspn(name, ", ");
        if (!add_grid(plan, name, strcspn(name, ","), error))
            return false;
    }
    plan->clip = clip;
    plan->needed = plan->written | clipping_fields(plan) |
                   (plan->written & bit(VDB_COLOR) ? dyes_of(plan) | bit(WISP_DENSITY) : 0);
    FOR_FIELDS_IN (field, plan->offered) {
        plan->grids[field].is_half = is_half;
        plan->grids[field].is_z_up = is_z_up;
    }
    if (!plan->written)
        return error_set(error, WISP_BAD_INPUT,
                         "the frames hold none of the usual grids; name some with --fields");
    return isnan(clip) || clipping_fields(plan) ||
           error_set(error, WISP_BAD_INPUT,
                     "the frames hold no density and no flame, so there is nothing to clip to");
}

typedef struct {
    void *const *fields;
    bool is_double;
} Values;

static double get(Values v, int field, int64_t n) {
    return v.is_double ? ((double *)v.fields[field])[n] : (double)((float *)v.fields[field])[n];
}

static void put(Values v, int field, int64_t n, double value) {
    if (v.is_double)
        ((double *)v.fields[field])[n] = value;
    else
        ((float *)v.fields[field])[n] = (float)value;
}

/* As the renderer takes the dyes. A cell with no smoke has no colour. */
static void find_color(const VdbPlan *plan, Values v, int64_t cell) {
    const double density = get(v, WISP_DENSITY, cell);
    for (int c = 0; c < 3; c++) {
        const double lacking = get(v, plan->first_dye + c, cell) / density;
        put(v, VDB_COLOR, 3 * cell + c,
            density > 0 ? pow(fmin(fmax(1 - lacking, 0), 1), 2.2) : (double)NAN);
    }
}

static bool is_kept(const VdbPlan *plan, Values v, int64_t cell) {
    const uint64_t fields = clipping_fields(plan);
    return !fields ||
           (fields & bit(WISP_DENSITY) &&
            get(v, WISP_DENSITY, cell) - (double)plan->grids[WISP_DENSITY].background >
                plan->clip) ||
           (plan->flame && fields & bit(plan->flame) && get(v, plan->flame, cell) > plan->clip);
}

static bool check_range(const VdbField *f, Values v, int64_t cells, WispError *error) {
    double largest = fabs((double)f->background);
    for (int64_t n = 0; n < cells * vdb_components(f); n++)
        largest = fmax(largest, fabs(get(v, f->field, n)));
    return largest <= LARGEST_HALF ||
           error_set(error, WISP_BAD_INPUT,
                     "%s reaches %g, and a half float only 65504; leave --vdb-half out", f->name,
                     largest);
}

bool vdb_plan_apply(const VdbPlan *plan, void *const values[FIELD_NUMBERS], int64_t cells,
                    WispPrecision precision, WispError *error) {
    const Values v = {values, precision == WISP_F64};
    for (int64_t cell = 0; plan->written & bit(VDB_COLOR) && cell < cells; cell++)
        find_color(plan, v, cell);
    for (int64_t cell = 0; !isnan(plan->clip) && cell < cells; cell++)
        for (uint64_t left = is_kept(plan, v, cell) ? 0 : plan->written; left; left &= left - 1) {
            const VdbField *f = &plan->grids[__builtin_ctzll(left)];
            for (int c = 0; c < vdb_components(f); c++)
                put(v, f->field, cell * vdb_components(f) + c, (double)NAN);
        }
    FOR_FIELDS_IN (field, plan->written)
        if (plan->grids[field].is_half && !check_range(&plan->grids[field], v, cells, error))
            return false;
    return true;
}

void vdb_plan_fill(const VdbPlan *plan, void *const values[FIELD_NUMBERS], WispPrecision precision,
                   VdbFrame *frame) {
    frame->fps = plan->fps;
    frame->count = 0;
    FOR_FIELDS_IN (field, plan->written) {
        VdbField *f = &frame->fields[frame->count++];
        *f = plan->grids[field];
        f->grid = &plan->grid;
        f->precision = precision;
        f->values = values[field];
    }
}
