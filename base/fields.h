/* The names, units and sizes of the fields in a frame, and the names of phases and precisions. */
#ifndef WISP_BASE_FIELDS_H
#define WISP_BASE_FIELDS_H

#include "base/types.h"

extern const char *const field_names[WISP_FIELD_COUNT + 1]; /* ends in NULL */
extern const char *const field_units[WISP_FIELD_COUNT];

extern const char *const phase_names[WISP_PHASE_COUNT];

/* Vectors have three components in 2D too. */
int field_components(WispField field);
/* The number of values in the field: cells times components. */
int64_t field_count(const WispGrid *grid, WispField field);

const char *precision_name(WispPrecision precision);
int precision_bytes(WispPrecision precision);

#endif
