/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A shortcut for HSV and joint channels. It takes a patch in steps that each go through a row with
 * vectors: read three channels, turn RGB into HSV, and find the cells. Only counting is left to do
 * sample by sample. */

#include "count.h"
#include "hsv.h"
#include "lines.h"

_Static_assert(sizeof (Line) <= UNPACKED_ROW_BYTES, "a row of a patch has room for a line");

typedef struct {
  const Walk *walk;
  const Destination *destination;
  Joint joint;
  bool to_hsv;
  bool converts; /* it reads through the colour matrix; else these stored components, or -1 */
  int components[CUHIST_MAX_AXES];
} Reading;

/* Reading */

static bool
stores_colors (const Sampler *sampler)
{
  bool stores = sampler->matrix.from_rgb;
  for (int i = 0; i < 3; i++)
    stores &= sampler->current[i].layout.depth == sampler->matrix.depth;
  return stores;
}

/* False if the shortcut does not serve the walk. */
static bool
plan_reading (Reading *reading)
{
  const Walk *walk = reading->walk;
  const PassKind kind = walk->pass->kind;
  if (!(is_joint (kind) || (kind == PASS_HSV && !walk->shape)) || walk->step_x > 1)
    return false;
  if (is_joint (kind))
    reading->joint = *joint_of (walk->sampler, walk->pass);
  reading->to_hsv = kind == PASS_HSV || kind == PASS_HSV_JOINT;
  reading->converts = follows_from_rgb (kind) && !stores_colors (walk->sampler);
  for (int i = 0; i < CUHIST_MAX_AXES; i++) {
    const JointAxis *axis = &reading->joint.axes[i];
    reading->components[i] = follows_from_rgb (kind) ? i : axis->stride ? axis->component : -1;
    if (kind == PASS_JOINT && axis->stride && axis->kind != PASS_CODES)
      return false;
  }
  return true;
}

static void
read_component (const Walk *walk, int component, PatchArea area, Unpacked *room)
{
  const Sampler *sampler = walk->sampler;
  const Reader *reader = &sampler->current[component];
  const bool shared = is_coarser (sampler, (uint32_t) component, walk->pass->component);
  const LineReader lines = cuhist_line_reader (
      (SampleRun){ reader, sampler->access, area.x, 0, area.columns }, shared, walk->planes);
  for (uint32_t row = 0; row < area.rows; row++) {
    const uint32_t y = walk->y + (area.top + row) * walk->step_y,
                   own_y = shared ? chroma_row (sampler, sampler->current, y) : y;
    cuhist_read_line (&lines, own_y, ((Line *) room->rows[row])->codes);
    if (component == walk->pass->component || reader->first_row != sampler->current->first_row)
      cuhist_fetch_line (&lines, own_y + (size_t) TILE_ROWS * walk->step_y);
  }
}

/* Sets @first to the patch's first row. */
static bool
read_patch (const Reading *reading, PatchArea area, Unpacked rooms[MAX_TABLES], Row *first)
{
  const Sampler *sampler = reading->walk->sampler;
  *first = (Row){ .n = area.columns,
    .words = !reading->converts || sampler->access != ACCESS_BYTES,
    .depth = sampler->matrix.depth };
  for (int i = 0; i < CUHIST_MAX_AXES; i++) {
    first->starts[i] = rooms[i].rows[0] + (reading->converts ? 0 : offsetof (Line, codes));
    if (!reading->converts && reading->components[i] >= 0)
      read_component (reading->walk, reading->components[i], area, &rooms[i]);
  }
  /* An axis that the joint lacks weighs nothing, so any other can stand in for it. */
  for (int i = 0; i < CUHIST_MAX_AXES; i++) {
    if (reading->components[i] < 0)
      first->starts[i] = first->starts[(i + 1) % CUHIST_MAX_AXES];
  }
  return !reading->converts || cuhist_convert_patch (reading->walk, area, rooms);
}

/* Finding cells */

/* It follows even_cell (), in 16 bits, which hold any cell's number. */
PORTABLE void
store_even_cells (Row row, bool words, const Joint *joint, uint32_t *restrict cells)
{
  uint16_t fractions[CUHIST_MAX_AXES], wholes[CUHIST_MAX_AXES], strides[CUHIST_MAX_AXES];
  for (int k = 0; k < CUHIST_MAX_AXES; k++) {
    fractions[k] = (uint16_t) joint->axes[k].scale;
    strides[k] = (uint16_t) joint->axes[k].stride;
    wholes[k] = (uint16_t) ((joint->axes[k].scale >> SCALE_BITS) * strides[k]);
  }
  for (size_t i = 0; i < round_up (row.n, ROW_VECTOR); i++) {
    uint16_t cell = 0;
    for (int k = 0; k < CUHIST_MAX_AXES; k++) {
      const uint32_t code = code_in_row (&row, k, i, words);
      cell += (code * fractions[k] >> SCALE_BITS) * strides[k] + code * wholes[k];
    }
    cells[i] = cell;
  }
}

VECTORISED (static, find_even_cells, (const Joint *joint, const Row *row, uint32_t *cells),
    (joint, row, cells))
{
  if (row->words)
    store_even_cells (*row, true, joint, cells);
  else
    store_even_cells (*row, false, joint, cells);
}

static void
find_cells (const Reading *reading, Row row, uint32_t *restrict cells)
{
  uint8_t hsv[3][UNPACKED_COLUMNS];
  if (reading->to_hsv)
    row = cuhist_row_to_hsv (&row, (uint8_t *[]){ hsv[0], hsv[1], hsv[2] });
  if (reading->joint.is_even) {
    find_even_cells (&reading->joint, &row, cells);
    return;
  }
  for (size_t i = 0; i < row.n; i++) {
    uint32_t codes[CUHIST_MAX_AXES];
    for (int k = 0; k < CUHIST_MAX_AXES; k++)
      codes[k] = code_in_row (&row, k, i, row.words);
    cells[i] = mapped_cell (&reading->joint, reading->walk->sampler->joints, codes);
  }
}

/* Counting */

static void
count_cells (const uint32_t *cells, size_t n, WordLanes lanes)
{
  for (; n >= WORD_LANES; n -= WORD_LANES, cells += WORD_LANES) {
    for (size_t lane = 0; lane < WORD_LANES; lane++)
      lanes.starts[lane][cells[lane]]++;
  }
  while (n > 0)
    lanes.starts[0][cells[--n]]++;
}

/* The @n cells are of the samples from (@x, @y). */
static void
count_cells_in_shape (
    const Walk *walk, const uint32_t *cells, uint32_t n, uint32_t x, uint32_t y, WordLanes lanes)
{
  const CuhistComponent *grid = &walk->sampler->current[walk->pass->component].layout;
  for (uint32_t first = 0; first < n; first += STENCIL_BITS) {
    uint32_t bits = cuhist_samples_in_shape (walk->shape, grid, x + first, y, n - first, 1);
    while (bits) {
      for (size_t lane = 0; lane < WORD_LANES && bits; lane++, bits &= bits - 1)
        lanes.starts[lane][cells[first + (uint32_t) __builtin_ctz (bits)]]++;
    }
  }
}

static void
next_row (Row *row)
{
  for (int i = 0; i < CUHIST_MAX_AXES; i++)
    row->starts[i] += UNPACKED_ROW_BYTES;
}

static void
count_joint (const Reading *reading, PatchArea area, Row row)
{
  const Walk *walk = reading->walk;
  Counters *counters = &reading->destination->counters[walk->pass->tables[0].channel];
  const WordLanes lanes = word_lanes (counters);
  note_spread (counters, (CodeRange){ 0, counters->size });
  for (uint32_t i = 0; i < area.rows; i++, next_row (&row)) {
    const uint32_t y = walk->y + (area.top + i) * walk->step_y;
    uint32_t cells[UNPACKED_COLUMNS];
    find_cells (reading, row, cells);
    if (walk->shape)
      count_cells_in_shape (walk, cells, area.columns, area.x, y, lanes);
    else
      count_cells (cells, row.n, lanes);
  }
}

static void
count_hsv (const Reading *reading, PatchArea area, Row row)
{
  Unpacked rooms[3];
  for (uint32_t i = 0; i < area.rows; i++, next_row (&row))
    cuhist_row_to_hsv (&row, (uint8_t *[]){ rooms[0].rows[i], rooms[1].rows[i], rooms[2].rows[i] });
  for (int i = 0; i < 3; i++) {
    Counters *counters = counters_of (reading->destination, &reading->walk->pass->tables[i]);
    if (counters)
      cuhist_count_patch (&(Patch){ rooms[i].rows[0], UNPACKED_ROW_BYTES, area.columns, area.rows },
          &(Lookahead){ 0 }, counters);
  }
}

bool
cuhist_count_in_rows (const Walk *walk, const Destination *destination)
{
  Reading reading = { walk, destination };
  if (!plan_reading (&reading))
    return false;
  for (uint32_t top = 0; top < walk->rows; top += TILE_ROWS) {
    for (uint32_t left = 0; left < destination->span->columns; left += UNPACKED_COLUMNS) {
      const PatchArea area = patch_area (walk, destination->span, left, top);
      Unpacked rooms[MAX_TABLES];
      Row first;
      /* If any patch cannot be read, the first cannot. */
      if (!read_patch (&reading, area, rooms, &first))
        return false;
      (is_joint (walk->pass->kind) ? count_joint : count_hsv) (&reading, area, first);
    }
  }
  return true;
}
