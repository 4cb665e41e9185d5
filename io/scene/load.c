#include "io/scene_load.h"

#include "io/scene_bind.h"
#include "io/scene_check.h"
#include "io/scene_files.h"
#include "io/scene_reach.h"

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
