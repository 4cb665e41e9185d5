#include "physics/bodies/contacts.h"

#include "physics/bodies/contacts_kernels.h"

enum { SIDES = 6, NEAR_CELLS = 6, MAX_CONTACTS = 256, MAX_ROUNDS = 8, SWEEPS = 40 };

/* One point at which a body may not go on. The rows give its speed away from the other. */
typedef struct {
    FreeBody *bodies[2]; /* the second is NULL unless it is free */
    double rows[2][TWIST];
    double least_step, least_speed; /* that the rows must give */
    double push, impulse;           /* found so far, for those two */
} Contact;

typedef struct {
    const Domain *d;
    const Obstacles *o;
    FreeBodies *all;
    double t;
    int count;
    Contact contacts[MAX_CONTACTS];
} Search;

static FreeBody *free_body_of(const Search *s, int obstacle) {
    FOR_FREE_BODIES (b, s->all)
        if (b->obstacle == obstacle)
            return b;
    return NULL;
}

static Images images_after_step(const Search *s, int obstacle) {
    const Body *body = &s->o->bodies[obstacle];
    const FreeBody *b = free_body_of(s, obstacle);
    const Pose pose = b ? pose_moved(body->state->pose, b->step) : (Pose){0};
    const GridShape now = b ? body_posed(s->d, body, body->rest, &pose) : body_at(s->d, body, s->t);
    return body_images(s->d, body, &now, NEAR_CELLS);
}

/* The least gap that has been found, with the two shapes between which it lies. */
typedef struct {
    Gap gap;
    GridShape body, other;
} Nearest;

static void measure(const Domain *d, const GapArgs *args, Box cells, Nearest *nearest) {
    cells = box_intersection(cells, grid_cells(&d->grid));
    Gap gap = gap_none();
    if (box_points(cells) > 0) {
        DOMAIN_REDUCE(d, d->result, contact_gap, cells, args);
        scalar_download(d->e, &gap, d->result, sizeof gap);
    }
    gap.width += 2 * SHAPE_GROWTH;
    if (gap.width < nearest->gap.width && domain_ok(d))
        *nearest = (Nearest){gap, args->body, args->other};
}

static void measure_side(const Domain *d, GapArgs args, Box cells, int side, Nearest *nearest) {
    const int axis = side / 2, end = side % 2;
    args.is_side = true;
    args.normal = vec3_scaled(vec3_unit(axis), end ? -1 : 1);
    args.offset = (Real)(-end * d->grid.n[axis]);
    if (axis < grid_dimensions(&d->grid) && !domain_is_periodic(d, axis))
        measure(
            d, &args,
            box_intersection(cells, domain_grow(d, domain_side_cells(d, axis, end), NEAR_CELLS)),
            nearest);
}

/* A target is a side, or SIDES plus an obstacle. */
static Nearest nearest_to(const Search *s, const FreeBody *b, int target) {
    const Domain *d = s->d;
    const Images own = images_after_step(s, b->obstacle);
    const Images others = target < SIDES ? (Images){0} : images_after_step(s, target - SIDES);
    Nearest nearest = {.gap = gap_none()};
    FOR_IMAGES (image, own) {
        GapArgs args = {d->grid, .body = *image};
        const Box cells = body_box(d, &s->o->bodies[b->obstacle], image, 2);
        if (target < SIDES)
            measure_side(d, args, cells, target, &nearest);
        FOR_IMAGES (other, others) {
            args.other = *other;
            measure(d, &args,
                    box_intersection(cells,
                                     body_box(d, &s->o->bodies[target - SIDES], other, NEAR_CELLS)),
                    &nearest);
        }
    }
    return nearest;
}

void contacts_find_overlaps(const Domain *d, const Obstacles *o, FreeBodies *all) {
    const Search s = {d, o, all, .t = 0};
    FOR_FREE_BODIES (b, all)
        for (int target = 0; target < SIDES + o->count; target++)
            b->is_through[target] =
                target == SIDES + b->obstacle || nearest_to(&s, b, target).gap.width < (Real)-0.5;
}

static void set_row(const Domain *d, double row[TWIST], const Gap *gap, const GridShape *shape,
                    int sign) {
    const Vec3 torque = vec3_cross(vec3_minus(gap->at, shape->place), gap->normal);
    for (int axis = 0; axis < 3; axis++) {
        row[axis] = sign * (double)vec3_along(gap->normal, axis);
        row[3 + axis] = sign * d->h * (double)vec3_along(torque, axis);
    }
}

static double *motion_of(FreeBody *b, bool is_speed) {
    return is_speed ? b->twist : b->step;
}

static double parting_of(const Contact *c, bool is_speed) {
    double sum = 0;
    for (int n = 0; n < 2 && c->bodies[n]; n++)
        sum += twist_dot(c->rows[n], motion_of(c->bodies[n], is_speed));
    return sum;
}

static Contact contact_of(const Search *s, FreeBody *b, int target, const Nearest *nearest) {
    Contact c = {.bodies = {b, target < SIDES ? NULL : free_body_of(s, target - SIDES)}};
    set_row(s->d, c.rows[0], &nearest->gap, &nearest->body, 1);
    set_row(s->d, c.rows[1], &nearest->gap, &nearest->other, -1);
    c.least_step = parting_of(&c, false) - s->d->h * (double)nearest->gap.width;
    if (target >= SIDES && !c.bodies[1])
        c.least_speed =
            (double)vec3_dot(nearest->gap.normal, shape_velocity(&nearest->other, nearest->gap.at));
    return c;
}

/* Whether the body does more than slide along it, as a piston would. */
static bool is_squeezed(const Domain *d, const Contact *c) {
    const double *v = c->bodies[0]->twist;
    const double size = pow(c->bodies[0]->moments.volume, 1.0 / grid_dimensions(&d->grid));
    return fabs(parting_of(c, true) - c->least_speed) + size * hypot(hypot(v[3], v[4]), v[5]) >
           hypot(hypot(v[0], v[1]), v[2]) / 10;
}

/* Returns whether it found any. */
static bool find_contacts(Search *s) {
    const int before = s->count;
    FOR_FREE_BODIES (b, s->all) {
        b->history.clearance = 2 * NEAR_CELLS;
        for (int target = 0; target < SIDES + s->o->count; target++) {
            if (b->is_through[target])
                continue;
            const Nearest nearest = nearest_to(s, b, target);
            b->history.clearance = fmin(b->history.clearance, (double)nearest.gap.width);
            if (nearest.gap.width > 1)
                continue;
            const Contact contact = contact_of(s, b, target, &nearest);
            b->squeezes |= is_squeezed(s->d, &contact);
            if (nearest.gap.width < (Real)-1e-4 && s->count < MAX_CONTACTS)
                s->contacts[s->count++] = contact;
        }
    }
    return s->count > before;
}

/* A contact can only push. A body that can hardly move away from it is left alone. */
static void relax(Contact *c, bool is_speed, double h) {
    double answers[2][TWIST] = {{0}}, yield = 0, most = 0;
    for (int n = 0; n < 2 && c->bodies[n]; n++) {
        const TwistMatrix *mobility = &c->bodies[n]->mobility;
        twist_add_product(answers[n], 1, mobility, c->rows[n]);
        yield += twist_dot(c->rows[n], answers[n]);
        for (int axis = 0; axis < 3; axis++)
            most += mobility->of[axis][axis] + h * h * mobility->of[3 + axis][3 + axis];
    }
    if (!(yield > 1e-3 * most))
        return;
    double *total = is_speed ? &c->impulse : &c->push;
    const double lack = (is_speed ? c->least_speed : c->least_step) - parting_of(c, is_speed);
    const double more = fmax(lack / yield, -*total);
    *total += more;
    for (int n = 0; n < 2 && c->bodies[n]; n++)
        for (int k = 0; k < TWIST; k++)
            motion_of(c->bodies[n], is_speed)[k] += more * answers[n][k];
}

/* Projected Gauss–Seidel. */
static void solve(Search *s, bool is_speed) {
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int n = 0; n < s->count; n++)
            relax(&s->contacts[n], is_speed, s->d->h);
}

/* Each round adds the deepest point of each pair, as at the next corner of a box. */
void contacts_resolve(const Domain *d, const Obstacles *o, FreeBodies *all, double t) {
    Search s = {d, o, all, .t = t};
    FOR_FREE_BODIES (b, all)
        b->squeezes = false;
    for (int round = 0; round < MAX_ROUNDS && find_contacts(&s); round++)
        solve(&s, false);
    solve(&s, true);
}
