/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's fast paths, word for word against plain loops and the shared reduction: tiles, vector
 * unpacking, zones, histories that are replaced band by band, and narrow records. Each runs with
 * and without AVX2, on runs of frames whose content sits on either side of the paths' limits. */

#include <math.h>

#include "cpu/simd.h"
#include "picture.h"
#include "reduce/host.h"
#include "targets.h"
#include "video.h"

#define MOST_CHANNELS 8
#define MOST_REGIONS 256
#define N_FRAMES 3
/* Of the areas in which content changes. */
#define AREA_COLUMNS 83
#define AREA_ROWS 31

typedef struct {
  Picture *pictures[N_FRAMES]; /* all laid out alike */
  CuhistChannel channels[MOST_CHANNELS];
  uint32_t n_channels;
  CuhistPlan *plan;
  CuhistRegion regions[MOST_REGIONS];
  uint32_t n_regions;
  uint32_t answers, step_y;
  CuhistField field;
  bool batched;
  bool like_alarms; /* one difference, of the first component, in the whole frame only */
} Trial;

/* Frames */

static void
set_sample (Picture *picture, uint32_t component, uint32_t x, uint32_t y, uint32_t code)
{
  const CuhistComponent *c = &picture->format.components[component];
  const CuhistPlane *plane = &picture->frame.planes[c->plane];
  const uint32_t k = x % c->group_samples, row = c->mosaic ? (y << c->log2_y) + c->y_phase : y;
  const uint64_t mask = c->saturates ? UINT64_MAX : ((UINT64_C (1) << c->depth) - 1) << c->shift[k];
  uint8_t *word = (uint8_t *) plane->data + row * plane->stride +
      (size_t) (x / c->group_samples) * c->group_bytes + c->offset[k];
  for (int i = 0; i < c->word_bytes; i++) {
    uint8_t *byte = &word[c->big_endian ? c->word_bytes - 1 - i : i];
    *byte = (uint8_t) ((*byte & ~(mask >> 8 * i)) | (uint64_t) code << c->shift[k] >> 8 * i);
  }
  picture->samples[component].values[y * picture->samples[component].columns + x] = code;
}

/* Each area is noise of its own range, which may touch or wrap around the ends of the table. */
static void
paint_areas (GRand *rand, Picture *picture, uint32_t component)
{
  static const uint32_t ranges[] = { 1, 2, 4, 5, 16, 17, 33, 64, 95, 96, 97, 130, 260, 65536 };
  const Samples *samples = &picture->samples[component];
  const uint32_t top = (1u << picture->format.components[component].depth) - 1;
  const uint32_t usual = draw (rand, 0, top), n_ranges = draw (rand, 1, G_N_ELEMENTS (ranges));
  for (uint32_t y0 = 0; y0 < samples->rows; y0 += AREA_ROWS) {
    for (uint32_t x0 = 0; x0 < samples->columns; x0 += AREA_COLUMNS) {
      const uint32_t range = ranges[draw (rand, 0, n_ranges - 1)];
      const uint32_t lowest = one_in (rand, 5) ? draw (rand, 0, 2) * -range / 2 : usual;
      uint32_t state = g_rand_int (rand);
      for (uint32_t y = y0; y < MIN (y0 + AREA_ROWS, samples->rows); y++) {
        for (uint32_t x = x0; x < MIN (x0 + AREA_COLUMNS, samples->columns); x++) {
          state = state * 1664525 + 1013904223;
          set_sample (picture, component, x, y, (lowest + (state >> 12) % range) & top);
        }
      }
    }
  }
}

static CuhistFormat
draw_format_with_codes (GRand *rand)
{
  for (;;) {
    CuhistFormat format = draw_format (rand, false);
    CuhistComponent *c = format.components;
    format.model = CUHIST_MODEL_NONE;
    /* As in GRAY10_LE32. */
    if (one_in (rand, 30))
      return (
          CuhistFormat){ { { 4, 3, .word_bytes = 4, .depth = 10, .shift = { 0, 10, 20 } } }, 1 };
    if (c->type == CUHIST_TYPE_UNSIGNED && c->depth <= 16)
      return format;
  }
}

static void
draw_pictures (GRand *rand, Trial *trial)
{
  const CuhistFormat format = draw_format_with_codes (rand);
  const bool large = one_in (rand, 6), stray_bits = one_in (rand, 4);
  const uint32_t width = draw (rand, 1, large ? 1000 : 200),
                 height = draw (rand, 1, large ? 150 : 50), layout = g_rand_int (rand);
  for (int i = 0; i < N_FRAMES; i++) {
    GRand *same = g_rand_new_with_seed (layout);
    Picture *picture = trial->pictures[i] = picture_new (same, &format, width, height);
    g_rand_free (same);
    for (int k = 0; !stray_bits && k < CUHIST_MAX_PLANES; k++)
      memset ((void *) picture->frame.planes[k].data, 0, picture->frame.planes[k].size);
    for (uint32_t k = 0; k < format.n_components; k++)
      paint_areas (rand, picture, k);
  }
}

/* Requests */

static void
draw_channels (GRand *rand, Trial *trial)
{
  const CuhistFormat *format = &trial->pictures[0]->format;
  const uint32_t codes = 1u << format->components[0].depth,
                 n_differences = trial->like_alarms ? 1 : draw (rand, 0, 2);
  trial->n_channels = format->n_components + n_differences;
  for (uint32_t i = 0; i < trial->n_channels; i++) {
    CuhistChannel *channel = &trial->channels[i];
    channel->source = i < format->n_components ? CUHIST_SOURCE_STORED : CUHIST_SOURCE_DIFFERENCE;
    channel->component = i < format->n_components
        ? i
        : draw (rand, 0, trial->like_alarms ? 0 : format->n_components - 1);
    channel->bins = one_in (rand, 3) ? 0 : one_in (rand, 2) ? 16 : draw (rand, 1, 100);
    if (one_in (rand, 3)) {
      channel->lower = draw (rand, 0, codes / 2);
      channel->upper = channel->lower + draw (rand, 1, codes);
    }
  }
}

static void
draw_plan (GRand *rand, Trial *trial)
{
  CuhistQuestion questions[12];
  draw_channels (rand, trial);
  CuhistPlan *plain = new_plan (&trial->pictures[0]->format, trial->channels, trial->n_channels);
  const uint32_t codes = cuhist_plan_channel (plain, 0)->codes;
  g_autofree double *weights = g_new (double, codes);
  for (uint32_t code = 0; code < codes; code++)
    weights[code] = code % 7 - code / 3.0;
  for (uint32_t i = 0; i < G_N_ELEMENTS (questions); i++) {
    questions[i] = (CuhistQuestion){ sizeof (CuhistQuestion), i % 3, .weights = weights };
    questions[i].channel = draw (rand, 0, trial->n_channels - 1);
    questions[i].percent = draw (rand, 0, 40) * 2.5;
    questions[i].lowest = draw (rand, 0, codes / 2);
    questions[i].highest = draw (rand, 0, codes);
  }
  CuhistError error;
  trial->plan = cuhist_plan_with_questions (plain, questions, G_N_ELEMENTS (questions), &error);
  assert_succeeds (trial->plan, error);
  cuhist_plan_unref (plain);
}

static CuhistRegion *
add_region (Trial *trial, uint32_t x0, uint32_t x1, uint32_t y0, uint32_t y1)
{
  trial->regions[trial->n_regions] =
      (CuhistRegion){ sizeof (CuhistRegion), { (int32_t) x0, (int32_t) y0, x1 - x0, y1 - y0 } };
  return &trial->regions[trial->n_regions++];
}

/* A head, and often zones, of which one may spoil the cover. */
static void
draw_family (GRand *rand, Trial *trial)
{
  const CuhistFrame *frame = &trial->pictures[0]->frame;
  const bool whole = trial->like_alarms || g_rand_boolean (rand),
             small = trial->plan->n_tallies < 20000;
  const uint32_t x = whole ? 0 : draw (rand, 0, (uint32_t) frame->width / 2),
                 y = whole ? 0 : draw (rand, 0, frame->height / 2);
  const uint32_t width = (uint32_t) frame->width - x - (whole ? 0 : draw (rand, 0, x)),
                 height = frame->height - y - (whole ? 0 : draw (rand, 0, y));
  const uint32_t columns =
                     one_in (rand, 3) ? 0 : draw (rand, 1, small && one_in (rand, 4) ? 20 : 3),
                 rows = draw (rand, 1, small ? 5 : 2);
  const uint32_t skipped =
      trial->like_alarms || one_in (rand, 2) ? ~0u << trial->pictures[0]->format.n_components : 0;
  add_region (trial, x, x + width, y, y + height)->tallied_channels = g_rand_int (rand);
  for (uint32_t j = 0; j < rows; j++) {
    for (uint32_t i = 0; i < columns; i++)
      add_region (trial, x + i * width / columns, x + (i + 1) * width / columns,
          y + j * height / rows, y + (j + 1) * height / rows)
          ->skipped_channels = skipped;
  }
  if (one_in (rand, 4))
    trial->regions[draw (rand, 0, trial->n_regions - 1)].skipped_channels = g_rand_int (rand);
  if (one_in (rand, 8))
    trial->regions[draw (rand, 0, trial->n_regions - 1)].rect.height++;
}

static void
draw_trial (uint32_t seed, Trial *trial)
{
  GRand *rand = g_rand_new_with_seed (seed);
  trial->like_alarms = one_in (rand, 3);
  draw_pictures (rand, trial);
  draw_plan (rand, trial);
  draw_family (rand, trial);
  if (!trial->like_alarms && one_in (rand, 3))
    draw_family (rand, trial);
  trial->answers = draw (rand, 1, 7);
  trial->step_y = one_in (rand, 8) ? 3 : 1;
  trial->field = one_in (rand, 8) ? CUHIST_FIELD_BOTTOM : CUHIST_FIELD_BOTH;
  trial->batched = one_in (rand, 4);
  g_rand_free (rand);
}

/* What is expected */

static bool
within (uint32_t position, int32_t start, uint32_t size)
{
  return position >= (uint32_t) start && position - (uint32_t) start < size;
}

static void
count_plainly (const Trial *trial, uint32_t frame, const CuhistRect *rect,
    const CuhistChannel *channel, uint64_t *tallies)
{
  const CuhistComponent *c = &trial->pictures[0]->format.components[channel->component];
  const Samples *now = &trial->pictures[frame]->samples[channel->component];
  const bool differs = channel->source == CUHIST_SOURCE_DIFFERENCE;
  if (differs && frame == 0)
    return;
  const double *before = trial->pictures[frame - differs]->samples[channel->component].values;
  for (uint32_t y = 0, rows_seen = 0; y < now->rows; y++) {
    if (!within ((y << c->log2_y) + c->y_phase, rect->y, rect->height) ||
        (trial->field == CUHIST_FIELD_BOTTOM && y % 2 == 0) || rows_seen++ % trial->step_y)
      continue;
    for (uint32_t x = 0, i = y * now->columns; x < now->columns; x++, i++) {
      if (within ((x << c->log2_x) + c->x_phase, rect->x, rect->width))
        tallies[(size_t) fabs (now->values[i] - (differs ? before[i] : 0))]++;
    }
  }
}

static CuhistResult *
expected_result (const Trial *trial, uint32_t frame)
{
  CuhistResult *result = cuhist_result_new (trial->plan, trial->n_regions, false, 0, NULL);
  for (uint32_t i = 0; i < trial->n_regions; i++) {
    const CuhistRegion *region = &trial->regions[i];
    for (uint32_t k = 0; k < trial->n_channels; k++) {
      g_autofree uint64_t *tallies = g_new0 (uint64_t, trial->plan->channels[k].n_tallies);
      if (!(region->skipped_channels >> k & 1))
        count_plainly (trial, frame, &region->rect, &trial->channels[k], tallies);
      const uint32_t more = region->tallied_channels >> k & 1 ? CUHIST_ANSWER_TALLIES : 0;
      g_assert_true (cuhist_reduce (result, i, k, trial->answers | more, tallies, NULL));
    }
  }
  return result;
}

static bool
same_records (const CuhistResult *actual, const CuhistResult *expected)
{
  for (uint32_t region = 0; region < expected->n_regions; region++) {
    for (uint32_t channel = 0; channel < expected->plan->n_channels; channel++) {
      const Record a = cuhist_result_record (actual, region, channel),
                   b = cuhist_result_record (expected, region, channel);
      const RecordShape shape = shape_of_record (&b);
      const size_t n_words = shape.n_probes + shape.n_bins + shape.n_tallies;
      if (!a.answers || !b.answers || a.answers != b.answers ||
          memcmp (a.words, b.words, n_words * sizeof (uint32_t)) != 0)
        return false;
    }
  }
  return actual->n_words == expected->n_words;
}

/* Tests */

/* A batch is all but the first frame. */
static void
send_frames (CuhistEngine *engine, const Trial *trial, CuhistHistory *history)
{
  CuhistInput inputs[N_FRAMES];
  for (uint32_t i = 0; i < N_FRAMES; i++)
    inputs[i] = (CuhistInput){ sizeof (CuhistInput), trial->pictures[i]->frame, trial->regions,
      trial->n_regions, trial->field, history };
  for (uint32_t i = 0, n; i < N_FRAMES; i += n) {
    n = trial->batched && i > 0 ? N_FRAMES - i : 1;
    const CuhistRequest request = { sizeof (CuhistRequest), trial->plan, &inputs[i], n,
      trial->answers, 1, trial->step_y };
    CuhistError error;
    assert_succeeds (cuhist_send (engine, &request, &error), error);
  }
}

static bool
engine_agrees (CuhistEngine *engine, const Trial *trial, CuhistResult *const *expected)
{
  CuhistHistory *history = cuhist_history_new (engine, NULL);
  bool same = true;
  send_frames (engine, trial, history);
  for (uint32_t i = 0; i < N_FRAMES; i++) {
    CuhistResult *result = cuhist_receive (engine, NULL);
    same &= same_records (result, expected[i]);
    cuhist_result_free (result);
  }
  cuhist_history_free (history);
  return same;
}

static void
test_records (void)
{
  static const uint32_t threads[] = { 1, 2, 7 };
  CuhistEngine *engines[G_N_ELEMENTS (threads)];
  for (size_t i = 0; i < G_N_ELEMENTS (threads); i++)
    engines[i] = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = threads[i] }, NULL);

  for (uint32_t seed = 0; seed < test_rounds (700); seed++) {
    Trial trial = { 0 };
    CuhistResult *expected[N_FRAMES];
    draw_trial (seed, &trial);
    for (uint32_t i = 0; i < N_FRAMES; i++)
      expected[i] = expected_result (&trial, i);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS (threads); i++) {
      cuhist_plain_c_only = i % 2;
      if (!engine_agrees (engines[i / 2], &trial, expected))
        g_error (
            "seed %u differs on %u threads%s", seed, threads[i / 2], i % 2 ? " in plain C" : "");
    }
    for (uint32_t i = 0; i < N_FRAMES; i++) {
      cuhist_result_free (expected[i]);
      picture_free (trial.pictures[i]);
    }
    cuhist_plan_unref (trial.plan);
  }
  for (size_t i = 0; i < G_N_ELEMENTS (threads); i++)
    cuhist_engine_free (engines[i]);
}

static CuhistResult *
count_once (CuhistEngine *engine, const CuhistRequest *request, bool plain_c_only)
{
  CuhistError error;
  cuhist_plain_c_only = plain_c_only;
  assert_succeeds (cuhist_send (engine, request, &error), error);
  return cuhist_receive (engine, NULL);
}

static void
assert_paths_agree (CuhistEngine *engine, const CuhistRequest *request, uint32_t seed)
{
  CuhistResult *expected = count_once (engine, request, true),
               *actual = count_once (engine, request, false);
  if (!same_records (actual, expected))
    g_error ("seed %u differs", seed);
  cuhist_result_free (expected);
  cuhist_result_free (actual);
}

/* The formulas in plain C are the reference for their AVX2 form. */
static void
test_matrices (void)
{
  CuhistEngine *engine = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 2 }, NULL);
  for (uint32_t seed = 0; seed < test_rounds (400); seed++) {
    GRand *rand = g_rand_new_with_seed (seed);
    const CuhistFormat format = draw_format (rand, true);
    const uint32_t width = draw (rand, 1, one_in (rand, 4) ? 900 : 100),
                   height = draw (rand, 1, 40);
    Trial trial = { { (seed % 2 ? picture_new : picture_new_smooth) (
        rand, &format, width, height) } };
    for (CuhistSource source = CUHIST_SOURCE_RED; source <= CUHIST_SOURCE_MAX_RGB; source++) {
      const bool needs_rgb = source >= CUHIST_SOURCE_LUMA && source <= CUHIST_SOURCE_CR;
      if (!needs_rgb || format.model == CUHIST_MODEL_RGB)
        trial.channels[trial.n_channels++].source = source;
    }
    trial.channels[trial.n_channels++].source = CUHIST_SOURCE_HLG_LIGHT;
    trial.plan = new_plan (&format, trial.channels, trial.n_channels);
    draw_family (rand, &trial);
    CuhistInput input = { sizeof input, trial.pictures[0]->frame, trial.regions, trial.n_regions };
    input.frame.interlaced = one_in (rand, 4);
    CuhistRequest request = { sizeof request, trial.plan, &input, 1, .step_y = draw (rand, 0, 2) };
    assert_paths_agree (engine, &request, seed);
    cuhist_plan_unref (trial.plan);
    picture_free (trial.pictures[0]);
    g_rand_free (rand);
  }
  cuhist_engine_free (engine);
}

static void
test_unclipped (void)
{
  CuhistEngine *engine = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 2 }, NULL);
  for (uint32_t seed = 0; seed < test_rounds (100); seed++) {
    GRand *rand = g_rand_new_with_seed (seed);
    CuhistFormat format = seed % 4 ? draw_camera_format (rand) : draw_video_format (rand, 0);
    format.highest_unclipped = draw (rand, 0, 1u << format.components[0].depth);
    const uint32_t width = draw (rand, 1, one_in (rand, 4) ? 900 : 100),
                   height = draw (rand, 1, 40);
    Trial trial = { { video_picture_new (rand, &format, width, height, 0) } };
    CuhistChannel channels[2 * CUHIST_MAX_COMPONENTS];
    for (uint32_t i = 0; i < 2 * format.n_components; i++)
      channels[i] =
          (CuhistChannel){ .source = i % 2 ? CUHIST_SOURCE_UNCLIPPED : CUHIST_SOURCE_STORED,
            .component = i / 2 };
    trial.plan = new_plan (&format, channels, 2 * format.n_components);
    draw_family (rand, &trial);
    const CuhistInput input = { sizeof input, trial.pictures[0]->frame, trial.regions,
      trial.n_regions };
    assert_paths_agree (
        engine, &(CuhistRequest){ sizeof (CuhistRequest), trial.plan, &input, 1 }, seed);
    cuhist_plan_unref (trial.plan);
    picture_free (trial.pictures[0]);
    g_rand_free (rand);
  }
  cuhist_engine_free (engine);
}

/* The most samples that a frame has overflow the 64 bits in which ranks are usually found. */
static void
test_ranks_of_largest_frame (void)
{
  const size_t size = (size_t) CUHIST_MAX_SIZE * CUHIST_MAX_SIZE;
  g_autofree uint8_t *bytes = g_malloc0 (size);
  memset (bytes, 9, size / 64);
  CuhistPlan *plain =
      new_plan (&(CuhistFormat){ { { .word_bytes = 1 } }, 1 }, &(CuhistChannel){ 0 }, 1);
  const CuhistQuestion questions[] = { { sizeof (CuhistQuestion), .percent = 98.4375 },
    { sizeof (CuhistQuestion), .percent = 98.437500001 } };
  CuhistPlan *plan = cuhist_plan_with_questions (plain, questions, 2, NULL);
  CuhistEngine *engine = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL);
  const CuhistInput input = { sizeof input,
    { { { bytes, CUHIST_MAX_SIZE, size } }, CUHIST_MAX_SIZE, CUHIST_MAX_SIZE } };
  CuhistResult *result =
      count_once (engine, &(CuhistRequest){ sizeof (CuhistRequest), plan, &input, 1 }, false);
  g_assert_cmpfloat (cuhist_result_answer (result, 0, 0), ==, 0);
  g_assert_cmpfloat (cuhist_result_answer (result, 0, 1), ==, 9);
  cuhist_result_free (result);
  cuhist_engine_free (engine);
  cuhist_plan_unref (plan);
  cuhist_plan_unref (plain);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cpu/paths/records", test_records);
  g_test_add_func ("/cpu/paths/matrices", test_matrices);
  g_test_add_func ("/cpu/paths/unclipped", test_unclipped);
  g_test_add_func ("/cpu/paths/ranks-of-largest-frame", test_ranks_of_largest_frame);
  return g_test_run ();
}
