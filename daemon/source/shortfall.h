// Adds up the layers that do not fit the memory budget, for one message with the total.
#pragma once

#include "base/report.h"

struct shortfall *shortfall_create(void);
void shortfall_destroy(struct shortfall *shortfall);
// For a problem that has a `need`. It is copied.
void shortfall_add(struct shortfall *shortfall, const struct problem *problem);
bool shortfall_has_begun(const struct shortfall *shortfall);
// Call it while all that was built is still held.
void shortfall_report(const struct shortfall *shortfall, struct report *report);
