/* Changes the scene of a window: by a slider, or because its file was saved. The scene is the file,
 * then the flags, then the real-time fit, and then the sliders' edits. */
#ifndef WISP_APP_CLI_VIEW_TUNING_H
#define WISP_APP_CLI_VIEW_TUNING_H

#include "app/cli/view/realtime.h"
#include "app/cli/view/source.h"
#include "render/ui/sliders.h"
#include "render/volume/view_settings.h"

typedef struct {
    WispNumber number;
    double replaced; /* the file's own value */
} Edit;

typedef struct {
    Source *source;
    bool is_fitted_again; /* a restarted scene with no resolution gets one that runs in real time */
    RealtimeFit fit;
    char *file_yaml, *fitted_yaml; /* resolved, before and after the fit */
    int edit_count;
    Edit edits[MAX_SLIDERS];
} Tuning;

/* Takes the job's scene as the file's, and if it `fits`, replaces it by one that runs in real time.
 * Set `source` first, and call tuning_close even if this fails. */
bool tuning_open(Tuning *t, bool fits, WispError *error);
void tuning_close(Tuning *t);

/* The numbers of the present scene, with the view's filled in. */
void tuning_list(const Tuning *t, SceneNumbers *numbers);

/* After an error nothing has changed. */
typedef enum { TUNED_NOTHING, TUNED_LIVE, TUNED_BY_RESTART } TuningResult;

/* Saving an unchanged file in RUN_OK restarts the simulation, which rereads its meshes. */
typedef enum { RUN_OK, RUN_AFTER_FAILED_RELOAD, RUN_FAILED } RunState;

/* The simulation goes on if it allows the change, and else restarts. A reload keeps each edit whose
 * number the file has left as it was. */
TuningResult tuning_set(Tuning *t, const WispNumber *numbers, int count, RunState state,
                        WispError *error);
TuningResult tuning_reload(Tuning *t, RunState state, WispError *error);

/* Saves the scene with its edits and without the fit, as the first of wisp-0001.yaml,
 * wisp-0002.yaml … that is not there yet. It prints the edits to `out`. */
bool tuning_save(const Tuning *t, const ViewChanges *view, ShortText *name, FILE *out,
                 WispError *error);

#endif
