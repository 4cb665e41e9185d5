/* sample_mesh FILE [NX NY NZ X Y Z SPACING BAND]: prints the corners of a mesh's triangles, one
 * triangle a line. Given a lattice, it writes its samples instead, as they lie in memory. */
#include <stdio.h>
#include <stdlib.h>

#include "io/mesh/read.h"
#include "physics/mesh/distance.h"

static void print_triangles(const Mesh *mesh) {
    for (int64_t t = 0; t < mesh->triangle_count; t++)
        for (int i = 0; i < 9; i++)
            printf("%.17g%c", mesh->vertices[mesh->triangles[t][i / 3]][i % 3], i < 8 ? ' ' : '\n');
}

static void write_samples(const Mesh *mesh, char **words, WispError *error) {
    Lattice lattice = {.spacing = strtod(words[6], NULL)};
    int64_t count = 1;
    for (int a = 0; a < 3; a++) {
        count *= lattice.n[a] = (int)strtol(words[a], NULL, 10);
        lattice.origin[a] = strtod(words[3 + a], NULL);
    }
    DistanceSample *const samples = error_calloc(error, count, sizeof *samples);
    if (samples && mesh_distance(mesh, &lattice, strtod(words[7], NULL), samples, error))
        fwrite(samples, sizeof *samples, (size_t)count, stdout);
    free(samples);
}

int main(int count, char **words) {
    if (count != 2 && count != 10)
        return WISP_BAD_INPUT;
    Mesh mesh;
    WispNotes notes = {""};
    WispError error = {0};
    if (mesh_read(words[1], &mesh, &notes, &error)) {
        fputs(notes.text, stderr);
        if (count == 2)
            print_triangles(&mesh);
        else
            write_samples(&mesh, words + 2, &error);
    }
    mesh_free(&mesh);
    if (error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
