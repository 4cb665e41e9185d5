/* Replaces values in an array of fixed-size strings. */
#include "example.h"
#include "strings_kernels.h"

int main(void) {
    Engine *e = example_start();
    Pool pool = {0};
    enum { N = 5 };
    Word text[N] = {{"fog"}, {"over"}, {"foggy"}, {"hills"}, {"fog"}};
    const Array words = pool_upload(e, &pool, text, N, sizeof(Word));
    const Scalar count = pool_scalar(e, &pool);

    REDUCE(e, count, replace, box_of(N, 1, 1), &(ReplaceArgs){words.view, {"fog"}, {"smoke"}});

    array_download(e, text, words);
    printf("replaced %g:", scalar_read(e, count));
    for (int n = 0; n < N; n++)
        printf(" %s", text[n].letters);
    printf("\n");
    return example_finish(e, &pool);
}
