/* The calls of wisp.h that change a running simulation's scene. Each loads the scene anew with its
 * settings, so a value means the same, and is checked alike, as in a file. */
#include <string.h>

#include "app/api/arguments.h"
#include "app/api/collective.h"
#include "app/api/objects.h"
#include "io/checkpoint/scene_changes.h"

const WispScene *wisp_simulation_scene(const WispSimulation *simulation) {
    return !simulation ? NULL : simulation->steered ? simulation->steered : simulation->scene;
}

bool simulation_take_scene(WispSimulation *simulation, WispScene *scene, bool has_new_emitters,
                           WispError *error) {
    if (!simulation->engine->module->simulation_set_scene(simulation->s, &scene->data,
                                                          has_new_emitters, error)) {
        if (simulation->refused) /* it had failed before, and has not looked at this one */
            wisp_scene_free(scene);
        else
            simulation->refused = scene;
        return false;
    }
    wisp_scene_free(simulation->steered);
    simulation->steered = scene;
    return true;
}

/* Each side is written out by now, so `all` would change none. */
static bool check_keys(const WispSetting *settings, int count, WispError *error) {
    static const char all[] = "domain.boundary.all";
    if (count > 0 && !check_not_null("wisp_simulation_set", "settings", settings, error))
        return false;
    for (int n = 0; n < count; n++)
        if (text_is_word(settings[n].key, strnlen(settings[n].key, strlen(all)), all))
            return error_set(error, WISP_BAD_INPUT,
                             "%s cannot change in a running scene; set each side by its name",
                             settings[n].key);
    return true;
}

static bool replace_scene(WispSimulation *simulation, const char *yaml, const WispSetting *settings,
                          int count, WispError *error) {
    const WispScene *old = wisp_simulation_scene(simulation);
    WispScene *scene =
        check_keys(settings, count, error)
            ? wisp_scene_parse(yaml, strlen(yaml), "the running scene", settings, count, error)
            : NULL;
    bool has_new_emitters = false;
    const bool ok = scene && scene_may_replace((SceneText){&old->data, old->info.yaml},
                                               (SceneText){&scene->data, scene->info.yaml},
                                               wisp_simulation_progress(simulation).time,
                                               &has_new_emitters, error);
    yaml = ok ? scene->info.yaml : "";
    if (all_ranks_alike(simulation->engine->communicator, ok, "what is set", yaml, strlen(yaml),
                        error) &&
        ok)
        return simulation_take_scene(simulation, scene, has_new_emitters, error);
    wisp_scene_free(scene);
    return false;
}

bool wisp_simulation_set(WispSimulation *simulation, const WispSetting *settings, int count,
                         WispError *error) {
    return NOT_NULL(simulation, error) &&
           replace_scene(simulation, wisp_simulation_scene(simulation)->info.yaml, settings, count,
                         error);
}

bool wisp_simulation_set_scene(WispSimulation *simulation, const WispScene *scene,
                               WispError *error) {
    return NOT_NULL(simulation, error) && NOT_NULL(scene, error) &&
           replace_scene(simulation, scene->info.yaml, NULL, 0, error);
}

/* The formula's rate of change is taken just around a time. So the ramp reaches a little past both
 * of its ends, and the wall still moves as the frame ends. */
static void append_ramp(char *text, size_t size, double from, double to, const double times[2],
                        double fps) {
    const double margin = 2e-4 / fps;
    text_append(text, size, "\"t < %s ? %s : t < %s ? %s + (%s)*(t - %s) : %s\"",
                text_of_number(times[0] - margin).text, text_of_number(from).text,
                text_of_number(times[1] + margin).text, text_of_number(from).text,
                text_of_number((to - from) / (times[1] - times[0])).text,
                text_of_number(times[0]).text, text_of_number(to).text);
}

static bool check_move(const WispScene *scene, const char *name, const double offset[3],
                       const double *degrees, WispError *error) {
    const int index = wisp_scene_find_obstacle(scene, name);
    if (index < 0) {
        Suggestion guess = {.word = name};
        for (int n = 0; n < scene->info.obstacles; n++)
            suggestion_consider(&guess, wisp_scene_obstacle_name(scene, n));
        return error_set(error, WISP_BAD_INPUT, "there is no obstacle '%.200s'%s", name,
                         suggestion_hint(&guess).text);
    }
    if (scene_obstacle(&scene->data, index)->shape.is_free)
        return error_set(error, WISP_BAD_INPUT, "obstacle '%s' is free, so only the flow moves it",
                         name);
    bool is_finite = !degrees || isfinite(*degrees);
    for (int axis = 0; offset && axis < scene->info.grid.dimensions; axis++)
        is_finite &= isfinite(offset[axis]) != 0;
    return is_finite ||
           error_set(error, WISP_BAD_INPUT, "the place to which '%s' moves is not finite", name);
}

bool wisp_simulation_move(WispSimulation *simulation, const char *obstacle, const double offset[3],
                          const double *degrees, WispError *error) {
    if (!NOT_NULL(simulation, error))
        return false;
    const WispScene *scene = wisp_simulation_scene(simulation);
    const bool ok =
        NOT_NULL(obstacle, error) && check_move(scene, obstacle, offset, degrees, error);
    if (!all_ranks_ok(simulation->engine->communicator, ok, error) || !ok)
        return false;
    const int index = wisp_scene_find_obstacle(scene, obstacle);
    const Shape *shape = &scene_obstacle(&scene->data, index)->shape;
    const WispProgress now = wisp_simulation_progress(simulation);
    const double times[2] = {now.time, scene_frame_time(&scene->data, now.frame + 1)},
                 fps = scene->info.fps;
    ShortText keys[2];
    char values[2][1024] = {"[", ""};
    text_format(keys[0].text, sizeof keys[0].text, "obstacles.%d.offset", index);
    text_format(keys[1].text, sizeof keys[1].text, "obstacles.%d.rotate.degrees", index);
    for (int axis = 0; offset && axis < scene->info.grid.dimensions; axis++) {
        append_ramp(values[0], sizeof values[0],
                    quantity_of_time(quantity_along(&shape->offset, axis), now.time), offset[axis],
                    times, fps);
        text_append(values[0], sizeof values[0],
                    axis + 1 < scene->info.grid.dimensions ? ", " : "]");
    }
    if (degrees)
        append_ramp(values[1], sizeof values[1], quantity_of_time(shape->rotate.degrees, now.time),
                    *degrees, times, fps);
    const WispSetting settings[] = {{keys[0].text, values[0], NULL},
                                    {keys[1].text, values[1], NULL}};
    return wisp_simulation_set(simulation, settings + !offset, !!offset + !!degrees, error);
}
