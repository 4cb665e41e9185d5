#include "app/picture/module.h"

#include <pthread.h>

#include "render/compositor.h"
#include "render/export/offscreen.h"
#include "render/volume/view_settings.h"

/* All contexts share one EGL display, which closing any of them ends. */
static bool draw(const Snapshot *snapshot, const WispView *view, int width, int height,
                 unsigned char *rgb, WispError *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    Offscreen context;
    Compositor *c =
        offscreen_open(&context, error) ? compositor_open(&(WispNotes){""}, error) : NULL;
    const bool ok =
        c && compositor_check_size(width, height, error) &&
        volume_textures_check_grid(&snapshot->contents.grid, volume_textures_max_cells(), error) &&
        renderer_load(&c->renderer, snapshot, view, error) &&
        compositor_capture(c, view, width, height, PIXELS_RGB, rgb, error);
    compositor_close(c);
    offscreen_close(&context);
    pthread_mutex_unlock(&lock);
    return ok;
}

__attribute__((visibility("default"))) const PictureModule wisp_picture = {
    PICTURE_MODULE_VERSION, view_settings_resolve, view_settings_parts, draw};
