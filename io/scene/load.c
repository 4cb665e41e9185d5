#include "io/scene/load.h"

#include <string.h>

#include "io/scene/bind.h"
#include "io/scene/check.h"
#include "io/scene/no_effect.h"
#include "io/scene/referenced_files.h"
#include "io/scene/shape_checks.h"

bool scene_load(Scene *scene, Document *document, Warnings *warnings, WispError *error) {
    ErrorList errors = {0};
    scene_bind(scene, document->root, warnings, &errors);
    if (!error_list_should_stop(&errors))
        scene_check(scene, document->root, warnings, &errors);
    if (!error_list_should_stop(&errors))
        scene_read_files(scene, document->root, warnings, &errors);
    if (!error_list_report(&errors, error))
        return false;
    scene_warn_about_shapes(scene, document->root, warnings);
    warnings->no_effect_from = strlen(warnings->text);
    scene_warn_of_no_effect(scene, document->root, warnings);
    return true;
}
