/* The units of the diagnostics that have no `units` attribute in some files of format 1. */
#ifndef WISP_IO_FRAMES_SERIES_UNITS_H
#define WISP_IO_FRAMES_SERIES_UNITS_H

/* `name` is a path below /diagnostics. Returns "" for one that it does not know. */
const char *series_usual_units(const char *name, int dimensions);

#endif
