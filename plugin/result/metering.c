/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a list of weights, or lays a pattern over the grid. */

#include "metering.h"

#include "base/errors.h"
#include "base/parse.h"
#include "base/property.h"

/* Its middle zone is 4% of the picture, as a camera's spot is. */
#define OWN_GRID 5
#define MOST_WEIGHT 1e9

/* From the picture's centre to a zone's, in halves of a zone. */
typedef struct {
  gint64 across, down;
  gint64 columns, rows;
} Offset;

/* Of an ellipse that is @parts / @of of the picture's width and height. */
static gboolean
is_within (Offset at, gint64 parts, gint64 of)
{
  const gint64 x = at.across * at.rows * of, y = at.down * at.columns * of,
               radius = at.columns * at.rows * parts;
  return x * x + y * y <= radius * radius;
}

static gdouble
average_weight (Offset at)
{
  return 1;
}

static gdouble
center_weight (Offset at)
{
  return is_within (at, 1, 3) + is_within (at, 2, 3) + is_within (at, 1, 1);
}

static gdouble
spot_weight (Offset at)
{
  const gboolean touches_centre = ABS (at.across) <= 1 && ABS (at.down) <= 1;
  return touches_centre || is_within (at, 1, 5);
}

static const char *const pattern_names[] = { "average", "center", "spot", NULL };
static gdouble (*const patterns[]) (Offset at) = { average_weight, center_weight, spot_weight };

static const char *
text_of (const GstStructure *settings)
{
  const char *text = SETTING (settings, "metering", string);
  return text + strspn (text, " \t");
}

gboolean
metering_is_on (const GstStructure *settings)
{
  return *text_of (settings) != '\0';
}

guint
metering_own_grid (const GstStructure *settings)
{
  return g_ascii_isalpha (*text_of (settings)) ? OWN_GRID : 0;
}

static GArray *
weights_of_pattern (const char *text, guint columns, guint rows, GError **error)
{
  g_autofree char *name = g_strchomp (g_strdup (text));
  const gint pattern = find_name ("metering", "pattern", name, pattern_names, error);
  if (pattern < 0)
    return NULL;
  GArray *weights = g_array_new (FALSE, FALSE, sizeof (gdouble));
  for (gint64 row = 0; row < rows; row++) {
    for (gint64 column = 0; column < columns; column++) {
      const gdouble weight = patterns[pattern](
          (Offset){ 2 * column + 1 - columns, 2 * row + 1 - rows, columns, rows });
      g_array_append_val (weights, weight);
    }
  }
  return weights;
}

static gboolean
check_weights (const GArray *weights, guint columns, guint rows, GError **error)
{
  if (weights->len != columns * rows)
    return BAD_SETTING (error,
        "metering: it needs a weight for each zone, and has %u for the %u of grid-columns=%u and "
        "grid-rows=%u",
        weights->len, columns * rows, columns, rows);
  gboolean has_weight = FALSE;
  for (guint i = 0; i < weights->len; i++)
    has_weight |= g_array_index (weights, gdouble, i) > 0;
  return has_weight || BAD_SETTING (error, "metering: at least one weight must be above 0");
}

GArray *
metering_weights (const GstStructure *settings, guint columns, guint rows, GError **error)
{
  const char *text = text_of (settings);
  if (g_ascii_isalpha (*text))
    return weights_of_pattern (text, columns, rows, error);
  g_autoptr (GArray) weights =
      read_numbers ("metering", "weight", TEXT_VALUE (text), 0, MOST_WEIGHT, error);
  return weights && check_weights (weights, columns, rows, error) ? g_steal_pointer (&weights)
                                                                  : NULL;
}
