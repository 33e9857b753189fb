/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A cut is a change that stands out from the motion on both sides of it, that the picture does not
 * come back from, and that neither motion nor light explains. */

#include "shots.h"

#include <math.h>

#include "novelty.h"

/* How long a picture waits to be judged, and the bounds of that in pictures. */
#define DELAY (400 * GST_MSECOND)
#define LEAST_WAITING 2
#define MOST_WAITING 24
/* Of a flash, and of a repeated picture: one that stays for longer is a shot. */
#define LONGEST_GLIMPSE (220 * GST_MSECOND)
#define LONGEST_LOOK_BACK GST_SECOND

/* Beside a change, a step of less than this share of it is a repeat. */
#define REPEAT 0.2f
/* A picture has come back when less than this share of a step is left. */
#define RETURN 0.5f
/* A cut is at least this many times the motion on either side. */
#define JUMP 1.5f
/* Its size over the mean motion, times the square of its novelty, is at least this. */
#define EVIDENCE 1.4f
/* Over several steps, motion adds up to about this many times one step's. */
#define SEVERAL_STEPS 1.5f
/* The steps to and from a mix of two pictures add up to at most this many times their change. */
#define MIX 1.4f
/* A cell's deviation, in a picture of ordinary contrast. */
#define NOISE 0.003f

/* Two pictures, and the mean change between them. A *step* is the change to the next picture. */
typedef struct {
  gint64 from, to;
  gfloat size;
} Change;

/* A novelty above 0 makes the change a cut. */
typedef struct {
  Change change;
  gfloat novelty;
} Verdict;

static Entry *
entry_at (Shots *shots, gint64 number)
{
  return &shots->entries[number % KEPT_PICTURES];
}

static Cells *
picture_at (Shots *shots, gint64 number)
{
  return &shots->pictures[number % KEPT_PICTURES];
}

static GstClockTimeDiff
time_between (Shots *shots, gint64 from, gint64 to)
{
  return GST_CLOCK_DIFF (
      entry_at (shots, from)->times.elapsed, entry_at (shots, to)->times.elapsed);
}

static Change
change_between (Shots *shots, gint64 from, gint64 to)
{
  return (Change){ from, to, cells_change (picture_at (shots, from), picture_at (shots, to)) };
}

static Change
step_to (Shots *shots, gint64 number)
{
  return (Change){ number - 1, number, entry_at (shots, number)->step };
}

Cells *
shots_next_picture (Shots *shots)
{
  return picture_at (shots, shots->n_pictures);
}

void
shots_add (Shots *shots, const Times *times)
{
  const gint64 number = shots->n_pictures++;
  *entry_at (shots, number) = (Entry){ .times = *times,
    .step = number > 0 ? change_between (shots, number - 1, number).size : 0,
    .begins_shot = number == 0 };
}

/* What a level is multiplied by, so that dark, foggy and thermal pictures have cuts too. A flat
 * picture says nothing of the camera's contrast. */
static gfloat
scale_of (Shots *shots, Change change)
{
  const gfloat from = cells_contrast (picture_at (shots, change.from)),
               to = cells_contrast (picture_at (shots, change.to));
  if (MIN (from, to) < shots->least_contrast / 4)
    return 1;
  return CLAMP (MAX (from, to), shots->least_contrast, ORDINARY_CONTRAST) / ORDINARY_CONTRAST;
}

/* Slight changes are left out, or a flicker of the black around a caption would add up. */
static gboolean
reaches_level (Shots *shots, Change change)
{
  const Cells *from = picture_at (shots, change.from), *to = picture_at (shots, change.to);
  const gfloat level = shots->level * scale_of (shots, change);
  return cells_change_beyond (from, to, level / 2) >= level * cells_lit_share (from, to);
}

static gfloat
novelty_of (Shots *shots, Change change)
{
  return novelty_between (picture_at (shots, change.from), picture_at (shots, change.to),
      NOISE * scale_of (shots, change));
}

static gboolean
is_repeat (Shots *shots, gint64 number, Change beside)
{
  return entry_at (shots, number)->step < REPEAT * beside.size;
}

/* The last picture that can follow a glimpse of picture @first. */
static gint64
end_of_glimpse (Shots *shots, gint64 first)
{
  gint64 last = MIN (first + 1, shots->n_pictures - 1);
  while (last + 1 < shots->n_pictures && time_between (shots, first, last + 1) <= LONGEST_GLIMPSE)
    last++;
  return last;
}

/* The step that ends the repeats after @change. It has no size if they last. */
static Change
next_step (Shots *shots, Change change)
{
  const gint64 last = end_of_glimpse (shots, change.to);
  for (gint64 at = change.to + 1; at <= last; at++) {
    if (!is_repeat (shots, at, change))
      return step_to (shots, at);
  }
  return (Change){ 0 };
}

/* The least change from picture @from to one from @first to @last. */
static Change
least_change (Shots *shots, gint64 from, gint64 first, gint64 last)
{
  Change least = change_between (shots, from, first);
  for (gint64 at = first + 1; at <= last; at++) {
    const Change change = change_between (shots, from, at);
    if (change.size < least.size)
      least = change;
  }
  return least;
}

/* The larger of the shot's last two steps before @change, passing over repeats. */
static gfloat
motion_before (Shots *shots, Change change)
{
  const gint64 oldest = MAX (shots->n_pictures - KEPT_PICTURES, 0);
  gfloat motion = 0;
  guint n_steps = 0;
  for (gint64 at = change.from; at > oldest && n_steps < 2; at--) {
    if (entry_at (shots, at)->begins_shot ||
        time_between (shots, at, change.from) > LONGEST_LOOK_BACK)
      break;
    n_steps += !is_repeat (shots, at, change);
    motion = MAX (motion, entry_at (shots, at)->step);
  }
  return motion;
}

/* Taking the least change passes over a flash that follows. Motion adds up meanwhile, about as a
 * random walk does. */
static gfloat
motion_after (Shots *shots, Change change)
{
  const Change next = next_step (shots, change);
  if (next.size == 0)
    return 0;
  const Change least = least_change (shots, next.from, next.to, shots->n_pictures - 1);
  const gboolean is_flash = least.size < RETURN * next.size;
  return is_flash ? least.size / sqrtf ((gfloat) (least.to - least.from)) : least.size;
}

/* Then the shot has yet to show how much it moves. */
static gboolean
has_just_begun (Shots *shots, Change change)
{
  const gint64 oldest = MAX (shots->n_pictures - KEPT_PICTURES, 0);
  gint64 at = change.from;
  while (at > oldest && !entry_at (shots, at)->begins_shot && is_repeat (shots, at, change))
    at--;
  return entry_at (shots, at)->begins_shot &&
      time_between (shots, at, change.from) <= LONGEST_GLIMPSE;
}

/* The less a change stands out, the more of the picture must be new. */
static Verdict
weigh (Shots *shots, Change change)
{
  const gfloat size = change.size / (change.to - change.from > 1 ? SEVERAL_STEPS : 1);
  const gfloat after = motion_after (shots, change),
               before = has_just_begun (shots, change) ? after : motion_before (shots, change);
  const gfloat needed = EVIDENCE * (before + after) / 2;
  if (size <= JUMP * MAX (before, after) || size < needed || !reaches_level (shots, change))
    return (Verdict){ change };
  const gfloat novelty = novelty_of (shots, change);
  const gboolean is_cut = novelty >= shots->threshold && size * novelty * novelty >= needed;
  return (Verdict){ change, is_cut ? novelty : 0 };
}

/* The change across a flash that begins with @step, or else @step. */
static Change
across_flash (Shots *shots, Change step)
{
  const Change next = next_step (shots, step);
  if (next.size == 0)
    return step;
  const Change back = least_change (shots, step.from, next.to, end_of_glimpse (shots, step.to));
  return back.size < RETURN * step.size ? back : step;
}

/* Interlacing and changes of frame rate leave a picture that is part of each shot. @before is the
 * motion before @step. */
static Verdict
weigh_with_next (Shots *shots, Change step, gfloat before)
{
  const Change next = next_step (shots, step);
  /* Most frames stop here, with no pictures compared. */
  if (next.size <= before || step.size + next.size <= JUMP * SEVERAL_STEPS * before)
    return (Verdict){ step };
  const Change both = change_between (shots, step.from, next.to);
  if (both.size <= JUMP * SEVERAL_STEPS * before || !reaches_level (shots, step))
    return (Verdict){ step };
  const gfloat motion = MAX (before, motion_after (shots, both));
  /* Each step of a mix is only part of the cut, so it stands out less. */
  const gfloat jump = step.size + next.size <= MIX * both.size ? 1 : JUMP;
  return MIN (step.size, next.size) > jump * motion ? weigh (shots, both) : (Verdict){ step };
}

/* Its steps are no measure of motion, and are not judged again. */
static void
settle (Shots *shots, Change change)
{
  for (gint64 at = change.from + 1; at <= change.to; at++)
    entry_at (shots, at)->step = 0;
  shots->last_judged = change.to;
}

static Verdict
judge (Shots *shots, Change step)
{
  const gfloat before = motion_before (shots, step);
  if (step.size <= JUMP * before)
    return step.size > before ? weigh_with_next (shots, step, before) : (Verdict){ step };
  if (!reaches_level (shots, step))
    return (Verdict){ step };
  const Change across = across_flash (shots, step);
  if (across.to > step.to) {
    /* It may hide a cut. */
    settle (shots, across);
    return weigh (shots, across);
  }
  const Verdict verdict = weigh (shots, step);
  return verdict.novelty > 0 ? verdict : weigh_with_next (shots, step, before);
}

/* Of a cut's steps, the one that brings the most that is new. */
static gint64
first_of_new_shot (Shots *shots, Change cut)
{
  gint64 first = cut.from + 1;
  gfloat most = 0;
  for (gint64 at = first; at <= cut.to && cut.to - cut.from > 1; at++) {
    const Change step = change_between (shots, at - 1, at);
    const gfloat novelty = step.size < REPEAT * cut.size ? 0 : novelty_of (shots, step);
    if (novelty > most) {
      most = novelty;
      first = at;
    }
  }
  return first;
}

static gboolean
has_waited (Shots *shots, gint64 number)
{
  const gint64 newest = shots->n_pictures - 1, n_after = newest - number;
  return n_after >= MOST_WAITING ||
      (n_after >= LEAST_WAITING && time_between (shots, number, newest) >= DELAY);
}

gdouble
shots_find_cut (Shots *shots, gboolean has_ended, Times *begins)
{
  while (shots->last_judged + 1 < shots->n_pictures &&
      (has_ended || has_waited (shots, shots->last_judged + 1))) {
    const Verdict verdict = judge (shots, step_to (shots, ++shots->last_judged));
    if (verdict.novelty > 0) {
      settle (shots, verdict.change);
      entry_at (shots, verdict.change.to)->begins_shot = TRUE;
      *begins = entry_at (shots, first_of_new_shot (shots, verdict.change))->times;
      return verdict.novelty;
    }
  }
  return 0;
}
