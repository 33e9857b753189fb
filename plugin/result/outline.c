/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the fields of one of `regions`, and turns its unit into pixels. */

#include "outline.h"

#include <math.h>

#include "base/errors.h"
#include "base/parse.h"

/* 0.29 of 100 pixels is 29, although the double nearest to 0.29 is a little less. */
#define FRACTION_TOLERANCE 1e-9
/* It leaves room for a crop's offset. */
#define FURTHEST_CORNER 1000000
G_STATIC_ASSERT (FURTHEST_CORNER + CUHIST_MAX_SIZE <= CUHIST_MAX_COORDINATE);
/* Drawing and labelling tools group a polygon's numbers in many ways. */
#define BETWEEN_COORDINATES ",; \t<>()[]"

enum {
  X,
  Y,
  WIDTH,
  HEIGHT,
  UNIT,
  POLYGON,
  MASK,
  INVERT,
  N_FIELDS
};

static const char *const field_names[] = { "x", "y", "width", "height", "unit", "polygon", "mask",
  "invert", NULL };

static gboolean
check_one_kind (const char *where, const GValue *const *fields, GError **error)
{
  const gint shape = fields[MASK] ? MASK : POLYGON;
  for (gint other = X; fields[shape] && other < shape; other++) {
    if (fields[other] && other != UNIT)
      return BAD_SETTING (error,
          "%s: %s cannot go with %s; a region is a rectangle, a polygon or a mask", where,
          field_names[shape], field_names[other]);
  }
  return TRUE;
}

static gboolean
read_unit (Outline *outline, const GValue *value, GError **error)
{
  static const char *const units[] = { "pixel", "fraction", NULL };
  g_autofree char *name = value ? value_text (value) : NULL;
  const gint unit = name ? find_name (outline->where, "unit", name, units, error) : 0;
  outline->in_fractions = unit == 1;
  return unit >= 0;
}

static gboolean
read_box (Outline *outline, const GValue *const *fields, GError **error)
{
  const char *where = outline->where;
  gboolean valid = TRUE;
  for (int i = X; valid && i <= HEIGHT; i++) {
    gdouble *number = &outline->box[i];
    valid = outline->in_fractions
        ? read_number (where, field_names[i], fields[i], 0, 1, number, error)
        : read_whole_number (
              where, field_names[i], fields[i], i < WIDTH ? G_MININT : 0, G_MAXINT, number, error);
  }
  return valid;
}

static char *
with_commas_alone (const char *text)
{
  g_auto (GStrv) items = g_strsplit_set (text, BETWEEN_COORDINATES, -1);
  GString *list = g_string_new (NULL);
  for (char **item = items; *item; item++) {
    if (**item)
      g_string_append_printf (list, "%s,", *item);
  }
  return g_string_free (list, FALSE);
}

static gboolean
looks_like_fractions (const GArray *numbers)
{
  gboolean are_small = TRUE, are_whole = TRUE;
  for (guint i = 0; i < numbers->len; i++) {
    const gdouble number = g_array_index (numbers, gdouble, i);
    are_small &= number >= 0 && number <= 1;
    are_whole &= number == floor (number);
  }
  return are_small && !are_whole;
}

static gboolean
read_polygon (Outline *outline, const GValue *value, GError **error)
{
  const char *where = outline->where;
  const char *text = G_VALUE_HOLDS_STRING (value) ? g_value_get_string (value) : NULL;
  g_autofree char *list = text ? with_commas_alone (text) : NULL;
  outline->polygon = read_numbers (where, "polygon", list ? TEXT_VALUE (list) : value,
      outline->in_fractions ? 0 : -FURTHEST_CORNER, outline->in_fractions ? 1 : FURTHEST_CORNER,
      error);
  if (!outline->polygon)
    return FALSE;
  const guint n = outline->polygon->len;
  if (n % 2 != 0)
    return BAD_SETTING (
        error, "%s: polygon has %u numbers, and needs an x and a y for each corner", where, n);
  if (n / 2 < 3 || n / 2 > CUHIST_MAX_CORNERS)
    return BAD_SETTING (error, "%s: polygon has %u corners, and needs from 3 to %d", where, n / 2,
        CUHIST_MAX_CORNERS);
  return outline->in_fractions || !looks_like_fractions (outline->polygon) ||
      BAD_SETTING (error,
          "%s: polygon lies within one pixel; for shares of the picture, add unit=fraction", where);
}

static gboolean
read_mask_path (Outline *outline, const GValue *value, GError **error)
{
  outline->mask = value_text (value);
  return *outline->mask ||
      BAD_SETTING (error, "%s: mask must be the path of a PNG file", outline->where);
}

gboolean
outline_read (Outline *outline, const GstStructure *structure, GError **error)
{
  const GValue *fields[N_FIELDS];
  *outline = (Outline){ where_is_item ("regions", structure), { 0, 0, NAN, NAN } };
  const char *where = outline->where;
  return read_fields (where, structure, field_names, fields, error) &&
      check_one_kind (where, fields, error) && read_unit (outline, fields[UNIT], error) &&
      read_box (outline, fields, error) &&
      (!fields[POLYGON] || read_polygon (outline, fields[POLYGON], error)) &&
      (!fields[MASK] || read_mask_path (outline, fields[MASK], error)) &&
      read_truth (where, "invert", fields[INVERT], &outline->is_inverted, error);
}

void
outline_clear (Outline *outline)
{
  g_free (outline->where);
  g_clear_pointer (&outline->polygon, g_array_unref);
  g_free (outline->mask);
}

static gboolean
are_same_numbers (const void *a, const void *b, guint n)
{
  return memcmp (a, b, n * sizeof (gdouble)) == 0;
}

gboolean
outlines_are_equal (const Outline *a, const Outline *b)
{
  const GArray *p = a->polygon, *q = b->polygon;
  return are_same_numbers (a->box, b->box, G_N_ELEMENTS (a->box)) &&
      (p && q ? p->len == q->len && are_same_numbers (p->data, q->data, p->len) : p == q) &&
      g_strcmp0 (a->mask, b->mask) == 0 && a->in_fractions == b->in_fractions &&
      a->is_inverted == b->is_inverted;
}

static gint64
to_pixels (const Outline *outline, gdouble position, gint64 size)
{
  if (isnan (position))
    return size;
  if (outline->in_fractions)
    position = position * (gdouble) size + FRACTION_TOLERANCE;
  return (gint64) position;
}

CuhistRect
outline_rect (const Outline *outline, guint width, guint height)
{
  const gdouble *box = outline->box;
  return rect_clipped (to_pixels (outline, box[X], width), to_pixels (outline, box[Y], height),
      to_pixels (outline, box[X] + box[WIDTH], width),
      to_pixels (outline, box[Y] + box[HEIGHT], height), width, height);
}

static gboolean
misses (gdouble start, gdouble length, guint size)
{
  return start >= size || (start < 0 && start + length <= 0);
}

gboolean
outline_misses (const Outline *outline, guint width, guint height)
{
  const gdouble *box = outline->box;
  return misses (box[X], box[WIDTH], outline->in_fractions ? 1 : width) ||
      misses (box[Y], box[HEIGHT], outline->in_fractions ? 1 : height);
}

GArray *
outline_corners (const Outline *outline, guint width, guint height)
{
  if (!outline->polygon) {
    const CuhistRect rect = outline_rect (outline, width, height);
    const gdouble left = rect.x, top = rect.y, right = left + rect.width,
                  bottom = top + rect.height,
                  corners[] = { left, top, right, top, right, bottom, left, bottom };
    return g_array_append_vals (
        g_array_new (FALSE, FALSE, sizeof (gdouble)), corners, G_N_ELEMENTS (corners));
  }
  GArray *corners = g_array_copy (outline->polygon);
  for (guint i = 0; outline->in_fractions && i < corners->len; i++)
    g_array_index (corners, gdouble, i) *= i % 2 ? height : width;
  return corners;
}

CuhistRect
outline_reach (const Outline *outline, guint width, guint height)
{
  if (outline->mask || outline->is_inverted)
    return (CuhistRect){ 0, 0, width, height };
  g_autoptr (GArray) corners = outline_corners (outline, width, height);
  gdouble least[2] = { INFINITY, INFINITY }, most[2] = { -INFINITY, -INFINITY };
  for (guint i = 0; i < corners->len; i++) {
    least[i % 2] = fmin (least[i % 2], floor (g_array_index (corners, gdouble, i)));
    most[i % 2] = fmax (most[i % 2], ceil (g_array_index (corners, gdouble, i)));
  }
  return rect_clipped (
      (gint64) least[X], (gint64) least[Y], (gint64) most[X], (gint64) most[Y], width, height);
}
