#include "io/scene/initial_frame.h"

#include <stdlib.h>
#include <string.h>

#include "base/fields.h"
#include "io/frames/stored_frame.h"
#include "io/scene/memory.h"

typedef struct InitialFrame InitialFrame;

/* A formula that interpolates one component of a stored field. */
typedef struct {
    Formula formula;
    const InitialFrame *start;
    WispField field;
    int component;
} Sampler;

struct InitialFrame {
    StoredFrame *stored;
    StoredFrameInfo frame;
    bool periodic[3];
    Place place;
    Sampler samplers[FIELD_NUMBERS][3];
};

static void initial_frame_free(void *start) {
    stored_frame_close(((InitialFrame *)start)->stored);
    free(start);
}

/* The two cells whose centres bracket a coordinate, and the interpolation weight of the second. */
typedef struct {
    int64_t cell[2];
    double share;
} Span;

static Span span_at(const InitialFrame *start, int axis, double x) {
    const WispGrid *grid = &start->frame.contents.grid;
    const int64_t n = grid->cells[axis];
    double u = (x - grid->origin[axis]) / grid->spacing - 0.5;
    if (fabs(u - round(u)) < 1e-9) /* snap to a centre that round-off missed */
        u = round(u);
    if (start->periodic[axis])
        u -= (double)n * floor(u / (double)n);
    u = fmin(fmax(u, 0), (double)(n - !start->periodic[axis]));
    const int64_t below = (int64_t)u;
    return (Span){{below % n, (below + 1) % n}, u - (double)below};
}

static double sample(const Formula *self, const double x[3], double t) {
    (void)t;
    const Sampler *s = (const Sampler *)self;
    const Span spans[] = {span_at(s->start, 0, x[0]), span_at(s->start, 1, x[1]),
                          span_at(s->start, 2, x[2])};
    const int64_t ends[2][3] = {{spans[0].cell[0], spans[1].cell[0], spans[2].cell[0]},
                                {spans[0].cell[1], spans[1].cell[1], spans[2].cell[1]}};
    double values[8], sum = 0;
    stored_frame_corners(s->start->stored, s->field, s->component, ends, values);
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        for (int axis = 2; axis >= 0; axis--)
            weight *= corner >> axis & 1 ? spans[axis].share : 1 - spans[axis].share;
        sum += weight * values[corner];
    }
    return sum;
}

/* The file numbers the named scalars in its own way. Returns −1 if it lacks the field. */
static int stored_field(const InitialFrame *start, const char *name) {
    FOR_FIELDS_IN (field, start->frame.contents.fields)
        if (strcmp(start->frame.contents.names[field], name) == 0)
            return (int)field;
    return -1;
}

static void set_up_samplers(Scene *scene, InitialFrame *start, WispField field, WispField source) {
    const bool vector = field == WISP_VELOCITY;
    const Formula **stored = vector ? scene->initial.stored_velocity
                                    : &scene->initial.stored_scalar[scalar_of_field(field)];
    for (int n = 0; n < (vector ? scene->grid.dimensions : 1); n++) {
        Sampler *s = &start->samplers[field][n];
        *s = (Sampler){
            {sample, true, false, scene->initial.file, start->place.text, NULL}, start, source, n};
        stored[n] = &s->formula;
    }
}

static bool use_stored_fields(Scene *scene, InitialFrame *start, const Node *initial,
                              Warnings *warnings, ErrorList *errors) {
    const Node *file = node_child(initial, "file");
    if (!start->frame.contents.fields)
        return node_fail(file, errors, "%s has no density, temperature or velocity to start from",
                         file->text);
    for (WispField field = 0; (int)field < WISP_NAMED_SCALAR + scene->scalars.named; field++) {
        const int scalar = scalar_of_field(field);
        if ((scalar < 0 && field != WISP_VELOCITY) || scalar_is_flame(scene, scalar))
            continue;
        const char *name = scene_field_name(scene, field);
        const int source = stored_field(start, name);
        if (source < 0) {
            node_warn(file, warnings, "%s has no %s, so that starts from initial.%s", file->text,
                      name, name);
            continue;
        }
        set_up_samplers(scene, start, field, (WispField)source);
        if (scalar >= 0 &&
            quantity_differs(scene->initial.scalar[scalar], scene_ambient(scene, scalar)))
            node_warn(node_nearest(initial, name), warnings,
                      "this %s does nothing, since that of %s replaces it", name, file->text);
    }
    return true;
}

bool scene_read_initial_frame(Scene *scene, const Node *initial, const char *path,
                              Warnings *warnings, ErrorList *errors) {
    const Node *file = node_child(initial, "file");
    WispError *failure = &errors->failure;
    InitialFrame *start =
        scene_own(scene, error_calloc(failure, 1, sizeof *start), initial_frame_free, failure);
    if (!start)
        return false;
    start->place = node_place(file);
    WispError cause = {0};
    if (!(start->stored = stored_frame_open(path, scene->initial.frame, &start->frame, &cause)))
        return node_forward_error(file, errors, &cause);
    if (start->frame.contents.grid.dimensions != scene->grid.dimensions)
        return node_fail(file, errors, "%s is from a %dD run, and this scene is %dD", path,
                         start->frame.contents.grid.dimensions, scene->grid.dimensions);
    scene->initial.frame = (int)start->frame.number; /* pin −1, since the file may still grow */
    for (int axis = 0; axis < 3; axis++)
        start->periodic[axis] = scene->domain.sides[axis][0].type == SIDE_PERIODIC;
    return use_stored_fields(scene, start, initial, warnings, errors);
}
