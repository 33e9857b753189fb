/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of detectors, and the needs and tests that they share. */

#include "detector.h"

#include "tables.h"

#define DECLARE(name) extern const Detector name##_detector;
DETECTORS (DECLARE)

#define ADDRESS(name) &name##_detector,
const Detector *const detectors[] = { DETECTORS (ADDRESS) NULL };

const char **
detector_names (void)
{
  const char **names = g_new0 (const char *, G_N_ELEMENTS (detectors));
  for (gsize i = 0; detectors[i]; i++)
    names[i] = detectors[i]->name;
  return names;
}

/* Rules keep a bit for each. */
G_STATIC_ASSERT (G_N_ELEMENTS (detectors) <= 32);

guint
detector_index (const Detector *detector)
{
  guint index = 0;
  while (detectors[index] != detector)
    index++;
  return index;
}

void
add_need (const Asking *asking, Need need)
{
  /* Bars are left out of all else. */
  if (need.kind != NEED_SHARE)
    needs_add (asking->needs, (Need){ NEED_BARS });
  need.region = asking->region;
  if (g_strcmp0 (need.channel, LUMA) == 0) {
    need.channel = "y";
    needs_add (asking->needs, need);
    need.channel = "gr";
  }
  needs_add (asking->needs, need);
}

void
need_statistics (const Asking *asking, const char *channel)
{
  add_need (asking, (Need){ NEED_STATISTICS, .channel = channel });
}

void
need_share (const Asking *asking, const char *channel, gdouble lowest, gdouble highest)
{
  add_need (asking, (Need){ NEED_LIGHT_SHARE, .channel = channel, lowest, highest });
}

void
need_highlight_share (const Asking *asking, gdouble lowest)
{
  add_need (asking, (Need){ NEED_HIGHLIGHT_SHARE, .channel = LUMA, lowest, INFINITY });
}

void
need_legal_share (const Asking *asking, gdouble margin)
{
  add_need (asking, (Need){ NEED_SHARE, .channel = STORED_COLORS, -margin, 1 + margin });
}

void
need_tallies (const Asking *asking, const char *channel)
{
  add_need (asking, (Need){ NEED_TALLIES, .channel = channel });
}

void
need_thumbnail (const Asking *asking)
{
  add_need (asking,
      (Need){ NEED_THUMBNAIL, .channel = LUMA, .columns = CELL_COLUMNS, .rows = CELL_ROWS });
}

void
need_to_know_black (const Asking *asking)
{
  need_share (asking, LUMA, -INFINITY, BLACK_LEVEL);
}

gboolean
is_black (const Observation *seen)
{
  return observed_share (seen, observed_luma (seen), -INFINITY, BLACK_LEVEL) >= BLACK_SHARE;
}
