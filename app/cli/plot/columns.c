#include "app/cli/plot/columns.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/output_file.h"
#include "base/text.h"

const char *column_component(const Column *column) {
    static const char *const names[] = {"w", "x", "y", "z"};
    const int count = column->series->components;
    return count == 1 ? "" : names[COUNT_OF(names) - count + column->component];
}

static bool is_axial(const char *name) {
    return fnmatch("torques/*", name, 0) == 0 || fnmatch("*/*/vorticity", name, 0) == 0 ||
           fnmatch("*/*/angular_velocity", name, 0) == 0;
}

static bool add_column(Columns *columns, const WispSeries *s, int component, int dimensions,
                       WispError *error) {
    Column *c = &columns->items[columns->count++];
    const size_t room = strlen(s->name) + sizeof "/x";
    *c = (Column){s, component, error_calloc(error, (int64_t)room, 1),
                  .is_void = dimensions == 2 && s->components == 3 &&
                             (component == 2) != is_axial(s->name)};
    if (c->name)
        text_format(c->name, room, "%s%s%s", s->name, s->components > 1 ? "/" : "",
                    column_component(c));
    return c->name != NULL;
}

static bool add_all(Columns *columns, const WispSeriesList *list, int dimensions,
                    WispError *error) {
    bool ok = (columns->items = error_calloc(error, list->count + 1, 4 * sizeof(Column))) != NULL;
    for (int n = 0; n < list->count; n++)
        for (int k = 0; ok && k < list->series[n].components; k++)
            ok = add_column(columns, &list->series[n], k, dimensions, error);
    return ok;
}

/* The ways to read a word, of which the first that selects anything is taken. */
typedef enum { AS_PATH, AS_BARE_NAME, AS_PATTERN, READINGS } Reading;

static const char *without_group(const char *name) {
    const char *slash = strchr(name, '/');
    return slash ? slash + 1 : "";
}

static bool is_equal(const char *word, const char *name, Reading reading) {
    return reading == AS_PATTERN ? fnmatch(word, name, FNM_PATHNAME) == 0
                                 : !strcmp(word, reading == AS_PATH ? name : without_group(name));
}

static bool is_above(const char *word, const char *name, Reading reading) {
    if (reading == AS_PATTERN)
        return fnmatch(word, name, FNM_PATHNAME | FNM_LEADING_DIR) == 0;
    name = reading == AS_PATH ? name : without_group(name);
    return strncmp(word, name, strlen(word)) == 0 && name[strlen(word)] == '/';
}

static bool mark(Columns *columns, const char *word, int number, Reading reading) {
    bool found = false;
    for (Column *c = columns->items; c < columns->items + columns->count; c++) {
        const bool is_itself = is_equal(word, c->name, reading);
        if (!is_itself && (c->is_void || !is_above(word, c->name, reading)))
            continue;
        found = true;
        c->word = c->word ? c->word : number;
        c->is_named |=
            reading != AS_PATTERN && (is_itself || is_equal(word, c->series->name, reading));
    }
    return found;
}

/* Considers each leading part of `name` as the word that was meant, and keeps the best so far. */
static void consider_parts(Suggestion *guess, const char *name, ShortText *best) {
    for (const char *end = name; *end;) {
        end += 1 + strcspn(end + 1, "/");
        ShortText part;
        text_format(part.text, sizeof part.text, "%.*s", (int)(end - name), name);
        suggestion_consider(guess, part.text);
        if (guess->nearest == part.text) {
            *best = part;
            guess->nearest = best->text;
        }
    }
}

/* The length of the deepest group, with its slash, that `word` and a column both start with. */
static int shared_group(const Columns *columns, const char *word) {
    int deepest = 0;
    for (const Column *c = columns->items; c < columns->items + columns->count; c++)
        for (int n = 0; word[n] && word[n] == c->name[n]; n++)
            deepest = word[n] == '/' && n >= deepest ? n + 1 : deepest;
    return deepest;
}

static void list_members(const Columns *columns, const char *group, int length, char *text,
                         size_t size) {
    const char *last = NULL;
    for (const Column *c = columns->items; c < columns->items + columns->count; c++) {
        if (strncmp(c->name, group, (size_t)length) != 0)
            continue;
        const char *member = c->name + length;
        const int member_length = (int)strcspn(member, "/");
        if (strlen(text) + (size_t)member_length + sizeof ", , …" > size) {
            text_append(text, size, ", …");
            return;
        }
        if (!last || strncmp(last, member, (size_t)member_length + 1) != 0)
            text_append(text, size, "%s%.*s", last ? ", " : "", member_length, member);
        last = member;
    }
}

static bool refuse_word(const Columns *columns, const char *file, const char *word,
                        WispError *error) {
    Suggestion guess = {.word = word};
    ShortText best;
    for (const Column *c = columns->items; c < columns->items + columns->count; c++) {
        consider_parts(&guess, c->name, &best);
        consider_parts(&guess, without_group(c->series->name), &best);
    }
    if (guess.nearest)
        return BAD_USAGE(error, "%s: there is no series '%s'%s", file, word,
                         suggestion_hint(&guess).text);
    char members[400] = "";
    const int length = shared_group(columns, word);
    list_members(columns, word, length, members, sizeof members);
    return BAD_USAGE(error, "%s: there is no series '%s'; %.*s has %s; --list shows all", file,
                     word, length ? length - 1 : 8, length ? word : "the file", members);
}

/* Takes the path as h5ls prints it too. */
static Path plain_word(const char *word) {
    static const char root[] = "diagnostics/";
    word += strspn(word, "/");
    Path plain;
    text_format(plain.text, sizeof plain.text, "%s",
                word + (strncmp(word, root, strlen(root)) == 0 ? strlen(root) : 0));
    for (size_t n = strlen(plain.text); n > 0 && plain.text[n - 1] == '/'; n--)
        plain.text[n - 1] = '\0';
    return plain;
}

static bool mark_word(Columns *columns, const Options *options, int n, WispError *error) {
    const Path word = plain_word(options->arguments[n]);
    for (Reading reading = 0; *word.text && reading < READINGS; reading++)
        if (mark(columns, word.text, n, reading))
            return true;
    return refuse_word(columns, options->arguments[0], word.text, error);
}

static bool is_void(const Column *column) {
    return column->is_void;
}

static bool is_unselected(const Column *column) {
    return column->word == 0;
}

/* By word; then series outside a group come first, and mast2 comes before mast10. */
static int compare_columns(const void *first, const void *second) {
    const Column *a = first, *b = second;
    if (a->word != b->word)
        return a->word - b->word;
    if (a->series == b->series)
        return a->component - b->component;
    const int depth = !!strchr(a->series->name, '/') - !!strchr(b->series->name, '/');
    return depth ? depth : strverscmp(a->series->name, b->series->name);
}

bool columns_select(Columns *columns, const Options *options, const WispSeriesList *list,
                    int dimensions, WispError *error) {
    if (!add_all(columns, list, dimensions, error))
        return false;
    for (int n = 1; n < options->argument_count; n++)
        if (!mark_word(columns, options, n, error))
            return false;
    columns_remove(columns, options->argument_count > 1 ? is_unselected : is_void);
    qsort(columns->items, (size_t)columns->count, sizeof(Column), compare_columns);
    return true;
}

static void free_column(Column *column) {
    free(column->name);
    free(column->values);
}

void columns_remove(Columns *columns, ColumnTest *test) {
    int kept = 0;
    for (int n = 0; n < columns->count; n++)
        if (test(&columns->items[n]))
            free_column(&columns->items[n]);
        else
            columns->items[kept++] = columns->items[n];
    columns->count = kept;
}

int columns_count(const Columns *columns, ColumnTest *test) {
    int count = 0;
    for (int n = 0; n < columns->count; n++)
        count += test(&columns->items[n]);
    return count;
}

void columns_free(Columns *columns) {
    for (int n = 0; n < columns->count; n++)
        free_column(&columns->items[n]);
    free(columns->items);
}
