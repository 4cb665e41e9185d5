#include "app/cli/bench/memory_traffic.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/fields.h"
#include "base/text.h"

/* Whether a line of the resolved scene, as "fluid.buoyancy.density: 2", matches a shell pattern.
 * That YAML has a key a line and two spaces a level; the items of a list add nothing to a path. */
static bool scene_matches(const WispSceneInfo *scene, const char *pattern) {
    enum { LEVELS = 16 };
    char path[512] = "";
    size_t ends[LEVELS + 1] = {0}; /* of the path above each level */
    for (const char *line = scene->yaml; *line; line += strspn(line, "\n")) {
        const size_t indent = strspn(line, " -"), length = strcspn(line, "\n");
        const size_t level = indent / 2 < LEVELS ? indent / 2 : LEVELS - 1;
        path[ends[level]] = 0;
        text_append(path, sizeof path, "%s%.*s", level ? "." : "", (int)(length - indent),
                    line + indent);
        if (fnmatch(pattern, path, FNM_EXTMATCH) == 0)
            return true;
        for (size_t below = level + 1; below <= LEVELS; below++)
            ends[below] = strcspn(path, ":");
        line += length;
    }
    return false;
}

/* The end of a pattern for a number or a formula that is not zero. */
#define NONZERO ": !(?(-)0)"

static const char *unmodelled(const WispSceneInfo *scene, const WispProgress *progress) {
    if (progress->steps == 0)
        return "a run of no steps";
    if (strcmp(scene->model, "smoke") != 0)
        return "Schrödinger's smoke";
    if (scene_matches(scene, "solver.advection: conservative"))
        return "conservative advection";
    if (scene_matches(scene, "fluid.@(viscosity|diffusivity.*)" NONZERO))
        return "viscosity or diffusion";
    if (scene_matches(scene, "fluid.force: !(0|\\[0, 0?(, 0)])"))
        return "a uniform force";
    if (scene_matches(scene, "initial.file: *"))
        return "a start from a file";
    if (scene->obstacles_move)
        return "moving obstacles";
    return scene->particles > 0 ? "particles" : NULL;
}

/* A scalar is advected only if something in the scene sets it. */
static bool carries(const WispSceneInfo *scene, WispField scalar) {
    ShortText pattern;
    text_format(pattern.text, sizeof pattern.text, "@(initial|emitters|domain.*).%s" NONZERO,
                field_names[scalar]);
    return scene_matches(scene, pattern.text) ||
           (scalar == WISP_DENSITY && scene_matches(scene, "emitters.rate" NONZERO));
}

static bool is_buoyant(const WispSceneInfo *scene, WispField scalar) {
    ShortText pattern;
    text_format(pattern.text, sizeof pattern.text, "fluid.buoyancy.%s" NONZERO,
                field_names[scalar]);
    return carries(scene, scalar) && scene_matches(scene, pattern.text);
}

/* The functions below count the whole fields that a phase reads and writes. */

/* The scalars are left out, since their sweeps cover only the cells that they have reached. */
static int advect_fields(const WispSceneInfo *scene, int buoyant) {
    const int extrapolate = 3; /* u, previous → advecting */
    const int halfway = 3;     /* u, p → u + a/2 */
    const int trace = 2;       /* that → guess */
    const int correct = 4;     /* u, u + a/2, guess → new */
    return scene->grid.dimensions * (extrapolate + halfway + trace + correct) + buoyant;
}

/* Vorticity confinement computes ω from u, and then reads ω in the sweep that updates u. */
static int force_fields(const WispSceneInfo *scene) {
    const int d = scene->grid.dimensions, curl = d == 3 ? 3 : 1;
    return scene_matches(scene, "fluid.vorticity" NONZERO) ? d + 2 * curl + 2 * d : 0;
}

/* With obstacles or fans, each sweep that applies the Laplacian or the gradient also reads the face
 * weights. */
static double project_fields(const WispSceneInfo *scene, double iterations) {
    const int d = scene->grid.dimensions,
              weights = scene->obstacles > 0 || scene_matches(scene, "emitters.velocity:*") ? d : 0;
    const int residual = d + 2 + weights;     /* u, p → r */
    const int gradient = 2 * d + 1 + weights; /* u, p → u */
    const int down = 2 + 2 + 2 * weights;    /* r → z, smoothed twice from 0; the residual of z */
    const int up = 3 + 3 + 2 * weights;      /* r, z → z, twice */
    const int cg = 4 + 6 + weights;          /* z, s → s, q; then p, r, s, q → p, r */
    const double coarse = 1 / (exp2(d) - 1); /* the cells of all coarser levels / the finest's */
    const double cycle = (down + up) * (1 + coarse) + 2 * coarse; /* with the two transfers */
    return residual + iterations * (cycle + cg) + gradient;
}

MemoryTraffic memory_traffic_of_step(const WispSceneInfo *scene, WispPrecision precision,
                                     const WispProgress *progress) {
    MemoryTraffic traffic = {.unmodelled = unmodelled(scene, progress)};
    const double steps = fmax((double)progress->steps, 1);
    const int d = scene->grid.dimensions;
    const int buoyant = is_buoyant(scene, WISP_DENSITY) + is_buoyant(scene, WISP_TEMPERATURE);
    const double fields[WISP_PHASE_COUNT] = {
        [WISP_PHASE_ADVECT] = advect_fields(scene, buoyant),
        [WISP_PHASE_FORCES] = force_fields(scene),
        [WISP_PHASE_PROJECT] = project_fields(scene, (double)progress->pressure_iterations / steps),
        [WISP_PHASE_MEASURE] = d};
    const double field_bytes =
        (double)field_count(&scene->grid, WISP_DENSITY) * precision_bytes(precision);
    for (int phase = 0; phase < WISP_PHASE_COUNT; phase++)
        traffic.bytes[phase] = traffic.unmodelled ? (double)NAN : fields[phase] * field_bytes;
    return traffic;
}
