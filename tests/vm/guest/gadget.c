// An input device made with uinput:  gadget NAME CODE[=MAXIMUM]...
// It prints its node. Then it plays each line of "CODE=VALUE" and "pause=MS" words, and says
// "done".
#include <libevdev/libevdev-uinput.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_EVENTS 256

static int take_value(char *word)
{
    char *equals = strchr(word, '=');
    if (!equals)
        return 0;
    *equals = '\0';
    return (int)strtol(equals + 1, nullptr, 10);
}

static struct input_event parse_event(char *word)
{
    int value = take_value(word);
    return (struct input_event){.type = (uint16_t)libevdev_event_type_from_code_name(word),
                                .code = (uint16_t)libevdev_event_code_from_code_name(word),
                                .value = value};
}

// All between two pauses goes in one write, so that a busy machine cannot come between.
static void play(int fd, char *line)
{
    struct input_event events[MOST_EVENTS];
    size_t count = 0;
    for (char *word = strtok(line, " \n");; word = strtok(nullptr, " \n")) {
        if (word && strncmp(word, "pause=", strlen("pause=")) != 0 && count < MOST_EVENTS) {
            events[count++] = parse_event(word);
            continue;
        }
        if (count == MOST_EVENTS || write(fd, events, count * sizeof *events) < 0)
            exit(EXIT_FAILURE);
        if (!word)
            return;
        count = 0;
        usleep((useconds_t)take_value(word) * 1000);
    }
}

int main(int argc, char **argv)
{
    struct libevdev *model = libevdev_new();
    libevdev_set_name(model, argv[1]);
    for (int i = 2; i < argc; i++) {
        int property = libevdev_property_from_name(argv[i]);
        struct input_event event = parse_event(argv[i]);
        struct input_absinfo range = {.maximum = event.value};
        if (property >= 0 ? libevdev_enable_property(model, (unsigned)property)
                          : libevdev_enable_event_code(model, event.type, event.code,
                                                       event.type == EV_ABS ? &range : nullptr))
            return EXIT_FAILURE;
    }
    struct libevdev_uinput *device;
    if (libevdev_uinput_create_from_device(model, LIBEVDEV_UINPUT_OPEN_MANAGED, &device) != 0)
        return EXIT_FAILURE;
    dprintf(STDOUT_FILENO, "%d %s\n", getpid(), libevdev_uinput_get_devnode(device));
    char *line = nullptr;
    for (size_t size = 0; getline(&line, &size, stdin) > 0; dprintf(STDOUT_FILENO, "done\n"))
        play(libevdev_uinput_get_fd(device), line);
    return EXIT_SUCCESS;
}
