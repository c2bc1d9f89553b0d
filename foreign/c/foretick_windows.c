/* Libraries, child processes and a lock, on Windows. */
#include "foretick_internal.h"

#ifdef _WIN32

#include <windows.h>

enum { LONGEST_PATH = 4096, PIPE_BYTES = 1 << 20 };

static SRWLOCK lock = SRWLOCK_INIT;

void fti_lock(void) { AcquireSRWLockExclusive(&lock); }
void fti_unlock(void) { ReleaseSRWLockExclusive(&lock); }

static bool widen(const char *path, wchar_t wide[LONGEST_PATH]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH) > 0;
}

ft_code fti_load(fti_link *link, const char *path) {
    wchar_t wide[LONGEST_PATH];
    HMODULE library = widen(path, wide) ? LoadLibraryW(wide) : NULL; /* it is never freed, since Go's threads live on */
    FARPROC symbol = library ? GetProcAddress(library, "foretick_exchange") : NULL;
    if (!symbol) return fti_fail(FT_GONE, "cannot load the game's client from %s: error %lu", path, GetLastError());
    link->exchange = (fti_exchange_function)(uintptr_t)symbol;
    return FT_OK;
}

static void release(HANDLE handle) {
    if (handle) CloseHandle(handle);
}

ft_code fti_spawn(fti_link *link, const char *path) {
    wchar_t wide[LONGEST_PATH];
    HANDLE requests = NULL, replies = NULL;
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child = {0};
    fti_lock(); /* so that no other client's child inherits this one's ends */
    bool started = widen(path, wide) && CreatePipe(&start.hStdInput, &requests, NULL, PIPE_BYTES) &&
                   CreatePipe(&replies, &start.hStdOutput, NULL, PIPE_BYTES) &&
                   SetHandleInformation(start.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
                   SetHandleInformation(start.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
                   CreateProcessW(wide, NULL, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start, &child);
    DWORD error = GetLastError();
    release(start.hStdInput);
    release(start.hStdOutput);
    fti_unlock();
    if (!started) {
        release(requests);
        release(replies);
        return fti_fail(FT_GONE, "cannot start %s: error %lu", path, error);
    }
    release(child.hThread);
    link->process = (intptr_t)child.hProcess;
    link->requests = (intptr_t)requests;
    link->replies = (intptr_t)replies;
    link->running = true;
    return FT_OK;
}

bool fti_write_all(fti_link *link, const char *data, size_t size) {
    DWORD n = 0;
    for (size_t done = 0; done < size; done += n) {
        if (!WriteFile((HANDLE)link->requests, data + done, (DWORD)(size - done), &n, NULL)) return false;
    }
    return true;
}

bool fti_read_all(fti_link *link, char *data, size_t size) {
    DWORD n = 0;
    for (size_t done = 0; done < size; done += n) {
        if (!ReadFile((HANDLE)link->replies, data + done, (DWORD)(size - done), &n, NULL)) return false;
    }
    return true;
}

/* The child has left its game by now, or is past asking. */
void fti_stop(fti_link *link) {
    if (!link->running) return;
    link->running = false;
    release((HANDLE)link->requests);
    release((HANDLE)link->replies);
    TerminateProcess((HANDLE)link->process, 0);
    release((HANDLE)link->process);
}

#endif
