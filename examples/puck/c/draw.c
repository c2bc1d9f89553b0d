#include "draw.h"

#include <math.h>

enum { PIXELS_A_METRE = 400 };

ft_vec2 table_point(int x, int y) {
    return (ft_vec2){(x - WIDTH / 2.0) / PIXELS_A_METRE, (y - HEIGHT / 2.0) / PIXELS_A_METRE};
}

static void colour(SDL_Renderer *renderer, Uint32 rgb) {
    SDL_SetRenderDrawColor(renderer, (Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, SDL_ALPHA_OPAQUE);
}

static void box(SDL_Renderer *renderer, double x, double y, double half_x, double half_y) {
    SDL_FRect rect = {(float)(WIDTH / 2.0 + (x - half_x) * PIXELS_A_METRE), (float)(HEIGHT / 2.0 + (y - half_y) * PIXELS_A_METRE),
                      (float)(2 * half_x * PIXELS_A_METRE), (float)(2 * half_y * PIXELS_A_METRE)};
    SDL_RenderFillRectF(renderer, &rect);
}

static void disc(SDL_Renderer *renderer, ft_vec2 centre, double radius) {
    int rows = (int)(radius * PIXELS_A_METRE);
    for (int row = -rows; row <= rows; row++) {
        double y = (double)row / PIXELS_A_METRE;
        box(renderer, centre.x, centre.y + y, sqrt(fmax(radius * radius - y * y, 0)), 1.0 / PIXELS_A_METRE);
    }
}

void draw(SDL_Renderer *renderer, const table *sizes, const scene *now) {
    colour(renderer, now->goal_at && SDL_GetTicks() - now->goal_at < 400 ? 0x6b5a1e : 0x10151c);
    SDL_RenderClear(renderer);
    colour(renderer, 0xe8eef2);
    box(renderer, 0, 0, sizes->half_length, sizes->half_width);
    colour(renderer, 0xb9c6d0);
    box(renderer, 0, 0, 0.004, sizes->half_width);
    for (int end = 0; end < 2; end++) {
        double side = 2 * end - 1;
        colour(renderer, side == (double)now->own.side ? 0x2f7de1 : 0xe1492f);
        box(renderer, side * (sizes->half_length + 0.02), 0, 0.02, sizes->half_goal);
        disc(renderer, (side == (double)now->own.side ? now->own : now->other).position, sizes->paddle_radius);
        for (int goal = 0; goal < now->puck.score[end]; goal++) {
            disc(renderer, (ft_vec2){side * (0.08 + 0.07 * goal), -sizes->half_width - 0.07}, 0.025);
        }
    }
    colour(renderer, 0x20262e);
    disc(renderer, now->puck.position, sizes->puck_radius);
    SDL_RenderPresent(renderer);
}
