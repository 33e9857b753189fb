/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Joint channels, against the samples themselves; and HSV on every colour. */

#include "cpu/simd.h"
#include "figure.h"
#include "reference.h"
#include "selection.h"
#include "targets.h"
#include "video.h"

#define MOST_REGIONS 12

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CuhistPlan, cuhist_plan_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CuhistResult, cuhist_result_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CuhistEngine, cuhist_engine_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Survey, survey_free)

static CuhistResult *
run (CuhistEngine *engine, const CuhistRequest *request)
{
  CuhistError error;
  assert_succeeds (cuhist_send (engine, request, &error), error);
  CuhistResult *result = cuhist_receive (engine, &error);
  assert_succeeds (result, error);
  return result;
}

static uint64_t *
counts_of (const CuhistResult *result, const CuhistPlan *plan, uint32_t region, uint32_t channel)
{
  const uint32_t n = cuhist_plan_channel (plan, channel)->bins + CUHIST_N_OUTLIERS;
  uint64_t *counts = g_new (uint64_t, n);
  g_assert_true (cuhist_result_counts (result, region, channel, 0, n, counts));
  return counts;
}

/* Random cases */

typedef struct {
  Survey *survey; /* its channels are those that the axes are drawn from */
  CuhistChannel axes[CUHIST_MAX_AXES];
  uint32_t n_axes, cells;
  CuhistRegion regions[MOST_REGIONS];
  CuhistInput input;
  CuhistRequest request;
} Case;

static void
draw_survey (GRand *rand, Case *c)
{
  const uint32_t kind = draw (rand, 0, 3),
                 mixture = SOURCE (STORED) | SOURCE (RED) | SOURCE (LUMA) | SOURCE (HUE) |
      SOURCE (HSV_S) | SOURCE (DIFFERENCE),
                 families[] = { HSV_SOURCES, HSV_SOURCES, RGB_SOURCES, SOURCE (STORED), mixture };
  CuhistFormat format = kind == 0 ? draw_format (rand, true)
      : kind == 1                 ? draw_camera_format (rand)
                                  : draw_video_format (rand, 0);
  format.kr = 0.2126;
  format.kb = 0.0722;
  const uint32_t sources = families[draw (rand, 0, G_N_ELEMENTS (families) - 1)];
  c->survey = survey_new (rand, &format, format.components[0].mosaic ? SOURCE (STORED) : sources);
}

/* Often all have even bins over all their codes, as they do in use. */
static void
draw_axes (GRand *rand, Case *c)
{
  const bool even = g_rand_boolean (rand);
  uint32_t index = draw (rand, 0, 15);
  c->n_axes = draw (rand, 2, 3);
  c->cells = 1;
  for (uint32_t i = 0; i < c->n_axes; i++) {
    index = (index + (one_in (rand, 4) ? 2 : 1)) % c->survey->n_channels;
    CuhistChannel *axis = &c->axes[i];
    *axis = c->survey->channels[index];
    if (even)
      *axis = (CuhistChannel){ NULL, axis->source, axis->component, 0, 0,
        survey_codes (c->survey, index) };
    if (!axis->edges)
      axis->bins = draw (rand, 1, c->n_axes == 2 && one_in (rand, 6) ? 256 : 40);
    c->cells *= axis->bins;
  }
}

static void
draw_request (GRand *rand, Case *c, const CuhistFrame *frame)
{
  const uint32_t width = (uint32_t) frame->width, height = frame->height;
  c->input = (CuhistInput){ sizeof c->input, *frame, c->regions,
    one_in (rand, 5) ? MOST_REGIONS : 2, one_in (rand, 6) ? CUHIST_FIELD_BOTTOM : 0 };
  for (uint32_t i = 0; i < c->input.n_regions; i++) {
    c->regions[i] = (CuhistRegion){ sizeof (CuhistRegion), { 0, 0, width, height } };
    c->regions[i].rect.x = i ? (int32_t) draw (rand, 0, width / 2) : 0;
    c->regions[i].rect.y = i ? (int32_t) draw (rand, 0, height / 2) : 0;
    c->regions[i].shape = one_in (rand, 3) ? figure_new (rand, width, height) : NULL;
  }
  const CuhistChannel joint = {
    .source = CUHIST_SOURCE_JOINT, .axes = c->axes, .n_axes = c->n_axes
  };
  c->request =
      (CuhistRequest){ sizeof c->request, new_plan (&c->survey->format, &joint, 1), &c->input, 1 };
  c->request.step_x = one_in (rand, 8) ? 3 : 1;
  c->request.step_y = one_in (rand, 8) ? 2 : 1;
}

/* Runs on @previous, and then on @frame. */
static CuhistResult *
run_case (CuhistEngine *engine, Case *c, const CuhistFrame *previous, const CuhistFrame *frame)
{
  c->input.history = cuhist_history_new (engine, NULL);
  c->input.frame = *previous;
  cuhist_result_free (run (engine, &c->request));
  c->input.frame = *frame;
  CuhistResult *result = run (engine, &c->request);
  cuhist_history_free (c->input.history);
  return result;
}

/* Samples that a conversion may round into either of two cells are only counted. */
static void
check_region (const Case *c, const Selection *selection, const uint64_t *found, uint32_t seed)
{
  g_autofree uint64_t *sure = g_new0 (uint64_t, c->cells + CUHIST_N_OUTLIERS);
  uint64_t doubtful = count_cells (c->survey, c->axes, c->n_axes, selection, sure);
  for (uint32_t i = 0; i < c->cells + CUHIST_N_OUTLIERS; i++) {
    if (found[i] < sure[i] || found[i] - sure[i] > doubtful)
      g_error ("seed %u: cell %u has %d samples, and %d are sure", seed, i, (int) found[i],
          (int) sure[i]);
    doubtful -= found[i] - sure[i];
  }
  g_assert_cmpuint (doubtful, ==, 0);
}

static void
check_case (CuhistEngine *engine, const Target *target, uint32_t seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  Case c = { 0 };
  draw_survey (rand, &c);
  draw_axes (rand, &c);
  const uint32_t width = draw (rand, 1, one_in (rand, 8) ? 500 : 90), height = draw (rand, 1, 26);
  g_autoptr (Survey) survey = c.survey;
  g_autoptr (Picture) previous = video_picture_new (rand, &survey->format, width, height, 0),
                      picture = one_in (rand, 4)
      ? picture_new (rand, &survey->format, width, height)
      : video_picture_new (rand, &survey->format, width, height, 0);
  previous->frame.interlaced = picture->frame.interlaced = one_in (rand, 5);
  draw_request (rand, &c, &picture->frame);
  g_autoptr (CuhistPlan) plan = c.request.plan;
  g_assert_cmpuint (cuhist_plan_channel (plan, 0)->bins, ==, c.cells);

  g_autoptr (CuhistEngine) twin = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL);
  cuhist_plain_c_only = true;
  g_autoptr (CuhistResult) plain = run_case (twin, &c, &previous->frame, &picture->frame);
  cuhist_plain_c_only = false;
  if (target->backend == CUHIST_BACKEND_CUDA && !one_in (rand, 4))
    picture_move_to_device (picture);
  c.request.algorithm = target->algorithm;
  g_autoptr (CuhistResult) result = run_case (engine, &c, &previous->frame, &picture->frame);

  for (uint32_t i = 0; i < c.input.n_regions; i++) {
    const Selection selection = { picture, previous, c.regions[i].rect, c.input.field,
      c.request.step_x, c.request.step_y, c.regions[i].shape };
    g_autofree uint64_t *found = counts_of (result, plan, i, 0),
                        *twins = counts_of (plain, plan, i, 0);
    check_region (&c, &selection, found, seed);
    assert_same_counts (found, twins, c.cells + CUHIST_N_OUTLIERS);
  }
  figures_free ();
}

static void
test_random_joints (CuhistEngine *engine, const Target *target)
{
  for (uint32_t round = 0; round < test_rounds (120); round++)
    check_case (engine, target, g_str_hash (target->name) % 1000 * 1000 + round);
}

/* Examples */

/* The oracle above has neither, so each is added up into the plain channel's counts. */
static void
test_detail_and_gamut_as_axes (CuhistEngine *engine, const Target *target)
{
  enum {
    BINS = 16
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  const CuhistFormat format = draw_video_format (rand, 8);
  g_autoptr (Picture) picture = picture_new (rand, &format, 70, 30);
  const CuhistChannel axes[] = { { .source = CUHIST_SOURCE_DETAIL, .bins = BINS },
    { .source = CUHIST_SOURCE_GAMUT } };
  const CuhistChannel joint = { .source = CUHIST_SOURCE_JOINT, .axes = axes, .n_axes = 2 };
  g_autoptr (CuhistPlan) apart = new_plan (&format, axes, 2),
                         joined = new_plan (&format, &joint, 1);
  g_autofree uint64_t *wanted =
                          run_for_counts (engine, target, (CuhistJob){ apart, picture->frame }),
                      *cells =
                          run_for_counts (engine, target, (CuhistJob){ joined, picture->frame });
  uint64_t sums[BINS + 2 + 2 * CUHIST_N_OUTLIERS] = { 0 };
  for (int i = 0; i < 2 * BINS; i++) {
    sums[i / 2] += cells[i];
    sums[BINS + CUHIST_N_OUTLIERS + i % 2] += cells[i];
  }
  assert_same_counts (sums, wanted, G_N_ELEMENTS (sums));
}

/* A frame has every green and blue with one red, and a cell for each hue and saturation. */
static void
test_hsv_of_every_color (CuhistEngine *engine, const Target *target)
{
  enum {
    CELLS = 180 * 256,
    PIXELS = 256 * 256
  };
  const CuhistFormat rgb = { { { 3, .word_bytes = 1 }, { 3, .word_bytes = 1, .offset = { 1 } },
                                 { 3, .word_bytes = 1, .offset = { 2 } } },
    3, CUHIST_MODEL_RGB };
  const CuhistChannel axes[] = { { .source = CUHIST_SOURCE_HSV_H },
    { .source = CUHIST_SOURCE_HSV_S } };
  const CuhistChannel joint = { .source = CUHIST_SOURCE_JOINT, .axes = axes, .n_axes = 2 };
  g_autoptr (CuhistPlan) plan = new_plan (&rgb, &joint, 1);
  g_autofree uint8_t *pixels = g_new (uint8_t, 3 * PIXELS);
  const CuhistFrame frame = { { { pixels, (size_t) 3 * 256, (size_t) 3 * PIXELS } }, 256, 256 };
  for (uint32_t round = 0; round < MIN (test_rounds (256), 256); round++) {
    g_autofree uint64_t *wanted = g_new0 (uint64_t, CELLS);
    for (size_t i = 0; i < PIXELS; i++) {
      const uint32_t color[3] = { round * 101 % 256, i / 256, i % 256 };
      uint32_t hsv[3];
      reference_hsv (color, hsv);
      wanted[256 * hsv[0] + hsv[1]]++;
      for (size_t k = 0; k < 3; k++)
        pixels[3 * i + k] = (uint8_t) color[k];
    }
    g_autofree uint64_t *found = run_for_counts (engine, target, (CuhistJob){ plan, frame });
    assert_same_counts (found, wanted, CELLS);
  }
}

static void
assert_refused (const CuhistFormat *format, CuhistChannel joint, const char *cause)
{
  CuhistError error = { 0 };
  joint.source = CUHIST_SOURCE_JOINT;
  g_assert_null (cuhist_plan_new (format, &joint, 1, &error));
  g_assert_cmpint (error.status, ==, CUHIST_ERROR_INVALID);
  if (!strstr (error.message, cause))
    g_error ("\"%s\" does not say \"%s\"", error.message, cause);
}

static void
test_refusals (void)
{
  const CuhistFormat format = { { { .word_bytes = 1 }, { .plane = 1, .word_bytes = 1, .log2_x = 1 },
                                    { .plane = 2, .type = CUHIST_TYPE_FLOAT, .word_bytes = 4 } },
    3 };
  CuhistChannel axes[4] = { 0 };
  const CuhistChannel pair = { "pair", .axes = axes, .n_axes = 2 };
  assert_refused (&format, (CuhistChannel){ .n_axes = 2 }, "two or three");
  assert_refused (&format, (CuhistChannel){ .axes = axes, .n_axes = 1 }, "two or three");
  assert_refused (&format, (CuhistChannel){ .axes = axes, .n_axes = 4 }, "two or three");
  assert_refused (&format, (CuhistChannel){ .bins = 4, .axes = axes, .n_axes = 2 }, "no bins");
  assert_refused (&format, (CuhistChannel){ .axes = axes, .n_axes = 3 }, "16777216 cells");
  axes[1] = (CuhistChannel){ .bins = 257 };
  assert_refused (&format, pair, "channel pair: its axes' bins make 65792 cells");
  axes[1] = (CuhistChannel){ .component = 1 };
  assert_refused (&format, pair, "different pixels");
  axes[1] = (CuhistChannel){ .component = 2, .bins = 4, .upper = 1 };
  assert_refused (&format, pair, "integers");
  axes[1] = (CuhistChannel){ "h", CUHIST_SOURCE_HSV_H };
  assert_refused (&format, pair, "channel h: the format is neither YUV nor RGB");
  axes[1] = (CuhistChannel){ .source = CUHIST_SOURCE_JOINT, .axes = axes, .n_axes = 2 };
  assert_refused (&format, pair, "has a name");
}

static void
test_axes_outlast_their_first_plan (void)
{
  const CuhistChannel axes[] = { { .bins = 2, .lower = 10, .upper = 30 }, { .bins = 4 } };
  const CuhistChannel channels[] = { { 0 },
    { .source = CUHIST_SOURCE_JOINT, .axes = axes, .n_axes = 2 } };
  CuhistPlan *first = new_plan (&(CuhistFormat){ { { .word_bytes = 1 } }, 1 }, channels, 2);
  g_autoptr (CuhistPlan) plan = cuhist_plan_with_questions (first, NULL, 0, NULL);
  cuhist_plan_unref (first);
  g_assert_cmpfloat (cuhist_plan_axis (plan, 1, 0)->edges[1], ==, 20);
  g_assert_cmpuint (cuhist_plan_axis (plan, 1, 1)->bins, ==, 4);
  g_assert_null (cuhist_plan_axis (plan, 1, 2));
  g_assert_null (cuhist_plan_axis (plan, 0, 0));
  g_assert_null (cuhist_plan_axis (plan, 2, 0));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("random-joints", test_random_joints);
  add_for_each_target ("detail-and-gamut-as-axes", test_detail_and_gamut_as_axes);
  add_for_each_target ("hsv-of-every-color", test_hsv_of_every_color);
  g_test_add_func ("/joints/refusals", test_refusals);
  g_test_add_func ("/joints/axes-outlast-their-first-plan", test_axes_outlast_their_first_plan);
  return g_test_run ();
}
