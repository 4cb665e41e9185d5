#include "io/file_kind.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

enum {
    SCENE = 1 << ROLE_SCENE,
    FRAMES = 1 << ROLE_FRAMES,
    MESH = 1 << ROLE_MESH,
    MATRIX = 1 << ROLE_MATRIX
};

typedef struct {
    const char *magic, *extension; /* either tells the kind, and either may be NULL */
    const char *name, *advice;
    int roles; /* in which wisp reads it */
} Kind;

static const char EXPORT[] =
    "export it as OBJ, STL or PLY, for example from Blender, and name that under 'mesh' in a scene";
static const char PLACE[] = "name it in a scene, as in obstacles: [{mesh: {file: ...}}]";
static const char SOLVE[] = "'wisp solve' and 'wisp power' take it";
static const char RUN[] = "'wisp run' simulates it, and with -o makes a frame file";
static const char ONLY_WRITTEN[] = "wisp writes these, and does not read them";

static const Kind kinds[] = {
    {"\x89HDF\r\n", NULL, "an HDF5 file",
     "'wisp view', 'render', 'plot' and 'convert' take a frame file, and initial.file starts a "
     "scene from one",
     FRAMES | MATRIX},
    {"glTF", ".gltf", "a glTF model", EXPORT, 0},
    {"Kaydara FBX", ".fbx", "an FBX model", EXPORT, 0},
    {"Ogawa", NULL, "an Alembic archive", EXPORT, 0},
    {"PXR-USDC", ".usdz", "a USD stage", EXPORT, 0},
    {"#usda", NULL, "a USD stage", EXPORT, 0},
    {"BLENDER", ".blend", "a Blender project", EXPORT, 0},
    {"ISO-10303-21", NULL, "a STEP model",
     "export it as STL from the CAD program, and name that under 'mesh' in a scene", 0},
    {NULL, ".3mf", "a 3MF model", EXPORT, 0},
    {NULL, ".dae", "a COLLADA model", EXPORT, 0},
    {" BDV", NULL, "an OpenVDB volume", ONLY_WRITTEN, 0},
    {"\x89PNG", NULL, "a PNG picture", ONLY_WRITTEN, 0},
    {"v/1\x01", NULL, "an OpenEXR picture", ONLY_WRITTEN, 0},
    {NULL, ".xdmf", "an XDMF file", "it is for ParaView; wisp takes the .h5 file beside it", 0},
    {"PK\x03\x04", NULL, "a ZIP archive", "unpack it first", MATRIX},
    {"%%MatrixMarket", NULL, "a Matrix Market file", SOLVE, MATRIX},
    {"\x93NUMPY", NULL, "a NumPy array", SOLVE, MATRIX},
    {NULL, ".ply", "a PLY mesh", PLACE, MESH},
    {NULL, ".stl", "an STL mesh", PLACE, MESH},
    {NULL, ".obj", "an OBJ mesh", PLACE, MESH},
    {NULL, ".yaml", "a scene", RUN, SCENE},
    {NULL, ".yml", "a scene", RUN, SCENE}};

/* A pipe has been read already, and is left alone. */
static const Kind *kind_of(const char *path) {
    char head[32] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    head[fread(head, 1, sizeof head - 1, file)] = '\0';
    fclose(file);
    for (const Kind *k = kinds; k < kinds + COUNT_OF(kinds); k++)
        if ((k->magic && strncmp(head, k->magic, strlen(k->magic)) == 0) ||
            (k->extension && text_ends_with(path, k->extension)))
            return k;
    return NULL;
}

bool file_kind_explain(const char *path, FileRole role, const WispError *cause, WispError *error) {
    static const char *const roles[] = {"a scene", "a frame file", "a mesh that wisp reads",
                                        "a matrix"};
    const Kind *kind = cause->status == WISP_BAD_INPUT ? kind_of(path) : NULL;
    return kind && !(kind->roles >> role & 1)
               ? error_set(error, WISP_BAD_INPUT, "%s: this is %s, not %s; %s", path, kind->name,
                           roles[role], kind->advice)
               : error_pass(error, cause);
}
