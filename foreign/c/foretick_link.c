/* Takes a request to the Go client, in the library or the child process, and gets its reply. */
#include "foretick_internal.h"

#include <string.h>

enum { LEAST_ROOM = 4096, MOST_NUMBERS = 16 << 20, REPLY_MARK = 0x46540000 };

/* A request's buffer begins with room for its count, which only a child process is sent. */
static ft_code ask_library(fti_link *link, double handle, const fti_buffer *request, fti_buffer *reply) {
    const double *numbers = fti_cursor_on(request).at;
    int32_t code = link->exchange(numbers + 1, request->size / sizeof(double) - 1, reply->data, reply->capacity, &reply->size);
    if (code != FT_SHORT_BUFFER) return (ft_code)code;
    const double again[] = {FTI_AGAIN, handle};
    if (!fti_reserve(reply, reply->size)) return FT_NO_MEMORY;
    return (ft_code)link->exchange(again, 2, reply->data, reply->capacity, &reply->size);
}

static ft_code ask_child(fti_link *link, const fti_buffer *request, fti_buffer *reply) {
    uint64_t count = request->size / sizeof(double) - 1;
    uint32_t header[2] = {0, 0};
    memcpy(request->data, &count, sizeof count);
    if (link->running && fti_write_all(link, request->data, request->size) && fti_read_all(link, (char *)header, sizeof header) &&
        header[0] - REPLY_MARK <= FT_FAULT && fti_reserve(reply, header[1]) && fti_read_all(link, reply->data, header[1])) {
        reply->size = header[1];
        return (ft_code)(header[0] - REPLY_MARK);
    }
    fti_stop(link);
    return FT_GONE;
}

ft_code fti_exchange(fti_link *link, double handle, const fti_buffer *request, fti_buffer *reply) {
    ft_code code = FT_NO_MEMORY;
    if (request->size / sizeof(double) > MOST_NUMBERS) return fti_fail(FT_BAD_ARGUMENT, "the value is too large");
    if (!request->failed && fti_reserve(reply, LEAST_ROOM)) {
        code = link->exchange ? ask_library(link, handle, request, reply) : ask_child(link, request, reply);
    }
    if (code == FT_OK) return code;
    size_t size = reply->size;
    reply->size = 0;
    if (code == FT_NO_MEMORY) return fti_fail(code, "there is not enough memory");
    if (code == FT_GONE) return fti_fail(code, "the child process has ended, or is not a game's client");
    return fti_fail(code, "%.*s", (int)size, reply->data);
}
