/* The kernels that copy boxes of a field to and from a message buffer, or to another layout. They
 * move bits, so they serve any type of 4 or 8 bytes. */
#include "engine/grid.h"
#include "engine/kernel.h"

enum { PACKED_PIECES = 26 };

typedef struct {
    int first; /* the index of its lowest point in the field */
    int ni, nj, nk;
    Int64 offset; /* in the buffer, where its points are consecutive */
} PackedPiece;

typedef struct {
    View field, buffer;
    int row, plane;
    int unpacks, is_wide;
    PackedPiece pieces[PACKED_PIECES];
} PackArgs;

INLINE void copy_element(View to, Int64 to_index, View from, Int64 from_index, int is_wide) {
    if (is_wide)
        AT_AS(Uint64, to, to_index) = AT_AS(Uint64, from, from_index);
    else
        AT_AS(int, to, to_index) = AT_AS(int, from, from_index);
}

INLINE void pack_point(const PackArgs *a, PackedPiece piece, Point at) {
    const int c = piece.first + at.i + at.j * a->row + at.k * a->plane;
    const Int64 packed = piece.offset + (at.i + piece.ni * (at.j + piece.nj * at.k));
    if (a->unpacks)
        copy_element(a->field, c, a->buffer, packed, a->is_wide);
    else
        copy_element(a->buffer, packed, a->field, c, a->is_wide);
}

/* The first piece. */
KERNEL_BY(halo_pack_piece, PackArgs, TAGS(unpacks, 2, is_wide, 2)) {
    pack_point(a, a->pieces[0], at);
}

/* All pieces in one launch: j is the piece, and i numbers its points. */
KERNEL_BRANCHING(halo_pack_pieces, PackArgs, NO_TAG) {
    const PackedPiece piece = a->pieces[at.j];
    const Point point = box_point(box_of(piece.ni, piece.nj, piece.nk), at.i);
    if (point.k < piece.nk)
        pack_point(a, piece, point);
}
