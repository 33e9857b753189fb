/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the families in a request, once for each version of its work. */

#include "families.h"

#include <stdlib.h>

#include "tiles.h"

/* Small enough to even out the workers, and to stay in the cache from one pass to the next. */
#define BAND_SAMPLES 32768

uint32_t
cuhist_rows_before_band (const Span *span, uint32_t band, uint32_t n_bands)
{
  const uint64_t strips = divide_up (span->rows, TILE_ROWS);
  return (uint32_t) MIN (strips * band / n_bands * TILE_ROWS, span->rows);
}

/* How many of the regions after @head cover it exactly, row by row; or 0. */
static uint32_t
count_zones (const Work *work, uint32_t head)
{
  const WorkInput *input = &work->inputs[work->regions[head].input];
  const Box *whole = &work->regions[head].box;
  /* Steps start again in each region. */
  if (work->outline.step_x > 1 || work->outline.step_y > 1 || work->regions[head].shape)
    return 0;
  uint32_t x = whole->x0, y = whole->y0, bottom = y;
  for (uint32_t i = head + 1; i < input->first_region + input->n_regions; i++) {
    const Box *zone = &work->regions[i].box;
    bottom = x == whole->x0 ? zone->y1 : bottom;
    if (zone->x0 != x || zone->y0 != y || zone->y1 != bottom || zone->x1 > whole->x1 ||
        bottom > whole->y1 || work->regions[i].shape)
      break;
    x = zone->x1;
    if (x < whole->x1)
      continue;
    if (bottom == whole->y1)
      return i - head;
    x = whole->x0;
    y = bottom;
  }
  return 0;
}

static uint32_t
count_bands (const Division *division, const Work *work, const Family *family)
{
  uint64_t samples = 0, strips = 0;
  for (uint32_t i = division->first_spans[family->head];
       i < division->first_spans[family->head + 1]; i++) {
    const Span *span = &work->spans[i];
    const uint32_t channels = channels_of_span (work, span) & family->banded_channels;
    samples += (uint64_t) span->rows * span->columns * (uint32_t) __builtin_popcount (channels);
    strips = MAX (strips, divide_up (span->rows, TILE_ROWS));
  }
  /* A head with nothing to count still needs a worker to write its records. */
  return (uint32_t) MAX (MIN (divide_up (samples, BAND_SAMPLES), strips), family->n_zones == 0);
}

static Family
make_family (const Division *division, const Work *work, uint32_t head, uint32_t n_workers)
{
  Family family = { head, .n_zones = count_zones (work, head), .first_piece = division->n_pieces };
  /* A zone has one worker. With most of them idle, it is quicker to count everything twice. */
  if (2 * family.n_zones * work->outline.n_inputs <= n_workers)
    family.n_zones = 0;
  const uint32_t channels =
      ((1u << work->outline.plan->n_channels) - 1) & ~work->regions[head].skipped_channels;
  family.zoned_channels = family.n_zones ? channels : 0;
  for (uint32_t i = 1; i <= family.n_zones; i++)
    family.zoned_channels &= ~work->regions[head + i].skipped_channels;
  family.banded_channels = channels & ~family.zoned_channels;
  family.n_bands = count_bands (division, work, &family);
  return family;
}

/* As in Family, but it may be a zone's. */
static const Span *
find_keeping_span (const Division *division, const Work *work, uint32_t index)
{
  const WorkInput *input = &work->inputs[index];
  const CuhistPlan *plan = work->outline.plan;
  const Span *found = NULL;
  if (!work->input_outlines[index].updates_history)
    return NULL;
  for (uint32_t i = division->first_spans[input->first_region];
       i < division->first_spans[input->first_region + input->n_regions]; i++) {
    const Pass *pass = &work->passes->passes[work->spans[i].pass];
    if (!pass->reads_history)
      continue;
    /* A packed pass has the history laid out as the frame is. */
    if (found || pass->kind != PASS_PACKED ||
        plan->planes_to_keep != 1u << plan->format.components[pass->component].plane)
      return NULL;
    found = &work->spans[i];
  }
  return found;
}

/* Whether @span takes all of a plane that has one component, in a word for each sample. */
static bool
reads_whole_plane (const Work *work, const Span *span)
{
  const CuhistFormat *format = &work->outline.plan->format;
  const Pass *pass = &work->passes->passes[span->pass];
  const CuhistComponent *c = &format->components[pass->component];
  const InputOutline *input = &work->input_outlines[work->regions[span->region].input];
  uint32_t in_plane = 0;
  for (uint32_t i = 0; i < format->n_components; i++)
    in_plane += format->components[i].plane == c->plane;
  return !work->regions[span->region].shape && in_plane == 1 && pass->packing != PACKING_3X10 &&
      pass->tables[0].slot_spacing == 1 &&
      span->columns == samples_before (input->width, c->log2_x, c->x_phase) &&
      span->rows == samples_before (input->height, c->log2_y, c->y_phase);
}

static void
index_spans (Division *division, const Work *work)
{
  for (uint32_t region = 0, span = 0; region <= work->outline.n_regions; region++) {
    while (span < work->n_spans && work->spans[span].region < region)
      span++;
    division->first_spans[region] = span;
  }
}

bool
cuhist_division_update (
    Division *division, const Work *work, uint32_t n_workers, CuhistError *error)
{
  const size_t n_regions = work->outline.n_regions;
  if (!cuhist_reserve (&division->family_storage, n_regions * sizeof (Family), error) ||
      !cuhist_reserve (&division->span_storage, (n_regions + 1) * sizeof (uint32_t), error))
    return false;
  division->families = division->family_storage.data;
  division->first_spans = division->span_storage.data;
  division->n_families = division->most_zones = 0;
  division->n_pieces = 0;
  index_spans (division, work);

  for (uint32_t i = 0; i < work->outline.n_inputs; i++) {
    const WorkInput *input = &work->inputs[i];
    const Span *keeping = find_keeping_span (division, work, i);
    for (uint32_t head = input->first_region; head < input->first_region + input->n_regions;) {
      Family *family = &division->families[division->n_families++];
      *family = make_family (division, work, head, n_workers);
      if (keeping && keeping->region == head) {
        family->keeping_span = keeping;
        family->keeps_while_counting = reads_whole_plane (work, keeping);
      }
      division->n_pieces += pieces_of (family);
      division->most_zones = MAX (division->most_zones, family->n_zones);
      head += 1 + family->n_zones;
    }
  }
  return true;
}

void
cuhist_division_clear (Division *division)
{
  free (division->family_storage.data);
  free (division->span_storage.data);
}
