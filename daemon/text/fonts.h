// The installed fonts. Pango lets one thread at a time use a set of them, so each thread that sets
// text borrows its own. There is a second set only once two have done so at the same time.
#pragma once

struct fonts *fonts_acquire(void);
void fonts_release(struct fonts *fonts);

// Fonts that were installed since the first text are in the sets that are acquired from now on.
void fonts_rescan(void);
