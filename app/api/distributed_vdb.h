/* An OpenVDB file of fields of which each rank holds its blocks. Rank 0 writes it, and asks the
 * others for one small box after another. */
#ifndef WISP_APP_API_DISTRIBUTED_VDB_H
#define WISP_APP_API_DISTRIBUTED_VDB_H

#include "app/api/objects.h"
#include "io/vdb/plan.h"

/* Collective. The frame's fields have no values; they are the simulation's present ones. */
bool distributed_vdb_write(WispSimulation *simulation, const char *path, bool overwrite,
                           const VdbPlan *plan, VdbFrame frame, WispError *error);

#endif
