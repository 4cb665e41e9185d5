#include "engine/cpu/team.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/platform.h"
#include "base/text.h"
#include "base/thread.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* How long a thread spins before it sleeps: longer than the gap between two launches, and shorter
 * than a scheduler time slice. */
static const double SPIN_SECONDS = 1e-4;

/* A number that threads wait on. */
typedef struct {
    atomic_int value;
    atomic_int sleepers;
} Signal;

typedef struct {
    /* The remaining task indices: the first in the low 32 bits, and the end in the high 32. */
    _Alignas(64) _Atomic uint64_t tasks;
    Team *team;
    pthread_t thread;
} Member;

struct Team {
    _Alignas(64) Signal runs;
    atomic_bool is_ending, is_backward;
    TeamTask *task; /* may be read only by a thread that holds an unfinished task */
    const void *context;
    int threads, started;
    _Alignas(64) Signal finished;  /* counts the tasks that the other threads have run */
    _Alignas(64) unsigned awaited; /* that count at the end of this run */
    Member members[];
};

/* Smoke fades through the denormal numbers, which are a hundred times slower on x86. */
#ifdef __x86_64__
enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x0040 };
#define GET_MODE _mm_getcsr
#define SET_MODE _mm_setcsr
#define RELAX _mm_pause
#else
enum { FLUSH_TO_ZERO = 0, DENORMALS_ARE_ZERO = 0 };
#define GET_MODE() 0U
#define SET_MODE(mode) (void)(mode)
#define RELAX()
#endif

static unsigned flush_denormals(void) {
    const unsigned mode = GET_MODE();
    SET_MODE(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    return mode;
}

static void wait_while(Signal *s, int value) {
    const double started = clock_seconds();
    for (unsigned spin = 1; atomic_load(&s->value) == value; spin++) {
        RELAX();
        if (spin % 32 != 0 || clock_seconds() - started < SPIN_SECONDS)
            continue;
        atomic_fetch_add(&s->sleepers, 1);
        while (atomic_load(&s->value) == value)
            platform_sleep_on(&s->value, value);
        atomic_fetch_sub(&s->sleepers, 1);
    }
}

static void signal_add(Signal *s, int change) {
    atomic_fetch_add(&s->value, change);
    if (atomic_load(&s->sleepers) > 0)
        platform_wake_all(&s->value);
}

/* Returns −1 if no task is left. */
static int take(Member *from, bool from_front) {
    uint64_t tasks = atomic_load(&from->tasks);
    while ((uint32_t)tasks < tasks >> 32)
        if (atomic_compare_exchange_weak(&from->tasks, &tasks,
                                         from_front ? tasks + 1 : tasks - (UINT64_C(1) << 32)))
            return (int)(from_front ? (uint32_t)tasks : (tasks >> 32) - 1);
    return -1;
}

/* Runs what is left of a member's share, and returns how many tasks that was. The owner takes them
 * from one end, and others from the other. */
static int work_on(Team *team, int member, bool is_own) {
    int done = 0;
    for (int index; (index = take(&team->members[member], is_own != team_is_backward(team))) >= 0;
         done++)
        team->task(team->context, index);
    return done;
}

static int steal(Team *team, int own) {
    int done = 0;
    for (int n = 1; n < team->threads; n++)
        done += work_on(team, (own + n) % team->threads, false);
    return done;
}

static void report(Team *team, int done) {
    if (done > 0)
        signal_add(&team->finished, done);
}

/* With OMP_PROC_BIND the first thread is bound to an OpenMP place, which a new thread would
 * inherit. This binds the thread to a place of its own. */
static void bind_to_place(int own) {
    int ids[1024];
    const int places = omp_get_num_places(), place = places > 0 ? own % places : 0;
    const int count = omp_get_place_num_procs(place);
    if (omp_get_proc_bind() == omp_proc_bind_false || count < 1 || count > COUNT_OF(ids))
        return;
    omp_get_place_proc_ids(place, ids);
    platform_bind_thread(ids, count);
}

static void *thread_main(void *member) {
    Team *team = ((Member *)member)->team;
    const int own = (int)((Member *)member - team->members);
    bind_to_place(own);
    flush_denormals();
    for (int seen = 0; !atomic_load(&team->is_ending);) {
        report(team, work_on(team, own, true));
        report(team, steal(team, own));
        wait_while(&team->runs, seen);
        seen = atomic_load(&team->runs.value);
    }
    return NULL;
}

static int start_threads(Team *team) {
    int cause = 0;
    while (team->started < team->threads && cause == 0) {
        Member *member = &team->members[team->started];
        member->team = team;
        cause = thread_start(&member->thread, thread_main, member);
        team->started += cause == 0;
    }
    return cause;
}

Team *team_create(int threads, WispError *error) {
    const size_t bytes = sizeof(Team) + (size_t)threads * sizeof(Member);
    Team *team = aligned_alloc(_Alignof(Team), bytes);
    if (!team) {
        error_set(error, WISP_FAILED, "the host is out of memory");
        return NULL;
    }
    memset(team, 0, bytes);
    team->threads = threads;
    team->started = 1;
    const int cause = start_threads(team);
    if (cause == 0)
        return team;
    error_set(error, WISP_FAILED, "cannot start %d threads: %s", threads, strerror(cause));
    team_destroy(team);
    return NULL;
}

void team_destroy(Team *team) {
    if (!team)
        return;
    atomic_store(&team->is_ending, true);
    signal_add(&team->runs, 1);
    for (int n = 1; n < team->started; n++)
        pthread_join(team->members[n].thread, NULL);
    free(team);
}

void team_turn(Team *team) {
    atomic_store_explicit(&team->is_backward, !team_is_backward(team), memory_order_relaxed);
}

bool team_is_backward(const Team *team) {
    return atomic_load_explicit(&team->is_backward, memory_order_relaxed);
}

/* Each line of the cache that another core holds takes a while to arrive. The stores have no fence
 * between them, so that those waits overlap. */
static void share(Team *team, int count, TeamTask *task, const void *context) {
    team->task = task;
    team->context = context;
    for (int n = 0; n < team->threads; n++) {
        const uint64_t first = (uint64_t)count * n / team->threads;
        const uint64_t end = (uint64_t)count * (n + 1) / team->threads;
        atomic_store_explicit(&team->members[n].tasks, first | end << 32, memory_order_release);
    }
    signal_add(&team->runs, 1);
    team->awaited += (unsigned)(count - work_on(team, 0, true));
    if ((unsigned)atomic_load(&team->finished.value) != team->awaited)
        team->awaited -= (unsigned)steal(team, 0);
    for (int now; (unsigned)(now = atomic_load(&team->finished.value)) != team->awaited;)
        wait_while(&team->finished, now);
}

void team_run(Team *team, int count, TeamTask *task, const void *context) {
    const unsigned mode = flush_denormals();
    if (count > 1 && team->threads > 1)
        share(team, count, task, context);
    else
        for (int index = 0; index < count; index++)
            task(context, team_is_backward(team) ? count - 1 - index : index);
    SET_MODE(mode);
}
