/* Foretick's client for C and C++. Compile the .c files of this folder into your program.
 *
 * The game's rules run in Go: in a shared library, or in a child process. Nothing here
 * calls back into your program. All text is UTF-8.
 *
 * Threads: a client belongs to the thread that opened it, and a call from another gives
 * FT_WRONG_THREAD. Any thread may open clients of its own.
 */
#ifndef FORETICK_H
#define FORETICK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of this interface. ft_open refuses a Go client that has another. */
#define FT_VERSION 1

typedef enum ft_code {
    FT_OK,
    FT_STALE_HANDLE, /* the client is zero, or has been closed */
    FT_BAD_ARGUMENT,
    FT_SHORT_BUFFER,
    FT_MISMATCH, /* the Go client has no such name, or has another layout or version */
    FT_REFUSED,  /* the Go client, or one of the game's functions, gave an error */
    FT_FAULT,    /* Go code panicked */
    FT_WRONG_THREAD,
    FT_GONE, /* the library cannot be loaded, or the child process cannot start or has ended */
    FT_NO_MEMORY
} ft_code;

/* Describes the last error on this thread. */
const char *ft_error(void);

/* ---- Values. Y is up, and the space is right-handed. ---- */

typedef struct ft_vec2 { double x, y; } ft_vec2;
typedef struct ft_vec3 { double x, y, z; } ft_vec3;
typedef struct ft_quat { double x, y, z, w; } ft_quat;
typedef struct ft_aim { double yaw, pitch; } ft_aim;
typedef struct ft_pose { ft_vec3 position; ft_quat rotation; } ft_pose;
typedef struct ft_bytes { const uint8_t *data; size_t count; } ft_bytes;

/* A value of one of the game's types, as it crosses from Go. ft_read makes a struct of it. */
typedef struct ft_numbers { const double *data; size_t count; } ft_numbers;

/* A layout describes a type. `foretick gen --c` writes one beside each struct. */
typedef enum ft_shape {
    FT_BOOL, FT_INT, FT_INT64, FT_UINT64, FT_FLOAT, FT_VEC2, FT_VEC3, FT_QUAT, FT_AIM, FT_TEXT, FT_BYTES,
    FT_STRUCT, FT_ARRAY, FT_LIST
} ft_shape;

typedef struct ft_layout {
    ft_shape shape;
    size_t size;
    size_t count; /* of a struct's fields, or an array's elements */
    const struct ft_field *fields;
    const struct ft_layout *element;
} ft_layout;

typedef struct ft_field {
    const char *name;
    size_t offset;
    const ft_layout *layout;
} ft_field;

/* The layouts of the shapes from FT_BOOL to FT_BYTES. */
extern const ft_layout ft_leaves[FT_STRUCT];

/* ---- Connecting ---- */

typedef uint64_t ft_client;

/* Text that is null counts as empty. */
typedef struct ft_options {
    /* Set one of these two paths. A library stays loaded until the process ends. */
    const char *library, *child;
    /* The URL that the server prints, and the world to ask for. */
    const char *server, *world;
    const char *name, *token;
    /* What the player wants, such as a class, and the secret by which a guest is known. */
    const char *payload, *guest;
    /* Those to try, in order. The default is "udp websocket". */
    const char *transports;
    /* Asks to watch, and not to play. */
    bool spectate;
} ft_options;

/* Starts to connect, and does not wait. The client resumes and travels by itself. */
ft_code ft_open(const ft_options *options, ft_client *client);

/* Leaves the game, and frees all that the client has handed out. */
ft_code ft_close(ft_client client);

typedef enum ft_group { FT_STATE, FT_INPUT, FT_EVENT, FT_MESSAGE } ft_group;

/* Finds the index of a kind, event or message, and checks that a layout is that of its type. */
ft_code ft_bind(ft_client client, ft_group group, const char *name, const ft_layout *layout, int *index);

/* ---- Each frame ---- */

/* Sets a kind's input, for one entity or with 0 for all that the player drives. */
ft_code ft_set_input(ft_client client, int kind, uint64_t entity, const ft_layout *layout, const void *input);

ft_code ft_send(ft_client client, int message, const ft_layout *layout, const void *value);

typedef enum ft_status { FT_CONNECTING, FT_PLAYING, FT_RECONNECTING, FT_ENDED } ft_status;

typedef struct ft_entity {
    uint64_t id;
    int kind;
    uint32_t owner, driver; /* players, or 0 for the server */
    int team;               /* or 0 for none */
    ft_pose pose;
    ft_numbers state;
} ft_entity;

typedef enum ft_news_type {
    /* An event that is certain, or one that is predicted and later confirmed or cancelled. */
    FT_VERIFIED, FT_PREDICTED, FT_CONFIRMED, FT_CANCELLED,
    FT_RECEIVED, /* a message */
    FT_TRAVEL_STARTED, FT_TRAVEL_ARRIVED, FT_TRAVEL_FAILED,
    FT_EXPLANATION,
    FT_OVERHEARD /* an event within earshot, of an entity that this client is not sent */
} ft_news_type;

typedef struct ft_news {
    ft_news_type type;
    int index; /* of the event or the message */
    ft_numbers value;
    uint64_t entity;
    uint32_t tick;
    uint32_t serial;   /* pairs a predicted event with its outcome */
    const char *world; /* of a travel */
    const char *text;  /* why a travel failed, or what was corrected and why */
    ft_vec3 place;     /* roughly where what is overheard came from */
} ft_news;

typedef struct ft_player {
    uint32_t id;
    int team; /* or 0 for none */
    const char *name;
} ft_player;

/* What a spectator is shown. All is zero for a player. */
typedef struct ft_spectating {
    uint32_t following; /* the player whose view it is, or 0 for a free camera */
    uint64_t viewpoint; /* the entity that the player sees from */
    double delay;       /* the seconds by which the server holds the match back */
    bool free_camera;   /* the game allows ft_roam */
} ft_spectating;

/* The recent past as another player saw it. Its entities have the same ids as the frame's. */
typedef struct ft_kill_cam {
    bool playing;
    uint32_t following;
    uint64_t viewpoint;
    uint32_t moment; /* the tick on which the rules asked for it */
    bool holding;    /* it stands still on that tick */
    double progress; /* from 0 to 1 */
    const ft_entity *entities;
    size_t entity_count;
    const ft_news *events; /* those that it has reached since the last update */
    size_t event_count;
} ft_kill_cam;

/* Text is never null. It may come from the server or from players, so show it only as text. */
typedef struct ft_frame {
    ft_status status;
    const char *reason, *message; /* why it has ended or is reconnecting */
    const char *world; /* empty if the choice was left to a server with no realm */
    uint32_t player;
    uint64_t loaded, total; /* bytes of the assets that are being fetched */
    const ft_entity *entities;
    size_t entity_count;
    const ft_news *news; /* all since the last update, in order */
    size_t news_count;
    const ft_player *players;
    size_t player_count;
    ft_spectating spectating;
    ft_kill_cam kill_cam;
} ft_frame;

/* Runs the client, and gets what to draw. All that the frame points to lasts until the next
 * update. If none comes for 100 ms, the client runs by itself and keeps the news. */
ft_code ft_update(ft_client client, ft_frame *frame);

/* Fills a struct of a size. Its text and lists last until the next update. */
ft_code ft_read(ft_client client, ft_numbers from, const ft_layout *layout, void *value, size_t size);

/* ---- Watching ---- */

/* Has a spectator see what a player sees, or with 0 what any does. */
ft_code ft_follow(ft_client client, uint32_t player);

/* Gives a spectator a free camera at a place. Call it whenever the camera has moved. */
ft_code ft_roam(ft_client client, ft_vec3 eye);

ft_code ft_skip_kill_cam(ft_client client);

/* ---- The rest ---- */

/* Gets a figure of the last update, such as "rtt", "ticks" or "corrections". */
ft_code ft_figure(ft_client client, const char *name, double *value);

/* Says whether the news explains each correction. That starts a round trip later. */
ft_code ft_explain(ft_client client, bool on);

typedef enum ft_form { FT_NOTHING, FT_NUMBERS, FT_BINARY, FT_STRING } ft_form;

/* Runs one of the game's own Go functions. Sizes are in bytes, and a string has no zero at
 * its end. With FT_SHORT_BUFFER the function has run, and *size is the room that it needs. */
ft_code ft_call(ft_client client, const char *name, ft_form takes, const void *argument, size_t argument_size,
                ft_form gives, void *result, size_t capacity, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
