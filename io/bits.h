/* Decodes numbers from the bytes of a file, and mixes bits for hashes. */
#ifndef WISP_IO_BITS_H
#define WISP_IO_BITS_H

#include <stdbool.h>
#include <stdint.h>

/* Reads an unsigned integer of `size` bytes, at most 8. */
static inline uint64_t bits_read(const unsigned char *bytes, int size, bool big_endian) {
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    return bits;
}

/* Reinterprets the bits as a float (size 4) or a double (size 8). */
static inline double bits_to_real(uint64_t bits, int size) {
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return size == 4 ? (double)narrow.value : wide.value;
}

/* The finaliser of SplitMix64, for hashes. */
static inline uint64_t bits_mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

#endif
