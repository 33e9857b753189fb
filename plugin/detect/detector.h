/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a kind of alarm defines, in a file of its own: NAME_detector. Values are shares and SDR
 * levels, so a threshold means the same at every depth and range, and under every transfer. */

#pragma once

#include "observation.h"

/* A rule's needs, while they are gathered. */
typedef struct {
  Needs *needs;
  const char *region;
  gdouble level; /* the rule's, as is the next */
  const char *field;
} Asking;

/* For a channel: y, or in Bayer video gr, which stands in. */
#define LUMA "luma"

/* In the rule's region. */
void add_need (const Asking *asking, Need need);
void need_statistics (const Asking *asking, const char *channel);
void need_share (const Asking *asking, const char *channel, gdouble lowest, gdouble highest);
void need_highlight_share (const Asking *asking, gdouble lowest);
void need_legal_share (const Asking *asking, gdouble margin);
void need_tallies (const Asking *asking, const char *channel);
/* Of luma. */
void need_thumbnail (const Asking *asking);

typedef struct {
  const char *name;
  void (*ask) (const Asking *asking);
  gdouble (*measure) (const Observation *seen); /* NaN: this frame cannot tell */
  /* Optional: judges frames that still wait, before the memory is freed. It has no result, and is
   * called until it gives NaN. */
  gdouble (*finish) (const Observation *seen);
  /* Optional: whether the picture is this kind's to report. While one of its rules runs on a
   * region, the kinds that give way are silent on such pictures there. It has no settings or
   * memory. */
  gboolean (*claims) (const Observation *seen);
  gboolean gives_way;
  gboolean spares_bars;           /* likewise, but only for `bars`, and only on colour bars */
  gdouble threshold, hold, level; /* defaults; NaN where it has no such setting */
  gboolean is_usual;              /* it runs when there are no rules; a new kind does not */
  gboolean when_below;
  gboolean is_strict;   /* the value must pass the threshold, and not only reach it */
  gboolean reads_field; /* its rules name one, and have bounds in place of a threshold */
  gboolean is_timed;    /* it reads no result, and has none of the functions above */
  gboolean needs_color;
  gboolean compares_frames; /* so it needs every frame that was measured */
} Detector;

/* The table, whose rows are in meson.build. It ends with NULL. */
extern const Detector *const detectors[];
/* Their names, likewise. Free only the array. */
const char **detector_names (void);
guint detector_index (const Detector *detector);

/* The kind that histogramlog also acts on. */
#define NO_SIGNAL "no-signal"

/* Other alarms give way to a black picture. */
#define BLACK_LEVEL 0.1
#define BLACK_SHARE 0.98
void need_to_know_black (const Asking *asking);
gboolean is_black (const Observation *seen);
