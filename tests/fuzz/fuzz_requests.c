/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Questions, batches, regions and shapes of any kind. Each is refused with a reason, or its answers
 * agree with one another. */

#include <float.h>
#include <math.h>

#include "input.h"

#define N_CHANNELS 4
#define MOST_ITEMS 4
#define MOST_CORNERS 5
#define PLANE_BYTES 2048

static const guint8 *plane;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  guint8 *bytes = g_malloc (PLANE_BYTES);
  for (guint i = 0; i < PLANE_BYTES; i++)
    bytes[i] = (guint8) (i * i / 7);
  plane = bytes;
  return 0;
}

static double
take_double (Input *input)
{
  static const double edges[] = { NAN, INFINITY, -INFINITY, DBL_MAX, -DBL_MAX, DBL_TRUE_MIN, -0.0,
    100, 0x1p63 };
  return take_byte (input) % 4 == 3 ? TAKE_ONE_OF (input, edges) : take_int (input) / 2.0;
}

/* Mostly below @n, which is what is valid. */
static guint
take_choice (Input *input, guint n)
{
  const guint byte = take_byte (input);
  return byte < 250 ? byte % n : (guint) take_int (input);
}

static void
assert_has_reason (const CuhistError *error)
{
  g_assert_cmpint (error->status, ==, CUHIST_ERROR_INVALID);
  g_assert_cmpstr (error->message, !=, "");
}

static void
check_answer (const CuhistResult *result, guint region, const CuhistQuestion *question, guint index)
{
  const double answer = cuhist_result_answer (result, region, index),
               min = cuhist_result_statistic (
                   result, region, question->channel, CUHIST_STATISTIC_MIN),
               max = cuhist_result_statistic (
                   result, region, question->channel, CUHIST_STATISTIC_MAX);
  if (isnan (min)) {
    g_assert_true (isnan (answer));
  } else if (question->kind == CUHIST_QUESTION_PERCENTILE) {
    g_assert_true (answer >= min && answer <= max);
  } else if (question->kind == CUHIST_QUESTION_SHARE) {
    g_assert_true (answer >= 0 && answer <= 1);
    g_assert_cmpint (answer == 1, ==, question->lowest <= min && question->highest >= max);
  } else {
    g_assert_true (
        fabs (answer) <= fmax (fabs (question->weights[0]), fabs (question->weights[1])));
  }
}

/* Each cell's mean is among the channel's codes, and no swatch has spare bits set, unless it may be
 * outside a shape. */
static void
check_thumbnails (const CuhistPlan *plan, const CuhistResult *result, const CuhistInput *input)
{
  for (guint i = 0; input->regions && i < input->n_regions; i++) {
    const CuhistRegion *region = &input->regions[i];
    const guint32 *swatches = cuhist_result_swatches (result, i);
    for (guint k = 0; swatches && k < (guint) region->swatch_columns * region->swatch_rows; k++)
      g_assert_cmpuint (swatches[k], <, CUHIST_NO_SWATCH + (region->shape != NULL));
    const guint n = (guint) region->thumbnail_columns * region->thumbnail_rows;
    g_autofree float *means = g_new (float, n);
    if (!cuhist_result_thumbnail (result, i, means))
      continue;
    const float codes = (float) cuhist_plan_channel (plan, region->thumbnail_channel)->codes;
    for (guint cell = 0; cell < n; cell++)
      g_assert_true (
          isnan (means[cell]) ? region->shape != NULL : means[cell] >= 0 && means[cell] < codes);
  }
}

static void
check_result (const CuhistPlan *plan, const CuhistResult *result, const CuhistQuestion *questions,
    guint n_questions)
{
  for (guint region = 0; region < cuhist_result_n_regions (result); region++) {
    for (guint c = 0; c < N_CHANNELS; c++) {
      const guint n = cuhist_plan_channel (plan, c)->bins + CUHIST_N_OUTLIERS;
      g_autofree guint64 *counts = g_new (guint64, n);
      if (!cuhist_result_counts (result, region, c, 0, n, counts))
        continue;
      guint64 total = 0;
      for (guint i = 0; i < n; i++)
        total += counts[i];
      g_assert_cmpuint (total, ==, cuhist_result_samples (result, region, c));
    }
    for (guint i = 0; i < n_questions; i++)
      check_answer (result, region, &questions[i], i);
  }
}

static CuhistShape *
take_shape (Input *input)
{
  double polygon[2 * MOST_CORNERS];
  CuhistShapeParams params = { sizeof params };
  const guint which = take_byte (input);
  params.area.x = (int32_t) take_choice (input, 8);
  params.area.width = take_choice (input, 70);
  params.area.height = take_choice (input, 24) % 256;
  params.n_corners = which / 4 % (MOST_CORNERS + 1);
  params.polygon = params.n_corners ? polygon : NULL;
  for (guint i = 0; i < 2 * params.n_corners; i++)
    polygon[i] = take_double (input);
  params.invert = which & 1;
  if (which & 2) {
    params.mask = plane;
    params.mask_width = take_byte (input) % 40;
    params.mask_height = take_byte (input) % 40;
  }
  CuhistError error;
  CuhistShape *shape = cuhist_shape_new (&params, &error);
  if (!shape)
    assert_has_reason (&error);
  return shape;
}

static CuhistInput
take_frame (Input *input, CuhistRegion regions[MOST_ITEMS], CuhistHistory *history, CuhistSum *sum,
    const CuhistShape *shape)
{
  CuhistInput taken = { sizeof taken, { { { plane, .size = PLANE_BYTES } } } };
  taken.frame.width = take_choice (input, 32);
  taken.frame.height = take_choice (input, 24);
  taken.frame.planes[0].stride = 64 + take_choice (input, 20);
  taken.field = take_choice (input, 3);
  const guint which = take_byte (input);
  taken.history = which & 1 ? history : NULL;
  taken.sum = which & 2 ? sum : NULL;
  taken.regions = which & 4 ? regions : NULL;
  taken.n_regions = which / 8 % (MOST_ITEMS + 1);
  for (guint i = 0; taken.regions && i < taken.n_regions; i++) {
    regions[i] = (CuhistRegion){ sizeof *regions };
    regions[i].rect.x = take_int (input);
    regions[i].rect.y = take_int (input);
    regions[i].rect.width = take_int (input);
    regions[i].rect.height = take_int (input);
    regions[i].skipped_channels = take_choice (input, 8);
    regions[i].tallied_channels = take_choice (input, 8);
    regions[i].shape = take_byte (input) % 2 ? shape : NULL;
    if (take_byte (input) % 4 < 3)
      continue;
    regions[i].thumbnail_channel = take_choice (input, N_CHANNELS);
    regions[i].thumbnail_columns = (guint16) take_choice (input, 40);
    regions[i].thumbnail_rows = (guint16) take_choice (input, 40);
    regions[i].swatch_columns = (guint16) take_choice (input, 40);
    regions[i].swatch_rows = regions[i].swatch_columns ? (guint16) take_choice (input, 40) : 0;
  }
  return taken;
}

static void
send_requests (Input *input, CuhistPlan *plan, const CuhistQuestion *questions, guint n_questions)
{
  CuhistError error;
  CuhistEngine *engine = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, &error);
  CuhistHistory *history = cuhist_history_new (engine, &error);
  CuhistSum *sum = cuhist_sum_new (engine, plan, 2, 2, &error);
  CuhistShape *shape = take_shape (input);
  for (int n = 0; n < MOST_ITEMS && input->size > 0; n++) {
    CuhistRegion regions[MOST_ITEMS][MOST_ITEMS];
    CuhistInput inputs[MOST_ITEMS];
    CuhistRequest request = { sizeof request, plan, inputs, 1 + take_byte (input) % MOST_ITEMS };
    request.answers = take_choice (input, 8);
    request.step_x = take_choice (input, 3);
    request.step_y = take_choice (input, 3);
    for (guint i = 0; i < request.n_inputs; i++)
      inputs[i] = take_frame (input, regions[i], history, sum, shape);
    if (!cuhist_send (engine, &request, &error)) {
      assert_has_reason (&error);
      continue;
    }
    for (guint i = 0; i < request.n_inputs; i++) {
      CuhistResult *result = cuhist_receive (engine, &error);
      assert_succeeds (result, error);
      check_result (plan, result, questions, n_questions);
      check_thumbnails (plan, result, &inputs[i]);
      cuhist_result_free (result);
    }
  }
  CuhistResult *total = cuhist_sum_take (sum, plan, 0, &error);
  assert_succeeds (total, error);
  check_result (plan, total, questions, n_questions);
  cuhist_result_free (total);
  cuhist_shape_free (shape);
  cuhist_sum_free (sum);
  cuhist_history_free (history);
  cuhist_engine_free (engine);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static const CuhistFormat yuy2 = { { { 2, .word_bytes = 1 },
                                         { 4, .word_bytes = 1, .offset = { 1 }, .log2_x = 1 },
                                         { 4, .word_bytes = 1, .offset = { 3 }, .log2_x = 1 } },
    3, CUHIST_MODEL_YUV };
  static const CuhistChannel axes[] = { { .source = CUHIST_SOURCE_HSV_H, .bins = 6 },
    { .source = CUHIST_SOURCE_HSV_S, .bins = 3, .lower = 9, .upper = 200 } };
  static const CuhistChannel channels[N_CHANNELS] = { { .bins = 7, .lower = 9, .upper = 200 },
    { .source = CUHIST_SOURCE_DIFFERENCE }, { .source = CUHIST_SOURCE_HUE, .bins = 12 },
    { .source = CUHIST_SOURCE_JOINT, .axes = axes, .n_axes = 2 } };
  Input input = { data, size };
  CuhistQuestion questions[MOST_ITEMS];
  double weights[MOST_ITEMS][360];
  const guint n_questions = take_byte (&input) % (MOST_ITEMS + 1);
  for (guint i = 0; i < n_questions; i++) {
    CuhistQuestion *question = &questions[i];
    *question =
        (CuhistQuestion){ sizeof *question, take_choice (&input, 3), .weights = weights[i] };
    question->channel = take_choice (&input, N_CHANNELS);
    question->percent = question->lowest = take_double (&input);
    question->highest = take_double (&input);
    for (gsize code = 0; code < G_N_ELEMENTS (weights[i]); code++)
      weights[i][code] = code % 2 ? question->highest : question->lowest;
  }

  CuhistError error;
  CuhistPlan *plain = new_plan (&yuy2, channels, N_CHANNELS),
             *plan = cuhist_plan_with_questions (plain, questions, n_questions, &error);
  if (plan)
    send_requests (&input, plan, questions, n_questions);
  else
    assert_has_reason (&error);
  cuhist_plan_unref (plan);
  cuhist_plan_unref (plain);
  return 0;
}
