/* What a scene measures, as a run's summary gives it for the last frame. */
#ifndef WISP_APP_CLI_SUMMARY_H
#define WISP_APP_CLI_SUMMARY_H

#include "app/api/wisp.h"

/* Prints lines of text, or adds to the open JSON object. Collective. */
bool summary_print(WispSimulation *simulation, bool is_json, WispError *error);

#endif
