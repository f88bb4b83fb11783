// Stands in for libFuzzer in every other build: runs a target once on each file that is named.
#include <stdio.h>

#include "target.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *contents = nullptr;
        size_t size = 0;
        g_assert_true(g_file_get_contents(argv[i], &contents, &size, nullptr));
        fprintf(stderr, "Running: %s\n", argv[i]);
        // Without the NUL that GLib adds, which would hide a read past the end.
        g_autofree uint8_t *data = g_memdup2(contents, size);
        LLVMFuzzerTestOneInput(data, size);
    }
    return 0;
}
