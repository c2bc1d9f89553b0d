# Builds puck's C client, with the rules as a library beside it:
#   make OUT=/tmp/puck && /tmp/puck/puck --server http://127.0.0.1:8080
OUT ?= dist
override OUT := $(abspath $(OUT))
FORETICK := ../../../foreign/c
CFLAGS ?= -std=c99 -O2 -Wall -Wextra -Werror

# Go knows best what is out of date, so everything is asked for each time.
.PHONY: puck
puck:
	go run ../../../cmd/foretick gen --c "$(OUT)/puck.h" ..
	go build -tags foreign -buildmode=c-shared -o "$(OUT)/libforetick_client.so" ..
	$(CC) $(CFLAGS) -I$(FORETICK) -I"$(OUT)" $$(sdl2-config --cflags) -o "$(OUT)/puck" \
		main.c draw.c $(FORETICK)/*.c $$(sdl2-config --libs) -lm -ldl -lpthread
