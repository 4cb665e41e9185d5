/* Appended to the kernel headers, this turns one body, with one tag value, into an OpenCL kernel.
 * program.c defines NAMED, TAG_VALUE, ARGS_BYTES, VALUE_BYTES, IS_STAGED and GROUP. */

typedef NAMED(arguments_type) EntryArgs;
typedef char arguments_have_the_size_that_the_host_gives[sizeof(EntryArgs) == ARGS_BYTES ? 1 : -1];

#if IS_STAGED

/* One group takes all the planes in turn. */
__kernel void entry(EntryArgs a, Box box) {
    for (int k = box.low[2]; k < box.high[2]; k++) {
        for (int j = box.low[1]; j < box.high[1]; j++)
            for (int i = box.low[0] + get_local_id(0); i < box.high[0]; i += get_local_size(0))
                NAMED(body)(&a, point_of(i, j, k));
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

#elif VALUE_BYTES == 0

/* One work-item for each point. Those that only pad the last groups do nothing. */
__kernel void entry(EntryArgs a, Box box) {
    const uint i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
    NAMED(fix_tag)(&a, TAG_VALUE);
    if (i < (uint)box_length(box, 0) && j < (uint)box_length(box, 1))
        NAMED(body)(&a, point_of(box.low[0] + i, box.low[1] + j, box.low[2] + k));
}

#else

typedef NAMED(value_type) EntryValue;
typedef char values_have_the_size_that_the_host_gives[sizeof(EntryValue) == VALUE_BYTES ? 1 : -1];

/* Reduces this work-item's share of its group's tile: every GROUP-th point of each row. */
static EntryValue entry_reduce_tile(const EntryArgs *a, Box box, Point tile) {
    const uint i0 = get_group_id(0) * tile.i, i1 = min(i0 + tile.i, (uint)box_length(box, 0));
    const uint j0 = get_group_id(1) * tile.j, j1 = min(j0 + tile.j, (uint)box_length(box, 1));
    const uint k0 = get_group_id(2) * tile.k, k1 = min(k0 + tile.k, (uint)box_length(box, 2));
    EntryValue value = NAMED(identity)();
    for (uint k = k0; k < k1; k++)
        for (uint j = j0; j < j1; j++)
            for (uint i = i0 + get_local_id(0); i < i1; i += GROUP) {
                const Point at = point_of(box.low[0] + i, box.low[1] + j, box.low[2] + k);
                value = NAMED(combine)(value, NAMED(body)(a, at));
            }
    return value;
}

/* Each group writes one value to `to`. It reduces either its tile of the box, or the `joined`
 * partial results of an earlier launch. */
__kernel void entry(EntryArgs a, Box box, Point tile, Address to, Address partials, int joined) {
    __local EntryValue values[GROUP];
    const int lane = get_local_id(0);
    NAMED(fix_tag)(&a, TAG_VALUE);
    EntryValue value = entry_reduce_tile(&a, box, tile);
    for (int n = lane; n < joined; n += GROUP)
        value = NAMED(combine)(value, ((__global const EntryValue *)partials)[n]);
    values[lane] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane > 0)
        return;
    EntryValue total = NAMED(identity)();
    for (int eighth = 0; eighth < GROUP; eighth += 8) {
        EntryValue part = values[eighth];
        for (int n = 1; n < 8; n++)
            part = NAMED(combine)(part, values[eighth + n]);
        total = NAMED(combine)(total, part);
    }
    const size_t row = get_group_id(1) + get_num_groups(1) * get_group_id(2);
    ((__global EntryValue *)to)[get_group_id(0) + get_num_groups(0) * row] = total;
}

#endif
