/* Which grids go into the OpenVDB files of a scene, and how their values follow from its fields. */
#ifndef WISP_IO_VDB_PLAN_H
#define WISP_IO_VDB_PLAN_H

#include "io/vdb/vdb.h"

/* Each set has a bit for each WispField, and for VDB_COLOR. */
typedef struct {
    uint64_t offered, written;
    uint64_t needed; /* those that are written, and those that these are made from */
    VdbField grids[FIELD_NUMBERS];
    WispGrid grid;
    double fps;
    int flame, first_dye; /* WispField, or 0 */
    double clip;          /* NaN for none */
} VdbPlan;

/* Starts a plan with the usual grids, of the fields that are `available`. */
void vdb_plan_start(VdbPlan *plan, const Scene *scene, uint64_t available);

/* `names` is a list with commas, or NULL to keep the grids. A `clip` of NaN clips nothing. */
bool vdb_plan_choose(VdbPlan *plan, const char *names, double clip, bool is_half, bool is_z_up,
                     WispError *error);

/* Takes `cells` cells of each field that is needed, and room for the colour. It computes the
 * colour, and marks the cells that are clipped. It fails if a half float cannot hold a value. */
bool vdb_plan_apply(const VdbPlan *plan, void *const values[FIELD_NUMBERS], int64_t cells,
                    WispPrecision precision, WispError *error);

/* Lists the grids in the frame, with those values. */
void vdb_plan_fill(const VdbPlan *plan, void *const values[FIELD_NUMBERS], WispPrecision precision,
                   VdbFrame *frame);

#endif
