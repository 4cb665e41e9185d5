/* Usage: mpirun -n N ranks_VARIANT halos | cuda-aware | failures | traffic YAML */
#include <stdio.h>

#include "io/scene/load.h"
#include "io/yaml/document.h"
#include "tests/ranks/checks.h"

bool load_scene(Scene *scene, const char *yaml, WispError *error) {
    Document document = {0};
    if (document_parse(&document, yaml, strlen(yaml), "scene", error))
        scene_load(scene, &document, &(Warnings){0}, error);
    document_free(&document);
    return error->status == WISP_OK;
}

static void run_on_engine(Communicator *c, char **words, WispError *error) {
    Engine *e = engine_create(0, 1, error);
    if (!e)
        return;
    engine_join(e, c);
    if (strcmp(words[0], "traffic") == 0)
        print_traffic(e, words[1], error);
    else
        check_halos(e, error);
    engine_leave(e);
    engine_destroy(e);
}

int main(int argc, char **argv) {
    WispError error = {0};
    Communicator *c = argc > 1 ? wisp_mpi.open_world(&error) : NULL;
    if (!c)
        return WISP_BAD_INPUT;
    if (strcmp(argv[1], "failures") == 0) {
        check_failures(c, &error);
#ifdef HAS_SIMULATOR
    } else if (strcmp(argv[1], "cuda-aware") == 0) {
        run_on_engine(cuda_aware(c), argv + 1, &error);
        if (c->rank == 0)
            printf("%ld\n", cuda_aware_transfers());
#endif
    } else {
        run_on_engine(c, argv + 1, &error);
    }
    if (c->rank == 0 && error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    c->close(c);
    return (int)error.status;
}
