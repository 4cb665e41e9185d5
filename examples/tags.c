/* Adds or multiplies two arrays, with one kernel that is specialised on a tag. */
#include "example.h"
#include "tags_kernels.h"

/* The engine sees only the tag. The rest of an operation stays here, and may hold pointers. */
typedef struct {
    int tag;
    const char *name;
} Operation;

static const Operation operations[OPERATIONS] = {{ADD, "add"}, {MULTIPLY, "multiply"}};

int main(void) {
    Engine *e = example_start();
    Pool pool = {0};
    const Array x = pool_upload(e, &pool, (Real[]){1, 2, 3}, 3, sizeof(Real));
    const Array y = pool_upload(e, &pool, (Real[]){4, 5, 6}, 3, sizeof(Real));
    const Array z = pool_zeros(e, &pool, 3);

    for (const Operation *op = operations; op < operations + OPERATIONS; op++) {
        LAUNCH(e, combine, box_of(3, 1, 1), &(CombineArgs){z.view, x.view, y.view, op->tag});
        Real got[3] = {0};
        array_download(e, got, z);
        printf("%s %g %g %g\n", op->name, (double)got[0], (double)got[1], (double)got[2]);
    }
    return example_finish(e, &pool);
}
