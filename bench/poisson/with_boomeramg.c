/* Solves a sparse system from bench/sparse.py by hypre's BoomerAMG, with its default settings, as
 * the preconditioner of CG or BiCGSTAB. Prints the iterations, and the time of the setup and the
 * solve.
 *
 * The file has int32 rows, unknowns of a node and whether it is definite; the CSR starts and
 * columns; and double values and right-hand side. */
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const double TOLERANCE = 1e-10;
enum { MAX_ITERATIONS = 2000 };

typedef struct {
    HYPRE_ParCSRMatrix A;
    HYPRE_ParVector b, x;
    int block, is_definite;
} System;

static void *read_array(FILE *file, int64_t count, size_t size) {
    void *array = file ? calloc((size_t)count, size) : NULL;
    if (array && fread(array, size, (size_t)count, file) == (size_t)count)
        return array;
    fputs("usage: boomeramg FILE, as bench/sparse.py writes it\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
    exit(2);
}

/* Zeros, if `values` is NULL. */
static HYPRE_ParVector vector_of(int first, int end, const double *values) {
    HYPRE_IJVector builder;
    void *vector;
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, end - 1, &builder);
    HYPRE_IJVectorSetObjectType(builder, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(builder);
    if (values)
        HYPRE_IJVectorSetValues(builder, end - first, NULL, values + first);
    HYPRE_IJVectorAssemble(builder);
    HYPRE_IJVectorGetObject(builder, &vector);
    return vector;
}

static System read_system(FILE *file, int64_t rank, int ranks) {
    int32_t *header = read_array(file, 3, sizeof *header);
    const int rows = header[0], block = header[1], nodes = rows / block;
    int32_t *starts = read_array(file, rows + 1, sizeof *starts);
    HYPRE_BigInt *columns = read_array(file, starts[rows], sizeof(int32_t));
    double *values = read_array(file, starts[rows] + (int64_t)rows, sizeof *values);
    const int first = (int)(nodes * rank / ranks) * block,
              end = (int)(nodes * (rank + 1) / ranks) * block;
    HYPRE_IJMatrix builder;
    void *A;
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, end - 1, first, end - 1, &builder);
    HYPRE_IJMatrixSetObjectType(builder, HYPRE_PARCSR);
    HYPRE_IJMatrixInitialize(builder);
    for (HYPRE_BigInt i = first; i < end; i++) {
        HYPRE_Int length = starts[i + 1] - starts[i];
        HYPRE_IJMatrixSetValues(builder, 1, &length, &i, columns + starts[i], values + starts[i]);
    }
    HYPRE_IJMatrixAssemble(builder);
    HYPRE_IJMatrixGetObject(builder, &A);
    const System s = {A, vector_of(first, end, values + starts[rows]), vector_of(first, end, NULL),
                      block, header[2]};
    free(header);
    free(starts);
    free(columns);
    free(values);
    return s;
}

#define SOLVE(Method, s, solver, amg, iterations)                                                  \
    do {                                                                                           \
        HYPRE_ParCSR##Method##SetTol(solver, TOLERANCE);                                           \
        HYPRE_ParCSR##Method##SetMaxIter(solver, MAX_ITERATIONS);                                  \
        HYPRE_ParCSR##Method##SetPrecond(solver, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg); \
        HYPRE_ParCSR##Method##Setup(solver, (s)->A, (s)->b, (s)->x);                               \
        HYPRE_ParCSR##Method##Solve(solver, (s)->A, (s)->b, (s)->x);                               \
        HYPRE_ParCSR##Method##GetNumIterations(solver, iterations);                                \
    } while (0)

static int solve(const System *s) {
    HYPRE_Solver amg, solver;
    HYPRE_Int iterations = 0;
    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetTol(amg, 0);
    HYPRE_BoomerAMGSetNumFunctions(amg, s->block);
    if (s->is_definite) {
        HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &solver);
        HYPRE_ParCSRPCGSetTwoNorm(solver, 1);
        SOLVE(PCG, s, solver, amg, &iterations);
    } else {
        HYPRE_ParCSRBiCGSTABCreate(MPI_COMM_WORLD, &solver);
        SOLVE(BiCGSTAB, s, solver, amg, &iterations);
    }
    return iterations;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    HYPRE_Init();
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    const System s = read_system(file, rank, ranks);
    fclose(file);
    MPI_Barrier(MPI_COMM_WORLD);
    const double started = MPI_Wtime();
    const int iterations = solve(&s);
    if (rank == 0)
        printf("{\"iterations\": %d, \"seconds\": %g}\n", iterations, MPI_Wtime() - started);
    MPI_Finalize();
    return iterations >= MAX_ITERATIONS;
}
