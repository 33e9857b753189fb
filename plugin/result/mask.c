/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a PNG of any kind, a row at a time. Cairo's reader and libpng's simplified one would round
 * the smallest values to 0, and those are what labelling tools write. */

#include "mask.h"

#include <errno.h>
#include <png.h>

#include "base/errors.h"

#define SIGNATURE_BYTES 8
#define MOST_PIXEL_BYTES 8

/* What a pixel shows. */
enum {
  TRANSPARENT,
  BLACK,
  LIT,
};

typedef struct {
  FILE *file;
  png_structp png;
  png_infop info;
  gsize room;
  Mask *mask;
  guint8 *row;
  guint seen;    /* a bit for each thing that a pixel has shown */
  char *trouble; /* follows the file's name in an error */
} Reader;

static void
reader_clear (Reader *reader)
{
  png_destroy_read_struct (&reader->png, &reader->info, NULL);
  g_clear_pointer (&reader->file, fclose);
  g_clear_pointer (&reader->mask, mask_unref);
  g_free (reader->row);
  g_free (reader->trouble);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* It evaluates to FALSE. */
#define TROUBLE(reader, ...) ((reader)->trouble = g_strdup_printf (__VA_ARGS__), FALSE)

static void
on_error (png_structp png, const char *message)
{
  Reader *reader = png_get_error_ptr (png);
  (void) TROUBLE (reader, "is damaged: %s", feof (reader->file) ? "it is cut short" : message);
  png_longjmp (png, 1);
}

static void
on_warning (png_structp png, const char *message)
{
  GST_DEBUG ("libpng: %s", message);
}

/* Opening a FIFO would wait for its writer. */
static gboolean
open_file (Reader *reader, const char *path)
{
  GStatBuf *status = &reader->mask->status;
  guint8 signature[SIGNATURE_BYTES];
  if (g_stat (path, status) == 0 && !S_ISREG (status->st_mode))
    return TROUBLE (reader, "is not a regular file");
  if (!(reader->file = g_fopen (path, "rbe")))
    return TROUBLE (reader, "cannot be read: %s", g_strerror (errno));
  return (fread (signature, sizeof signature, 1, reader->file) == 1 &&
             png_sig_cmp (signature, 0, sizeof signature) == 0) ||
      TROUBLE (reader, "is not a PNG file; save it in that format");
}

static gboolean
make_room (Reader *reader)
{
  Mask *mask = reader->mask;
  mask->width = png_get_image_width (reader->png, reader->info);
  mask->height = png_get_image_height (reader->png, reader->info);
  const gsize size = (gsize) mask->width * mask->height;
  if (mask->width > CUHIST_MAX_SIZE || mask->height > CUHIST_MAX_SIZE)
    return TROUBLE (reader, "is %ux%u, and its width and height must be at most %d", mask->width,
        mask->height, CUHIST_MAX_SIZE);
  if (size > reader->room)
    return TROUBLE (reader, "is %ux%u, and all masks together may have at most %d pixels",
        mask->width, mask->height, MOST_MASK_PIXELS);
  reader->row = g_malloc_n (mask->width, MOST_PIXEL_BYTES);
  mask->pixels = g_try_malloc0 (size);
  return mask->pixels || TROUBLE (reader, "is too large for the memory that is left");
}

static gboolean
is_zero (const guint8 *bytes, gsize n)
{
  guint8 all = 0;
  for (gsize i = 0; i < n; i++)
    all |= bytes[i];
  return all == 0;
}

/* Writes what each of @n pixels shows, @step apart. */
static void
read_row (Reader *reader, guint8 *to, gsize n, gsize step)
{
  const gsize sample = png_get_bit_depth (reader->png, reader->info) / 8,
              pixel = sample * png_get_channels (reader->png, reader->info);
  const gboolean has_alpha = png_get_color_type (reader->png, reader->info) & PNG_COLOR_MASK_ALPHA;
  const gsize color = has_alpha ? pixel - sample : pixel;
  png_read_row (reader->png, reader->row, NULL);
  for (gsize i = 0; i < n; i++) {
    const guint8 *from = reader->row + i * pixel;
    const guint8 shown = is_zero (from, color) ? BLACK : LIT;
    to[i * step] = has_alpha && is_zero (from + color, sample) ? TRANSPARENT : shown;
    reader->seen |= 1u << to[i * step];
  }
}

/* libpng would need the whole picture in memory, at its own depth, to put the passes together. */
static void
read_interlaced (Reader *reader)
{
  const Mask *mask = reader->mask;
  for (guint pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
    const guint n = PNG_PASS_COLS (mask->width, pass);
    for (guint row = 0; n > 0 && row < PNG_PASS_ROWS (mask->height, pass); row++) {
      guint8 *line = mask->pixels + (gsize) PNG_ROW_FROM_PASS_ROW (row, pass) * mask->width;
      read_row (reader, line + PNG_PASS_START_COL (pass), n, PNG_PASS_COL_OFFSET (pass));
    }
  }
}

static gboolean
read_image (Reader *reader)
{
  png_init_io (reader->png, reader->file);
  png_set_sig_bytes (reader->png, SIGNATURE_BYTES);
  png_set_keep_unknown_chunks (reader->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info (reader->png, reader->info);
  if (!make_room (reader))
    return FALSE;
  png_set_expand (reader->png);
  png_read_update_info (reader->png, reader->info);
  const Mask *mask = reader->mask;
  if (png_get_interlace_type (reader->png, reader->info) == PNG_INTERLACE_ADAM7) {
    read_interlaced (reader);
    return TRUE;
  }
  for (gsize y = 0; y < mask->height; y++)
    read_row (reader, mask->pixels + y * mask->width, mask->width, 1);
  return TRUE;
}

static gboolean
read_png (Reader *reader)
{
  reader->png = png_create_read_struct (PNG_LIBPNG_VER_STRING, reader, on_error, on_warning);
  reader->info = png_create_info_struct (reader->png);
  if (!reader->info)
    return TROUBLE (reader, "cannot be read: libpng did not start");
  if (setjmp (png_jmpbuf (reader->png)))
    return FALSE;
  return read_image (reader);
}

/* Black on a transparent ground is a drawing too. */
static void
choose_inside (Mask *mask, guint seen)
{
  const guint8 inside = seen == (1u << TRANSPARENT | 1u << BLACK) ? BLACK : LIT;
  const gsize size = (gsize) mask->width * mask->height;
  for (gsize i = 0; i < size; i++)
    mask->pixels[i] = mask->pixels[i] == inside;
  g_autoptr (GBytes) bytes = g_bytes_new_static (mask->pixels, size);
  mask->hash = g_bytes_hash (bytes);
}

Mask *
mask_read (const char *where, const char *path, gsize room, GError **error)
{
  g_auto (Reader) reader = { .room = room, .mask = g_atomic_rc_box_new0 (Mask) };
  if (!open_file (&reader, path) || !read_png (&reader)) {
    (void) BAD_SETTING (error, "%s: mask=%s %s", where, path, reader.trouble);
    return NULL;
  }
  choose_inside (reader.mask, reader.seen);
  GST_DEBUG ("read the mask %s, of %ux%u", path, reader.mask->width, reader.mask->height);
  return g_steal_pointer (&reader.mask);
}

gboolean
mask_is_stale (const Mask *mask, const char *path)
{
  const GStatBuf *then = &mask->status;
  GStatBuf now;
  return g_stat (path, &now) == 0 &&
      (now.st_dev != then->st_dev || now.st_ino != then->st_ino || now.st_size != then->st_size ||
          now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
          now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

Mask *
mask_ref (Mask *mask)
{
  return g_atomic_rc_box_acquire (mask);
}

static void
mask_clear (gpointer mask)
{
  g_free (((Mask *) mask)->pixels);
}

void
mask_unref (Mask *mask)
{
  g_atomic_rc_box_release_full (mask, mask_clear);
}
