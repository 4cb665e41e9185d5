#include "io/matrix/table_labels.h"

#include <string.h>

static bool is_label(Cell cell, int64_t number) {
    return cell.is_number && strspn(cell.text, "0123456789") >= cell.length &&
           cell.value[0] == (double)number;
}

void labels_update(Labels *labels, Cell cell, int64_t across) {
    if (labels->is_data)
        return;
    if (across == 0) {
        labels->is_data = !is_label(cell, labels->labels++);
        return;
    }
    labels->has_integer |= strspn(cell.text, "+-0123456789") >= cell.length;
    labels->has_point_zero |= cell.length > 2 && memcmp(cell.text + cell.length - 2, ".0", 2) == 0;
}

/* Space-separated tables, typed by hand or printed by wisp, often start with 0 or 0 1. Those cells
 * are suspect only if they are formatted unlike the rest: a program that writes 6.0 also writes
 * 0.0. */
bool labels_are_likely(const Labels *labels, bool is_delimited, bool is_bare) {
    const bool are_several = labels->labels > 1;
    if (is_delimited && are_several)
        return true;
    return !labels->has_integer && (labels->has_point_zero || (are_several && is_bare));
}

bool labels_fill_line(const char *line, char separator) {
    for (int64_t number = 0; line; number++)
        if (!is_label(cell_take(&line, separator), number))
            return false;
    return true;
}

/* "Unnamed: 0" is what pandas calls that cell once it has read such a table itself. */
const char *labels_corner(const char *line) {
    static const char *const corners[] = {"", "\"\"", "Unnamed: 0", NULL};
    for (const char *const *corner = corners; *corner; corner++) {
        const size_t length = strlen(*corner);
        if (strncmp(line, *corner, length) == 0 && line[length] && strchr(",;\t", line[length]))
            return line + length;
    }
    return NULL;
}
