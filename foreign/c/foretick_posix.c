/* Libraries, child processes and a lock, on Linux and macOS. */
#ifndef _WIN32
#define _GNU_SOURCE
#endif

#include "foretick_internal.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void fti_lock(void) { pthread_mutex_lock(&lock); }
void fti_unlock(void) { pthread_mutex_unlock(&lock); }

ft_code fti_load(fti_link *link, const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL); /* it is never closed, since Go's threads live on */
    void *symbol = library ? dlsym(library, "foretick_exchange") : NULL;
    if (!symbol) return fti_fail(FT_GONE, "cannot load the game's client: %s", dlerror());
    link->exchange = (fti_exchange_function)(uintptr_t)symbol;
    return FT_OK;
}

/* The pipes are a pair of sockets, since those can be written to with no SIGPIPE. */
static int connect_ends(int ends[2]) {
#ifdef SOCK_CLOEXEC
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
#else
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || fcntl(ends[0], F_SETFD, FD_CLOEXEC) || fcntl(ends[1], F_SETFD, FD_CLOEXEC);
#endif
}

ft_code fti_spawn(fti_link *link, const char *path) {
    int ends[2];
    if (connect_ends(ends) != 0) return fti_fail(FT_GONE, "cannot start %s: %s", path, strerror(errno));
    pid_t child = 0;
    char name[] = "foretick_client";
    char *arguments[] = {name, NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        if (!error) error = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        if (!error) error = posix_spawn(&child, path, &actions, NULL, arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return fti_fail(FT_GONE, "cannot start %s: %s", path, strerror(error));
    }
    link->process = child;
    link->requests = link->replies = ends[0];
    link->running = true;
    return FT_OK;
}

bool fti_write_all(fti_link *link, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t n = send((int)link->requests, data + done, size - done, MSG_NOSIGNAL);
        if (n < 0 && errno != EINTR) return false;
        if (n > 0) done += (size_t)n;
    }
    return true;
}

bool fti_read_all(fti_link *link, char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t n = read((int)link->replies, data + done, size - done);
        if (n == 0 || (n < 0 && errno != EINTR)) return false;
        if (n > 0) done += (size_t)n;
    }
    return true;
}

/* The child has left its game by now, or is past asking. */
void fti_stop(fti_link *link) {
    if (!link->running) return;
    link->running = false;
    close((int)link->requests);
    pid_t child = (pid_t)link->process;
    if (waitpid(child, NULL, WNOHANG) != 0) return; /* its id may be another's once it is reaped */
    kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {}
}

#endif
