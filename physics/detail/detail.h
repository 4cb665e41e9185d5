/* Detail: the smoke, its dyes and the fuel once more, on a finer grid. They have the same emitters,
 * and burn where the flow's temperature says. Nothing acts back on the flow. */
#ifndef WISP_PHYSICS_DETAIL_DETAIL_H
#define WISP_PHYSICS_DETAIL_DETAIL_H

#include "physics/detail/eddies.h"

/* It may not move. */
typedef struct {
    Flow *coarse;
    Scene scene; /* with the finer grid; all that it points to is the original's */
    Flow fine;
    Eddies eddies;
    double time; /* at the end of its last step */
    bool sweeps_backward;
} Detail;

/* For a flow at t = 0. It is NULL if the scene has none, and is freed with the flow's pool. */
Detail *detail_create(Flow *coarse);
double detail_storage(const Scene *scene, const WispGrid *grid); /* in Reals */

/* After the flow's own step, or after it has taken up a new scene. */
void detail_step(Detail *detail, double t, double dt, double speed);
void detail_adopt_scene(Detail *detail, bool has_new_emitters, double t);

/* Around a program's writing of one of the flow's scalars. The cells that it changes lose their
 * detail. */
void detail_before_write(Detail *detail, int index);
void detail_after_write(Detail *detail, int index);

/* As flow_read and flow_show. A field that has no detail is interpolated. */
void detail_read(Detail *detail, WispField field, Real *to);
void detail_show(Detail *detail, WispField field, const DisplayOutput *to, WispSpan *span);

void detail_serialize(Detail *detail, Serializer *s);

#endif
