#include "scene/screen.h"

#include "base/clock.h"

static const struct rotation rotations[4] = {
    {.source = {X, Y}, .flipped = {false, false}, .degrees = 0},
    {.source = {Y, X}, .flipped = {true, false}, .degrees = 90},
    {.source = {X, Y}, .flipped = {true, true}, .degrees = 180},
    {.source = {Y, X}, .flipped = {false, true}, .degrees = 270},
};

const struct rotation *rotation_by(int degrees)
{
    g_assert(degrees >= 0 && degrees < 360 && degrees % 90 == 0);
    return &rotations[degrees / 90];
}

static void apply_margin(struct screen *screen, const struct display_config *display,
                         struct report *report)
{
    const int *whole = screen->upright_size;
    int64_t margin[AXES];
    for (int axis = X; axis < AXES; axis++) {
        screen->size[axis] = whole[axis];
        margin[axis] = ratio_round(screen_length(screen, display->margin, axis));
    }
    if (2 * margin[X] >= whole[X] || 2 * margin[Y] >= whole[Y]) {
        report_error(report, section_place(&display->section, "margin"),
                     "leaves nothing of a %dx%d screen", whole[X], whole[Y]);
        return;
    }
    for (int axis = X; axis < AXES; axis++) {
        screen->origin[axis] = screen->margin[axis] = (int)margin[axis];
        screen->size[axis] -= 2 * screen->margin[axis];
    }
}

static void apply_scale(struct screen *screen, const struct scene_config *scene)
{
    const bool given[AXES] = {section_sets(&scene->section, "width"),
                              section_sets(&scene->section, "height")};
    screen->scale = scene->scale;
    for (int axis = X; axis < AXES; axis++) {
        if (!given[axis])
            continue;
        struct ratio filling = ratio_divide(ratio_of(screen->size[axis], 1), scene->size[axis]);
        if (axis == X || !given[X] || ratio_to_double(filling) < ratio_to_double(screen->scale))
            screen->scale = filling;
    }
    if (!given[X] || !given[Y])
        return;

    // A canvas: whole pixels where it can be enlarged at all.
    int64_t whole = ratio_floor_times(screen->scale, 1);
    if (whole >= 1)
        screen->scale = ratio_of(whole, 1);
    for (int axis = X; axis < AXES; axis++) {
        int size = (int)ratio_round(ratio_multiply(scene->size[axis], screen->scale));
        size = MAX(size, 1);
        screen->origin[axis] += (screen->size[axis] - size) / 2;
        screen->size[axis] = size;
    }
}

void screen_init(struct screen *screen, const struct panel *panel, const struct wall_config *wall,
                 const struct display_config *display, const struct scene_config *scene,
                 struct report *report)
{
    display = display && !display->section.broken ? display : nullptr;
    bool rotated = display && section_sets(&display->section, "rotate");
    *screen = (struct screen){
        .panel = *panel,
        .rotation = *rotation_by(rotated ? display->rotate : panel->rotation),
        .scale = ratio_of(1, 1),
        .on_wall = wall != nullptr,
        .ticks_per_second = wall ? ratio_of(NS_PER_SECOND, 1) : ratio_of(panel->refresh_mhz, 1000),
    };
    for (int axis = X; axis < AXES; axis++) {
        int source = screen->rotation.source[axis];
        screen->size[source] = screen->upright_size[source] =
            axis == X ? panel->width : panel->height;
    }
    if (display)
        apply_margin(screen, display, report);
    for (int axis = X; wall && !wall->section.broken && axis < AXES; axis++) {
        screen->origin[axis] -= display ? display->place[axis] : 0;
        screen->size[axis] = wall->size[axis];
    }
    if (!scene->section.broken)
        apply_scale(screen, scene);
    for (int axis = X; axis < AXES; axis++) {
        int start = screen->margin[axis], end = screen->upright_size[axis] - start;
        screen->clip.start[axis] = CLAMP(screen->origin[axis], start, end);
        screen->clip.end[axis] = CLAMP(screen->origin[axis] + screen->size[axis], start, end);
    }
}

bool screen_equal(const struct screen *a, const struct screen *b)
{
    for (int axis = X; axis < AXES; axis++)
        if (a->margin[axis] != b->margin[axis] || a->origin[axis] != b->origin[axis] ||
            a->size[axis] != b->size[axis])
            return false;
    return panel_equal(&a->panel, &b->panel) && a->rotation.degrees == b->rotation.degrees &&
           ratio_equal(a->scale, b->scale) && a->on_wall == b->on_wall;
}

struct ratio screen_length(const struct screen *screen, struct length length, enum axis axis)
{
    return length.unit == LENGTH_SHARE ? ratio_times(length.amount, screen->size[axis])
                                       : ratio_multiply(length.amount, screen->scale);
}

int64_t screen_position(const struct screen *screen, enum axis axis,
                        const struct axis_placement upright[AXES])
{
    enum axis source = screen->rotation.source[axis];
    const struct axis_placement *side = &upright[source];
    return screen->rotation.flipped[axis]
               ? screen->upright_size[source] - side->position - side->size
               : side->position;
}

void screen_place(const struct screen *screen, const struct axis_placement upright[AXES],
                  struct placement *placement)
{
    for (int axis = X; axis < AXES; axis++) {
        const struct axis_placement *side = &upright[screen->rotation.source[axis]];
        int whole = screen->upright_size[screen->rotation.source[axis]];
        bool flipped = screen->rotation.flipped[axis];
        // A bitmap may hold several periods side by side.
        int stored = axis == X ? placement->bitmap->width : placement->bitmap->height;
        int period = MAX(side->period, stored);
        placement->start[axis] = flipped ? whole - side->end : side->start;
        placement->end[axis] = flipped ? whole - side->start : side->end;
        placement->phase[axis] = (int)floor_modulo(-screen_position(screen, axis, upright), period);
        placement->period[axis] = period;
    }
}

void screen_rotate_upright(const struct screen *screen, const struct surface *panel,
                           const struct surface *upright)
{
    const struct rotation *rotation = &screen->rotation;
    ptrdiff_t steps[AXES];
    const uint32_t *corner = panel->pixels;
    for (int axis = X; axis < AXES; axis++) {
        ptrdiff_t step = axis == X ? 1 : (ptrdiff_t)(panel->pitch / sizeof *corner);
        steps[rotation->source[axis]] = rotation->flipped[axis] ? -step : step;
        corner +=
            rotation->flipped[axis] ? step * (screen->upright_size[rotation->source[axis]] - 1) : 0;
    }
    for (int y = 0; y < upright->height; y++) {
        uint32_t *row = surface_row(upright, y);
        for (int x = 0; x < upright->width; x++)
            row[x] = corner[x * steps[X] + y * steps[Y]];
    }
}
