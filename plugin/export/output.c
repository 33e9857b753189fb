/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes all of a text, and words the failures. */

#include "output.h"

#include <errno.h>
#include <signal.h>
#include <sys/poll.h>
#include <unistd.h>

static gsize
write_all (int descriptor, const char *text, gsize length)
{
  gsize done = 0;
  while (done < length) {
    const ssize_t written = write (descriptor, text + done, length - done);
    if (written >= 0)
      done += (gsize) written;
    else if (errno == EAGAIN)
      poll (&(struct pollfd){ descriptor, POLLOUT }, 1, -1);
    else if (errno != EINTR)
      break;
  }
  return done;
}

/* A closed pipe or a size limit must be an error, and not a signal that ends the application. */
gsize
output_write (int descriptor, const char *text, gsize length)
{
  sigset_t fatal, before;
  sigemptyset (&fatal);
  sigaddset (&fatal, SIGPIPE);
  sigaddset (&fatal, SIGXFSZ);
  pthread_sigmask (SIG_BLOCK, &fatal, &before);
  const gsize written = write_all (descriptor, text, length);
  const int cause = errno;
  if (written < length && (cause == EPIPE || cause == EFBIG))
    sigtimedwait (&fatal, NULL, &(struct timespec){ 0 });
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  errno = cause;
  return written;
}

const char *
output_name (const char *location)
{
  return g_str_equal (location, STANDARD_OUTPUT) ? "standard output" : location;
}

gboolean
output_failed (const char *location, GstResourceError code, GError **error)
{
  const int cause = errno;
  g_set_error (error, GST_RESOURCE_ERROR, cause == ENOSPC ? GST_RESOURCE_ERROR_NO_SPACE_LEFT : code,
      "The log cannot be written to %s: %s", output_name (location), g_strerror (cause));
  return FALSE;
}
