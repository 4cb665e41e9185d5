/* A scene's sides and their patches. A side's number is 2·axis + end. Its parts are its patches,
 * counted from 0, and then the rest of it. */
#ifndef WISP_PHYSICS_SCENE_SIDES_H
#define WISP_PHYSICS_SCENE_SIDES_H

#include "physics/scene.h"

static inline int scene_side_count(const Scene *scene) {
    return scene->grid.dimensions == 2 ? 4 : 6;
}

#define FOR_SCENE_SIDES(side, scene) for (int side = 0; side < scene_side_count(scene); side++)
#define FOR_PARTS_OF_SIDE(part, side) for (int part = 0; part <= (side)->patches.count; part++)

static inline const Side *scene_side(const Scene *scene, int side) {
    return &scene->domain.sides[side / 2][side % 2];
}

static inline const Patch *side_patch(const Side *side, int index) {
    return (const Patch *)side->patches.items + index;
}

static inline const Side *side_part(const Side *side, int part) {
    return part < side->patches.count ? &side_patch(side, part)->side : side;
}

static inline bool side_has_type(const Side *side, int type) {
    bool has = false;
    FOR_PARTS_OF_SIDE (part, side)
        has |= side_part(side, part)->type == type;
    return has;
}

static inline bool scene_has_side(const Scene *scene, int type) {
    bool has = false;
    FOR_SCENE_SIDES (side, scene)
        has |= side_has_type(scene_side(scene, side), type);
    return has;
}

/* The type that the pressure equation sees: open if any part is, and else an inflow if any is. */
static inline int side_overall_type(const Side *side) {
    return side_has_type(side, SIDE_OPEN)     ? SIDE_OPEN
           : side_has_type(side, SIDE_INFLOW) ? SIDE_INFLOW
                                              : side->type;
}

static inline bool side_is_partly_open(const Side *side) {
    return side->patches.count > 0 && side_has_type(side, SIDE_OPEN);
}

static inline bool scene_has_partly_open_side(const Scene *scene) {
    bool has = false;
    FOR_SCENE_SIDES (side, scene)
        has |= side_is_partly_open(scene_side(scene, side));
    return has;
}

static inline bool side_lets_fluid_through(const Side *part) {
    return part->type == SIDE_OPEN || part->type == SIDE_INFLOW;
}

static inline int scene_patch_count(const Scene *scene) {
    int count = 0;
    FOR_SCENE_SIDES (side, scene)
        count += scene_side(scene, side)->patches.count;
    return count;
}

/* Counts the parts of all sides, in order. With the side past the last, that gives their number. */
static inline int scene_part_number(const Scene *scene, int side, int part) {
    for (int before = 0; before < side; before++)
        part += scene_side(scene, before)->patches.count + 1;
    return part;
}

static inline int scene_part_count(const Scene *scene) {
    return scene_part_number(scene, scene_side_count(scene), 0);
}

#endif
