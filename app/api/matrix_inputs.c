/* Checks that a solver's output does not overwrite one of its inputs. */
#include "app/api/wisp.h"

#include "io/matrix/overlap.h"

bool wisp_matrix_spares(const char *output, const char *input, WispError *error) {
    const MatrixName to = matrix_name(output), from = matrix_name(input);
    return !matrix_names_overlap(&to, &from) ||
           error_set(error, WISP_BAD_INPUT,
                     "%s: this is the input %s, which no output may replace; choose another name",
                     output, input);
}
