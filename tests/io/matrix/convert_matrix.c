/* convert_matrix [--overwrite] IN [OUT]: reads a matrix through libwisp, in the user's locale, and
 * writes it to OUT. With no OUT it prints the shape, and with "-" the matrix as it lies in memory.
 * With "-" for IN, it only asks whether OUT could be written. */
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "app/api/wisp.h"

static void print(const WispMatrix *A, bool whole) {
    const size_t entries = (size_t)(A->starts ? A->starts[A->rows] : A->rows * A->cols);
    printf("%lld %lld %zu %s %s\n", (long long)A->rows, (long long)A->cols, entries,
           A->is_complex ? "complex" : "float", A->starts ? "sparse" : "dense");
    if (whole)
        fwrite(A->values, sizeof(double) << A->is_complex, entries, stdout);
    if (whole && A->starts) {
        fwrite(A->columns, sizeof(int32_t), entries, stdout);
        fwrite(A->starts, sizeof(int32_t), (size_t)A->rows + 1, stdout);
    }
}

static void convert(const char *in, const char *out, bool overwrite, WispError *error) {
    WispMatrix A;
    WispNotes notes = {""};
    if (!wisp_matrix_read(in, &A, &notes, error))
        return;
    fputs(notes.text, stderr);
    if (out && strcmp(out, "-") != 0)
        wisp_matrix_write(out, &A, overwrite, error);
    else
        print(&A, out != NULL);
    wisp_matrix_free(&A);
}

int main(int count, char **words) {
    const bool overwrite = count > 1 && strcmp(words[1], "--overwrite") == 0;
    if (count < 2 + overwrite)
        return WISP_BAD_INPUT;
    const char *const in = words[1 + overwrite], *const out = words[2 + overwrite];
    setlocale(LC_ALL, "");
    WispError error = {0};
    if (out && strcmp(in, "-") == 0)
        wisp_matrix_can_write(out, overwrite, &error);
    else
        convert(in, out, overwrite, &error);
    if (error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
