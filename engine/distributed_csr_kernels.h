/* The indexed copies on either side of a distributed sparse product. */
#include "engine/complex.h"
#include "engine/kernel.h"

typedef struct {
    View to, from, indices;
    int is_complex;
} IndexedArgs;

/* to[i] = from[indices[i]] */
KERNEL_BY(csr_pack_ghosts, IndexedArgs, TAG(is_complex, 2)) {
    const Complex z = element_at(a->from, AT_AS(int32_t, a->indices, at.i), a->is_complex);
    element_set(a->to, at.i, a->is_complex, z);
}

/* to[indices[i]] += from[i], for distinct indices. */
KERNEL_BY(csr_add_to_rows, IndexedArgs, TAG(is_complex, 2)) {
    const int row = AT_AS(int32_t, a->indices, at.i);
    const Complex z = element_at(a->from, at.i, a->is_complex);
    element_set(a->to, row, a->is_complex, complex_add(element_at(a->to, row, a->is_complex), z));
}
