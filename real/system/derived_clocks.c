// The part that both preloaded libraries share: libc's older clocks, read through the library's own
// clock_gettime().
#include <sys/time.h>
#include <time.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.
int gettimeofday(struct timeval* reading, void* zone) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *reading = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  if (zone) *(struct timezone*)zone = (struct timezone){0, 0};
  return 0;
}

time_t time(time_t* reading) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (reading) *reading = now.tv_sec;
  return now.tv_sec;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
