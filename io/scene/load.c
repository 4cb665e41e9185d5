#include "io/scene/load.h"

#include "io/scene/bind.h"
#include "io/scene/check.h"
#include "io/scene/referenced_files.h"
#include "io/scene/shape_checks.h"

bool scene_load(Scene *scene, Document *document, Warnings *warnings, WispError *error) {
    Mistakes mistakes = {0};
    scene_bind(scene, document->root, warnings, &mistakes);
    if (!mistakes_are_enough(&mistakes))
        scene_check(scene, document->root, warnings, &mistakes);
    if (!mistakes_are_enough(&mistakes))
        scene_read_files(scene, document->root, warnings, &mistakes);
    if (!mistakes_report(&mistakes, error))
        return false;
    scene_warn_of_reach(scene, document->root, warnings);
    return true;
}
