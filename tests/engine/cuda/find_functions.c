/* Looks each argument up as the CUDA engine would, with no card, and prints the first error. */
#include <stdio.h>

#include "engine/cuda/gpu.h"

int main(int argc, char **argv) {
    static Engine e;
    for (int n = 1; n < argc; n++)
        gpu_find(&e, argv[n]);
    puts(engine_error(&e)->message);
    return (int)engine_error(&e)->status;
}
