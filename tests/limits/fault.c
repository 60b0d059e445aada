/* For LD_PRELOAD. Before call number FAULT_AT of those that change files, it raises FAULT_SIGNAL, or with 0
 * for a signal makes the call fail as on a full disk. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/types.h>

struct iovec;

static long setting(const char* name) {
    const char* text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static int fails(void) {
    static atomic_long calls;
    if (++calls != setting("FAULT_AT")) {
        return 0;
    }
    const int signal = (int)setting("FAULT_SIGNAL");
    raise(signal);
    errno = ENOSPC;
    return signal == 0;
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

int rename(const char* from, const char* to) {
    return fails() ? -1 : REAL(rename)(from, to);
}

int remove(const char* path) {
    return fails() ? -1 : REAL(remove)(path);
}

int link(const char* from, const char* to) {
    return fails() ? -1 : REAL(link)(from, to);
}

ssize_t write(int file, const void* bytes, size_t size) {
    return file > 2 && fails() ? -1 : REAL(write)(file, bytes, size);
}

ssize_t writev(int file, const struct iovec* pieces, int count) {
    return file > 2 && fails() ? -1 : REAL(writev)(file, pieces, count);
}
