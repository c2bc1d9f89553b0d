/* Puck in C, with SDL2. The rules are those of ../rules.go, in the library beside this program. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw.h"

typedef struct flags {
    const char *server, *screenshot;
    double seconds;
    bool bot, json;
} flags;

typedef struct game {
    ft_client client;
    int paddle, puck, goal; /* their indexes */
    table sizes;
    scene now;
} game;

static void quit(const char *why) {
    fprintf(stderr, "puck: %s\n", why);
    exit(1);
}

static void check(ft_code code) {
    if (code != FT_OK) quit(ft_error());
}

static flags parse(char **args) {
    flags f = {"http://127.0.0.1:8080", NULL, INFINITY, false, false};
    for (; *args; args++) {
        if (!strcmp(*args, "--bot")) f.bot = true;
        else if (!strcmp(*args, "--json")) f.json = true;
        else if (!strcmp(*args, "--server") && args[1]) f.server = *++args;
        else if (!strcmp(*args, "--screenshot") && args[1]) f.screenshot = *++args;
        else if (!strcmp(*args, "--seconds") && args[1] && strtod(args[1], NULL) > 0) f.seconds = strtod(*++args, NULL);
        else quit("the flags are --server URL, --seconds S, --bot, --json and --screenshot FILE.bmp");
    }
    return f;
}

static void join(game *g, const char *server) {
    char library[4096];
    char *folder = SDL_GetBasePath();
    snprintf(library, sizeof library, "%slibforetick_client.so", folder ? folder : "./");
    SDL_free(folder);
    ft_options options = {.library = library, .server = server};
    size_t size = 0;
    check(ft_open(&options, &g->client));
    check(ft_bind(g->client, FT_STATE, "paddle", &puck_Paddle_layout, &g->paddle));
    check(ft_bind(g->client, FT_INPUT, "paddle", &puck_Input_layout, &g->paddle));
    check(ft_bind(g->client, FT_STATE, "puck", &puck_Puck_layout, &g->puck));
    check(ft_bind(g->client, FT_EVENT, "goal", &puck_Goal_layout, &g->goal));
    check(ft_call(g->client, "table", FT_NOTHING, NULL, 0, FT_NUMBERS, &g->sizes, sizeof g->sizes, &size));
}

static void update(game *g, ft_vec2 target) {
    puck_Input input = {target, true};
    ft_frame frame;
    check(ft_set_input(g->client, g->paddle, 0, &puck_Input_layout, &input));
    check(ft_update(g->client, &frame));
    if (frame.status == FT_ENDED) quit(frame.message);
    for (size_t i = 0; i < frame.entity_count; i++) {
        const ft_entity *e = &frame.entities[i];
        puck_Paddle *paddle = e->owner == frame.player ? &g->now.own : &g->now.other;
        if (e->kind == g->paddle) check(ft_read(g->client, e->state, &puck_Paddle_layout, paddle, sizeof *paddle));
        if (e->kind == g->puck) check(ft_read(g->client, e->state, &puck_Puck_layout, &g->now.puck, sizeof g->now.puck));
    }
    for (size_t i = 0; i < frame.news_count; i++) {
        if (frame.news[i].type == FT_VERIFIED && frame.news[i].index == g->goal) g->now.goal_at = SDL_GetTicks();
    }
}

/* The bot hits the puck when it is in front of its paddle, and guards the goal in between. */
static ft_vec2 bot_target(const scene *now) {
    double side = (double)now->own.side;
    ft_vec2 puck = now->puck.position;
    bool in_front = puck.x * side > 0 && puck.x * side < now->own.position.x * side;
    return in_front ? puck : (ft_vec2){0.85 * side, puck.y / 3};
}

static void save_screenshot(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    if (!picture || SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels, picture->pitch) || SDL_SaveBMP(picture, path)) {
        quit(SDL_GetError());
    }
    SDL_FreeSurface(picture);
}

int main(int argc, char **argv) {
    flags f = parse(argv + (argc > 0));
    game g = {0};
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    if (SDL_Init(f.bot ? SDL_INIT_EVENTS : SDL_INIT_VIDEO) || (!f.bot && SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer))) {
        quit(SDL_GetError());
    }
    join(&g, f.server);
    for (Uint32 start = SDL_GetTicks(); SDL_GetTicks() - start < 1000 * f.seconds && !SDL_QuitRequested(); SDL_Delay(8)) {
        int x = 0, y = 0;
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        SDL_GetMouseState(&x, &y);
        update(&g, f.bot ? bot_target(&g.now) : table_point(x, y));
        if (renderer) draw(renderer, &g.sizes, &g.now);
    }
    if (renderer && f.screenshot) save_screenshot(renderer, f.screenshot);

    double ticks = 0, corrections = 0;
    check(ft_figure(g.client, "ticks", &ticks));
    check(ft_figure(g.client, "corrections", &corrections));
    printf(f.json ? "{\"client_ticks\": %.0f, \"corrections\": %.0f}\n" : "client_ticks  %.0f\ncorrections   %.0f\n", ticks, corrections);
    check(ft_close(g.client));
    SDL_Quit();
    return 0;
}
