// GLib's locks and reference counts are made of atomics that ThreadSanitizer cannot see. Preloaded,
// this tells it of the order that GLib promises, and of no other, so nothing has to be suppressed.
#include <dlfcn.h>
#include <glib.h>

#define IN_GLIB(function) ((typeof(&(function)))dlsym(RTLD_NEXT, #function))

// Weak, since the tests' other programs get this library as well.
__attribute__((weak)) void happens_after(void *object) __asm__("__tsan_acquire");
__attribute__((weak)) void happens_before(void *object) __asm__("__tsan_release");

static void acquire(void *object)
{
    if (happens_after)
        happens_after(object);
}

static void release(void *object)
{
    if (happens_before)
        happens_before(object);
}

void g_mutex_lock(GMutex *mutex)
{
    IN_GLIB(g_mutex_lock)(mutex);
    acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    release(mutex);
    IN_GLIB(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    release(mutex);
    IN_GLIB(g_cond_wait)(cond, mutex);
    acquire(mutex);
}

static thread_local GDestroyNotify pending_clear_func;

static void acquire_and_clear(gpointer box)
{
    acquire(box);
    pending_clear_func(box);
}

// Whoever lets go last comes after all the others.
void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
    release(mem_block);
    pending_clear_func = clear_func;
    IN_GLIB(g_atomic_rc_box_release_full)(mem_block, acquire_and_clear);
}
