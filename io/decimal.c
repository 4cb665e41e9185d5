#include "io/decimal.h"

#include <string.h>

#include "base/text.h"

enum {
    MAX_DIGITS = 19,   /* 10¹⁹ < 2⁶⁴ */
    MAX_POWER = 27,    /* 5²⁷ < 2⁶³ */
    MAX_LENGTH = 1100, /* characters; the exact value of any double takes fewer */
};

typedef unsigned __int128 Uint128;

/* The value digits · 10^power. It is valid while `count`, the number of significant digits, is at
 * most 19. */
typedef struct {
    uint64_t digits;
    int64_t count, power;
} Decimal;

static const char *scan_digits(const char *p, Decimal *d) {
    while (d->count == 0 && *p == '0')
        p++;
    const char *const first = p;
    uint64_t digits = d->digits;
    for (; is_digit(*p); p++)
        digits = 10 * digits + (uint64_t)(*p - '0');
    d->digits = digits;
    d->count += p - first;
    return p;
}

static const char *scan_exponent(const char *text, Decimal *d) {
    if ((*text | ' ') != 'e' && (*text | ' ') != 'd')
        return text;
    const char *p = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*p))
        return text;
    int64_t power = 0;
    for (; is_digit(*p); p++)
        power = power < INT32_MAX ? 10 * power + (*p - '0') : power;
    d->power += text[1] == '-' ? -power : power;
    return p;
}

static uint64_t power_of_five(int n) {
    static const uint64_t low[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t high[] = {1, 390625, 152587890625, 59604644775390625};
    return low[n % 8] * high[n / 8];
}

static double power_of_two(int n) {
    const uint64_t bits = (uint64_t)(1023 + n) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* Returns digits · 10^power, correctly rounded. Since 10ⁿ = 5ⁿ·2ⁿ, integer arithmetic does the work
 * and only the conversion to double rounds. A quotient has at least 62 bits, and its last is a
 * sticky bit, set if the division was inexact, which decides near ties. */
static double rounded(uint64_t digits, int power) {
    if (power == 0 || digits == 0)
        return (double)digits;
    if (power > 0)
        return (double)((Uint128)digits * power_of_five(power)) * power_of_two(power);
    const uint64_t divisor = power_of_five(-power);
    const int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    const Uint128 dividend = (Uint128)digits << shift;
    const int64_t quotient = (int64_t)(dividend / divisor);
    return (double)(quotient | ((Uint128)quotient * divisor != dividend)) *
           power_of_two(power - shift);
}

static bool parse_with_libc(const char *text, size_t length, double *number) {
    char plain[MAX_LENGTH + 1];
    if (length > MAX_LENGTH)
        return false;
    for (size_t i = 0; i < length; i++)
        plain[i] = (char)(text[i] == ',' ? '.' : (text[i] | ' ') == 'd' ? 'e' : text[i]);
    plain[length] = '\0';
    return text_to_number(plain, number);
}

const char *decimal_scan(const char *text, bool comma, double *number) {
    const char *const whole = text + (*text == '-' || *text == '+');
    Decimal d = {0};
    const char *p = scan_digits(whole, &d);
    const bool has_whole = p > whole;
    if (*p == '.' || (comma && *p == ',' && is_digit(p[1]))) {
        const char *const fraction = p + 1;
        p = scan_digits(fraction, &d);
        d.power = fraction - p;
    }
    if (!has_whole && d.power == 0)
        return NULL;
    p = scan_exponent(p, &d);
    if (d.count > MAX_DIGITS || d.power < -MAX_POWER || d.power > MAX_POWER)
        return parse_with_libc(text, (size_t)(p - text), number) ? p : NULL;
    const double size = rounded(d.digits, (int)d.power);
    *number = *text == '-' ? -size : size;
    return p;
}
