/* sample_scene SCENE: for each "x y z t" on standard input, prints the scene's initial density,
 * temperature and velocity, and its force. Then prints the corners of each obstacle's mesh.
 * It works in the user's locale, and on several threads at once. */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "io/scene/load.h"
#include "io/scene/source.h"

enum { THREADS = 4, COLUMNS = 8, MOST_POINTS = 1 << 16 };

static Quantity columns[COLUMNS];
static double points[MOST_POINTS][4], values[MOST_POINTS][COLUMNS];
static int point_count;

static Quantity stored_or(const Formula *stored, Quantity given) {
    return stored ? (Quantity){0, stored} : given;
}

static void choose_columns(const Scene *s) {
    for (int n = 0; n < BUILT_IN_SCALARS; n++)
        columns[n] = stored_or(s->initial.stored_scalar[n], s->initial.scalar[n]);
    for (int n = 0; n < 3; n++) {
        columns[2 + n] =
            stored_or(s->initial.stored_velocity[n], quantity_along(&s->initial.velocity, n));
        columns[5 + n] = quantity_along(&s->fluid.force, n);
    }
}

static void read_points(void) {
    char word[64];
    int n = 0;
    for (; n < 4 * MOST_POINTS && scanf("%63s", word) == 1; n++)
        text_to_number(word, &points[n / 4][n % 4]);
    point_count = n / 4;
}

static void *sample(void *first) {
    for (int n = *(int *)first; n < point_count; n += THREADS)
        for (int c = 0; c < COLUMNS; c++) {
            const Formula *f = columns[c].formula;
            values[n][c] = columns[c].value + (f ? f->evaluate(f, points[n], points[n][3]) : 0);
        }
    return NULL;
}

static void print_row(const double *row, int count) {
    for (int n = 0; n < count; n++)
        printf("%s%c", text_of_number(row[n]).text, n + 1 < count ? ' ' : '\n');
}

static void print_samples(const Scene *scene) {
    pthread_t threads[THREADS];
    int firsts[THREADS];
    choose_columns(scene);
    read_points();
    for (int n = 0; n < THREADS; n++) {
        firsts[n] = n;
        if (pthread_create(&threads[n], NULL, sample, &firsts[n]) != 0)
            abort();
    }
    for (int n = 0; n < THREADS; n++)
        pthread_join(threads[n], NULL);
    for (int n = 0; n < point_count; n++)
        print_row(values[n], COLUMNS);
}

static void print_meshes(const Scene *scene) {
    for (int n = 0; n < scene->obstacles.count; n++) {
        double corners[6];
        mesh_bounds(&scene_obstacle(scene, n)->shape.mesh, corners, corners + 3);
        print_row(corners, 6);
    }
}

int main(int argc, char **argv) {
    setlocale(LC_ALL, "");
    Scene scene = {0};
    Document document = {0};
    WispError error = {0};
    Warnings warnings = {0};
    size_t size = 0;
    char *text = scene_source(argv[argc - 1], &size, &error);
    const bool ok = text && document_parse(&document, text, size, argv[argc - 1], &error) &&
                    scene_load(&scene, &document, &warnings, &error);
    document_free(&document);
    free(text);
    if (ok) {
        print_samples(&scene);
        print_meshes(&scene);
    }
    fputs(error.message, stderr);
    scene_free(&scene);
    return (int)error.status;
}
