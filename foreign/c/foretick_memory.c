/* Buffers, arenas and cursors. */
#include "foretick_internal.h"

#include <stdlib.h>
#include <string.h>

bool fti_reserve(fti_buffer *buffer, size_t capacity) {
    if (capacity <= buffer->capacity) return true;
    char *data = capacity < SIZE_MAX / 2 ? realloc(buffer->data, 2 * capacity) : NULL;
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = 2 * capacity;
    return true;
}

void fti_append(fti_buffer *buffer, const void *data, size_t size) {
    if (size > SIZE_MAX / 2) buffer->failed = true;
    if (size == 0 || buffer->failed || !fti_reserve(buffer, buffer->size + size)) return;
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
}

void fti_put(fti_buffer *buffer, double number) { fti_append(buffer, &number, sizeof number); }

void fti_put_bytes(fti_buffer *buffer, const void *data, size_t size) {
    fti_put(buffer, (double)size);
    for (size_t i = 0; i < size && !buffer->failed; i++) fti_put(buffer, ((const uint8_t *)data)[i]);
}

void fti_put_text(fti_buffer *buffer, const char *text) { fti_put_bytes(buffer, text, text ? strlen(text) : 0); }

struct fti_block {
    struct fti_block *older;
    size_t capacity;
    double data[];
};

void *fti_take(fti_arena *arena, size_t count, size_t size) {
    if (size > 0 && count > SIZE_MAX / 4 / size) return NULL;
    size_t words = count * size / sizeof(double) + 1;
    struct fti_block *block = arena->newest;
    if (!block || arena->used + words > block->capacity) {
        size_t capacity = words + (block ? 2 * block->capacity : 64);
        block = malloc(sizeof *block + capacity * sizeof(double));
        if (!block) return NULL;
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
        arena->used = 0;
    }
    arena->used += words;
    return memset(block->data + arena->used - words, 0, words * sizeof(double));
}

/* It keeps the largest block, so that a steady frame allocates nothing. */
void fti_empty(fti_arena *arena) {
    while (arena->newest && arena->newest->older) {
        struct fti_block *older = arena->newest->older;
        arena->newest->older = older->older;
        free(older);
    }
    arena->used = 0;
}

void fti_free(fti_arena *arena) {
    fti_empty(arena);
    free(arena->newest);
    arena->newest = NULL;
}

fti_cursor fti_cursor_on(const fti_buffer *buffer) {
    return (fti_cursor){(const double *)(const void *)buffer->data, buffer->size / sizeof(double), FT_OK};
}

static void stop(fti_cursor *cursor, ft_code code) {
    if (cursor->code == FT_OK) cursor->code = code;
    cursor->left = 0;
}

double fti_next(fti_cursor *cursor) {
    if (cursor->left == 0) {
        stop(cursor, FT_MISMATCH);
        return 0;
    }
    cursor->left--;
    return *cursor->at++;
}

int64_t fti_next_whole(fti_cursor *cursor) {
    double number = fti_next(cursor);
    if (number > -1e18 && number < 1e18) return (int64_t)number;
    stop(cursor, FT_MISMATCH);
    return 0;
}

/* It counts things of at least one number each. */
size_t fti_next_count(fti_cursor *cursor) {
    int64_t count = fti_next_whole(cursor);
    if (count >= 0 && (uint64_t)count <= cursor->left) return (size_t)count;
    stop(cursor, FT_MISMATCH);
    return 0;
}

fti_cursor fti_next_block(fti_cursor *cursor) {
    size_t count = fti_next_count(cursor);
    fti_cursor block = {cursor->at, count, cursor->code};
    if (count > 0) cursor->at += count;
    cursor->left -= count;
    return block;
}

void *fti_take_for(fti_cursor *cursor, fti_arena *arena, size_t count, size_t size) {
    void *memory = fti_take(arena, count, size);
    if (!memory) stop(cursor, FT_NO_MEMORY);
    return memory;
}

/* A zero follows the bytes, since an arena's memory has room to spare. */
ft_bytes fti_next_bytes(fti_cursor *cursor, fti_arena *arena) {
    size_t count = fti_next_count(cursor);
    uint8_t *data = fti_take_for(cursor, arena, count, 1);
    if (!data) return (ft_bytes){(const uint8_t *)"", 0};
    for (size_t i = 0; i < count; i++) data[i] = (uint8_t)fti_next_whole(cursor);
    return (ft_bytes){data, count};
}

const char *fti_next_text(fti_cursor *cursor, fti_arena *arena) {
    return (const char *)fti_next_bytes(cursor, arena).data;
}
