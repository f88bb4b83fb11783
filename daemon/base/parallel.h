// Spreads one slow job over the cores.
#pragma once

// Calls `work` for the numbers below `count`, on several threads, and waits. A thread stops
// once `work` returns false, so some numbers may be left out.
void parallel_for(int count, bool (*work)(void *data, int number), void *data);
