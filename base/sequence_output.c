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

static Numbered staged_names(const SeriesOutput *sequence) {
    Numbered staged = sequence->names;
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

bool series_check(const SeriesOutput *sequence, bool overwrite, const char *const *inputs,
                  WispError *error) {
    const Permission may = {overwrite, inputs};
    const Numbers n = sequence->planned;
    return check_file(file_sequence_path(&sequence->names, n.first).text, n.first, &may, error) &&
           check_file(file_sequence_path(&sequence->names, n.last).text, n.last, &may, error) &&
           numbered_visit(&sequence->names, n, check_file, &may, error);
}

static bool stop_at_once(const char *path, int64_t number, const void *data, WispError *error) {
    (void)path, (void)number, (void)data, (void)error;
    return false;
}

/* Removes the file if its number is greater than the int64_t that `data` points to. */
static bool remove_later(const char *path, int64_t number, const void *data, WispError *error) {
    return number <= *(const int64_t *)data || unlink(path) == 0 ||
           error_set(error, WISP_FAILED, "%s: cannot remove it: %s", path, strerror(errno));
}

void series_start(SeriesOutput *sequence, bool overwrite) {
    drafts_remove_stale(file_sequence_path(&sequence->names, sequence->planned.first).text);
    sequence->is_staged = overwrite && !numbered_visit(&sequence->names, sequence->planned,
                                                       stop_at_once, NULL, &(WispError){0});
    series_discard(sequence); /* staged files left by a killed run */
}

SequencePath series_path(const SeriesOutput *sequence, int64_t number) {
    const Numbered names = sequence->is_staged ? staged_names(sequence) : sequence->names;
    return file_sequence_path(&names, number);
}

static bool move_into_place(const char *path, int64_t number, const void *data, WispError *error) {
    const SequencePath name = file_sequence_path(data, number);
    return output_rename(path, path_resolved(name.text).text, true) ||
           error_set(error, WISP_FAILED, "%s: cannot replace it by %s: %s", name.text, path,
                     strerror(errno));
}

/* The first file is renamed last, because its staged name is what marks the sequence as staged. */
bool series_publish(const SeriesOutput *sequence, int64_t last_written, WispError *error) {
    const Numbered staged = staged_names(sequence);
    const int64_t first = sequence->planned.first;
    return !sequence->is_staged || last_written < first ||
           (numbered_visit(&sequence->names, sequence->planned, remove_later, &last_written,
                           error) &&
            numbered_visit(&staged, from_on(first + 1), move_into_place, &sequence->names, error) &&
            numbered_visit(&staged, (Numbers){first, first, 1}, move_into_place, &sequence->names,
                           error));
}

void series_discard(const SeriesOutput *sequence) {
    const Numbered staged = staged_names(sequence);
    if (sequence->is_staged)
        numbered_visit(&staged, from_on(0), remove_later, &(int64_t){-1}, &(WispError){0});
}
