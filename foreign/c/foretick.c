/* The calls of foretick.h: handles, the checks of arguments, and requests. */
#include "foretick_internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL __thread
#endif

static THREAD_LOCAL char error_text[1024];

/* Threads are numbered as they open their first client. The system's ids are used again. */
static THREAD_LOCAL uint64_t thread_number;

const char *ft_error(void) { return error_text; }

ft_code fti_fail(ft_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error_text, sizeof error_text, format, arguments);
    va_end(arguments);
    return code;
}

typedef struct state {
    ft_client handle;
    uint64_t thread;
    struct state *next;

    fti_link link;
    double remote; /* the Go client's own handle */
    fti_buffer request, reply, report;
    fti_view view;
    const char **figure_names;
    fti_arena names;
} state;

/* These are used under the lock. */
static state *open_clients;
static uint64_t last_number;

static state *find(ft_client handle, ft_code *code) {
    fti_lock();
    state *s = open_clients;
    while (s && s->handle != handle) s = s->next;
    *code = !s ? FT_STALE_HANDLE : s->thread != thread_number ? FT_WRONG_THREAD : FT_OK;
    fti_unlock();
    if (*code == FT_STALE_HANDLE) fti_fail(*code, "the client was closed, or never opened");
    if (*code == FT_WRONG_THREAD) fti_fail(*code, "a client is used only by the thread that opened it");
    return *code == FT_OK ? s : NULL;
}

/* As find, and it also refuses a call whose pointers are not all there. */
static state *find_for(ft_client handle, bool has_pointers, ft_code *code) {
    state *s = find(handle, code);
    if (s && !has_pointers) *code = fti_fail(FT_BAD_ARGUMENT, "an argument is null");
    return has_pointers ? s : NULL;
}

static fti_buffer *begin(state *s, int operation) {
    s->request.size = 0;
    s->request.failed = false;
    fti_put(&s->request, 0); /* room for the count */
    fti_put(&s->request, operation);
    fti_put(&s->request, s->remote);
    return &s->request;
}

static ft_code ask(state *s) { return fti_exchange(&s->link, s->remote, &s->request, &s->reply); }

static void destroy(state *s) {
    if (s->remote != 0) {
        char kept[sizeof error_text];
        memcpy(kept, error_text, sizeof kept);
        begin(s, FTI_CLOSE);
        ask(s); /* a child that has died has nothing to leave */
        memcpy(error_text, kept, sizeof kept);
    }
    fti_stop(&s->link);
    free(s->request.data);
    free(s->reply.data);
    free(s->report.data);
    fti_free(&s->view.frame_memory);
    fti_free(&s->view.roster_memory);
    fti_free(&s->view.whereabouts_memory);
    fti_free(&s->names);
    free(s);
}

/* The figures' names come after those of the kinds, events and messages. */
static ft_code learn_figures(state *s) {
    begin(s, FTI_NAMES);
    ft_code code = ask(s);
    if (code != FT_OK) return code;
    fti_cursor c = fti_cursor_on(&s->reply);
    for (int group = 0; group < 3; group++) {
        for (size_t left = fti_next_count(&c); left > 0; left--) fti_next_block(&c);
    }
    size_t count = fti_next_count(&c);
    s->figure_names = fti_take_for(&c, &s->names, count, sizeof *s->figure_names);
    for (size_t i = 0; s->figure_names && i < count; i++) s->figure_names[i] = fti_next_text(&c, &s->names);
    s->view.figure_count = count;
    return c.code == FT_OK ? FT_OK : fti_fail(c.code, "the Go client's names cannot be read");
}

static ft_code start(state *s, const ft_options *o) {
    ft_code code = o->child ? fti_spawn(&s->link, o->child) : fti_load(&s->link, o->library);
    if (code != FT_OK) return code;
    const char *texts[] = {o->server, o->world, o->name, o->token, o->payload, o->guest, o->transports};
    fti_put(begin(s, FTI_OPEN), FT_VERSION);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) fti_put_text(&s->request, texts[i]);
    fti_put(&s->request, o->spectate);
    code = ask(s);
    if (code != FT_OK) return code;
    fti_cursor reply = fti_cursor_on(&s->reply);
    s->remote = fti_next(&reply);
    s->view.frame.world = "";
    return learn_figures(s);
}

ft_code ft_open(const ft_options *options, ft_client *client) {
    if (!options || !client) return fti_fail(FT_BAD_ARGUMENT, "an argument is null");
    *client = 0;
    if (!options->library == !options->child) return fti_fail(FT_BAD_ARGUMENT, "set either the library or the child");
    state *s = calloc(1, sizeof *s);
    if (!s) return fti_fail(FT_NO_MEMORY, "there is not enough memory");
    ft_code code = start(s, options);
    if (code != FT_OK) {
        destroy(s);
        return code;
    }
    fti_lock();
    if (thread_number == 0) thread_number = ++last_number;
    s->thread = thread_number;
    s->handle = *client = ++last_number;
    s->next = open_clients;
    open_clients = s;
    fti_unlock();
    return FT_OK;
}

ft_code ft_close(ft_client client) {
    ft_code code;
    state *s = find(client, &code);
    if (!s) return code;
    fti_lock();
    state **place = &open_clients;
    while (*place != s) place = &(*place)->next;
    *place = s->next;
    fti_unlock();
    destroy(s);
    return FT_OK;
}

ft_code ft_bind(ft_client client, ft_group group, const char *name, const ft_layout *layout, int *index) {
    ft_code code;
    state *s = find_for(client, name && layout && index, &code);
    if (!s) return code;
    fti_buffer words = {0};
    fti_describe(&words, "", layout);
    fti_put(begin(s, FTI_BIND), group);
    fti_put_text(&s->request, name);
    fti_put_bytes(&s->request, words.data, words.size);
    s->request.failed |= words.failed;
    free(words.data);
    code = ask(s);
    fti_cursor reply = fti_cursor_on(&s->reply);
    *index = code == FT_OK ? (int)fti_next_whole(&reply) : -1;
    return code;
}

ft_code ft_set_input(ft_client client, int kind, uint64_t entity, const ft_layout *layout, const void *input) {
    ft_code code;
    state *s = find_for(client, layout && input, &code);
    if (!s) return code;
    fti_put(begin(s, FTI_INPUT), kind);
    fti_put(&s->request, (double)entity);
    code = fti_write(&s->request, layout, input);
    return code == FT_OK ? ask(s) : code;
}

ft_code ft_send(ft_client client, int message, const ft_layout *layout, const void *value) {
    ft_code code;
    state *s = find_for(client, layout && value, &code);
    if (!s) return code;
    fti_put(begin(s, FTI_SEND), message);
    code = fti_write(&s->request, layout, value);
    return code == FT_OK ? ask(s) : code;
}

ft_code ft_update(ft_client client, ft_frame *frame) {
    ft_code code;
    state *s = find_for(client, frame != NULL, &code);
    if (s) {
        s->view.figures = NULL;
        code = fti_exchange(&s->link, s->remote, begin(s, FTI_UPDATE), &s->report);
    }
    if (s && code == FT_OK) code = fti_read_report(&s->view, &s->report);
    if (s && code == FT_OK) {
        *frame = s->view.frame;
    } else if (frame) {
        *frame = (ft_frame){.status = FT_ENDED, .reason = "error", .message = error_text, .world = ""};
    }
    return code;
}

ft_code ft_read(ft_client client, ft_numbers from, const ft_layout *layout, void *value, size_t size) {
    ft_code code;
    state *s = find_for(client, layout && value && (from.data || from.count == 0), &code);
    if (!s) return code;
    if (size < layout->size) return fti_fail(FT_SHORT_BUFFER, "the struct is smaller than its layout says");
    fti_cursor c = {from.data, from.count, FT_OK};
    fti_read(&c, &s->view.frame_memory, layout, value);
    if (c.code == FT_OK && c.left > 0) c.code = FT_MISMATCH;
    return c.code == FT_OK ? FT_OK : fti_fail(c.code, "the value cannot be read with this layout");
}

ft_code ft_follow(ft_client client, uint32_t player) {
    ft_code code;
    state *s = find(client, &code);
    if (!s) return code;
    fti_put(begin(s, FTI_FOLLOW), player);
    return ask(s);
}

ft_code ft_roam(ft_client client, ft_vec3 eye) {
    ft_code code;
    state *s = find(client, &code);
    if (!s) return code;
    code = fti_write(begin(s, FTI_ROAM), &ft_leaves[FT_VEC3], &eye);
    return code == FT_OK ? ask(s) : code;
}

ft_code ft_skip_kill_cam(ft_client client) {
    ft_code code;
    state *s = find(client, &code);
    if (!s) return code;
    begin(s, FTI_SKIP);
    return ask(s);
}

ft_code ft_figure(ft_client client, const char *name, double *value) {
    ft_code code;
    state *s = find_for(client, name && value, &code);
    if (!s) return code;
    for (size_t i = 0; i < s->view.figure_count; i++) {
        if (strcmp(s->figure_names[i], name) != 0) continue;
        *value = s->view.figures ? s->view.figures[i] : 0;
        return FT_OK;
    }
    return fti_fail(FT_MISMATCH, "there is no figure \"%s\"", name);
}

ft_code ft_explain(ft_client client, bool on) {
    ft_code code;
    state *s = find(client, &code);
    if (!s) return code;
    fti_put(begin(s, FTI_EXPLAIN), on);
    return ask(s);
}

ft_code ft_call(ft_client client, const char *name, ft_form takes, const void *argument, size_t argument_size,
                ft_form gives, void *result, size_t capacity, size_t *size) {
    ft_code code;
    state *s = find_for(client, name && size && (argument || argument_size == 0) && (result || capacity == 0), &code);
    if (!s) return code;
    if (takes == FT_NUMBERS && argument_size % sizeof(double) != 0) return fti_fail(FT_BAD_ARGUMENT, "the argument ends in part of a number");
    fti_put_text(begin(s, FTI_CALL), name);
    fti_put(&s->request, takes);
    fti_put(&s->request, gives);
    if (takes == FT_NUMBERS) fti_append(&s->request, argument, argument_size);
    if (takes == FT_BINARY || takes == FT_STRING) fti_put_bytes(&s->request, argument, argument_size);
    code = ask(s);
    *size = s->reply.size;
    if (code != FT_OK) return code;
    if (*size > capacity) return fti_fail(FT_SHORT_BUFFER, "the result has %lu bytes", (unsigned long)*size);
    if (*size > 0) memcpy(result, s->reply.data, *size);
    return FT_OK;
}
