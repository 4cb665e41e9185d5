/* A real transform of 2m values, from the complex one of their m pairs. Unless it may time its
 * plans, FFTW takes real transforms in scalar code, which is three times slower than this.
 *
 * With Z the pairs' spectrum and w = −i e^(−iπk/m), the real one is
 *
 *     X(k) = (Z(k) + conj Z(m − k))/2 + w (Z(k) − conj Z(m − k))/2
 *
 * Cooley, Lewis and Welch, J. Sound Vib. 12 (1970). */
#ifndef WISP_ENGINE_CPU_REAL_FFT_H
#define WISP_ENGINE_CPU_REAL_FFT_H

#include "engine/complex.h"
#include "engine/vector.h"

/* w, for k up to m/2. */
const Complex *real_fft_twiddles(Engine *e, Pool *pool, int m);

/* Both work in place, on m + 1 values. The first turns Z into X, and the second X into 2 Z. */
void real_fft_split(Complex *line, int m, const Complex *twiddles);
void real_fft_join(Complex *line, int m, const Complex *twiddles);

#endif
