#include "base/sequence_output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/atomic_file.h"
#include "base/temp_file.h"
#include "base/text.h"

static Numbers from_on(int64_t first) {
    return (Numbers){first, INT64_MAX, 1};
}

static Numbered staged_names(const SeriesOutput *series) {
    Numbered staged = series->names;
    text_append(staged.after, sizeof staged.after, STAGED_SUFFIX);
    return staged;
}

typedef struct {
    bool overwrite;
    const char *const *inputs;
} Permission;

static bool check_file(const char *path, int64_t number, const void *data, WispError *error) {
    (void)number;
    const Permission *may = data;
    return output_spares_inputs(path, may->inputs, error) &&
           replacement_is_possible(path, may->overwrite, error);
}

bool series_check(const SeriesOutput *series, bool overwrite, const char *const *inputs,
                  WispError *error) {
    const Permission may = {overwrite, inputs};
    const Numbers n = series->planned;
    return check_file(numbered_path(&series->names, n.first).text, n.first, &may, error) &&
           check_file(numbered_path(&series->names, n.last).text, n.last, &may, error) &&
           numbered_visit(&series->names, n, check_file, &may, error);
}

static bool stop_at_once(const char *path, int64_t number, const void *data, WispError *error) {
    (void)path, (void)number, (void)data, (void)error;
    return false;
}

/* Of those past the number that `data` points to. */
static bool remove_later(const char *path, int64_t number, const void *data, WispError *error) {
    return number <= *(const int64_t *)data || unlink(path) == 0 ||
           error_set(error, WISP_FAILED, "%s: cannot remove it: %s", path, strerror(errno));
}

void series_start(SeriesOutput *series, bool overwrite) {
    drafts_remove_stale(numbered_path(&series->names, series->planned.first).text);
    series->is_staged = overwrite && !numbered_visit(&series->names, series->planned, stop_at_once,
                                                     NULL, &(WispError){0});
    series_discard(series); /* what a killed run has left */
}

NumberedPath series_path(const SeriesOutput *series, int64_t number) {
    const Numbered names = series->is_staged ? staged_names(series) : series->names;
    return numbered_path(&names, number);
}

static bool move_into_place(const char *path, int64_t number, const void *data, WispError *error) {
    const NumberedPath name = numbered_path(data, number);
    return output_rename(path, path_resolved(name.text).text, true) ||
           error_set(error, WISP_FAILED, "%s: cannot replace it by %s: %s", name.text, path,
                     strerror(errno));
}

/* The first file moves last, because it is the mark of a staged series. */
bool series_publish(const SeriesOutput *series, int64_t last_written, WispError *error) {
    const Numbered staged = staged_names(series);
    const int64_t first = series->planned.first;
    return !series->is_staged || last_written < first ||
           (numbered_visit(&series->names, series->planned, remove_later, &last_written, error) &&
            numbered_visit(&staged, from_on(first + 1), move_into_place, &series->names, error) &&
            numbered_visit(&staged, (Numbers){first, first, 1}, move_into_place, &series->names,
                           error));
}

void series_discard(const SeriesOutput *series) {
    const Numbered staged = staged_names(series);
    if (series->is_staged)
        numbered_visit(&staged, from_on(0), remove_later, &(int64_t){-1}, &(WispError){0});
}
