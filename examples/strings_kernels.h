/* The kernel of strings.c. */
#include "engine/kernel.h"

/* Any plain struct can be an element, or an argument. */
typedef struct {
    char letters[12]; /* padded with zeros */
} Word;

INLINE int word_equals(Word x, Word y) {
    int same = 1;
    for (int n = 0; n < (int)sizeof x.letters; n++)
        same &= x.letters[n] == y.letters[n];
    return same;
}

typedef struct {
    View words;
    Word from, to;
} ReplaceArgs;

/* Replaces, and counts in the same pass. */
KERNEL_SUM(replace, ReplaceArgs) {
    if (!word_equals(AT_AS(Word, a->words, at.i), a->from))
        return 0;
    AT_AS(Word, a->words, at.i) = a->to;
    return 1;
}
