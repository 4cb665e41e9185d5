#include "io/matrix/file_name.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

static const struct {
    const char *ending;
    MatrixFormat format;
    char separator;
} extensions[] = {
    {".mtx", FORMAT_MARKET, 0},  {".npy", FORMAT_NPY, 0},     {".txt", FORMAT_TABLE, ' '},
    {".dat", FORMAT_TABLE, ' '}, {".csv", FORMAT_TABLE, ','}, {".tsv", FORMAT_TABLE, '\t'},
    {".h5", FORMAT_HDF5, 0},     {".hdf5", FORMAT_HDF5, 0},
};

static bool ends_with(const char *text, size_t length, const char *ending) {
    const size_t size = strlen(ending);
    return length >= size && text_is_word(text + length - size, size, ending);
}

static MatrixName split_at(const char *name, const char *end) {
    MatrixName parts = {.dataset = end[0] && end[1] ? end + 1 : NULL};
    text_format(parts.path, sizeof parts.path, "%.*s", (int)(end - name), name);
    parts.is_gzipped = ends_with(name, (size_t)(end - name), ".gz");
    const size_t length = (size_t)(end - name) - (parts.is_gzipped ? strlen(".gz") : 0);
    for (int k = 0; k < COUNT_OF(extensions); k++)
        if (ends_with(name, length, extensions[k].ending)) {
            parts.format = extensions[k].format;
            parts.separator = extensions[k].separator;
        }
    if (ends_with(name, length, ".mat"))
        parts.format = FORMAT_MATLAB;
    return parts;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

/* A colon may also be part of a path, so it starts a dataset only after an HDF5 or .mat
 * extension, or as ":/" after a file that exists. */
MatrixName matrix_name(const char *name) {
    for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
        const MatrixName parts = split_at(name, colon);
        if (parts.format == FORMAT_HDF5 || parts.format == FORMAT_MATLAB ||
            (colon[1] == '/' && is_file(parts.path)))
            return parts;
    }
    return split_at(name, name + strlen(name));
}

bool matrix_name_is_writable(const MatrixName *name, WispError *error) {
    if (name->format == FORMAT_MATLAB)
        return error_set(error, WISP_BAD_INPUT,
                         "%s: wisp only reads MAT-files; write a .csv for MATLAB's readmatrix",
                         name->path);
    if (name->format == FORMAT_HDF5 ? !name->is_gzipped : name->format && !name->dataset)
        return true;
    char known[128] = "";
    for (int k = 0; k < COUNT_OF(extensions); k++)
        text_append(known, sizeof known, "%s, ", extensions[k].ending);
    return error_set(error, WISP_BAD_INPUT,
                     "%s: the name gives no format to write; end it in %sor .h5:/path; all but "
                     "HDF5 may add .gz",
                     name->path, known);
}
