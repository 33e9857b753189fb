/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Random equalisers on random frames, against the definitions; and every back end against plain C.
 */

#include <math.h>
#include <stdlib.h>

#include "cpu/simd.h"
#include "device.h"
#include "equalized.h"
#include "targets.h"
#include "video.h"

#define INTERVAL 0.04
/* Bounds the time that the reference takes. */
#define MOST_ENTRIES (1 << 18)

static const CuhistFormat grey = { { { .word_bytes = 1 } }, 1 };

typedef struct {
  CuhistFormat format;
  CuhistEqualizerParams params;
  CuhistFrame outline; /* with no planes */
  bool is_aligned;
} Design;

static CuhistFormat
draw_equalizable (GRand *rand, bool is_aligned)
{
  CuhistFormat format;
  do {
    format = !is_aligned   ? draw_format (rand, true)
        : one_in (rand, 3) ? draw_camera_format (rand)
                           : draw_video_format (rand, 0);
  } while (format.components[0].depth < 8 || format.components[0].mosaic);
  format.kr = 0.299;
  format.kb = 0.114;
  if (format.model == CUHIST_MODEL_YUV && one_in (rand, 3)) {
    format.n_components = 1;
    format.model = CUHIST_MODEL_NONE;
  }
  return format;
}

static void
draw_range (GRand *rand, const CuhistFormat *format, CuhistEqualizerParams *params)
{
  const uint32_t unit = 1u << (format->components[0].depth - 8);
  params->black = format->limited_range ? 16 * unit : 0;
  params->white = format->limited_range ? 235 * unit : 256 * unit - 1;
  if (one_in (rand, 5)) {
    params->black = draw (rand, 0, 200 * unit);
    params->white = draw (rand, params->black + 1, 256 * unit - 1);
  }
}

static CuhistEqualizerParams
draw_params (GRand *rand, const CuhistFormat *format)
{
  CuhistEqualizerParams params = { sizeof params, format,
    g_rand_boolean (rand) ? CUHIST_EQUALIZE_CLAHE : draw (rand, 0, CUHIST_EQUALIZE_PLATEAU),
    .tile_columns = 1, .tile_rows = 1 };
  draw_range (rand, format, &params);
  params.to_bytes = format->n_components == 1 && one_in (rand, 3);
  while (params.mode == CUHIST_EQUALIZE_CLAHE) {
    params.tile_columns = draw (rand, 1, one_in (rand, 6) ? CUHIST_MAX_TILES : 8);
    params.tile_rows = draw (rand, 1, one_in (rand, 6) ? CUHIST_MAX_TILES : 8);
    if (params.tile_columns * params.tile_rows << format->components[0].depth <= MOST_ENTRIES)
      break;
  }
  params.clip_limit = one_in (rand, 4) ? 0 : g_rand_double_range (rand, 0.1, 40);
  params.low = draw (rand, 0, 160) / 4.0;
  params.high = draw (rand, 161, 400) / 4.0;
  params.plateau = draw (rand, 0, 12) / 4.0;
  params.max_gain = g_rand_boolean (rand) ? 0 : g_rand_double_range (rand, 0.01, 6);
  params.transparency = one_in (rand, 3) ? draw (rand, 0, 10) / 10.0 : 0;
  params.smoothing = one_in (rand, 3) ? g_rand_double_range (rand, 0.01, 0.5) : 0;
  return params;
}

/* Some are wider than a block or a segment, and some have tiles that several blocks count. */
static void
draw_design (GRand *rand, Design *design)
{
  static const uint32_t sizes[][2] = { { 1300, 24 }, { 4, 90 }, { 90, 4 }, { 420, 300 },
    { 130, 70 }, { 130, 70 }, { 130, 70 }, { 40, 40 } };
  const uint32_t *most = sizes[draw (rand, 0, G_N_ELEMENTS (sizes) - 1)];
  design->is_aligned = g_rand_boolean (rand);
  design->format = draw_equalizable (rand, design->is_aligned);
  design->params = draw_params (rand, &design->format);
  uint32_t width = draw (rand, 1, most[0]), height = draw (rand, 1, most[1]);
  if (one_in (rand, 3)) {
    width += design->params.tile_columns - width % design->params.tile_columns;
    height += design->params.tile_rows - height % design->params.tile_rows;
  }
  uint16_t crops[4] = { 0 };
  for (int i = one_in (rand, 3) ? 0 : 4; i < 4; i++)
    crops[i] = (uint16_t) draw (rand, 0, i < 2 ? 20 : 3);
  design->outline = (CuhistFrame){ .width = width + crops[0] + crops[1],
    .height = height + crops[2] + crops[3],
    .crop_left = crops[0],
    .crop_right = crops[1],
    .crop_top = crops[2],
    .crop_bottom = crops[3] };
}

static Picture *
seeded_picture (const Design *design, uint32_t seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  CuhistFrame frame = design->outline;
  const uint32_t width = (uint32_t) frame.width;
  Picture *picture = design->is_aligned
      ? video_picture_new (rand, &design->format, width, frame.height, 16 * draw (rand, 0, 2))
      : (seed % 2 ? picture_new_smooth : picture_new) (rand, &design->format, width, frame.height);
  memcpy (frame.planes, picture->frame.planes, sizeof frame.planes);
  picture->frame = frame;
  return picture;
}

/* A picture that has been equalised. */
typedef struct {
  Picture *picture;
  uint8_t *output; /* NULL unless it went to bytes */
  size_t output_size;
} Outcome;

static Outcome
equalize_seeded (CuhistEqualizer *equalizer, const Design *design, uint32_t seed, bool on_device)
{
  const CuhistFrame *outline = &design->outline;
  const size_t width = outline->width - outline->crop_left - outline->crop_right,
               size = width * (outline->height - outline->crop_top - outline->crop_bottom);
  Outcome outcome = { seeded_picture (design, seed) };
  if (design->params.to_bytes)
    outcome = (Outcome){ outcome.picture, g_malloc (size), size };
  void *output = outcome.output && on_device ? device_new (size, 0) : outcome.output;
  if (on_device)
    picture_move_to_device (outcome.picture);
  const CuhistEqualization equalization = { sizeof equalization, outcome.picture->frame,
    { output, width, size }, .interval = INTERVAL };
  CuhistError error;
  assert_succeeds (cuhist_equalize (equalizer, &equalization, &error), error);
  picture_read_back (outcome.picture);
  if (output != outcome.output) {
    device_read (outcome.output, output, size);
    device_free (output);
  }
  return outcome;
}

static void
assert_same_outcomes (const Outcome *a, const Outcome *b)
{
  for (int i = 0; i < CUHIST_MAX_PLANES; i++) {
    const size_t size = a->picture->leads[i] + a->picture->frame.planes[i].size;
    g_assert_cmpmem (a->picture->allocations[i], size, b->picture->allocations[i], size);
  }
  g_assert_cmpmem (a->output, a->output_size, b->output, b->output_size);
}

static void
outcome_clear (Outcome *outcome)
{
  picture_free (outcome->picture);
  g_free (outcome->output);
}

/* Returns the tables that were used. */
static Ideal *
check_outcome (const Design *design, uint32_t seed, const Outcome *outcome, const Ideal *last)
{
  const CuhistEqualizerParams *params = &design->params;
  Picture *before = seeded_picture (design, seed);
  Ideal *ideal = ideal_new (params, before);
  if (last && params->smoothing > 0)
    ideal_steady (ideal, last, params, INTERVAL);
  g_autofree char *fault = ideal_compare (ideal, params, before, outcome->picture, outcome->output);
  g_assert_cmpstr (fault, ==, NULL);
  picture_free (before);
  return ideal;
}

static void
check_frames (CuhistEqualizer *equalizer, CuhistEqualizer *twin, const Design *design, GRand *rand,
    bool has_device)
{
  g_autofree Ideal *last = NULL;
  for (uint32_t i = 0; i < (design->params.smoothing > 0 ? 4 : 2); i++) {
    const uint32_t seed = g_rand_int (rand);
    Outcome outcome = equalize_seeded (equalizer, design, seed, has_device && !one_in (rand, 4));
    cuhist_plain_c_only = true;
    Outcome plain = equalize_seeded (twin, design, seed, false);
    cuhist_plain_c_only = false;
    g_autofree Ideal *before_last = last;
    last = check_outcome (design, seed, &outcome, before_last);
    assert_same_outcomes (&outcome, &plain);
    outcome_clear (&outcome);
    outcome_clear (&plain);
  }
}

/* One equaliser takes every design in turn, so none may leave anything behind. */
static void
test_random_equalizers (CuhistEngine *engine, const Target *target)
{
  CuhistError error;
  CuhistEngine *cpu = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL);
  CuhistEqualizer *equalizer = cuhist_equalizer_new (
      engine, &(CuhistEqualizerParams){ sizeof (CuhistEqualizerParams), &grey }, &error);
  assert_succeeds (equalizer, error);
  for (uint32_t round = 0; round < test_rounds (200); round++) {
    const uint32_t seed = g_str_hash (target->name) + round;
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    Design design;
    g_test_message ("seed %u", seed);
    draw_design (rand, &design);
    CuhistEqualizer *twin = cuhist_equalizer_new (cpu, &design.params, &error);
    assert_succeeds (twin && cuhist_equalizer_configure (equalizer, &design.params, &error), error);
    cuhist_equalizer_reset (equalizer);
    check_frames (equalizer, twin, &design, rand, target->backend == CUHIST_BACKEND_CUDA);
    cuhist_equalizer_free (twin);
  }
  cuhist_equalizer_free (equalizer);
  cuhist_engine_free (cpu);
}

#define SIDE 64

/* A ramp of 51 codes from 100, across or down, whose brightest pixel may be another. */
typedef struct {
  int brightest;
  bool runs_down;
  double gain; /* 0: 1 */
} Ramp;

/* Returns what the pixel in its middle, of code 126, becomes. */
static int
equalize_ramp (CuhistEqualizer *equalizer, Ramp ramp)
{
  uint8_t pixels[SIDE][SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) {
    const int code = i ? 100 + (ramp.runs_down ? i / SIDE : i % SIDE) * 52 / SIDE : ramp.brightest;
    pixels[i / SIDE][i % SIDE] = (uint8_t) lround (code * (ramp.gain ? ramp.gain : 1));
  }
  const CuhistEqualization equalization = { sizeof equalization,
    { { { pixels, SIDE, sizeof pixels } }, SIDE, SIDE }, .interval = G_LN2 };
  CuhistError error;
  assert_succeeds (cuhist_equalize (equalizer, &equalization, &error), error);
  return pixels[SIDE / 2][SIDE / 2];
}

/* Stretched up to 151 the middle becomes 130, and up to 185 it becomes 78. At each frame the
 * mapping goes half of the way. */
static void
test_smoothing (CuhistEngine *engine, const Target *target)
{
  CuhistEqualizerParams params = { sizeof params, &grey, CUHIST_EQUALIZE_STRETCH, .high = 100,
    .smoothing = 1 };
  CuhistEqualizer *equalizer = cuhist_equalizer_new (engine, &params, NULL);
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 151 }), ==, 130);
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 185 }), ==, 104);
  params.low = 0.001;
  g_assert_true (cuhist_equalizer_configure (equalizer, &params, NULL));
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 185 }), ==, 91);
  cuhist_equalizer_reset (equalizer);
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 185 }), ==, 78);

  /* A cut. */
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 151, true }), ==, 130);
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 185, true }), ==, 104);

  params.black = 1;
  params.white = 255;
  g_assert_true (cuhist_equalizer_configure (equalizer, &params, NULL));
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 151, true }), ==, 130);
  cuhist_equalizer_free (equalizer);
}

/* A mapping that stood still would take the middle from 130 to 0. */
static void
test_smoothing_follows_exposure (CuhistEngine *engine, const Target *target)
{
  const CuhistEqualizerParams params = { sizeof params, &grey, CUHIST_EQUALIZE_STRETCH, .high = 100,
    .smoothing = 1000 };
  CuhistEqualizer *equalizer = cuhist_equalizer_new (engine, &params, NULL);
  g_assert_cmpint (equalize_ramp (equalizer, (Ramp){ 151 }), ==, 130);
  for (int i = 1; i <= 10; i++)
    g_assert_cmpint (
        abs (equalize_ramp (equalizer, (Ramp){ 185, .gain = 1 - 0.025 * i }) - 130), <=, 8);
  cuhist_equalizer_free (equalizer);
}

/* CLAHE hides the start of a fade, and at most doubles the rest. With so low a limit, it changes
 * little else. */
static void
test_fades_pass (CuhistEngine *engine, const Target *target)
{
  const CuhistEqualizerParams params = { sizeof params, &grey, .tile_columns = 1, .tile_rows = 1,
    .clip_limit = 0.001, .smoothing = 1000 };
  CuhistEqualizer *equalizer = cuhist_equalizer_new (engine, &params, NULL);
  const int first = equalize_ramp (equalizer, (Ramp){ 151 });
  int faded[61];
  for (int i = 1; i <= 60; i++)
    faded[i] = equalize_ramp (equalizer, (Ramp){ 151, .gain = pow (0.97, i) });
  g_assert_cmpfloat_with_epsilon (faded[5], first, 3);
  g_assert_cmpfloat_with_epsilon (faded[60], 2.1 * first * pow (0.97, 60), 3);
  cuhist_equalizer_free (equalizer);
}

/* Frames that are only queued are equalised behind the stream's work, and in order. */
static void
test_queueing (CuhistEngine *engine, const Target *target)
{
  enum {
    SIZE = SIDE * SIDE
  };
  const CuhistEqualizerParams params = { sizeof params, &grey, CUHIST_EQUALIZE_GLOBAL };
  CuhistEqualizer *equalizer = cuhist_equalizer_new (engine, &params, NULL);
  uint8_t *frames = device_new ((size_t) 2 * SIZE, 7), found[2][SIZE];
  void *stream = device_stream_new ();
  CuhistError error;
  device_stream_stall (stream, 20000);
  for (size_t i = 0; i < 2; i++) {
    const CuhistEqualization equalization = { sizeof equalization,
      { { { frames + i * SIZE, SIDE, SIZE } }, SIDE, SIDE, true }, .stream = stream,
      .queue_only = true };
    device_fill_async (frames + i * SIZE, 9, SIDE, stream);
    assert_succeeds (cuhist_equalize (equalizer, &equalization, &error), error);
  }
  assert_succeeds (cuhist_equalizer_finish (equalizer, &error), error);
  device_read (found, frames, sizeof found);
  for (int i = 0; i < 2 * SIZE; i++)
    g_assert_cmpint (found[i / SIZE][i % SIZE], ==, i % SIZE < SIDE ? 255 : 0);
  device_stream_free (stream);
  device_free (frames);
  cuhist_equalizer_free (equalizer);
}

static void
test_bad_params (CuhistEngine *engine, const Target *target)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  CuhistFormat format;
  CuhistEqualizerParams params;
  CuhistError error;
#define REFUSE(change, cause)                                 \
  format = grey;                                              \
  params = (CuhistEqualizerParams){ sizeof params, &format }; \
  (change);                                                   \
  assert_refusal (cuhist_equalizer_new (engine, &params, &error), &error, cause)
  REFUSE (params.size = 0, "sizeof (CuhistEqualizerParams)");
  REFUSE (params.format = NULL, "needs a format");
  REFUSE (params.mode = 4, "CuhistEqualizeMode");
  REFUSE (params.black = 9, "below white");
  REFUSE (params.white = 256, "at most 255");
  REFUSE (params.tile_rows = CUHIST_MAX_TILES + 1, "at most 64");
  REFUSE ((params.tile_rows = 17, params.tile_columns = 64, format.components[0].word_bytes = 2),
      "at most 1024 tiles");
  REFUSE (params.clip_limit = -1, "clip_limit=-1");
  REFUSE (params.low = 50, "low below high");
  REFUSE (params.high = 101, "0 to 100");
  REFUSE (params.plateau = NAN, "plateau=");
  REFUSE (params.max_gain = INFINITY, "max_gain=");
  REFUSE (params.transparency = 2, "transparency=2");
  REFUSE (params.smoothing = -1, "smoothing=-1");
  REFUSE (format.components[0].depth = 7, "8 to 16 bits");
  REFUSE (format.components[0].type = CUHIST_TYPE_SIGNED, "unsigned");
  REFUSE ((format = draw_video_format (rand, 8), format.model = CUHIST_MODEL_NONE), "neither YUV");
  REFUSE ((format = draw_video_format (rand, 8), params.to_bytes = true), "needs grey");
#undef REFUSE
}

static void
test_bad_frames (CuhistEngine *engine, const Target *target)
{
  CuhistEqualizerParams params = { sizeof params, &grey };
  CuhistEqualizer *equalizer = cuhist_equalizer_new (engine, &params, NULL);
  uint8_t pixels[16] = { 0 }, output[16];
  const CuhistEqualization good = { sizeof good, { { { pixels, 4, sizeof pixels } }, 4, 4 } };
  CuhistEqualization bad;
  CuhistError error;
#define REFUSE(change, cause) \
  bad = good;                 \
  (change);                   \
  assert_refusal (cuhist_equalize (equalizer, &bad, &error), &error, cause)
  REFUSE (bad.size = 8, "sizeof (CuhistEqualization)");
  REFUSE (bad.frame.planes[0].size--, "plane 0 is too small");
  REFUSE ((bad.frame.width = CUHIST_MAX_SIZE + 1, bad.frame.height = 1), "at most 16384");
  REFUSE (bad.frame.crop_left = 5, "cannot be cropped");
  REFUSE (bad.interval = NAN, "interval=");
  REFUSE (bad.output.data = output, "to_bytes");
  if (target->backend == CUHIST_BACKEND_CPU) {
    REFUSE (bad.frame.on_device = true, "device memory");
  }
  params.to_bytes = true;
  assert_succeeds (cuhist_equalizer_configure (equalizer, &params, &error), error);
  REFUSE (bad.output = ((CuhistPlane){ output, 4, sizeof output - 1 }), "the output: plane 0");
#undef REFUSE
  bad = good;
  bad.frame.crop_top = 4;
  assert_succeeds (cuhist_equalize (equalizer, &bad, &error), error);
  cuhist_equalizer_free (equalizer);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("random-equalizers", test_random_equalizers);
  add_for_each_target ("smoothing", test_smoothing);
  add_for_each_target ("smoothing-follows-exposure", test_smoothing_follows_exposure);
  add_for_each_target ("fades-pass", test_fades_pass);
  add_for_cuda_targets ("queueing", test_queueing);
  add_for_each_target ("bad-equalizer-params", test_bad_params);
  add_for_each_target ("bad-frames-to-equalize", test_bad_frames);
  return g_test_run ();
}
