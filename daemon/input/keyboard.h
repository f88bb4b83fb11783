// Keeps a keyboard's keys from the console, which being DRM master does not.
#pragma once

// Until the descriptor is closed. Other devices, such as the power button, are left alone.
void keyboard_grab(int fd);
