/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The share of the picture that a fade or a dissolve replaces: about 1 for a whole one, and 0
 * outside them. A transition is known only once it is over. Then one frame gives its start, and the
 * next its end. */

#include "detector.h"
#include "transitions.h"

/* A deep sensor's picture may have as few codes of contrast as this. */
#define LEAST_DEEP_CONTRAST 64

typedef struct {
  gboolean owes_end;
  Transition latest;
  Transitions transitions;
} Fades;

static void
ask (const Asking *asking)
{
  need_thumbnail (asking);
}

static Fades *
new_fades (const Channel *luma)
{
  const gdouble span = luma->range.white - luma->range.black;
  Fades *fades = g_new0 (Fades, 1);
  fades->transitions.least_contrast =
      span > MOST_SHALLOW_SPAN ? LEAST_DEEP_CONTRAST / span : ORDINARY_CONTRAST;
  return fades;
}

/* The alarm would count a hold up to the present frame, which is long after the end. */
static gboolean
lasts_for (const Transition *transition, gdouble seconds)
{
  const GstClockTime duration = transition->end.elapsed - transition->start.elapsed;
  return (gdouble) (duration + times_tolerance (&transition->start)) >= seconds * GST_SECOND;
}

/* NaN if there is no start or end to give. */
static gdouble
next_value (const Observation *seen, gboolean has_ended)
{
  Fades *fades = *seen->memory;
  if (fades->owes_end) {
    fades->owes_end = FALSE;
    *seen->about = fades->latest.end;
    return 0;
  }
  fades->transitions.threshold = (gfloat) seen->threshold;
  fades->transitions.level = (gfloat) seen->level;
  while (transitions_find (&fades->transitions, has_ended, &fades->latest)) {
    if (lasts_for (&fades->latest, seen->hold)) {
      fades->owes_end = TRUE;
      *seen->about = fades->latest.start;
      return fades->latest.replaced;
    }
  }
  return NAN;
}

static gdouble
measure (const Observation *seen)
{
  const Channel *luma = observed_luma (seen);
  if (!luma)
    return NAN;
  if (!*seen->memory)
    *seen->memory = new_fades (luma);
  Transitions *transitions = &((Fades *) *seen->memory)->transitions;
  Cells *cells = transitions_next_still (transitions, seen->about);
  if (cells) {
    if (!observed_thumbnail (seen, cells))
      return NAN;
    transitions_add (transitions, seen->about);
  }
  return next_value (seen, FALSE);
}

static gdouble
finish (const Observation *seen)
{
  return next_value (seen, TRUE);
}

const Detector fade_detector = {
  .name = "fade",
  .ask = ask,
  .measure = measure,
  .finish = finish,
  .threshold = 0.7,
  .hold = 0.2,
  .level = 0.03,
  .compares_frames = TRUE,
};
