/* Plays the fixture through the C interface: checks library|child PATH SERVER */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fixture.h"

#define WANT(condition) ((condition) ? (void)0 : (printf("line %d: %s (%s)\n", __LINE__, #condition, ft_error()), exit(1)))
#define OK(call) WANT((call) == FT_OK)
#define FAILS(call, code, words) WANT((call) == (code) && strstr(ft_error(), words))

static ft_client client;
static ft_frame frame;
static int runner, shout, parcel, heard[FT_EXPLANATION + 1];
static fixture_Runner own;

static void pause_for(long milliseconds) { nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL); }

static void step(fixture_Input input) {
    static time_t deadline;
    if (!deadline) deadline = time(NULL) + 90;
    WANT(time(NULL) < deadline);
    pause_for(5);
    OK(ft_set_input(client, runner, 0, &fixture_Input_layout, &input));
    OK(ft_update(client, &frame));
    for (size_t i = 0; i < frame.news_count; i++) heard[frame.news[i].type]++;
    for (size_t i = 0; i < frame.entity_count; i++) {
        const ft_entity *e = &frame.entities[i];
        if (e->owner == 0 || e->owner != frame.player) continue;
        WANT(e->team == 3);
        OK(ft_read(client, e->state, &fixture_Runner_layout, &own, sizeof own));
        WANT(e->kind == runner && e->pose.rotation.w == 1 && own.facing.w == 1);
    }
}

static void play(void) {
    while (frame.status != FT_PLAYING || own.health != 100 || own.position.x < 0.2) step((fixture_Input){.move = 1});
    WANT(frame.entity_count > 100 && frame.player_count > 0 && !strcmp(frame.players[frame.player_count - 1].name, "Zoë"));
    WANT(frame.players[frame.player_count - 1].team == 3);
    step((fixture_Input){.bluff = true});
    while (!heard[FT_CANCELLED]) step((fixture_Input){0});
    WANT(heard[FT_PREDICTED] == 1);
}

static void send_everything(void) {
    const fixture_Label labels[] = {{1, "one"}, {2, ""}};
    const char *const words[] = {"b", "", "a"};
    const int64_t row[] = {3, -3};
    const fixture_Parcel_Rows_item rows[] = {{NULL, 0}, {row, 2}};
    fixture_Parcel got, sent = {7, "héllo", -5000000000, UINT64_MAX - 1, -128, 1LL << 36, {1.5, -2}, {(const uint8_t *)"\0\377", 2}, {{1, 2}, {3, 4}}, {labels, 2}, {words, 3}, {rows, 2}};
    OK(ft_send(client, parcel, &fixture_Parcel_layout, &sent));
    double before = 0, after = 0;
    OK(ft_figure(client, "ticks", &before));
    pause_for(1500); /* a loading screen */
    step((fixture_Input){0});
    OK(ft_figure(client, "ticks", &after));
    WANT(after - before > 15 && frame.status == FT_PLAYING);
    while (!heard[FT_RECEIVED]) step((fixture_Input){0});
    const ft_news *news = frame.news;
    while (news->type != FT_RECEIVED) news++;
    OK(ft_read(client, news->value, &fixture_Parcel_layout, &got, sizeof got));
    WANT(news->index == parcel && got.number == 7 && !strcmp(got.text, "héllo") && got.signed_ == sent.signed_ && got.unsigned_ == sent.unsigned_);
    WANT(got.default_ == -128 && got.who == sent.who && got.where.y == -2 && got.data.count == 2 && got.data.data[1] == 255 && got.grid[1][0] == 3);
    WANT(got.labels.count == 2 && !strcmp(got.labels.items[0].text, "one") && got.labels.items[1].number == 2);
    WANT(got.words.count == 3 && !strcmp(got.words.items[2], "a") && got.rows.count == 2 && got.rows.items[0].count == 0 && got.rows.items[1].items[1] == -3);
    FAILS(ft_read(client, news->value, &fixture_Parcel_layout, &got, sizeof got - 1), FT_SHORT_BUFFER, "smaller");
    FAILS(ft_read(client, news->value, &fixture_Shout_layout, &got, sizeof got), FT_MISMATCH, "layout");
    while (!heard[FT_EXPLANATION]) step((fixture_Input){0});
}

static char result[200000];
static size_t size;

static ft_code call(const char *what, size_t room) { return ft_call(client, "do", FT_STRING, what, strlen(what), FT_STRING, result, room, &size); }

static void see_again(void) {
    step((fixture_Input){.shout = true});
    while (!heard[FT_CONFIRMED]) step((fixture_Input){0});
    OK(ft_send(client, parcel, &fixture_Parcel_layout, &(fixture_Parcel){.text = "again"}));
    size_t shouts = 0;
    for (; !frame.kill_cam.holding; shouts += frame.kill_cam.event_count) step((fixture_Input){0});
    WANT(shouts == 1 && frame.kill_cam.playing && frame.kill_cam.following == frame.player && frame.kill_cam.entity_count > 100);
    OK(ft_skip_kill_cam(client));
    step((fixture_Input){0});
    WANT(!frame.kill_cam.playing && frame.kill_cam.entity_count == 0);
}

static void spectate(ft_options options) {
    ft_client spectator;
    ft_frame seen = {0};
    options.spectate = true;
    OK(ft_open(&options, &spectator));
    OK(ft_follow(spectator, frame.player));
    for (; seen.spectating.following != frame.player; step((fixture_Input){0})) OK(ft_update(spectator, &seen));
    WANT(seen.status == FT_PLAYING && seen.entity_count > 100 && seen.spectating.viewpoint != 0 && seen.spectating.free_camera);
    OK(ft_roam(spectator, (ft_vec3){1, 2, 3}));
    for (; seen.spectating.following != 0; step((fixture_Input){0})) OK(ft_update(spectator, &seen));
    OK(ft_close(spectator));
    FAILS(ft_follow(client, 1), FT_REFUSED, "only a spectator");
}

static void *trespass(void *unused) {
    ft_frame theirs;
    FAILS(ft_update(client, &theirs), FT_WRONG_THREAD, "thread");
    FAILS(ft_close(client), FT_WRONG_THREAD, "thread");
    return unused;
}

static void misuse(void) {
    int index;
    double sum = 0;
    FAILS(ft_bind(client, FT_STATE, "walker", &fixture_Runner_layout, &index), FT_MISMATCH, "no kind \"walker\"; it has: runner");
    FAILS(ft_bind(client, FT_EVENT, "shout", &fixture_Input_layout, &index), FT_MISMATCH, "Bluff:bool where the engine's type has Move:float");
    FAILS(ft_bind(client, FT_STATE, "\xff", &fixture_Runner_layout, &index), FT_BAD_ARGUMENT, "not UTF-8");
    FAILS(ft_set_input(client, -1, 0, &fixture_Input_layout, &(fixture_Input){0}), FT_BAD_ARGUMENT, "-1");
    FAILS(ft_set_input(client, runner, 0, &fixture_Input_layout, NULL), FT_BAD_ARGUMENT, "null");
    FAILS(ft_send(client, parcel, &fixture_Parcel_layout, &(fixture_Parcel){.labels = {NULL, 3}}), FT_BAD_ARGUMENT, "no items");
    FAILS(ft_send(client, parcel, &fixture_Parcel_layout, &(fixture_Parcel){.text = "\xc3("}), FT_BAD_ARGUMENT, "UTF-8");
    FAILS(ft_update(0, &frame), FT_STALE_HANDLE, "never opened");
    FAILS(call("panic", 0), FT_FAULT, "on purpose");
    FAILS(call("fail", 0), FT_REFUSED, "as asked");
    FAILS(call("", 10), FT_SHORT_BUFFER, "200000");
    OK(call("print", size));
    WANT(!memcmp(result + size - 2, "é", 2));
    OK(ft_call(client, "sum", FT_NUMBERS, (double[]){2, 3}, 2 * sizeof sum, FT_NUMBERS, &sum, sizeof sum, &size));
    WANT(sum == 5);
    pthread_t thread;
    WANT(!pthread_create(&thread, NULL, trespass, NULL) && !pthread_join(thread, NULL));
}

int main(int argc, char **argv) {
    WANT(argc == 4);
    bool child = !strcmp(argv[1], "child");
    ft_options options = {.server = argv[3], .name = "\xff"};
    const char **path = child ? &options.child : &options.library;
    *path = "/no/such/file";
    FAILS(ft_open(&options, &client), FT_GONE, "/no/such/file");
    *path = argv[2];
    FAILS(ft_open(&options, &client), FT_BAD_ARGUMENT, "name is not UTF-8");
    options.name = "Zoë";
    OK(ft_open(&options, &client));
    OK(ft_bind(client, FT_STATE, "runner", &fixture_Runner_layout, &runner));
    OK(ft_bind(client, FT_INPUT, "runner", &fixture_Input_layout, &runner));
    OK(ft_bind(client, FT_EVENT, "shout", &fixture_Shout_layout, &shout));
    OK(ft_bind(client, FT_MESSAGE, "parcel", &fixture_Parcel_layout, &parcel));
    OK(ft_explain(client, true));
    play();
    send_everything();
    see_again();
    spectate(options);
    misuse();
    if (child) {
        FAILS(call("exit", 0), FT_GONE, "ended");
        FAILS(ft_update(client, &frame), FT_GONE, "ended");
    }
    OK(ft_close(client));
    FAILS(ft_close(client), FT_STALE_HANDLE, "closed");
    return 0;
}
