#include "base/thread.h"

_Thread_local enum thread_role thread_role;
