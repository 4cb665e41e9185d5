/* The series under /diagnostics in a frame file, as plain data. */
#ifndef WISP_BASE_SERIES_H
#define WISP_BASE_SERIES_H

#include "base/types.h"

/* A series has a row of [points][components] values for each frame. */
typedef struct {
    const char *name;  /* its path below /diagnostics, such as "forces/wing" */
    const char *units; /* such as "m^2/s^2"; "1" for a pure number, and "" if unknown */
    int components;    /* 1, 3 for a vector or 4 for a quaternion */
    int64_t points;    /* 1, unless it is a line's */
    bool is_line;      /* its points are evenly spaced between `from` and `to`, with both ends */
    double from[3], to[3];
    bool is_damaged; /* it is too short, or of a wrong shape or type, and cannot be read */
} WispSeries;

typedef struct {
    const WispSeries *series; /* in the order of their names; "time" is among them */
    int count;
    int64_t rows; /* from frame 0 to the last complete record */
} WispSeriesList;

#endif
