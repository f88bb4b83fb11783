#include "play/gesture.h"

#include <math.h>

#include "base/clock.h"

#define COASTING_SECONDS 0.35 // for the speed to fall by a factor of e
#define SMOOTHING_SECONDS 0.04
#define MIN_SAMPLE_SECONDS 0.004
#define RESTING_SECONDS 0.1 // a finger that stood this long has stopped the scene
#define MIN_PIXELS_A_SECOND 8
#define MAX_PIXELS_A_SECOND 12000
#define CATCHABLE_PIXELS_A_SECOND 150

static double speed_of(const struct gesture *gesture)
{
    return hypot(gesture->velocity[X], gesture->velocity[Y]);
}

static double seconds_since_sample(const struct gesture *gesture, int64_t time_ns)
{
    return (double)(time_ns - gesture->sampled_ns) / NS_PER_SECOND;
}

void gesture_press(struct gesture *gesture, const double at[AXES], int64_t time_ns)
{
    gesture->caught = speed_of(gesture) > CATCHABLE_PIXELS_A_SECOND;
    gesture_cancel(gesture);
    gesture->pressed = true;
    gesture->sampled_ns = time_ns;
    for (int axis = X; axis < AXES; axis++) {
        gesture->pressed_at[axis] = at[axis];
        gesture->sampled_pan[axis] = gesture->pan_at_press[axis] = gesture->pan[axis];
    }
}

void gesture_move(struct gesture *gesture, const double at[AXES], int64_t time_ns, double slop,
                  bool pans)
{
    const double moved[AXES] = {at[X] - gesture->pressed_at[X], at[Y] - gesture->pressed_at[Y]};
    gesture->dragging |= gesture->pressed && hypot(moved[X], moved[Y]) > slop;
    if (!gesture->dragging || !pans)
        return;
    double seconds = seconds_since_sample(gesture, time_ns);
    for (int axis = X; axis < AXES; axis++) {
        gesture->pan[axis] = gesture->pan_at_press[axis] - moved[axis];
        if (seconds < MIN_SAMPLE_SECONDS)
            continue;
        double latest = (gesture->pan[axis] - gesture->sampled_pan[axis]) / seconds;
        latest = CLAMP(latest, -MAX_PIXELS_A_SECOND, MAX_PIXELS_A_SECOND);
        gesture->velocity[axis] +=
            (latest - gesture->velocity[axis]) * -expm1(-seconds / SMOOTHING_SECONDS);
        gesture->sampled_pan[axis] = gesture->pan[axis];
        gesture->sampled_ns = time_ns;
    }
}

bool gesture_release(struct gesture *gesture, int64_t time_ns)
{
    bool tapped = gesture->pressed && !gesture->dragging && !gesture->caught;
    if (gesture->pressed && seconds_since_sample(gesture, time_ns) > RESTING_SECONDS)
        gesture_cancel(gesture);
    gesture->pressed = gesture->dragging = false;
    return tapped;
}

void gesture_cancel(struct gesture *gesture)
{
    gesture->pressed = gesture->dragging = false;
    gesture->velocity[X] = gesture->velocity[Y] = 0;
}

void gesture_coast(struct gesture *gesture, double seconds)
{
    if (!gesture_is_coasting(gesture))
        return;
    double left = exp(-seconds / COASTING_SECONDS);
    for (int axis = X; axis < AXES; axis++) {
        gesture->pan[axis] += gesture->velocity[axis] * COASTING_SECONDS * (1 - left);
        gesture->velocity[axis] *= left;
    }
}

bool gesture_is_coasting(const struct gesture *gesture)
{
    return !gesture->pressed && speed_of(gesture) > MIN_PIXELS_A_SECOND;
}
