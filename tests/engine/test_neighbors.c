/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Detail and gamut against their definitions, in any layout, crop, region, step and batch. */

#include <math.h>

#include "cpu/simd.h"
#include "figure.h"
#include "reference.h"
#include "targets.h"
#include "video.h"

#define MOST_REGIONS 16
#define MOST_FRAMES 3
#define FAULT_CODES 16
/* In codes of 8 bits: how near to a limit the engine's fixed point may decide either way. */
#define DOUBT 0.01

typedef struct {
  Picture *pictures[MOST_FRAMES];
  CuhistInput inputs[MOST_FRAMES];
  CuhistRegion regions[MOST_REGIONS];
  CuhistChannel channels[4];
  uint32_t n_channels;
  CuhistRequest request;
} Case;

/* The definitions */

/* Samples first <= i < end, of those that stand at (i << log2) + phase. */
typedef struct {
  int first, end;
} Extent;

static Extent
samples_in (int64_t from, int64_t to, uint32_t log2, uint32_t phase)
{
  const double spacing = 1 << log2;
  return (Extent){ (int) ceil ((double) (from - phase) / spacing),
    (int) ceil ((double) (to - phase) / spacing) };
}

/* One component of one input, and where its neighbours end. */
typedef struct {
  const Picture *picture;
  uint32_t component;
  Extent across, down;
  int next_row;
} Grid;

static Grid
grid_of (const Picture *picture, const CuhistInput *input, uint32_t component)
{
  const CuhistComponent *c = &picture->format.components[component];
  const CuhistFrame *frame = &input->frame;
  return (Grid){ picture, component,
    samples_in (
        frame->crop_left, (int64_t) frame->width - frame->crop_right, c->log2_x, c->x_phase),
    samples_in (frame->crop_top, frame->height - frame->crop_bottom, c->log2_y, c->y_phase),
    frame->interlaced || input->field != CUHIST_FIELD_BOTH ? 2 : 1 };
}

static double
level_of (const Grid *grid, int x, int y)
{
  const Samples *samples = &grid->picture->samples[grid->component];
  return samples->values[y * (int) samples->columns + x];
}

static uint32_t
detail_at (const Grid *grid, int x, int y)
{
  double sum = 0;
  if (x + 1 < grid->across.end)
    sum += fabs (level_of (grid, x, y) - level_of (grid, x + 1, y));
  if (y + grid->next_row < grid->down.end)
    sum += fabs (level_of (grid, x, y) - level_of (grid, x, y + grid->next_row));
  return (uint32_t) (sum / 2);
}

/* R, G, B and Y of each pixel, unclamped, as the codes that limited range has at 8 bits. */
static double *
signals_of (const Picture *picture)
{
  const CuhistFormat *format = &picture->format;
  const double kr = format->kr, kb = format->kb, kg = 1 - kr - kb;
  const bool is_grey = format->n_components == 1,
             is_yuv = !is_grey && format->model == CUHIST_MODEL_YUV;
  const uint32_t width = (uint32_t) picture->frame.width;
  double *signals = g_new (double, (size_t) 4 * width * picture->frame.height);
  for (uint32_t i = 0; i < width * picture->frame.height; i++) {
    double in[3], *out = signals + (size_t) 4 * i;
    for (uint32_t k = 0; k < 3; k++) {
      const double codes = ldexp (1, format->components[0].depth),
                   code = reference_stored (picture, is_grey ? 0 : k, i % width, i / width);
      if (is_yuv && k > 0)
        in[k] = (code - codes / 2) / (format->limited_range ? codes * 224 / 256 : codes - 1);
      else
        in[k] = format->limited_range ? (code * 256 / codes - 16) / 219 : code / (codes - 1);
    }
    out[0] = is_yuv ? in[0] + 2 * (1 - kr) * in[2] : in[0];
    out[2] = is_yuv ? in[0] + 2 * (1 - kb) * in[1] : in[2];
    out[1] = is_yuv ? (in[0] - kr * out[0] - kb * out[2]) / kg : in[1];
    out[3] = kr * out[0] + kg * out[1] + kb * out[2];
    for (int k = 0; k < 4; k++)
      out[k] = 16 + 219 * out[k];
  }
  return signals;
}

/* The faults that are sure, and those that are possible. */
static void
faults_at (const Grid *grid, const double *signals, int x, int y, uint32_t faults[2])
{
  static const double across[] = { 1, 2, 3, 4, 3, 2, 1 }, down[] = { 1, 2, 1 };
  double filtered[4] = { 0 };
  for (int j = 0; j < 3; j++) {
    const int wanted = y + (j - 1) * grid->next_row,
              row = wanted >= grid->down.first && wanted < grid->down.end ? wanted : y;
    for (int i = 0; i < 7; i++) {
      const int column = CLAMP (x + i - 3, grid->across.first, grid->across.end - 1);
      for (int k = 0; k < 4; k++)
        filtered[k] += across[i] / 16 * down[j] / 4 *
            signals[4 * (row * grid->picture->frame.width + column) + k];
    }
  }
  faults[0] = faults[1] = 0;
  for (int k = 0; k < 4; k++) {
    const double excess = fmax (5 - filtered[k], filtered[k] - 246);
    faults[0] |= (uint32_t) (excess > DOUBT) << k;
    faults[1] |= (uint32_t) (excess > -DOUBT) << k;
  }
}

/* Adds the samples that are sure to @tallies, and returns how many others there are. */
static uint64_t
count_plainly (const Case *c, uint32_t index, const double *signals, const CuhistRegion *region,
    const CuhistChannel *channel, uint64_t *tallies)
{
  const CuhistInput *input = &c->inputs[index];
  const CuhistRect rect = region->rect;
  const Grid grid = grid_of (c->pictures[index], input, channel->component);
  const CuhistComponent *layout = &grid.picture->format.components[channel->component];
  const Extent across = samples_in (
                   rect.x, (int64_t) rect.x + rect.width, layout->log2_x, layout->x_phase),
               down = samples_in (
                   rect.y, (int64_t) rect.y + rect.height, layout->log2_y, layout->y_phase);
  uint64_t doubtful = 0;
  uint32_t rows_seen = 0;
  for (int y = MAX (down.first, grid.down.first); y < MIN (down.end, grid.down.end); y++) {
    if ((input->field && y % 2 != (input->field == CUHIST_FIELD_BOTTOM)) ||
        rows_seen++ % c->request.step_y)
      continue;
    for (int x = MAX (across.first, grid.across.first); x < MIN (across.end, grid.across.end);
         x += (int) c->request.step_x) {
      uint32_t codes[2];
      if (!figure_has_sample (region->shape, layout, x, y))
        continue;
      if (channel->source == CUHIST_SOURCE_DETAIL)
        codes[0] = codes[1] = detail_at (&grid, x, y);
      else if (channel->source == CUHIST_SOURCE_STORED)
        codes[0] = codes[1] = (uint32_t) level_of (&grid, x, y);
      else
        faults_at (&grid, signals, x, y, codes);
      for (int i = 0; i < 2 && channel->source == CUHIST_SOURCE_GAMUT; i++)
        codes[i] = codes[i] != 0;
      tallies[codes[0]] += codes[0] == codes[1];
      doubtful += codes[0] != codes[1];
    }
  }
  return doubtful;
}

/* Drawing cases */

static void
draw_crop (GRand *rand, CuhistFrame *frame)
{
  const uint32_t across = MIN ((uint32_t) frame->width / 2, 9), down = MIN (frame->height / 2, 5);
  frame->crop_left = (uint16_t) draw (rand, 0, across);
  frame->crop_right = (uint16_t) draw (rand, 0, across);
  frame->crop_top = (uint16_t) draw (rand, 0, down);
  frame->crop_bottom = (uint16_t) draw (rand, 0, down);
}

/* The whole frame, and zones or boxes, of which the first may be a shape instead. Returns how many.
 */
static uint32_t
draw_regions (GRand *rand, CuhistRegion *regions, uint32_t width, uint32_t height)
{
  const uint32_t columns = draw (rand, 0, 5), rows = draw (rand, 1, 3);
  const bool boxes = g_rand_boolean (rand);
  regions[0] = (CuhistRegion){ sizeof *regions, { 0, 0, width, height } };
  for (uint32_t i = 0; i < columns * rows; i++) {
    const uint32_t x = i % columns * width / columns, y = i / columns * height / rows;
    CuhistRect rect = { (int32_t) x, (int32_t) y, (i % columns + 1) * width / columns - x,
      (i / columns + 1) * height / rows - y };
    if (boxes) {
      rect.width = draw (rand, 0, width);
      rect.height = draw (rand, 0, height);
    }
    regions[1 + i] =
        (CuhistRegion){ sizeof *regions, rect, one_in (rand, 8) ? draw (rand, 0, 15) : 0 };
  }
  if (columns > 0 && one_in (rand, 2))
    regions[1] = (CuhistRegion){ sizeof *regions, regions[draw (rand, 0, 1)].rect,
      .shape = figure_new (rand, width, height) };
  return 1 + columns * rows;
}

/* As most footage is: a pale colour, here near a limit or far from both, with a few specks. */
static void
make_mostly_legal (GRand *rand, Picture *picture)
{
  const uint32_t levels[] = { draw (rand, 4, 30), 120, draw (rand, 220, 248) },
                 level = levels[draw (rand, 0, 2)], grain = draw (rand, 0, 4);
  for (uint32_t k = 0; k < MIN (picture->format.n_components, 3); k++) {
    const Samples *samples = &picture->samples[k];
    const uint32_t depth = picture->format.components[k].depth,
                   base = k > 0 && picture->format.model == CUHIST_MODEL_YUV ? draw (rand, 122, 130)
                                                                             : level;
    for (uint32_t i = 0; i < samples->columns * samples->rows; i++) {
      const uint32_t code = one_in (rand, 2000) ? UINT16_MAX * draw (rand, 0, 1)
                                                : 256 * base + draw (rand, 0, 256 * grain);
      picture_set (picture, k, i % samples->columns, i / samples->columns, code >> (16 - depth));
    }
  }
}

/* Half of the pictures are aligned, as the fastest paths need. */
static void
draw_case (GRand *rand, const CuhistFormat *format, bool on_device, Case *c)
{
  const bool aligned = g_rand_boolean (rand), large = one_in (rand, 8), stepped = one_in (rand, 4);
  const uint32_t width = draw (rand, 1,
                     large                  ? 800
                         : one_in (rand, 3) ? 9
                                            : 260),
                 height = draw (rand, 1, large ? 60 : 20),
                 n_regions = draw_regions (rand, c->regions, width, height);
  c->request = (CuhistRequest){ sizeof c->request, new_plan (format, c->channels, c->n_channels),
    c->inputs, one_in (rand, 4) ? MOST_FRAMES : 1, CUHIST_ANSWER_TALLIES, 1, 1 };
  if (stepped) {
    c->request.step_x = one_in (rand, 8) ? 400 : draw (rand, 1, 3);
    c->request.step_y = draw (rand, 1, 4);
  }
  for (uint32_t i = 0; i < c->request.n_inputs; i++) {
    Picture *picture = c->pictures[i] = aligned
        ? video_picture_new (rand, format, width, height, 4 * draw (rand, 0, 2))
        : picture_new (rand, format, width, height);
    if (c->channels[0].source != CUHIST_SOURCE_DETAIL && g_rand_boolean (rand))
      make_mostly_legal (rand, picture);
    picture->frame.interlaced = one_in (rand, 3);
    if (one_in (rand, 3))
      draw_crop (rand, &picture->frame);
    c->inputs[i] = (CuhistInput){ sizeof (CuhistInput), picture->frame,
      one_in (rand, 4) ? NULL : c->regions, n_regions,
      one_in (rand, 6) ? draw (rand, CUHIST_FIELD_TOP, CUHIST_FIELD_BOTTOM) : CUHIST_FIELD_BOTH };
    if (!one_in (rand, 4) && on_device)
      picture_move_to_device (picture);
  }
}

static void
case_clear (Case *c)
{
  for (uint32_t i = 0; i < c->request.n_inputs; i++)
    picture_free (c->pictures[i]);
  cuhist_plan_unref (c->request.plan);
  figures_free ();
}

/* Checking */

static void
check_result (const Case *c, uint32_t index, const CuhistResult *result, const CuhistResult *twin,
    uint32_t seed)
{
  const CuhistInput *input = &c->inputs[index];
  g_autofree double *signals =
      c->channels[0].source == CUHIST_SOURCE_DETAIL ? NULL : signals_of (c->pictures[index]);
  for (uint32_t region = 0; region < (input->regions ? input->n_regions : 1); region++) {
    for (uint32_t k = 0; k < c->n_channels; k++) {
      const uint32_t codes = cuhist_plan_channel (c->request.plan, k)->codes;
      g_autofree uint64_t *found = g_new (uint64_t, codes), *others = g_new (uint64_t, codes),
                          *sure = g_new0 (uint64_t, codes);
      uint64_t doubtful = c->regions[region].skipped_channels >> k & 1
          ? 0
          : count_plainly (c, index, signals, &c->regions[region], &c->channels[k], sure);
      g_assert_true (cuhist_result_tallies (result, region, k, found));
      g_assert_true (cuhist_result_tallies (twin, region, k, others));
      for (uint32_t code = 0; code < codes; code++) {
        if (found[code] < sure[code] || found[code] - sure[code] > doubtful ||
            found[code] != others[code])
          g_error ("seed %u, input %u, region %u, channel %u: code %u has %d samples, plain C "
                   "finds %d, and %d are sure",
              seed, index, region, k, code, (int) found[code], (int) others[code],
              (int) sure[code]);
        doubtful -= found[code] - sure[code];
      }
      g_assert_cmpuint (doubtful, ==, 0);
    }
  }
}

/* Its twin is one thread of plain C, which must decide every doubtful pixel alike. */
static void
check_case (CuhistEngine *engine, const Target *target, Case *c, uint32_t seed)
{
  CuhistEngine *twin = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL);
  CuhistResult *twins[MOST_FRAMES];
  CuhistInput inputs[MOST_FRAMES];
  CuhistRequest request = c->request;
  CuhistError error;
  cuhist_plain_c_only = true;
  assert_succeeds (cuhist_send (twin, &request, &error), error);
  for (uint32_t i = 0; i < request.n_inputs; i++) {
    twins[i] = cuhist_receive (twin, NULL);
    inputs[i] = c->inputs[i];
    inputs[i].frame = c->pictures[i]->frame;
  }
  cuhist_plain_c_only = false;
  cuhist_engine_free (twin);

  request.inputs = inputs;
  request.algorithm = target->algorithm;
  assert_succeeds (cuhist_send (engine, &request, &error), error);
  for (uint32_t i = 0; i < request.n_inputs; i++) {
    CuhistResult *result = cuhist_receive (engine, &error);
    assert_succeeds (result, error);
    check_result (c, i, result, twins[i], seed);
    cuhist_result_free (result);
    cuhist_result_free (twins[i]);
  }
}

/* Each target gets other seeds, so that few rounds cover more. */
static void
check_cases (
    CuhistEngine *engine, const Target *target, CuhistFormat (*draw_channels) (GRand *, Case *))
{
  for (uint32_t round = 0; round < test_rounds (150); round++) {
    const uint32_t seed = g_str_hash (target->name) % 1000 * 1000 + round;
    GRand *rand = g_rand_new_with_seed (seed);
    Case c = { 0 };
    const CuhistFormat format = draw_channels (rand, &c);
    if (format.components[0].type == CUHIST_TYPE_UNSIGNED && g_rand_boolean (rand))
      c.channels[c.n_channels++].source = CUHIST_SOURCE_STORED;
    draw_case (rand, &format, target->backend == CUHIST_BACKEND_CUDA, &c);
    check_case (engine, target, &c, seed);
    case_clear (&c);
    g_rand_free (rand);
  }
}

/* Tests */

static CuhistFormat
draw_detail (GRand *rand, Case *c)
{
  CuhistFormat format;
  do
    format = one_in (rand, 3) ? draw_video_format (rand, 0) : draw_format (rand, false);
  while (format.components[0].type == CUHIST_TYPE_FLOAT || format.components[0].depth > 16);
  format.model = CUHIST_MODEL_NONE;
  c->channels[c->n_channels++] = (CuhistChannel){ .source = CUHIST_SOURCE_DETAIL,
    .component = draw (rand, 0, format.n_components - 1) };
  return format;
}

static void
test_detail (CuhistEngine *engine, const Target *target)
{
  check_cases (engine, target, draw_detail);
}

static CuhistFormat
draw_gamut (GRand *rand, Case *c)
{
  static const double weights[][2] = { { 0.2126, 0.0722 }, { 0.299, 0.114 }, { 0.2627, 0.0593 },
    { 0.25, 0.25 } };
  CuhistFormat format = one_in (rand, 3) ? draw_video_format (rand, 0) : draw_format (rand, true);
  const double *chosen = weights[draw (rand, 0, G_N_ELEMENTS (weights) - 1)];
  format.kr = chosen[0];
  format.kb = chosen[1];
  if (one_in (rand, 10)) {
    format.n_components = 1;
    memset (&format.components[1], 0, 3 * sizeof format.components[1]);
  }
  const uint32_t which = draw (rand, 1, 3);
  if (which & 1)
    c->channels[c->n_channels++].source = CUHIST_SOURCE_GAMUT_FAULTS;
  if (which & 2)
    c->channels[c->n_channels++].source = CUHIST_SOURCE_GAMUT;
  if (format.model == CUHIST_MODEL_YUV && one_in (rand, 4))
    c->channels[c->n_channels++].source = CUHIST_SOURCE_DETAIL;
  return format;
}

static void
test_gamut (CuhistEngine *engine, const Target *target)
{
  check_cases (engine, target, draw_gamut);
}

/* It is the detail of the luma that the engine derives, which each pixel's own region shows. */
static void
test_detail_of_rgb (CuhistEngine *engine, const Target *target)
{
  enum {
    WIDTH = 37,
    HEIGHT = 3
  };
  CuhistRect pixels[WIDTH * HEIGHT];
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    pixels[i] = (CuhistRect){ i % WIDTH, i / WIDTH, 1, 1 };
  for (uint32_t seed = 0; seed < test_rounds (20); seed++) {
    GRand *rand = g_rand_new_with_seed (seed);
    CuhistFormat format;
    do
      format = draw_camera_format (rand);
    while (format.model != CUHIST_MODEL_RGB || format.components[0].depth > 12);
    Picture *picture = video_picture_new (rand, &format, WIDTH, HEIGHT, 0);
    CuhistPlan *luma = new_plan (&format, &(CuhistChannel){ .source = CUHIST_SOURCE_LUMA }, 1),
               *detail = new_plan (&format, &(CuhistChannel){ .source = CUHIST_SOURCE_DETAIL }, 1);
    const size_t codes = cuhist_plan_n_tallies (luma);
    g_autofree uint64_t *lumas = run_for_tallies (engine, target,
                            (CuhistJob){ luma, picture->frame, pixels, WIDTH * HEIGHT }),
                        *found =
                            run_for_tallies (engine, target, (CuhistJob){ detail, picture->frame }),
                        *expected = g_new0 (uint64_t, codes);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
      picture->samples[0].values[i] = cuhist_statistics (luma, 0, lumas + i * codes).min;
    const Grid grid = grid_of (picture, &(CuhistInput){ .frame = picture->frame }, 0);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
      expected[detail_at (&grid, i % WIDTH, i / WIDTH)]++;
    assert_same_counts (found, expected, codes);
    cuhist_plan_unref (luma);
    cuhist_plan_unref (detail);
    picture_free (picture);
    g_rand_free (rand);
  }
}

static void
note_launch (void *launches, const char *line)
{
  g_string_append (launches, line);
}

/* The GPU's other ways would give the same counts, so this sees that the fast one is taken. */
static void
test_large_frame_is_walked_in_ribbons (CuhistEngine *unused, const Target *target)
{
  g_autoptr (GString) launches = g_string_new (NULL);
  GRand *rand = g_rand_new_with_seed (g_str_hash (target->name));
  CuhistEngine *engine = cuhist_engine_new (
      &(CuhistEngineParams){ CUHIST_BACKEND_CUDA, .debug = note_launch, .debug_data = launches },
      NULL);
  const CuhistFormat format = draw_video_format (rand, 10);
  const uint32_t width = 1922, height = test_rounds (541);
  Case c = { { video_picture_new (rand, &format, width, height, 0) },
    .regions = { { sizeof (CuhistRegion), { 0, 0, width, height } } },
    .channels = { { .source = CUHIST_SOURCE_GAMUT_FAULTS }, { .source = CUHIST_SOURCE_DETAIL } },
    2 };
  make_mostly_legal (rand, c.pictures[0]);
  c.pictures[0]->frame.interlaced = target->small_gpu;
  c.inputs[0] = (CuhistInput){ sizeof (CuhistInput), c.pictures[0]->frame };
  c.request = (CuhistRequest){ sizeof c.request, new_plan (&format, c.channels, c.n_channels),
    c.inputs, 1, CUHIST_ANSWER_TALLIES, 1, 1 };
  check_case (engine, target, &c, 0);
  const bool is_shared_atomic = target->algorithm <= CUHIST_ALGORITHM_SHARED_ATOMIC;
  g_assert_cmpint (strstr (launches->str, "count_detail") != NULL, ==, is_shared_atomic);
  g_assert_cmpint (strstr (launches->str, "count_subsampled_gamut") != NULL, ==, is_shared_atomic);
  case_clear (&c);
  cuhist_engine_free (engine);
  g_rand_free (rand);
}

static CuhistFormat
yuv_words (uint8_t depth)
{
  CuhistFormat format = { .n_components = 3, CUHIST_MODEL_YUV, .limited_range = true };
  for (int i = 0; i < 3; i++)
    format.components[i] =
        (CuhistComponent){ 8, .word_bytes = 2, .depth = depth, .offset = { 2 * i } };
  return format;
}

static void
test_limits_are_legal (CuhistEngine *engine, const Target *target)
{
  static const uint16_t limits[][3] = { { 8, 5, 246 }, { 10, 20, 984 }, { 12, 80, 3936 },
    { 16, 1280, 62976 } };
  for (size_t i = 0; i < 4 * G_N_ELEMENTS (limits); i++) {
    const uint16_t *row = limits[i / 4], middle = (uint16_t) (1 << (row[0] - 1));
    const uint16_t lumas[] = { row[1], row[2], row[1] - 1, row[2] + 1 },
                   pixel[4] = { lumas[i % 4], middle, middle };
    const CuhistFormat format = yuv_words ((uint8_t) row[0]);
    CuhistPlan *plan =
        new_plan (&format, &(CuhistChannel){ .source = CUHIST_SOURCE_GAMUT_FAULTS }, 1);
    g_autofree uint64_t *tallies = run_for_tallies (
        engine, target, (CuhistJob){ plan, { { { pixel, 0, sizeof pixel } }, 1, 1 } });
    g_assert_cmpuint (tallies[i % 4 < 2 ? 0 : FAULT_CODES - 1], ==, 1);
    cuhist_plan_unref (plan);
  }
}

/* Each colour is beside grey, and only one mix of their components is past a limit. */
static void
test_one_illegal_corner (CuhistEngine *engine, const Target *target)
{
  static const struct {
    uint16_t pixel[4];
    uint32_t faults;
  } colors[] = { { { 200, 128, 170 }, 1 }, { { 50, 128, 90 }, 1 }, { { 30, 160, 180 }, 2 },
    { { 225, 96, 76 }, 2 } };
  const CuhistFormat format = yuv_words (8);
  CuhistPlan *plan =
      new_plan (&format, &(CuhistChannel){ .source = CUHIST_SOURCE_GAMUT_FAULTS }, 1);
  for (size_t i = 0; i < G_N_ELEMENTS (colors); i++) {
    uint16_t row[16][4];
    for (size_t x = 0; x < 16; x++)
      memcpy (row[x], x < 8 ? (uint16_t[4]){ 128, 128, 128 } : colors[i].pixel, sizeof *row);
    g_autofree uint64_t *tallies = run_for_tallies (
        engine, target, (CuhistJob){ plan, { { { row, 0, sizeof row } }, 16, 1 } });
    /* The filter mixes grey into the colour's first three. */
    g_assert_cmpuint (tallies[colors[i].faults], >=, 5);
  }
  cuhist_plan_unref (plan);
}

static void
assert_refused (CuhistEngine *engine, CuhistJob job, const char *reason)
{
  CuhistError error;
  g_assert_false (cuhist_submit (engine, &job, &error));
  g_assert_nonnull (strstr (error.message, reason));
}

static void
test_refusals (CuhistEngine *engine, const Target *target)
{
  static const uint16_t pixels[4 * (CUHIST_MAX_SIZE + 1)];
  const CuhistChannel gamut = { .source = CUHIST_SOURCE_GAMUT };
  const CuhistPlane plane = { pixels, 32, sizeof pixels };
  CuhistFormat format = yuv_words (10);
  CuhistPlan *plan = new_plan (&format, &gamut, 1),
             *stored = new_plan (&format, &(CuhistChannel){ 0 }, 1);
  assert_refused (
      engine, (CuhistJob){ plan, { { plane }, 4, 4, .crop_left = 3, .crop_right = 2 } }, "cropped");
  assert_refused (engine, (CuhistJob){ plan, { { plane }, 4, 4, .crop_bottom = 5 } }, "cropped");
  assert_refused (
      engine, (CuhistJob){ plan, { { plane }, CUHIST_MAX_SIZE + 1, 1 } }, "no detail or gamut");
  assert_refused (engine,
      (CuhistJob){ stored, { { plane }, CUHIST_MAX_SIZE + 1, 1, .crop_left = 1 } }, "no crop");
  cuhist_plan_unref (plan);
  cuhist_plan_unref (stored);
  format.kr = format.kb = 0.3;
  g_assert_null (cuhist_plan_new (&format, &gamut, 1, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("detail", test_detail);
  add_for_each_target ("detail-of-rgb", test_detail_of_rgb);
  add_for_each_target ("gamut", test_gamut);
  add_for_cuda_targets ("large-frame-is-walked-in-ribbons", test_large_frame_is_walked_in_ribbons);
  add_for_each_target ("limits-are-legal", test_limits_are_legal);
  add_for_each_target ("one-illegal-corner", test_one_illegal_corner);
  add_for_each_target ("refusals", test_refusals);
  return g_test_run ();
}
