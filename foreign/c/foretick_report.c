/* Reads the report of an update, whose layout is that of Go's internal/bridge/report.go. */
#include "foretick_internal.h"

#include <string.h>

enum { TAG_ENDED, TAG_ROSTER, TAG_EVENT, TAG_MESSAGE, TAG_EXPLANATION, TAG_ENTITY, TAG_WHEREABOUTS, TAG_TRAVEL };

/* Those between are for a page. */
enum { TAG_SPECTATING = 13, TAG_KILL_CAM, TAG_KILL_CAM_ENTITY, TAG_KILL_CAM_EVENT };

/* The value of Go's client.Status from which the player is in the game. */
enum { SYNCHRONISED = 3 };

static ft_numbers rest_of(fti_cursor cursor) { return (ft_numbers){cursor.at, cursor.left}; }

static void read_pose(fti_cursor *c, ft_pose *pose) {
    fti_read(c, NULL, &ft_leaves[FT_VEC3], &pose->position);
    fti_read(c, NULL, &ft_leaves[FT_QUAT], &pose->rotation);
}

static void read_entity(fti_cursor *c, ft_entity *entity) {
    entity->kind = (int)fti_next_whole(c);
    entity->id = (uint64_t)fti_next_whole(c);
    entity->owner = (uint32_t)fti_next_whole(c);
    entity->driver = (uint32_t)fti_next_whole(c);
    entity->team = (int)fti_next_whole(c);
    fti_next(c); /* the policy */
    read_pose(c, &entity->pose);
    entity->state = rest_of(fti_next_block(c));
}

static void read_roster(fti_cursor *c, fti_view *view) {
    fti_empty(&view->roster_memory);
    size_t count = fti_next_count(c);
    ft_player *players = fti_take_for(c, &view->roster_memory, count, sizeof *players);
    view->frame.players = players;
    view->frame.player_count = players ? count : 0;
    for (size_t i = 0; i < view->frame.player_count; i++) {
        players[i].id = (uint32_t)fti_next_whole(c);
        players[i].team = (int)fti_next_whole(c);
        players[i].name = fti_next_text(c, &view->roster_memory);
    }
}

static void read_whereabouts(fti_cursor *c, fti_view *view) {
    fti_arena *memory = &view->whereabouts_memory;
    fti_empty(memory);
    fti_next(c); /* the connection */
    view->frame.world = fti_next_text(c, memory);
    fti_next_block(c); /* why a page fell back to WebSocket */
    bool troubled = fti_next_whole(c) != 0;
    for (int i = 0; i < 2; i++) view->trouble[i] = troubled ? fti_next_text(c, memory) : NULL;
}

static void read_spectating(fti_cursor *c, ft_spectating *spectating) {
    spectating->following = (uint32_t)fti_next_whole(c);
    spectating->viewpoint = (uint64_t)fti_next_whole(c);
    spectating->delay = fti_next(c);
    spectating->free_camera = fti_next_whole(c) != 0;
}

static void read_kill_cam(fti_cursor *c, ft_kill_cam *cam) {
    cam->playing = true;
    cam->following = (uint32_t)fti_next_whole(c);
    cam->viewpoint = (uint64_t)fti_next_whole(c);
    cam->moment = (uint32_t)fti_next_whole(c);
    cam->holding = fti_next_whole(c) != 0;
    cam->progress = fti_next(c);
}

static const char *joined(fti_cursor *c, fti_arena *memory, const char *first, const char *between) {
    const char *second = fti_next_text(c, memory);
    char *text = fti_take_for(c, memory, strlen(first) + strlen(between) + strlen(second), 1);
    return text ? strcat(strcat(strcpy(text, first), between), second) : "";
}

/* The text is as in "player, world: Position 1 -> 2". */
static void read_explanation(fti_cursor *c, fti_arena *memory, ft_news *news) {
    news->type = FT_EXPLANATION;
    news->tick = (uint32_t)fti_next_whole(c);
    news->entity = (uint64_t)fti_next_whole(c);
    fti_next(c); /* the distance */
    fti_next(c); /* whether it is the player's own */
    const char *text = joined(c, memory, fti_next_text(c, memory), ", ");
    for (size_t i = 0, fields = fti_next_count(c); i < fields; i++) {
        text = joined(c, memory, joined(c, memory, joined(c, memory, text, i == 0 ? ": " : "; "), " "), " -> ");
    }
    news->text = text;
}

/* It reports whether the section was news. */
static bool read_news(int64_t tag, fti_cursor *c, fti_arena *memory, ft_news *news) {
    news->world = news->text = "";
    switch (tag) {
    case TAG_EVENT:
        news->index = (int)fti_next_whole(c);
        news->type = (ft_news_type)fti_next_whole(c);
        news->entity = (uint64_t)fti_next_whole(c);
        news->tick = (uint32_t)fti_next_whole(c);
        news->serial = (uint32_t)fti_next_whole(c);
        if (news->type == FT_CANCELLED + 1) { /* the next stage of an event */
            news->type = FT_OVERHEARD;
            news->place.x = fti_next(c);
            news->place.y = fti_next(c);
            news->place.z = fti_next(c);
        }
        news->value = rest_of(*c);
        return true;
    case TAG_MESSAGE:
        news->type = FT_RECEIVED;
        news->index = (int)fti_next_whole(c);
        news->value = rest_of(*c);
        return true;
    case TAG_TRAVEL: {
        const char *stage = fti_next_text(c, memory);
        news->type = !strcmp(stage, "started") ? FT_TRAVEL_STARTED : !strcmp(stage, "arrived") ? FT_TRAVEL_ARRIVED : FT_TRAVEL_FAILED;
        news->world = fti_next_text(c, memory);
        news->text = fti_next_text(c, memory);
        return true;
    }
    case TAG_EXPLANATION:
        read_explanation(c, memory, news);
        return true;
    default:
        return false;
    }
}

/* Counts those whose tags are in a range. */
static size_t count_sections(fti_cursor cursor, int first, int last) {
    size_t count = 0;
    while (cursor.left > 0) {
        int64_t tag = fti_next_whole(&cursor);
        if (tag >= first && tag <= last) count++;
        fti_next_block(&cursor);
    }
    return count;
}

ft_code fti_read_report(fti_view *view, const fti_buffer *report) {
    ft_frame *frame = &view->frame;
    fti_arena *memory = &view->frame_memory;
    fti_cursor c = fti_cursor_on(report);
    fti_empty(memory);
    frame->status = fti_next_whole(&c) >= SYNCHRONISED ? FT_PLAYING : FT_CONNECTING;
    frame->player = (uint32_t)fti_next_whole(&c);
    frame->loaded = (uint64_t)fti_next_whole(&c);
    frame->total = (uint64_t)fti_next_whole(&c);
    view->figures = c.left >= view->figure_count ? c.at : NULL;
    for (size_t i = 0; i < view->figure_count; i++) fti_next(&c);

    size_t sections = count_sections(c, TAG_ENDED, TAG_TRAVEL), replayed = count_sections(c, TAG_KILL_CAM_ENTITY, TAG_KILL_CAM_EVENT);
    ft_entity *entities = fti_take_for(&c, memory, sections, sizeof *entities);
    ft_news *news = fti_take_for(&c, memory, sections, sizeof *news);
    ft_entity *cam_entities = fti_take_for(&c, memory, replayed, sizeof *cam_entities);
    ft_news *cam_events = fti_take_for(&c, memory, replayed, sizeof *cam_events);
    frame->spectating = (ft_spectating){0};
    frame->kill_cam = (ft_kill_cam){.entities = cam_entities, .events = cam_events};
    frame->entities = entities;
    frame->news = news;
    frame->entity_count = frame->news_count = 0;
    frame->reason = frame->message = "";
    while (entities && news && cam_entities && cam_events && c.left > 0 && c.code == FT_OK) {
        int64_t tag = fti_next_whole(&c);
        fti_cursor section = fti_next_block(&c);
        if (tag == TAG_ENTITY) {
            read_entity(&section, &entities[frame->entity_count++]);
        } else if (tag == TAG_ROSTER) {
            read_roster(&section, view);
        } else if (tag == TAG_WHEREABOUTS) {
            read_whereabouts(&section, view);
        } else if (tag == TAG_SPECTATING) {
            read_spectating(&section, &frame->spectating);
        } else if (tag == TAG_KILL_CAM) {
            read_kill_cam(&section, &frame->kill_cam);
        } else if (tag == TAG_KILL_CAM_ENTITY) {
            read_entity(&section, &cam_entities[frame->kill_cam.entity_count++]);
        } else if (tag == TAG_KILL_CAM_EVENT) {
            read_news(TAG_EVENT, &section, memory, &cam_events[frame->kill_cam.event_count++]);
        } else if (tag == TAG_ENDED) {
            frame->status = FT_ENDED;
            frame->reason = fti_next_text(&section, memory);
            frame->message = fti_next_text(&section, memory);
        } else if (tag <= TAG_TRAVEL && read_news(tag, &section, memory, &news[frame->news_count])) {
            frame->news_count++;
        }
        c.code = section.code;
    }
    if (frame->status != FT_ENDED && view->trouble[0]) {
        frame->status = FT_RECONNECTING;
        frame->reason = view->trouble[0];
        frame->message = view->trouble[1];
    }
    return c.code == FT_OK ? FT_OK : fti_fail(c.code, "the Go client's report cannot be read");
}
