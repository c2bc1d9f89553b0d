/* What the files of this folder share. The other end is Go's foreign/internal/session. */
#ifndef FORETICK_INTERNAL_H
#define FORETICK_INTERNAL_H

#include "foretick.h"

enum {
    FTI_OPEN, FTI_CLOSE, FTI_AGAIN, FTI_NAMES, FTI_BIND, FTI_UPDATE, FTI_INPUT, FTI_SEND, FTI_CALL, FTI_EXPLAIN,
    FTI_FOLLOW, FTI_ROAM, FTI_SKIP
};

/* Sets this thread's error, and returns the code. */
ft_code fti_fail(ft_code code, const char *format, ...);

/* ---- foretick_memory.c ---- */

/* A buffer grows as needed, and is aligned for numbers. */
typedef struct fti_buffer {
    char *data;
    size_t size, capacity;
    bool failed; /* it could not grow */
} fti_buffer;

bool fti_reserve(fti_buffer *buffer, size_t capacity);
void fti_append(fti_buffer *buffer, const void *data, size_t size);
void fti_put(fti_buffer *buffer, double number);
void fti_put_bytes(fti_buffer *buffer, const void *data, size_t size);
void fti_put_text(fti_buffer *buffer, const char *text);

/* An arena hands out zeroed memory, which all lasts until it is emptied. */
typedef struct fti_arena {
    struct fti_block *newest;
    size_t used;
} fti_arena;

void *fti_take(fti_arena *arena, size_t count, size_t size);
void fti_empty(fti_arena *arena);
void fti_free(fti_arena *arena);

/* A cursor reads numbers. After a failure it gives zeros and empty text. */
typedef struct fti_cursor {
    const double *at;
    size_t left;
    ft_code code;
} fti_cursor;

fti_cursor fti_cursor_on(const fti_buffer *buffer);
double fti_next(fti_cursor *cursor);
int64_t fti_next_whole(fti_cursor *cursor);
size_t fti_next_count(fti_cursor *cursor);
fti_cursor fti_next_block(fti_cursor *cursor);
ft_bytes fti_next_bytes(fti_cursor *cursor, fti_arena *arena);
const char *fti_next_text(fti_cursor *cursor, fti_arena *arena);
void *fti_take_for(fti_cursor *cursor, fti_arena *arena, size_t count, size_t size);

/* ---- foretick_layout.c ---- */

void fti_describe(fti_buffer *words, const char *name, const ft_layout *layout);
void fti_read(fti_cursor *cursor, fti_arena *arena, const ft_layout *layout, void *value);
ft_code fti_write(fti_buffer *buffer, const ft_layout *layout, const void *value);

/* ---- foretick_report.c ---- */

/* What is known from a client's reports. Text that outlasts a frame has arenas of its own. */
typedef struct fti_view {
    ft_frame frame;
    const double *figures;
    size_t figure_count;
    const char *trouble[2];
    fti_arena frame_memory, roster_memory, whereabouts_memory;
} fti_view;

ft_code fti_read_report(fti_view *view, const fti_buffer *report);

/* ---- foretick_link.c, and foretick_posix.c or foretick_windows.c ---- */

typedef int32_t (*fti_exchange_function)(const double *, size_t, void *, size_t, size_t *);

typedef struct fti_link {
    fti_exchange_function exchange; /* null for a child process */
    intptr_t process, requests, replies;
    bool running;
} fti_link;

ft_code fti_exchange(fti_link *link, double handle, const fti_buffer *request, fti_buffer *reply);

ft_code fti_load(fti_link *link, const char *path);
ft_code fti_spawn(fti_link *link, const char *path);
bool fti_write_all(fti_link *link, const char *data, size_t size);
bool fti_read_all(fti_link *link, char *data, size_t size);
void fti_stop(fti_link *link);
void fti_lock(void);
void fti_unlock(void);

#endif
