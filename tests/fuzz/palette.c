// A palette as text: opaque colours, as many as fit, or a message.
#include "source/palette_file.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) contents = g_bytes_new_static(data, size);
    g_autoptr(GError) error = nullptr;
    uint32_t colors[PALETTE_CAPACITY];
    int count = palette_file_parse(contents, colors, &error);
    g_assert_true(count <= PALETTE_CAPACITY && (count != 0) == !error);
    for (int i = 0; i < count; i++)
        g_assert_cmpuint(color_alpha(colors[i]), ==, 255);
    return 0;
}
