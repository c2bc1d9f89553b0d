#ifndef DRAW_H
#define DRAW_H

#include <SDL.h>

#include "puck.h"

enum { WIDTH = 900, HEIGHT = 560 };

/* The numbers that the game's function "table" returns. */
typedef struct table {
    double half_length, half_width, half_goal, paddle_radius, puck_radius;
} table;

typedef struct scene {
    puck_Paddle own, other;
    puck_Puck puck;
    Uint32 goal_at; /* when the last one was scored */
} scene;

void draw(SDL_Renderer *renderer, const table *sizes, const scene *now);

/* Returns the point of the table under a pixel. */
ft_vec2 table_point(int x, int y);

#endif
