// Loaded into a server by LD_PRELOAD: its wall clock becomes the milliseconds in the file that
// LOCKLAB_CLOCK names. Other clocks stay real, so the server's event loop keeps turning.
//
// It reaches the kernel directly, because an allocator reads the clock before dlsym() can be called.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const _Atomic int64_t* virtual_millis;

__attribute__((constructor)) static void map_clock(void) {
  const char* path = getenv("LOCKLAB_CLOCK");
  const int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return;
  void* mapped = mmap(NULL, sizeof *virtual_millis, PROT_READ, MAP_SHARED, file, 0);
  if (mapped != MAP_FAILED) virtual_millis = mapped;
  close(file);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.
int clock_gettime(clockid_t clock, struct timespec* reading) {
  if (!virtual_millis || (clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE))
    return (int)syscall(SYS_clock_gettime, clock, reading);
  const int64_t millis = atomic_load(virtual_millis);
  *reading = (struct timespec){millis / 1000, millis % 1000 * 1000000};
  return 0;
}

// Valkey tells the time by the processor's counter, unless it cannot find out which processor it has.
static FILE* open_unless_cpu_info(const char* opener, const char* path, const char* mode) {
  if (virtual_millis && strcmp(path, "/proc/cpuinfo") == 0) {
    errno = ENOENT;
    return NULL;
  }
  FILE* (*open_file)(const char*, const char*) = dlsym(RTLD_NEXT, opener);
  return open_file(path, mode);
}

FILE* fopen(const char* path, const char* mode) { return open_unless_cpu_info("fopen", path, mode); }

FILE* fopen64(const char* path, const char* mode) { return open_unless_cpu_info("fopen64", path, mode); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
