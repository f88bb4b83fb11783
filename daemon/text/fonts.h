// The installed fonts.
#pragma once

// Has fonts_rescan look for changes, as the first text does. It is for fonts that another process
// draws with. Any thread may call it, and the first call may be slow.
void fonts_track(void);
// Fonts that were installed or removed since tracking began count from now on.
void fonts_rescan(void);
// Changes when fonts_rescan finds that the installed fonts have.
unsigned fonts_generation(void);
