/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out a pipe's room from its size and from how much it holds. */

#include "piperoom.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/poll.h>
#include <unistd.h>

/* Less than half of a pipe is used, and that must be no less than a reader expects it to hold. */
#define SMALLEST_PIPE ((gsize) 256 << 10)
/* The most that Linux gives an ordinary user, by default. */
#define LARGEST_PIPE ((gsize) 1 << 20)

/* Returns the size that it ends up with. */
static gsize
grow (int descriptor, gsize size, gsize wanted)
{
  wanted = CLAMP (wanted, SMALLEST_PIPE, LARGEST_PIPE);
  const int grown = wanted > size ? fcntl (descriptor, F_SETPIPE_SZ, (int) wanted) : -1;
  return grown > 0 ? (gsize) grown : size;
}

gboolean
pipe_has_room (int descriptor, gsize length, gboolean is_urgent)
{
  struct pollfd state = { descriptor, POLLOUT };
  if (poll (&state, 1, 0) <= 0)
    return FALSE;
  const int size = fcntl (descriptor, F_GETPIPE_SZ);
  int held;
  if (state.revents != POLLOUT || (is_urgent && length <= PIPE_BUF) || size < 0 ||
      ioctl (descriptor, FIONREAD, &held) != 0)
    return TRUE;

  /* A pipe is made of pages, which short writes can leave half empty. */
  const gsize page = (gsize) sysconf (_SC_PAGESIZE);
  const gsize capacity = grow (descriptor, (gsize) size, 4 * length);
  return held == 0 || 2 * (gsize) held + 3 * page + length <= capacity;
}
