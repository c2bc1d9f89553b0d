// The library's one entry point, which keeps the host's collector and Go's runtime apart.
//
// .NET, Mono and Unity stop a thread for their collectors by sending it a signal. When Go is
// loaded, it moves every handler to the thread's alternate stack, since a goroutine's stack is
// too small for one. Those handlers are not made for that: .NET's overflows it. So they are put
// back as they were, and their signals wait while the thread is in Go.

#include "_cgo_export.h"

#ifdef __linux__
#include <pthread.h>
#include <signal.h>

// stoppers are the signals of that kind which the host handles on a thread's own stack.
static sigset_t stoppers;

// The priority runs it before Go starts.
__attribute__((constructor(101))) static void find_stoppers(void) {
    sigemptyset(&stoppers);
    for (int signal = 1; signal <= SIGRTMAX; signal++) {
        struct sigaction action;
        if ((signal >= SIGRTMIN || signal == SIGPWR || signal == SIGXCPU) && sigaction(signal, NULL, &action) == 0 &&
            action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN && !(action.sa_flags & SA_ONSTACK))
            sigaddset(&stoppers, signal);
    }
}

static void restore_stoppers(void) {
    for (int signal = 1; signal <= SIGRTMAX; signal++) {
        struct sigaction action;
        if (sigismember(&stoppers, signal) == 1 && sigaction(signal, NULL, &action) == 0) {
            action.sa_flags &= ~SA_ONSTACK;
            sigaction(signal, &action, NULL);
        }
    }
}
#endif

#ifdef _WIN32
__declspec(dllexport)
#endif
int32_t foretick_exchange(double *request, size_t count, void *reply, size_t capacity, size_t *size) {
#ifdef __linux__
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, restore_stoppers);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &stoppers, &before);
#endif
    int32_t code = foretick_exchange_in_go(request, count, reply, capacity, size);
#ifdef __linux__
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
    return code;
}
