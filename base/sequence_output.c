#include "base/sequence_output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/atomic_file.h"
#include "base/temp_file.h"
#include "base/text.h"

static NumberRange from_on(int64_t first) {
    return (NumberRange){first, INT64_MAX, 1};
}

static FileSequence staged_names(const SequenceOutput *sequence) {
    FileSequence staged = sequence->names;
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
    return output_check_not_input(path, may->inputs, error) &&
           atomic_file_can_write(path, may->overwrite, error);
}

bool sequence_output_check(const SequenceOutput *sequence, bool overwrite,
                           const char *const *inputs, WispError *error) {
    const Permission may = {overwrite, inputs};
    const NumberRange n = sequence->planned;
    return check_file(file_sequence_path(&sequence->names, n.first).text, n.first, &may, error) &&
           check_file(file_sequence_path(&sequence->names, n.last).text, n.last, &may, error) &&
           file_sequence_for_each(&sequence->names, n, check_file, &may, error);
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

void sequence_output_start(SequenceOutput *sequence, bool overwrite) {
    temp_files_remove_stale(file_sequence_path(&sequence->names, sequence->planned.first).text);
    sequence->is_staged = overwrite && !file_sequence_for_each(&sequence->names, sequence->planned,
                                                               stop_at_once, NULL, &(WispError){0});
    sequence_output_discard(sequence); /* staged files left by a killed run */
}

SequencePath sequence_output_path(const SequenceOutput *sequence, int64_t number) {
    const FileSequence names = sequence->is_staged ? staged_names(sequence) : sequence->names;
    return file_sequence_path(&names, number);
}

static bool move_into_place(const char *path, int64_t number, const void *data, WispError *error) {
    const SequencePath name = file_sequence_path(data, number);
    return output_rename(path, path_resolved(name.text).text, true) ||
           error_set(error, WISP_FAILED, "%s: cannot replace it by %s: %s", name.text, path,
                     strerror(errno));
}

/* The first file is renamed last, because its staged name is what marks the sequence as staged. */
bool sequence_output_publish(const SequenceOutput *sequence, int64_t last_written,
                             WispError *error) {
    const FileSequence staged = staged_names(sequence);
    const int64_t first = sequence->planned.first;
    return !sequence->is_staged || last_written < first ||
           (file_sequence_for_each(&sequence->names, sequence->planned, remove_later, &last_written,
                                   error) &&
            file_sequence_for_each(&staged, from_on(first + 1), move_into_place, &sequence->names,
                                   error) &&
            file_sequence_for_each(&staged, (NumberRange){first, first, 1}, move_into_place,
                                   &sequence->names, error));
}

void sequence_output_discard(const SequenceOutput *sequence) {
    const FileSequence staged = staged_names(sequence);
    if (sequence->is_staged)
        file_sequence_for_each(&staged, from_on(0), remove_later, &(int64_t){-1}, &(WispError){0});
}
