/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds a view's marks, weighs those that agree with the learned ones against those that do not,
 * and learns. Sums are kept for each column, so that they can be vectorised. */

#include "landmarks.h"

#include "base/vectors.h"

/* In seconds: before any view is judged; the spans of the two means; until a new view is taken. */
#define LEARNING_TIME 1
#define RECENT_TIME 2
#define LASTING_TIME 300
#define ACCEPTING_TIME 60
/* An outage counts for no more, or a camera that was turned while off would be accepted at once. */
#define LONGEST_STEP 10
/* Nothing is learned from a view that reaches this share of the threshold. */
#define NEARLY 0.8

/* Sizes of marks, as levels: none at all; what rounding leaves; what noise or coding may drown. */
#define FLAT 0.0001f
#define ROUNDING 0.002f
#define FAINT 0.007f
/* A faint view says nothing once its light or its relief has changed by these factors. */
#define LIGHT_CHANGE 1.5f
#define RELIEF_CHANGE 2
/* Below this mean level, a faint view is in the dark. */
#define DARK 0.2f

/* Agreement needs so much weight of marks behind it to count. */
#define DOUBT 2
/* With this much, the lasting marks need not be asked. */
#define AMPLE_AGREEMENT 0.8f
/* A view has three parts by three. They vouch for it with what their agreement has over this. */
#define N_PARTS 9
#define PART_HANDICAP 0.3f
/* A view is recognised when so many more of its marks agree than not: more than a caption has. A
 * mark counts from this product with the learned one. */
#define RECOGNISED_SHARE 0.25
#define CLEAR_PRODUCT 0.03f

/* One view's own. */
typedef struct {
  Marks marks;
  gfloat light, relief, clutter;
  gfloat share_inside; /* of the marks that the view's rectangle has room for */
} Survey;

/* The weight of marks that agree less that of those that do not, and the two together. */
typedef struct {
  gfloat net, total;
} Votes;

/* Two cells against the one on each side of them, so that half a cell's sway changes little. */
static void
find_sizes (const View *view, Marks *sizes)
{
  const gsize stride = view->columns;
  for (gsize y = 0; y < view->rows; y++) {
    const gfloat *row = &view->levels[y * stride];
    for (gsize x = 1; x + 2 < view->columns; x++)
      sizes->ways[0].levels[y][x] = row[x] + row[x + 1] - row[x - 1] - row[x + 2];
    for (gsize x = 0; y > 0 && y + 2 < view->rows && x < view->columns; x++)
      sizes->ways[1].levels[y][x] =
          row[x] + row[x + stride] - (row - stride)[x] - row[x + 2 * stride];
  }
}

/* Makes flat those that reach outside the shape, and gives the share of the others. */
static gfloat
keep_to_shape (const View *view, Marks *sizes)
{
  if (view->n_inside == view->columns * view->rows)
    return 1;
  guint n_outside = 0;
  for (guint way = 0; way < 2; way++) {
    gfloat *all = sizes->ways[way].all;
    for (guint i = 0; i < N_CELLS; i++) {
      n_outside += isnan (all[i]) != 0;
      all[i] = or_zero (all[i]);
    }
  }
  const guint n =
      (MAX (view->columns, 3) - 3) * view->rows + (MAX (view->rows, 3) - 3) * view->columns;
  return 1 - (gfloat) n_outside / (gfloat) MAX (n, 1);
}

/* The lower quartile of those that are not flat, which a few large objects do not change. */
static gfloat
relief_of (const Marks *sizes, gfloat flat, gfloat *mean)
{
  gfloat all[MOST_VALUES];
  guint n_flat = 0;
  for (guint way = 0; way < 2; way++) {
    for (guint i = 0; i < N_CELLS; i++) {
      all[way * N_CELLS + i] = fabsf (sizes->ways[way].all[i]);
      n_flat += all[way * N_CELLS + i] <= flat;
    }
  }
  const gfloat flat_share = (gfloat) n_flat / MOST_VALUES;
  *mean = flat_share < 1 ? mean_of_values (all, MOST_VALUES) / (1 - flat_share) : flat;
  return fmaxf (quantile_of (all, MOST_VALUES, flat_share + (1 - flat_share) / 4), flat);
}

/* Strong marks are squashed to about 1, so that a clock or a white car cannot outvote the rest. */
WIDE_VECTORS static void
survey_view (const View *view, Survey *survey)
{
  gfloat mean_size;
  *survey = (Survey){ .light = mean_of_values (view->inside, view->n_inside) };
  find_sizes (view, &survey->marks);
  survey->share_inside = keep_to_shape (view, &survey->marks);
  survey->relief = relief_of (&survey->marks, FLAT * view->scale, &mean_size);
  survey->clutter = mean_size / survey->relief;
  const gfloat half_mark = 2 * survey->relief + ROUNDING * view->scale;
  for (guint way = 0; way < 2; way++) {
    gfloat *marks = survey->marks.ways[way].all;
    for (guint i = 0; i < N_CELLS; i++)
      marks[i] /= fabsf (marks[i]) + half_mark;
  }
}

static Votes
sum_of (Votes a, Votes b)
{
  return (Votes){ a.net + b.net, a.total + b.total };
}

/* For each ninth of the view. A mark that is flat now, as where it is burnt out, has no vote. */
WIDE_VECTORS static void
count_votes (const Cells *learned, const Cells *marks, const View *view, Votes votes[N_PARTS])
{
  for (guint band = 0; band < 3; band++) {
    gfloat net[CELL_COLUMNS] = { 0 }, total[CELL_COLUMNS] = { 0 };
    for (guint y = band * view->rows / 3; y < (band + 1) * view->rows / 3; y++) {
      for (guint x = 0; x < CELL_COLUMNS; x++) {
        const gfloat known = learned->levels[y][x],
                     vote = known * fabsf (known) * marks->levels[y][x];
        net[x] += vote;
        total[x] += fabsf (vote);
      }
    }
    for (guint third = 0; third < 3; third++) {
      Votes part = { 0 };
      for (guint x = third * view->columns / 3; x < (third + 1) * view->columns / 3; x++)
        part = sum_of (part, (Votes){ net[x], total[x] });
      votes[3 * band + third] = part;
    }
  }
}

/* Both ways must agree, since a pan leaves a horizon where it was. With few votes it tends to
 * @presumed. */
static gfloat
agreement_of (Votes across, Votes down, gfloat presumed)
{
  return fminf ((across.net + presumed * DOUBT) / (across.total + DOUBT),
      (down.net + presumed * DOUBT) / (down.total + DOUBT));
}

/* Three parts that agree closely vouch for a view that a lorry hides the rest of. Fewer might be
 * captions. */
static gfloat
agreement_with (const Marks *learned, const Marks *marks, const View *view)
{
  Votes across[N_PARTS], down[N_PARTS], all_across = { 0 }, all_down = { 0 };
  gfloat parts[N_PARTS];
  count_votes (&learned->ways[0], &marks->ways[0], view, across);
  count_votes (&learned->ways[1], &marks->ways[1], view, down);
  for (guint part = 0; part < N_PARTS; part++) {
    parts[part] = agreement_of (across[part], down[part], 0);
    all_across = sum_of (all_across, across[part]);
    all_down = sum_of (all_down, down[part]);
  }
  const gfloat third_best = quantile_of (parts, N_PARTS, 0.75f);
  return fmaxf (fmaxf (agreement_of (all_across, all_down, 1), third_best - PART_HANDICAP), 0);
}

WIDE_VECTORS static gboolean
is_recognised (const Landmarks *landmarks, const Survey *now, const View *view)
{
  gint net = 0;
  for (guint way = 0; way < 2; way++) {
    for (guint i = 0; i < N_CELLS; i++) {
      const gfloat product = landmarks->recent.ways[way].all[i] * now->marks.ways[way].all[i];
      net += (product > CLEAR_PRODUCT) - (product < -CLEAR_PRODUCT);
    }
  }
  return landmarks->age >= LEARNING_TIME &&
      net > RECOGNISED_SHARE * 2 * view->columns * view->rows * now->share_inside;
}

/* Darkness or fog may have left less of the view than there is noise. That does not excuse a view
 * that had gone already. */
static gboolean
has_faded (const Landmarks *landmarks, const Survey *now, const View *view)
{
  return landmarks->time_away < LEARNING_TIME && now->relief < FAINT * view->scale &&
      (LIGHT_CHANGE * now->light < landmarks->light ||
          RELIEF_CHANGE * now->relief < landmarks->relief);
}

/* What was learned before the lights came on may have been noise. */
static gboolean
was_too_dark (const Landmarks *landmarks, const Survey *now, const View *view)
{
  return landmarks->light < DARK * view->scale && landmarks->relief < FAINT * view->scale &&
      LIGHT_CHANGE * landmarks->light < now->light;
}

WIDE_VECTORS static void
blend (Marks *mean, const Marks *marks, gfloat rate)
{
  for (guint way = 0; way < 2; way++) {
    for (guint i = 0; i < N_CELLS; i++) {
      const gfloat known = mean->ways[way].all[i];
      /* Without the offset, a mark that has gone would decay to a denormal, which is slow. */
      mean->ways[way].all[i] = known + rate * (marks->ways[way].all[i] + FLAT - known);
    }
  }
}

static void
learn (Landmarks *landmarks, const Survey *survey, gdouble step)
{
  landmarks->age += landmarks->frames > 0 ? step : 0;
  landmarks->frames++;
  landmarks->time_away = 0;
  const gfloat rate = (gfloat) learning_rate (landmarks->frames, step, RECENT_TIME);
  blend (&landmarks->recent, &survey->marks, rate);
  blend (&landmarks->lasting, &survey->marks,
      (gfloat) learning_rate (landmarks->frames, step, LASTING_TIME));
  landmarks->light += rate * (survey->light - landmarks->light);
  landmarks->relief += rate * (survey->relief - landmarks->relief);
}

static void
start_afresh (Landmarks *landmarks, const View *view)
{
  *landmarks = (Landmarks){ .columns = view->columns, .rows = view->rows, .last = landmarks->last };
}

static gfloat
difference_from (const Landmarks *landmarks, const Marks *marks, const View *view)
{
  if (landmarks->age < LEARNING_TIME)
    return 0;
  const gfloat recent = agreement_with (&landmarks->recent, marks, view);
  if (recent > AMPLE_AGREEMENT)
    return 1 - recent;
  return 1 - fmaxf (recent, agreement_with (&landmarks->lasting, marks, view));
}

Sighting
landmarks_follow (
    Landmarks *landmarks, const Observation *seen, const View *view, Hides hides, gdouble threshold)
{
  const GstClockTime elapsed = seen->about->elapsed;
  const gdouble step =
      fmin ((gdouble) (elapsed - MIN (landmarks->last, elapsed)) / GST_SECOND, LONGEST_STEP);
  landmarks->last = elapsed;
  const gboolean is_resized = landmarks->columns != view->columns || landmarks->rows != view->rows;
  if (is_resized)
    start_afresh (landmarks, view);
  Survey now;
  survey_view (view, &now);
  Sighting sighting = { .clutter = now.clutter,
    .is_new = is_resized,
    .step = step,
    .is_hidden = !is_recognised (landmarks, &now, view) && hides (seen, view) };
  if (sighting.is_hidden)
    return sighting;
  const gfloat difference = difference_from (landmarks, &now.marks, view);
  if (difference < NEARLY * threshold) {
    sighting.difference = difference;
    learn (landmarks, &now, step);
  } else if (was_too_dark (landmarks, &now, view)) {
    start_afresh (landmarks, view);
  } else if (!has_faded (landmarks, &now, view)) {
    sighting.difference = difference;
    landmarks->time_away += step;
  }
  if (landmarks->time_away > ACCEPTING_TIME) {
    start_afresh (landmarks, view);
    sighting.is_new = difference >= threshold;
    sighting.difference = 0;
  }
  return sighting;
}
