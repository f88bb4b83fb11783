// The control socket. A client sends one line, a JSON object with a "command". The daemon answers
// with one line, a JSON object that has "failure" if the command failed; then any pixels; and
// closes the connection.
#pragma once

#include <json.h>
#include <sys/un.h>

#include "base/error.h"

#define PROTOCOL_MAX_REQUEST 4096

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

// The service's socket for root and the service itself; otherwise one of the user's own.
char *protocol_default_socket(void);
extern const char protocol_service_socket[];

bool protocol_address(struct sockaddr_un *address, const char *path, GError **error);
// Returns the connection, or -1 with errno set.
int protocol_connect(const struct sockaddr_un *address);

// Null unless the text is one JSON object.
json_object *protocol_parse(const char *text, size_t length);
char *protocol_format(json_object *message);
// Null if the member is missing or is no string.
const char *protocol_string(json_object *message, const char *name);
// The text may be null, and need not be valid UTF-8.
void protocol_add_string(json_object *message, const char *name, const char *text);
void protocol_add_integer(json_object *message, const char *name, int64_t value);
