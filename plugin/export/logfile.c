/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before each write, catches up with whatever else has happened to the file. */

#include "logfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "oldlog.h"
#include "output.h"

#define NOT_BEGUN (-1)
#define LOCK_PATIENCE (G_TIME_SPAN_SECOND / 2)
#define LOCK_PAUSE 100 /* microseconds */

/* Processes talk through advisory locks on these bytes. */
enum {
  WRITING_BYTE, /* held by one at a time, to mend the file or to begin it */
  KEEPING_BYTE, /* shared by all who want what the file holds to stay */
};

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The application may change its directory. */
static char *
path_from_root (const char *location)
{
  g_autofree char *directory = g_get_current_dir ();
  return g_build_filename (g_path_is_absolute (location) ? "/" : directory, location, NULL);
}

void
log_file_init (LogFile *file, const char *location, int descriptor, const LogFormat *format)
{
  *file = (LogFile){ location, NULL, format, descriptor, .end = NOT_BEGUN };
  if (fstat (descriptor, &file->status) == 0 && S_ISREG (file->status.st_mode) &&
      !g_str_equal (location, STANDARD_OUTPUT))
    file->path = path_from_root (location);
}

gboolean
log_file_is (const LogFile *file, const struct stat *status)
{
  struct stat now;
  return is_same_file (file->path && stat (file->path, &now) == 0 ? &now : &file->status, status);
}

static void
warn (LogFile *file, GError *warning, const char *consequence)
{
  g_clear_error (&file->warning);
  file->warning = warning;
  file->consequence = consequence;
}

static gboolean
set_lock (const LogFile *file, off_t byte, short type)
{
  struct flock lock = { .l_type = type, .l_start = byte, .l_len = 1 };
  return fcntl (file->descriptor, F_OFD_SETLK, &lock) == 0;
}

static void
start_keeping (LogFile *file)
{
  file->keeps = TRUE;
  set_lock (file, KEEPING_BYTE, F_RDLCK);
}

gboolean
log_file_is_kept_by_another (const LogFile *file)
{
  struct flock lock = { .l_type = F_WRLCK, .l_start = KEEPING_BYTE, .l_len = 1 };
  return file->path && fcntl (file->descriptor, F_OFD_GETLK, &lock) == 0 &&
      lock.l_type == F_RDLCK && lock.l_start == KEEPING_BYTE;
}

/* Another process may have come and gone while this one waited for its first frame. */
static gboolean
has_changed_since_opened (const LogFile *file)
{
  struct stat now;
  return fstat (file->descriptor, &now) == 0 &&
      (now.st_size != file->status.st_size ||
          memcmp (&now.st_mtim, &file->status.st_mtim, sizeof now.st_mtim) != 0);
}

/* A process that was suspended with the lock must not hold up the video. Nor must a file system
 * that has no locks. */
static void
take_lock (LogFile *file)
{
  const gint64 deadline = g_get_monotonic_time () + (file->lock_is_stuck ? 0 : LOCK_PATIENCE);
  while (!(file->is_locked = set_lock (file, WRITING_BYTE, F_WRLCK)) &&
      (errno == EAGAIN || errno == EACCES) && g_get_monotonic_time () < deadline)
    g_usleep (LOCK_PAUSE);
  file->lock_is_stuck = !file->is_locked;
}

void
log_file_release (LogFile *file)
{
  if (file->is_locked)
    set_lock (file, WRITING_BYTE, F_UNLCK);
  file->is_locked = FALSE;
}

static gboolean
examine (const LogFile *file, int descriptor, off_t size, OldLog *old, GError **error)
{
  g_autofree char *fault = old_log_examine (descriptor, size, file->format, old);
  if (fault)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_WRITE,
        "%s does not start like a %s log from histogramlog: %s", file->location, file->format->name,
        fault);
  return !fault;
}

static gboolean
is_a_log (const LogFile *file, int descriptor, GError **error)
{
  return examine (file, descriptor, lseek (descriptor, 0, SEEK_END), &(OldLog){ 0 }, error);
}

gboolean
log_file_keep (LogFile *file, GError **error)
{
  if (!file->path || file->keeps)
    return TRUE;
  take_lock (file);
  if (is_a_log (file, file->descriptor, error))
    start_keeping (file);
  log_file_release (file);
  return file->keeps;
}

static gboolean
reopen (LogFile *file, GError **error)
{
  const int descriptor = open (file->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return output_failed (file->location, GST_RESOURCE_ERROR_OPEN_WRITE, error);
  if (!is_a_log (file, descriptor, error)) {
    close (descriptor);
    return FALSE;
  }
  close (file->descriptor);
  file->descriptor = descriptor;
  fstat (descriptor, &file->status);
  start_keeping (file);
  file->end = NOT_BEGUN;
  file->is_astray = FALSE;
  return TRUE;
}

/* Until a new file can be had, the old one will do, if it still has a name. */
static gboolean
follow_rotation (LogFile *file, GError **error)
{
  struct stat status;
  g_autoptr (GError) cause = NULL;
  if (reopen (file, &cause))
    return TRUE;
  if (fstat (file->descriptor, &status) != 0 || status.st_nlink == 0) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  if (!file->is_astray)
    warn (file, g_steal_pointer (&cause), "records go on to the file that had that name");
  file->is_astray = TRUE;
  return TRUE;
}

/* Cuts off the last @length bytes that we wrote, unless more have followed them. */
static gboolean
take_back (const LogFile *file, gsize length)
{
  const off_t end = lseek (file->descriptor, 0, SEEK_CUR);
  return end == lseek (file->descriptor, 0, SEEK_END) &&
      ftruncate (file->descriptor, end - (off_t) length) == 0;
}

static gboolean
append_text (LogFile *file, const char *text, gsize length, GError **error)
{
  const gsize written = output_write (file->descriptor, text, length);
  if (written == length) {
    file->end += (off_t) length;
    return TRUE;
  }
  output_failed (file->location, GST_RESOURCE_ERROR_WRITE, error);
  if (written > 0 && !(file->path && take_back (file, written)))
    g_prefix_error (error, "The log's last line is incomplete. ");
  return FALSE;
}

static gboolean
append_header (LogFile *file, GError **error)
{
  g_autofree char *header = g_strconcat (file->format->starts ()[file->edition], "\n", NULL);
  return !file->format->has_header || append_text (file, header, strlen (header), error);
}

/* Once a log has begun, nothing in it is an error. */
static gboolean
find_what_stays (LogFile *file, off_t size, OldLog *old, GError **error)
{
  if (file->end != NOT_BEGUN) {
    if (!examine (file, file->descriptor, size, old, NULL))
      *old = (OldLog){ file->edition, size };
    return TRUE;
  }
  const gboolean replaces =
      !file->keeps && !log_file_is_kept_by_another (file) && !has_changed_since_opened (file);
  start_keeping (file);
  return replaces || examine (file, file->descriptor, size, old, error);
}

/* An unfinished line may be one that another process is still writing. Touching the file waits for
 * any write that is under way. */
static gboolean
is_still_growing (const LogFile *file, off_t size)
{
  futimens (file->descriptor, NULL);
  return lseek (file->descriptor, 0, SEEK_END) != size;
}

/* For a file that is not as we left it. */
static gboolean
resume (LogFile *file, off_t size, GError **error)
{
  OldLog old = { 0 };
  if (!find_what_stays (file, size, &old, error))
    return FALSE;
  if ((old.torn_bytes || old.lacks_newline) && is_still_growing (file, size))
    old = (OldLog){ old.edition, size };
  if (old.kept < size && ftruncate (file->descriptor, old.kept) != 0)
    return output_failed (file->location, GST_RESOURCE_ERROR_WRITE, error);
  if (old.torn_bytes)
    warn (file,
        g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
            "%s ended in an unfinished line of %zu bytes", file->location, old.torn_bytes),
        "it has been removed");
  file->edition = old.edition;
  file->end = old.kept;
  return old.kept == 0 ? append_header (file, error)
                       : !old.lacks_newline || append_text (file, "\n", 1, error);
}

/* Standard output may not be in append mode, and would then leave a hole after it was emptied. */
static gboolean
claim_standard_output (LogFile *file, GError **error)
{
  const gboolean begun = file->end != NOT_BEGUN;
  fflush (stdout);
  file->end = MAX (lseek (file->descriptor, 0, SEEK_END), 0);
  return (begun && file->end > 0) || append_header (file, error);
}

/* -1 if the path no longer leads to it. Asking for its times too would slow down the next write. */
static off_t
size_at_path (const LogFile *file)
{
  struct statx status;
  const gboolean is_there = statx (AT_FDCWD, file->path, 0, STATX_INO | STATX_SIZE, &status) == 0 &&
      status.stx_ino == file->status.st_ino &&
      makedev (status.stx_dev_major, status.stx_dev_minor) == file->status.st_dev;
  return is_there ? (off_t) status.stx_size : -1;
}

gboolean
log_file_claim (LogFile *file, GError **error)
{
  if (!file->path)
    return !S_ISREG (file->status.st_mode) || claim_standard_output (file, error);
  const off_t size = size_at_path (file);
  if (size >= 0 && size == file->end)
    return TRUE;
  if (size < 0 && !follow_rotation (file, error))
    return FALSE;
  take_lock (file);
  return resume (file, lseek (file->descriptor, 0, SEEK_END), error);
}

gboolean
log_file_write (LogFile *file, const GString *lines, GError **error)
{
  if (!append_text (file, lines->str, lines->len, error))
    return FALSE;
  if (!file->path || !file->format->has_header || lines->len == 0 ||
      lseek (file->descriptor, 0, SEEK_CUR) != (off_t) lines->len)
    return TRUE;

  /* It was emptied at the last moment, so these lines are where the header should be. */
  take_lock (file);
  if (!take_back (file, lines->len))
    return TRUE;
  file->end = 0;
  return append_header (file, error) && append_text (file, lines->str, lines->len, error);
}

void
log_file_clear (LogFile *file)
{
  close (file->descriptor);
  g_clear_pointer (&file->path, g_free);
  g_clear_error (&file->warning);
}
