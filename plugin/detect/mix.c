/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* In a mix, each cell moves evenly from one end's level to the other's. Slow motion does that too,
 * but it keeps a picture's texture, while the textures of a mix partly cancel: at progress p, they
 * fall short of the ends' weighted mean by p (1 - p) times the texture of the change. That *dip* is
 * there however the two shots move.
 *
 * As in cells.c, loops keep a total for each column, so that they are vectorised. */

#include "mix.h"

#include <float.h>
#include <math.h>

#include "base/vectors.h"
#include "novelty.h"

/* What speaks against a mix. */
typedef struct {
  gfloat jump;  /* the largest step, as a share of the change */
  gfloat pace;  /* progress, less the share of the time */
  gfloat dip;   /* its error, as a share of the deepest */
  gfloat stray; /* what is in neither end, as a share of the change */
  gfloat kept;  /* the share of the textured cells that stay as they are */
  gfloat haste; /* 1 over its seconds: the shorter a passage, the likelier motion fits by chance */
} Faults;

/* Each fault alone leaves no fit at its limit, and they add up as squares. Motion often looks a
 * little like a dissolve, but seldom ends on a flat picture, so a fade is allowed more. */
static const Faults dissolve_limits = {
  .jump = 0.5f, .pace = 0.2f, .dip = 0.4f, .stray = 0.95f, .kept = 0.7f, .haste = 6
};
static const Faults fade_limits = {
  .jump = 0.6f, .pace = 0.25f, .dip = 0.9f, .stray = 0.55f, .kept = 0.7f, .haste = INFINITY
};
/* Likewise for the share of a dissolve's ends that motion or light explains. */
#define EXPLAINED_LIMIT 0.35f

/* Shares of the two ends' texture. A cell with less than the first has little say; it stays as it
 * is if its change has less than the second; and the third is noise. */
#define FAINT_TEXTURE 0.02f
#define KEPT_TEXTURE 0.1f
#define NOISE_TEXTURE 0.001f
/* Ends whose texture is less than this share of their change's power are both flat. */
#define BOTH_FLAT 0.0004f
/* What a change of the mean level counts for beside strays, which it would otherwise dwarf. */
#define SHIFT_WEIGHT 0.2f

typedef struct {
  Cells cells;
  gfloat power, texture;
  gfloat shift; /* of the mean */
  gboolean is_between_flats;
} Change;

/* Means over a change of cells: of its product with another change, and of its square. */
typedef struct {
  gfloat along, power;
} Projection;

/* Shares of the textured cells, and then of those among them that change. */
typedef struct {
  gfloat kept;
  gfloat replaced; /* what is not common to both ends, which motion adds to */
  gfloat faded;    /* what one end has more of than the other, which motion does not */
} Votes;

static inline gfloat
square (gfloat x)
{
  return x * x;
}

static inline gfloat
texture_at (const Cells *cells, gsize x, gsize y)
{
  const gfloat *cell = &cells->all[y * CELL_COLUMNS + x];
  return or_zero (square (cell[1] - cell[0])) + or_zero (square (cell[CELL_COLUMNS] - cell[0]));
}

WIDE_VECTORS static gfloat
texture_of (const Cells *cells)
{
  gfloat totals[CELL_COLUMNS] = { 0 };
  for (guint x = 0; x < CELL_COLUMNS; x++) {
    for (guint y = 0; y < CELL_ROWS - 1; y++)
      totals[x] += texture_at (cells, x, y);
  }
  /* It has no neighbour, and was taken only to fill a vector. */
  totals[CELL_COLUMNS - 1] = 0;
  return cells_mean_of (cells, totals);
}

void
still_measure (Still *still)
{
  static const Cells black;
  still->mean = cells_shift (&black, &still->cells);
  still->contrast = cells_contrast (&still->cells);
  still->texture = texture_of (&still->cells);
}

WIDE_VECTORS static Projection
project (const Cells *from, const Cells *to, const Cells *change)
{
  gfloat along[CELL_COLUMNS] = { 0 }, power[CELL_COLUMNS] = { 0 };
  for (guint x = 0; x < CELL_COLUMNS; x++) {
    for (guint y = 0; y < CELL_ROWS; y++) {
      const gfloat moved = or_zero (to->levels[y][x] - from->levels[y][x]);
      along[x] += moved * or_zero (change->levels[y][x]);
      power[x] += moved * moved;
    }
  }
  return (Projection){ cells_mean_of (to, along), cells_mean_of (to, power) };
}

/* Gives the power of the difference. */
WIDE_VECTORS static gfloat
subtract (const Cells *from, const Cells *to, Cells *restrict difference)
{
  for (guint i = 0; i < N_CELLS; i++)
    difference->all[i] = to->all[i] - from->all[i];
  difference->n_outside = to->n_outside;
  gfloat power[CELL_COLUMNS] = { 0 };
  for (guint x = 0; x < CELL_COLUMNS; x++) {
    for (guint y = 0; y < CELL_ROWS; y++)
      power[x] += or_zero (square (difference->levels[y][x]));
  }
  return cells_mean_of (to, power);
}

gfloat
mix_progress (const Still *first, const Still *last, const Still *still)
{
  Cells change;
  const gfloat power = subtract (&first->cells, &last->cells, &change);
  return project (&first->cells, &still->cells, &change).along / power;
}

/* Gives whether it is large enough, and of enough of the texture, to be worth a closer look. */
static gboolean
find_change (Change *change, const Still *first, const Still *last, gfloat least_change)
{
  change->power = subtract (&first->cells, &last->cells, &change->cells);
  if (change->power <= square (least_change))
    return FALSE;
  const gfloat texture = first->texture + last->texture;
  change->texture = texture_of (&change->cells);
  change->shift = last->mean - first->mean;
  change->is_between_flats = texture < BOTH_FLAT * change->power;
  return change->is_between_flats || change->texture > KEPT_TEXTURE * texture;
}

/* Adds the stage's share to the mean squares of the faults. */
static void
add_stage (Faults *squares, const Passage *passage, const Change *change, const Stage *stage)
{
  const Still *first = passage->first, *still = stage->still;
  const gfloat share = 1.0f / (gfloat) passage->n_stages;
  const Projection moved = project (&first->cells, &still->cells, &change->cells);
  const gfloat p = moved.along / change->power;
  squares->pace += share * square (p - stage->time);

  const gfloat stray_shift = still->mean - first->mean - p * change->shift,
               stray = moved.power - p * moved.along - (1 - SHIFT_WEIGHT) * square (stray_shift);
  squares->stray += share * stray / (change->power - (1 - SHIFT_WEIGHT) * square (change->shift));

  const gfloat texture =
      (1 - p) * first->texture + p * passage->last->texture - p * (1 - p) * change->texture;
  if (!change->is_between_flats)
    squares->dip += share * square ((still->texture - texture) / (change->texture / 4));
}

static gfloat
fit_of (const Faults *squares, const Faults *limits)
{
  return 1 - squares->jump / square (limits->jump) - squares->pace / square (limits->pace) -
      squares->dip / square (limits->dip) - squares->stray / square (limits->stray) -
      squares->kept / square (limits->kept) - squares->haste / square (limits->haste);
}

/* Each textured cell has the same say, so a logo or the edge of a bar cannot outvote the rest. */
WIDE_VECTORS static Votes
count_votes (const Still *first, const Still *last, const Change *change)
{
  const gfloat faint = FAINT_TEXTURE * (first->texture + last->texture) + FLT_MIN;
  gfloat all[CELL_COLUMNS] = { 0 }, changed[CELL_COLUMNS] = { 0 }, replaced[CELL_COLUMNS] = { 0 },
         lost[CELL_COLUMNS] = { 0 };
  for (guint y = 0; y < CELL_ROWS - 1; y++) {
    for (guint x = 0; x < CELL_COLUMNS - 1; x++) {
      const gfloat before = texture_at (&first->cells, x, y),
                   after = texture_at (&last->cells, x, y), both = before + after,
                   between = texture_at (&change->cells, x, y), scale = 1 / (both + faint),
                   if_changed = between > KEPT_TEXTURE * both ? scale : 0;
      all[x] += both * scale;
      changed[x] += both * if_changed;
      replaced[x] += between * if_changed;
      const gfloat weakening = sqrtf (before) - sqrtf (after);
      lost[x] += weakening * fabsf (weakening) * if_changed;
    }
  }
  const Cells *cells = &change->cells;
  const gfloat weight = cells_mean_of (cells, changed);
  if (weight <= 0)
    return (Votes){ .kept = 1 };
  return (Votes){ 1 - weight / cells_mean_of (cells, all), cells_mean_of (cells, replaced) / weight,
    fabsf (cells_mean_of (cells, lost)) / weight };
}

/* With no texture to go by, only a fade to or from black or white can be told from a change of
 * light. So the distance from the nearer of those stands in for texture. */
static Votes
votes_of_flats (gfloat first, gfloat last)
{
  const gfloat both = MIN (square (first) + square (last), square (1 - first) + square (1 - last));
  return (Votes){ .faded = square (last - first) / both };
}

Mix
mix_of (const Passage *passage, gfloat least_change, gfloat least_replaced)
{
  const Still *first = passage->first, *last = passage->last;
  const gfloat mean_change = cells_change (&first->cells, &last->cells);
  Change change;
  if (passage->largest_step >= fade_limits.jump * mean_change ||
      !find_change (&change, first, last, least_change))
    return (Mix){ 0 };

  /* Motion strays most in the middle, so from there most passages are soon ruled out. */
  Faults squares = { .jump = square (passage->largest_step / mean_change),
    .haste = 1 / square (passage->seconds) };
  for (guint i = 0; i < passage->n_stages; i++) {
    const guint stage = (i + (passage->n_stages - 1) / 2) % passage->n_stages;
    add_stage (&squares, passage, &change, &passage->stages[stage]);
    if (MAX (fit_of (&squares, &fade_limits), fit_of (&squares, &dissolve_limits)) <= 0)
      return (Mix){ 0 };
  }

  const Votes votes = change.is_between_flats ? votes_of_flats (first->mean, last->mean)
                                              : count_votes (first, last, &change);
  squares.kept = square (votes.kept);
  const gboolean is_fade = votes.faded >= least_replaced;
  const gfloat fit = fit_of (&squares, is_fade ? &fade_limits : &dissolve_limits),
               replaced = is_fade ? votes.faded : votes.replaced;
  if (fit <= 0 || replaced < least_replaced)
    return (Mix){ 0 };
  return (Mix){ fit, change.power, MIN (replaced, 1), is_fade };
}

gboolean
mix_changes_scene (const Mix *mix, const Still *first, const Still *last)
{
  if (mix->is_fade)
    return TRUE;
  const gfloat noise = sqrtf (NOISE_TEXTURE * (first->texture + last->texture)),
               explained = 1 - novelty_between (&first->cells, &last->cells, noise);
  return mix->fit > square (explained / EXPLAINED_LIMIT);
}
