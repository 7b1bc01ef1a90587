// Tags what a thread prints with that thread's id. Streams reach the kernel by a way that cannot be
// overridden, so their own functions are.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtime.h"

static bool is_terminal(const struct stat* status) {
  return S_ISCHR(status->st_mode) && status->st_rdev == page()->terminal;
}

static void write_whole(int file, const char* bytes, const char* end) {
  while (bytes < end) {
    const ssize_t written = REAL(write)(file, bytes, (size_t)(end - bytes));
    if (written < 0 && errno != EINTR && errno != EAGAIN) return;
    bytes += written > 0 ? written : 0;
  }
}

static char* put_tag(char* out, int thread) {
  enum { kLargestPlace = 1000000 };  // an id has at most seven digits
  *out++ = LOCKLAB_TAG_BEGINS;
  for (int place = kLargestPlace; thread && place; place /= 10) *out++ = (char)('0' + thread / place % 10);
  if (thread && runs_event_loop) *out++ = LOCKLAB_TAG_OF_LOOP;
  *out++ = LOCKLAB_TAG_ENDS;
  return out;
}

// A terminal lets no other write come between the bytes of one.
static ssize_t print(int file, const char* bytes, size_t size) {
  enum { kPiece = 1024, kTags = 16 };
  for (size_t at = 0; at < size;) {
    char tagged[kPiece + kTags];
    char* out = put_tag(tagged, gettid());
    for (int count = 0; count < kPiece && at < size; ++count, ++at) {
      if (bytes[at] != LOCKLAB_TAG_BEGINS) *out++ = bytes[at];
    }
    write_whole(file, tagged, put_tag(out, 0));
  }
  return (ssize_t)size;
}

// Gives whether the bytes are to be tagged.
static bool will_write(int file) {
  struct stat status;
  if (!page() || fstat(file, &status)) return false;
  note_sending(file, &status);
  return is_terminal(&status);
}

static bool will_print(FILE* stream) {
  return stream == stdout && will_write(fileno(stream)) && fflush(stream) == 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.

ssize_t write(int file, const void* bytes, size_t size) {
  return will_write(file) ? print(file, bytes, size) : REAL(write)(file, bytes, size);
}

ssize_t writev(int file, const struct iovec* parts, int count) {
  if (!will_write(file)) return REAL(writev)(file, parts, count);
  ssize_t size = 0;
  for (int at = 0; at < count; ++at) size += print(file, parts[at].iov_base, parts[at].iov_len);
  return size;
}

size_t fwrite(const void* items, size_t size, size_t count, FILE* stream) {
  if (!will_print(stream)) return REAL(fwrite)(items, size, count, stream);
  print(fileno(stream), items, size * count);
  return count;
}

int fputs(const char* text, FILE* stream) {
  if (!will_print(stream)) return REAL(fputs)(text, stream);
  print(fileno(stream), text, strlen(text));
  return 1;
}

int fputc(int letter, FILE* stream) {
  if (!will_print(stream)) return REAL(fputc)(letter, stream);
  print(fileno(stream), &(char){(char)letter}, 1);
  return (unsigned char)letter;
}

int putc(int letter, FILE* stream) { return fputc(letter, stream); }

int putchar(int letter) { return fputc(letter, stdout); }

int puts(const char* text) {
  if (!will_print(stdout)) return REAL(puts)(text);
  return fputs(text, stdout) + fputc('\n', stdout);
}

int vfprintf(FILE* stream, const char* format, va_list values) {
  if (!will_print(stream)) return REAL(vfprintf)(stream, format, values);
  char* text = NULL;
  const int size = vasprintf(&text, format, values);
  if (size < 0) return size;
  print(fileno(stream), text, (size_t)size);
  free(text);
  return size;
}

int vprintf(const char* format, va_list values) { return vfprintf(stdout, format, values); }

int __vfprintf_chk(FILE* stream, int level, const char* format, va_list values) {
  (void)level;
  return vfprintf(stream, format, values);
}

#define PRINT_TO(stream, format)                       \
  ({                                                   \
    va_list values;                                    \
    va_start(values, format);                          \
    const int size = vfprintf(stream, format, values); \
    va_end(values);                                    \
    size;                                              \
  })

int printf(const char* format, ...) { return PRINT_TO(stdout, format); }

int fprintf(FILE* stream, const char* format, ...) { return PRINT_TO(stream, format); }

int __printf_chk(int level, const char* format, ...) {
  (void)level;
  return PRINT_TO(stdout, format);
}

int __fprintf_chk(FILE* stream, int level, const char* format, ...) {
  (void)level;
  return PRINT_TO(stream, format);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
