#include "io/matrix/npy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/bits.h"
#include "io/decimal.h"
#include "io/matrix/layout.h"

/* A file is the magic, two bytes of version, the header's length, the header, and the values. The
 * header is Python: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), } */
enum { PREAMBLE = 8, MAX_HEADER_BYTES = 10000, ALIGNMENT = 64 };

#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

/* One real number; a complex value is two of them. */
typedef struct {
    char kind; /* b, i, u or f */
    int size;
    bool is_big_endian;
} Type;

static double half_to_double(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31  ? (double)INFINITY
                        : exponent == 0 ? ldexp(fraction, -24)
                                        : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

static double decode(const unsigned char *bytes, Type type) {
    const uint64_t bits = bits_read(bytes, type.size, type.is_big_endian);
    if (type.kind == 'i') {
        const uint64_t sign = (uint64_t)1 << (8 * type.size - 1);
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (type.kind != 'f')
        return (double)bits;
    return type.size == 2 ? half_to_double(bits) : bits_to_real(bits, type.size);
}

static bool read_header(Reader *r, char header[MAX_HEADER_BYTES + 1]) {
    unsigned char start[PREAMBLE + 4] = {0};
    reader_bytes(r, start, PREAMBLE);
    const int version = start[PREAMBLE - 2], width = version == 1 ? 2 : 4;
    if (version > 3)
        return reader_fail(r, "this is version %d of .npy, and 1 to 3 are known", version);
    reader_bytes(r, start + PREAMBLE, (size_t)width);
    const uint64_t length = bits_read(start + PREAMBLE, width, false);
    if (length == 0 || length > MAX_HEADER_BYTES || reader_bytes(r, header, length) < length)
        return reader_fail(r, "the .npy header is cut short or damaged; save the array again");
    header[length] = '\0';
    return true;
}

/* The text after a key and its colon, which is empty if the key is missing. */
static const char *entry(const char *header, const char *key) {
    const char *const at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(Reader *r, const char *text, Type *type, WispMatrix *A) {
    static const char *const known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "c8", "c16"};
    const ShortText name = excerpt(text, strcspn(text, *text == '[' ? "]" : "'\""));
    for (int k = 0; *text && strchr("<>|=", *text) && k < COUNT_OF(known); k++)
        if (strcmp(name.text + 1, known[k]) == 0) {
            A->is_complex = text[1] == 'c';
            type->kind = (char)(A->is_complex ? 'f' : text[1]);
            type->size = (int)strtol(text + 2, NULL, 10) / host_matrix_parts(A);
            type->is_big_endian = (*text == '=' ? NATIVE_ORDER : *text) == '>';
            return true;
        }
    return reader_fail(r, "the type '%s' is not one of plain numbers; save it with .astype(float)",
                       name.text);
}

static bool parse_shape(Reader *r, const char *text, WispMatrix *A) {
    uint64_t shape[2] = {0};
    int rank = 0;
    const bool opens = *text == '(';
    for (text = skip_blanks(text + opens); is_digit(*text); rank++) {
        char *end;
        shape[rank > 0] = strtoull(text, &end, 10);
        text = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    if (!opens || *text != ')')
        return reader_fail(r, "the .npy header has no valid shape; save the array again");
    return matrix_set_shape(r, rank, shape, A);
}

static bool read_values(Reader *r, Type type, WispMatrix *A) {
    const uint64_t count = (uint64_t)(A->rows * A->cols) * (uint64_t)host_matrix_parts(A);
    const size_t size = (size_t)type.size;
    unsigned char chunk[1 << 14];
    Buffer values = {0};
    for (uint64_t left = count; left > 0 && reader_ok(r);) {
        const size_t wanted = left < sizeof chunk / size ? left : sizeof chunk / size;
        const size_t given = reader_bytes(r, chunk, wanted * size) / size;
        double *const to = reader_extend(r, &values, wanted * sizeof *to);
        for (size_t k = 0; to && k < given; k++)
            to[k] = decode(chunk + k * size, type);
        left -= given;
        if (given < wanted)
            reader_fail(r, "the file ends after %llu of its %lld×%lld values; it is cut short",
                        (unsigned long long)(count - left) / (unsigned)host_matrix_parts(A),
                        (long long)A->rows, (long long)A->cols);
    }
    A->values = values.data;
    if (reader_bytes(r, chunk, 1) > 0)
        reader_fail(r, "the file goes on past its %lld×%lld values; save one array to a file",
                    (long long)A->rows, (long long)A->cols);
    return reader_ok(r);
}

bool npy_read(Reader *r, WispMatrix *A) {
    char header[MAX_HEADER_BYTES + 1] = "";
    Type type = {.size = 1};
    if (!read_header(r, header) || !parse_type(r, entry(header, "descr"), &type, A) ||
        !parse_shape(r, entry(header, "shape"), A))
        return false;
    const char *const order = entry(header, "fortran_order");
    const bool by_columns = strncmp(order, "True", 4) == 0;
    if (!by_columns && strncmp(order, "False", 5) != 0)
        return reader_fail(r, "the .npy header has no valid fortran_order; save the array again");
    return read_values(r, type, A) && (by_columns || matrix_to_column_major(r, A)) &&
           matrix_check_finite(r, A);
}

void npy_write(gzFile out, const WispMatrix *T) {
    enum { LENGTH = 2 * ALIGNMENT - PREAMBLE - 2 };
    char header[LENGTH];
    text_format(header, sizeof header,
                "{'descr': '%c%s', 'fortran_order': False, 'shape': (%lld, %lld), }", NATIVE_ORDER,
                T->is_complex ? "c16" : "f8", (long long)T->cols, (long long)T->rows);
    gzputs(out, NPY_MAGIC);
    gzwrite(out, (const unsigned char[]){1, 0, LENGTH, 0}, 4);
    gzprintf(out, "%-*s\n", LENGTH - 1, header);
    gzfwrite(T->values, sizeof(double), (size_t)(T->cols * T->rows * host_matrix_parts(T)), out);
}
