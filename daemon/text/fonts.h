// The installed fonts.
#pragma once

// Fonts that were installed since the first text are found from now on.
void fonts_rescan(void);
