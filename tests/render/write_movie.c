/* write_movie NAME WIDTH HEIGHT FPS FIRST LAST EVERY OVERWRITE: writes the raw pictures on standard
 * input as those frames, and prints the number of each. Like wisp, it outlives a Ctrl-C. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "render/export/movie.h"

static void carry_on(int number) {
    (void)number;
}

static void add_all(Movie *movie, const MoviePlan *plan, WispError *error) {
    const size_t bytes = 3 * (size_t)plan->width * (size_t)plan->height;
    unsigned char *rgb = error_calloc(error, (int64_t)bytes, 1);
    for (int64_t n = plan->first; rgb && fread(rgb, bytes, 1, stdin) == 1; n += plan->every) {
        const int64_t frame = n < plan->last ? n : plan->last;
        if (!movie_add(movie, frame, rgb, error))
            break;
        printf("%lld\n", (long long)frame);
        fflush(stdout);
    }
    free(rgb);
}

int main(int count, char **argv) {
    if (count != 9)
        return WISP_BAD_INPUT;
    const MoviePlan plan = {
        atoi(argv[2]),  atoi(argv[3]),  atof(argv[4]),      atoll(argv[5]),
        atoll(argv[6]), atoll(argv[7]), atoi(argv[8]) != 0, (const char *const[]){NULL},
        PIXELS_RGB};
    setlocale(LC_ALL, "");
    signal(SIGINT, carry_on);
    signal(SIGXFSZ, SIG_IGN);
    WispError error = {0};
    Movie *movie = movie_open(argv[1], &plan, &error);
    if (movie)
        add_all(movie, &plan, &error);
    movie_close(movie, &error);
    if (error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
