// INI syntax: lines in, section heads and keys out.
#pragma once

struct reader_events {
    // `name` is null if the head has only a type; so is `type` if the head is malformed.
    void (*section)(void *data, int line, const char *type, const char *name);
    void (*key)(void *data, int line, const char *key, const char *value);
    void (*error)(void *data, int line, const char *message);
};

// `lines` is valid UTF-8, ends with null, and is changed.
void reader_run(char **lines, const struct reader_events *events, void *data);
