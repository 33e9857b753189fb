/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Random scopes on random frames, against plain counts; and every back end against plain C. */

#include <math.h>

#include "cpu/simd.h"
#include "device.h"
#include "drawn.h"
#include "targets.h"

#define MOST_PANELS 3
#define MOST_TRACES 3

typedef struct {
  CuhistFormat format;
  CuhistScopeParams params;
  CuhistPanel panels[MOST_PANELS];
  CuhistTrace traces[MOST_PANELS][MOST_TRACES];
  GPtrArray *images;
  uint32_t x, y, frame_width, frame_height;
} Design;

/* It reaches a little past both ends, and may leave any component out. */
static CuhistAxis
draw_axis (GRand *rand, const CuhistFormat *format, uint32_t most_cells, bool weighs_first)
{
  CuhistAxis axis = { .cells = draw (rand, (most_cells + 3) / 4, most_cells) };
  const bool is_plain = format->n_components == 1 || (weighs_first && one_in (rand, 3));
  double middle = 0;
  for (uint32_t i = !weighs_first; i < (is_plain ? 1 : 3); i++) {
    const double codes = ldexp (1, format->components[i].depth);
    axis.weights[i] = (int32_t) (g_rand_double_range (rand, -1, 1.2) * 65536 * axis.cells / codes);
    middle += axis.weights[i] * codes / 2;
  }
  axis.offset = (int32_t) (32768.0 * axis.cells - middle);
  return axis;
}

static CuhistTrace
draw_trace (GRand *rand, const CuhistFormat *format, CuhistRect area, const CuhistTrace *last)
{
  CuhistTrace trace = { sizeof trace,
    draw (rand, 0, format->n_components > 1 ? CUHIST_TRACE_POINTS : CUHIST_TRACE_BARS), area,
    .full = draw (rand, 1, one_in (rand, 4) ? 3000 : 40), .logarithmic = one_in (rand, 4) };
  const bool weighs_first = trace.kind != CUHIST_TRACE_POINTS || g_rand_boolean (rand);
  const uint32_t room = trace.kind == CUHIST_TRACE_BARS ? area.width : area.height;
  trace.axis = last && last->axis.cells <= room && g_rand_boolean (rand)
      ? last->axis
      : draw_axis (rand, format, room, weighs_first);
  trace.across = draw_axis (rand, format, area.width, weighs_first);
  /* As a vectorscope and a parade have them. */
  if (one_in (rand, 3))
    trace.axis.weights[1] = trace.across.weights[2] = 0;
  else if (weighs_first && one_in (rand, 3))
    trace.axis.weights[2] = 0;
  return trace;
}

static const uint32_t *
new_image (Design *design, size_t n, uint32_t color, uint32_t step)
{
  uint32_t *image = g_new (uint32_t, n);
  for (size_t i = 0; i < n; i++)
    image[i] = color + (uint32_t) i * step;
  g_ptr_array_add (design->images, image);
  return image;
}

/* Part of strip @index of @n, which lie side by side or one above another. */
static CuhistRect
draw_strip (GRand *rand, uint32_t width, uint32_t height, uint32_t index, uint32_t n, bool upright)
{
  const uint32_t length = upright ? width : height, breadth = upright ? height : width;
  const uint32_t first = length * index / n, room = length * (index + 1) / n - first;
  const uint32_t size = room - draw (rand, 0, room / 8),
                 other = breadth - draw (rand, 0, breadth / 8);
  const int32_t at = (int32_t) (first + draw (rand, 0, room - size)),
                other_at = (int32_t) draw (rand, 0, breadth - other);
  return upright ? (CuhistRect){ at, other_at, size, other }
                 : (CuhistRect){ other_at, at, other, size };
}

static void
draw_panel (GRand *rand, Design *design, uint32_t index)
{
  const CuhistScopeParams *params = &design->params;
  CuhistPanel *panel = &design->panels[index];
  CuhistTrace *traces = design->traces[index];
  const bool is_whole = params->n_panels == 1 && !one_in (rand, 3);
  const CuhistRect area = is_whole
      ? (CuhistRect){ 0, 0, params->width, params->height }
      : draw_strip (rand, params->width, params->height, index, params->n_panels, false);
  *panel = (CuhistPanel){ sizeof *panel, area, .traces = traces, .n_traces = 1,
    .transparency = one_in (rand, 3) ? (float) draw (rand, 0, 256) / 256 : 0 };
  if (one_in (rand, is_whole ? 2 : 4)) {
    traces[0] =
        (CuhistTrace){ sizeof *traces, CUHIST_TRACE_PICTURE, { 0, 0, area.width, area.height },
          draw_axis (rand, &design->format, CUHIST_MAX_CELLS, true) };
    panel->ink = new_image (design, traces[0].axis.cells, 0, 0x9e3779);
    return;
  }
  const bool is_stark = g_rand_boolean (rand);
  const size_t pixels = (size_t) area.width * area.height;
  panel->ground = new_image (design, pixels, is_stark ? 0 : g_rand_int (rand), 0);
  panel->ink = new_image (design, pixels, is_stark ? 0xffffff : g_rand_int (rand), 0);
  panel->n_traces = draw (rand, 0, MIN (MOST_TRACES, area.width));
  for (uint32_t i = 0; i < panel->n_traces; i++)
    traces[i] = draw_trace (rand, &design->format,
        draw_strip (rand, area.width, area.height, i, panel->n_traces, true),
        i ? &traces[i - 1] : NULL);
}

/* Some are wider than the CPU's strips, and some taller than the GPU's tiles. */
static void
draw_design (GRand *rand, Design *design)
{
  CuhistFormat *format = &design->format;
  *design = (Design){ draw_format (rand, true), .images = g_ptr_array_new_with_free_func (g_free) };
  format->kr = 0.2126;
  format->kb = 0.0722;
  if (one_in (rand, 8)) {
    format->n_components = 1;
    format->model = CUHIST_MODEL_NONE;
  }
  const uint32_t shape = draw (rand, 0, 5);
  const uint32_t width = draw (rand, 1,
                     shape == 0       ? 900
                         : shape == 1 ? 4
                                      : 140),
                 height = draw (rand, 1,
                     shape == 2       ? 1300
                         : shape == 3 ? 4
                                      : 130);
  design->x = draw (rand, 0, 1) * draw (rand, 0, 9);
  design->y = draw (rand, 0, 1) * draw (rand, 0, 9);
  design->frame_width = design->x + width + draw (rand, 0, 1);
  design->frame_height = design->y + height + draw (rand, 0, 1);
  design->params = (CuhistScopeParams){ sizeof design->params, format, width, height,
    design->panels, draw (rand, 1, MIN (MOST_PANELS, height)) };
  for (uint32_t i = 0; i < design->params.n_panels; i++)
    draw_panel (rand, design, i);
}

static Picture *
seeded_picture (const Design *design, uint32_t seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  Picture *picture = (seed % 2 ? picture_new_smooth : picture_new) (
      rand, &design->format, design->frame_width, design->frame_height);
  picture->frame.interlaced = one_in (rand, 4);
  return picture;
}

static Picture *
drawn_picture (CuhistScope *scope, const Design *design, uint32_t seed, bool on_device)
{
  CuhistError error;
  Picture *picture = seeded_picture (design, seed);
  if (on_device)
    picture_move_to_device (picture);
  assert_succeeds (
      cuhist_scope_draw (scope, &picture->frame, design->x, design->y, NULL, &error), error);
  picture_read_back (picture);
  return picture;
}

static void
check_frame (
    CuhistScope *scope, CuhistScope *twin, const Design *design, uint32_t seed, bool on_device)
{
  Picture *before = seeded_picture (design, seed),
          *after = drawn_picture (scope, design, seed, on_device);
  cuhist_plain_c_only = true;
  Picture *plain = drawn_picture (twin, design, seed, false);
  cuhist_plain_c_only = false;
  check_drawn (before, after, &design->params, design->x, design->y);
  for (int i = 0; i < CUHIST_MAX_PLANES; i++) {
    const size_t size = after->leads[i] + after->frame.planes[i].size;
    g_assert_cmpmem (after->allocations[i], size, plain->allocations[i], size);
  }
  picture_free (before);
  picture_free (after);
  picture_free (plain);
}

static void
test_random_scopes (CuhistEngine *engine, const Target *target)
{
  CuhistError error;
  CuhistEngine *cpu = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL);
  const bool has_device = target->backend == CUHIST_BACKEND_CUDA;
  for (uint32_t round = 0; round < test_rounds (150); round++) {
    const uint32_t seed = g_str_hash (target->name) + round;
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    Design design;
    g_test_message ("seed %u", seed);
    draw_design (rand, &design);
    CuhistScope *scope = cuhist_scope_new (engine, &design.params, &error),
                *twin = cuhist_scope_new (cpu, &design.params, &error);
    assert_succeeds (scope && twin, error);
    /* The first frame must leave nothing behind. */
    for (uint32_t i = 0; i < 2; i++)
      check_frame (scope, twin, &design, seed + i, has_device && !one_in (rand, 4));
    cuhist_scope_free (scope);
    cuhist_scope_free (twin);
    g_ptr_array_unref (design.images);
  }
  cuhist_engine_free (cpu);
}

static void
test_refusals (CuhistEngine *engine, const Target *target)
{
  static const CuhistFormat grey = { { { .word_bytes = 1 } }, 1 };
  static const uint32_t image[16];
  const CuhistTrace good = { sizeof good, CUHIST_TRACE_COLUMNS, { 0, 0, 2, 4 },
    { { 1024 }, 0, 4 } };
  CuhistTrace traces[2];
  CuhistPanel panel;
  CuhistScopeParams params;
  CuhistError error;
#define START_AFRESH                                                                 \
  traces[0] = traces[1] = good;                                                      \
  panel = (CuhistPanel){ sizeof panel, { 0, 0, 4, 4 }, image, image, 0, traces, 1 }; \
  params = (CuhistScopeParams){ sizeof params, &grey, 4, 4, &panel, 1 }
#define REFUSE(change, cause) \
  START_AFRESH;               \
  (change);                   \
  assert_refusal (cuhist_scope_new (engine, &params, &error), &error, cause)
  REFUSE (params.n_panels = CUHIST_MAX_PANELS + 1, "1 to 8 panels");
  REFUSE (params.width = CUHIST_MAX_SIZE + 1, "at most 16384");
  REFUSE (panel.area.x = 1, "inside the picture");
  REFUSE (panel.transparency = NAN, "transparency");
  REFUSE (panel.ground = NULL, "either a ground or a picture");
  REFUSE (panel.n_traces = CUHIST_MAX_TRACES + 1, "at most 16 traces");
  REFUSE (panel.n_traces = 2, "must not overlap");
  REFUSE (traces[0].area.x = 3, "inside its panel");
  REFUSE (traces[0].axis.cells = 5, "a pixel for each cell");
  REFUSE (traces[0].axis.weights[1] = 1, "which the format lacks");
  REFUSE (traces[0].axis.offset = INT32_MAX, "must fit 32 bits");
  REFUSE (traces[0].kind = CUHIST_TRACE_POINTS, "needs colour");

  START_AFRESH;
  uint8_t pixels[16] = { 0 };
  CuhistFrame frame = { { { pixels, 4, sizeof pixels } }, 4, 4 };
  CuhistScope *scope = cuhist_scope_new (engine, &params, &error);
  assert_succeeds (scope && cuhist_scope_draw (scope, &frame, 0, 0, NULL, &error), error);
  assert_refusal (cuhist_scope_draw (scope, &frame, 1, 0, NULL, &error), &error, "must be inside");
  frame.planes[0].size--;
  assert_refusal (cuhist_scope_draw (scope, &frame, 0, 0, NULL, &error), &error, "plane");
  cuhist_scope_free (scope);
}

/* An opaque pixel, a half-clear one and a clear one, stretched over two rows. */
static void
test_painting_blends_a_layer (CuhistEngine *engine, const Target *target)
{
  const CuhistFormat format = { { { .group_bytes = 3, .word_bytes = 1 },
                                    { .group_bytes = 3, .word_bytes = 1, .offset = { 1 } },
                                    { .group_bytes = 3, .word_bytes = 1, .offset = { 2 } } },
    3, CUHIST_MODEL_RGB };
  const uint32_t layer[] = { 0xff102030, 0x80400000, 0 };
  const uint8_t expected[] = { 16, 32, 48, 164, 100, 100, 200, 200, 200 };
  uint8_t pixels[2][sizeof expected];
  memset (pixels, 200, sizeof pixels);
  const bool on_device = target->backend == CUHIST_BACKEND_CUDA;
  void *data = on_device ? device_new (sizeof pixels, 200) : pixels;
  const CuhistPainting painting = { &format,
    { { { data, sizeof expected, sizeof pixels } }, 3, 2, on_device }, { 0, 0, 3, 2 },
    .layers = { { layer, 3, 1, { 0, 0, 3, 2 } } } };
  CuhistError error;
  assert_succeeds (cuhist_paint (engine, &painting, &error), error);
  if (on_device) {
    device_read (pixels, data, sizeof pixels);
    device_free (data);
  }
  for (int row = 0; row < 2; row++)
    g_assert_cmpmem (pixels[row], sizeof expected, expected, sizeof expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("random-scopes", test_random_scopes);
  add_for_each_target ("scope-refusals", test_refusals);
  add_for_each_target ("painting-blends-a-layer", test_painting_blends_a_layer);
  return g_test_run ();
}
