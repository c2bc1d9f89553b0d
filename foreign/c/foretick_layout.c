/* Moves the game's structs to and from numbers, as their layouts say. */
#include "foretick_internal.h"

#include <stdio.h>
#include <string.h>

const ft_layout ft_leaves[FT_STRUCT] = {
    {FT_BOOL, sizeof(bool), 0, NULL, NULL},
    {FT_INT, sizeof(int64_t), 0, NULL, NULL},
    {FT_INT64, sizeof(int64_t), 0, NULL, NULL},
    {FT_UINT64, sizeof(uint64_t), 0, NULL, NULL},
    {FT_FLOAT, sizeof(double), 0, NULL, NULL},
    {FT_VEC2, sizeof(ft_vec2), 0, NULL, NULL},
    {FT_VEC3, sizeof(ft_vec3), 0, NULL, NULL},
    {FT_QUAT, sizeof(ft_quat), 0, NULL, NULL},
    {FT_AIM, sizeof(ft_aim), 0, NULL, NULL},
    {FT_TEXT, sizeof(const char *), 0, NULL, NULL},
    {FT_BYTES, sizeof(ft_bytes), 0, NULL, NULL},
};

/* Each list's struct has this form, with a pointer of its own type. */
typedef struct list {
    const char *items;
    size_t count;
} list;

#define HIGH_WORD 4294967296LL

static void say(fti_buffer *words, const char *text) { fti_append(words, text, strlen(text)); }

void fti_describe(fti_buffer *words, const char *name, const ft_layout *layout) {
    static const char *const forms[] = {":bool ", ":int ",  ":int64 ", ":int64 ", ":float ", ":vec2 ",
                                        ":vec3 ", ":quat ", ":aim ",   ":text ",  ":bytes "};
    if (layout->shape == FT_STRUCT) {
        for (size_t i = 0; i < layout->count; i++) fti_describe(words, layout->fields[i].name, layout->fields[i].layout);
        return;
    }
    say(words, name);
    if (layout->shape < FT_STRUCT) {
        say(words, forms[layout->shape]);
        return;
    }
    char opening[32] = ":[ ";
    if (layout->shape == FT_ARRAY) snprintf(opening, sizeof opening, ":[%lu ", (unsigned long)layout->count);
    say(words, opening);
    fti_describe(words, "", layout->element);
    say(words, "] ");
}

static void read_elements(fti_cursor *cursor, fti_arena *arena, const ft_layout *element, char *items, size_t count) {
    for (size_t i = 0; i < count; i++) fti_read(cursor, arena, element, items + i * element->size);
}

void fti_read(fti_cursor *cursor, fti_arena *arena, const ft_layout *layout, void *value) {
    switch (layout->shape) {
    case FT_BOOL:
        *(bool *)value = fti_next_whole(cursor) != 0;
        break;
    case FT_INT:
        *(int64_t *)value = fti_next_whole(cursor);
        break;
    case FT_INT64: case FT_UINT64: {
        uint64_t high = (uint64_t)fti_next_whole(cursor);
        *(uint64_t *)value = high << 32 | (uint32_t)fti_next_whole(cursor);
        break;
    }
    case FT_QUAT: {
        ft_quat *q = value;
        read_elements(cursor, arena, &ft_leaves[FT_FLOAT], value, 4);
        if (q->x == 0 && q->y == 0 && q->z == 0) q->w = 1; /* Go's zero is the identity */
        break;
    }
    case FT_FLOAT: case FT_VEC2: case FT_VEC3: case FT_AIM:
        for (size_t i = 0; i < layout->size / sizeof(double); i++) ((double *)value)[i] = fti_next(cursor);
        break;
    case FT_TEXT:
        *(const char **)value = fti_next_text(cursor, arena);
        break;
    case FT_BYTES:
        *(ft_bytes *)value = fti_next_bytes(cursor, arena);
        break;
    case FT_STRUCT:
        for (size_t i = 0; i < layout->count; i++) {
            fti_read(cursor, arena, layout->fields[i].layout, (char *)value + layout->fields[i].offset);
        }
        break;
    case FT_ARRAY:
        read_elements(cursor, arena, layout->element, value, layout->count);
        break;
    case FT_LIST: {
        size_t count = fti_next_count(cursor);
        char *items = fti_take_for(cursor, arena, count, layout->element->size);
        list read = {items, items ? count : 0};
        read_elements(cursor, arena, layout->element, items, read.count);
        memcpy(value, &read, sizeof read);
        break;
    }
    }
}

static ft_code write_elements(fti_buffer *buffer, const ft_layout *element, const char *items, size_t count) {
    ft_code code = !items && count > 0 ? fti_fail(FT_BAD_ARGUMENT, "a list has a count and no items") : FT_OK;
    for (size_t i = 0; i < count && code == FT_OK; i++) code = fti_write(buffer, element, items + i * element->size);
    return code;
}

ft_code fti_write(fti_buffer *buffer, const ft_layout *layout, const void *value) {
    ft_code code = FT_OK;
    switch (layout->shape) {
    case FT_BOOL:
        fti_put(buffer, *(const bool *)value);
        break;
    case FT_INT:
        fti_put(buffer, (double)*(const int64_t *)value);
        break;
    case FT_INT64: case FT_UINT64: {
        uint32_t low = (uint32_t)*(const uint64_t *)value, high = (uint32_t)(*(const uint64_t *)value >> 32);
        fti_put(buffer, layout->shape == FT_INT64 && high > INT32_MAX ? (double)(high - HIGH_WORD) : high);
        fti_put(buffer, low);
        break;
    }
    case FT_FLOAT: case FT_VEC2: case FT_VEC3: case FT_QUAT: case FT_AIM:
        fti_append(buffer, value, layout->size);
        break;
    case FT_TEXT:
        fti_put_text(buffer, *(const char *const *)value);
        break;
    case FT_BYTES: {
        const ft_bytes *bytes = value;
        if (!bytes->data && bytes->count > 0) return fti_fail(FT_BAD_ARGUMENT, "bytes have a count and no data");
        fti_put_bytes(buffer, bytes->data, bytes->count);
        break;
    }
    case FT_STRUCT:
        for (size_t i = 0; i < layout->count && code == FT_OK; i++) {
            code = fti_write(buffer, layout->fields[i].layout, (const char *)value + layout->fields[i].offset);
        }
        break;
    case FT_ARRAY:
        return write_elements(buffer, layout->element, value, layout->count);
    case FT_LIST: {
        list given;
        memcpy(&given, value, sizeof given);
        fti_put(buffer, (double)given.count);
        return write_elements(buffer, layout->element, given.items, given.count);
    }
    }
    return code;
}
