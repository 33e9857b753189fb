/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which pixels a shape has, and what is refused. test_requests counts regions that have shapes. */

#include <math.h>

#include "figure.h"
#include "request/shape.h"
#include "targets.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CuhistShape, cuhist_shape_free)

static CuhistShape *
polygon_shape (uint32_t size, const double *polygon, uint32_t n_corners)
{
  CuhistError error;
  CuhistShape *shape = cuhist_shape_new (
      &(CuhistShapeParams){ sizeof (CuhistShapeParams), { 0, 0, size, size }, polygon, n_corners },
      &error);
  assert_succeeds (shape, error);
  return shape;
}

static void
test_pixels_and_bounds (void)
{
  for (uint32_t seed = 0; seed < test_rounds (400); seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    const int width = (int) draw (rand, 0, 130), height = (int) draw (rand, 0, 30);
    const CuhistShape *shape = figure_new (rand, width, height);
    int left = INT_MAX, right = 0, top = INT_MAX, bottom = 0;
    for (int y = -1; y < 2 * height; y++) {
      for (int x = -1; x < 2 * width + 40; x++) {
        const bool inside = figure_has (shape, x, y);
        if (cuhist_shape_contains (shape, x, y) != inside)
          g_error ("seed %u: pixel %d,%d should be %s", seed, x, y, inside ? "inside" : "outside");
        if (!inside)
          continue;
        left = MIN (left, x);
        right = MAX (right, x + 1);
        top = MIN (top, y);
        bottom = y + 1;
      }
    }
    const CuhistRect found = cuhist_shape_bounds (shape),
                     wanted = bottom ? (CuhistRect){ left, top, right - left, bottom - top }
                                     : (CuhistRect){ 0 };
    g_assert_cmpmem (&found, sizeof found, &wanted, sizeof wanted);
    figures_free ();
  }
}

/* A square is cut into four triangles at a point, which need not be any short binary fraction. */
static void
test_neighbours_share_no_pixel (void)
{
  enum {
    SIZE = 50
  };
  static const double corners[][2] = { { 0, 0 }, { SIZE, 0 }, { SIZE, SIZE }, { 0, SIZE } };
  for (uint32_t seed = 0; seed < test_rounds (100); seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    const double x = draw (rand, 1, 10 * SIZE - 1) / 10.0,
                 y = seed % 2 ? x : draw (rand, 1, 3 * SIZE - 1) / 3.0;
    uint8_t owners[SIZE * SIZE] = { 0 };
    for (int i = 0; i < 4; i++) {
      const double *a = corners[i], *b = corners[(i + 1) % 4];
      g_autoptr (CuhistShape) shape =
          polygon_shape (SIZE, (double[]){ a[0], a[1], b[0], b[1], x, y }, 3);
      for (int k = 0; k < SIZE * SIZE; k++)
        owners[k] += cuhist_shape_contains (shape, k % SIZE, k / SIZE);
    }
    for (int k = 0; k < SIZE * SIZE; k++)
      g_assert_cmpuint (owners[k], ==, 1);
  }
}

static void
test_farthest_corners (void)
{
  const double far = CUHIST_MAX_COORDINATE;
  g_autoptr (CuhistShape) shape =
      polygon_shape (CUHIST_MAX_SIZE, (double[]){ -far, -far, far, far, far, -far }, 3);
  for (int i = 1; i < CUHIST_MAX_SIZE; i++) {
    g_assert_true (cuhist_shape_contains (shape, i, i));
    g_assert_false (cuhist_shape_contains (shape, i - 1, i));
  }
}

static void
test_refusals (void)
{
  static const double zeros[2 * CUHIST_MAX_CORNERS + 2], nan[6] = { [3] = NAN },
                                                         far[6] = { [4] = -2e6 };
  static const uint8_t byte = 1;
  static const struct {
    CuhistShapeParams params;
    const char *cause;
  } cases[] = {
    { { .area = { -1, 0, 4, 4 } }, "area" },
    { { .area = { 0, 1, 4, CUHIST_MAX_SIZE } }, "area" },
    { { .area = { 1, 0, UINT32_MAX, 1 } }, "area" },
    { { .polygon = zeros, .n_corners = 2 }, "2 corners" },
    { { .polygon = zeros, .n_corners = CUHIST_MAX_CORNERS + 1 }, "3 to 4096" },
    { { .n_corners = 3 }, "0 corners" },
    { { .polygon = nan, .n_corners = 3 }, "corner 1 has y=" },
    { { .polygon = far, .n_corners = 3 }, "corner 2 has x=-2e+06" },
    { { .mask = &byte, .mask_width = 1 }, "mask of 1x0" },
    { { .mask = &byte, .mask_width = CUHIST_MAX_SIZE + 1, .mask_height = 1 }, "1 to 16384" },
    { { .mask = &byte, .mask_width = 2, .mask_height = 1, .mask_stride = 1 }, "mask_stride" },
    { { .mask_width = 1, .mask_height = 1 }, "no array" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    CuhistShapeParams params = cases[i].params;
    CuhistError error = { 0 };
    params.size = sizeof params;
    g_assert_null (cuhist_shape_new (&params, &error));
    g_assert_cmpint (error.status, ==, CUHIST_ERROR_INVALID);
    if (!strstr (error.message, cases[i].cause))
      g_error ("\"%s\" does not say \"%s\"", error.message, cases[i].cause);
  }
}

#define FRAME_SIZE 64

static CuhistPlan *
plan_for_bytes (void)
{
  return new_plan (&(CuhistFormat){ { { .word_bytes = 1 } }, 1 }, &(CuhistChannel){ 0 }, 1);
}

static void
send_regions (
    CuhistEngine *engine, const Target *target, CuhistPlan *plan, const CuhistRegion regions[2])
{
  static const uint8_t pixels[FRAME_SIZE * FRAME_SIZE];
  const CuhistInput input = { sizeof input,
    { { { pixels, FRAME_SIZE, sizeof pixels } }, FRAME_SIZE, FRAME_SIZE }, regions, 2 };
  const CuhistRequest request = { sizeof request, plan, &input, 1, .algorithm = target->algorithm };
  CuhistError error;
  assert_succeeds (cuhist_send (engine, &request, &error), error);
}

static void
receive_samples (CuhistEngine *engine, uint64_t first, uint64_t second)
{
  CuhistError error;
  CuhistResult *result = cuhist_receive (engine, &error);
  assert_succeeds (result, error);
  g_assert_cmpuint (cuhist_result_samples (result, 0, 0), ==, first);
  g_assert_cmpuint (cuhist_result_samples (result, 1, 0), ==, second);
  cuhist_result_free (result);
}

static const CuhistRect all = { 0, 0, FRAME_SIZE, FRAME_SIZE };
static const double nine_by_seven[] = { 0, 0, 9, 0, 9, 7, 0, 7 };

/* As a segmentation gives them: each frame's shape is new, and often has the last one's address. */
static void
test_a_new_shape_each_frame (CuhistEngine *engine, const Target *target)
{
  CuhistPlan *plan = plan_for_bytes ();
  g_autoptr (CuhistShape) kept = polygon_shape (FRAME_SIZE, nine_by_seven, 4);
  for (uint32_t frame = 0; frame < 300; frame++) {
    const uint32_t side = 1 + frame % FRAME_SIZE;
    CuhistShape *shape = polygon_shape (FRAME_SIZE, (double[]){ 0, 0, side, 0, 0, side }, 3);
    send_regions (engine, target, plan,
        (CuhistRegion[]){ { sizeof (CuhistRegion), all, .shape = shape },
            { sizeof (CuhistRegion), all, .shape = kept } });
    cuhist_shape_free (shape);
    receive_samples (engine, side * (side - 1) / 2, 63);
  }
  cuhist_plan_unref (plan);
}

/* The shape is spoiled behind the engine's back, and a box beside it moves. */
static void
test_a_shape_is_uploaded_once (CuhistEngine *engine, const Target *target)
{
  CuhistPlan *plan = plan_for_bytes ();
  g_autoptr (CuhistShape) shape = polygon_shape (FRAME_SIZE, nine_by_seven, 4);
  for (int32_t frame = 0; frame < 5; frame++) {
    send_regions (engine, target, plan,
        (CuhistRegion[]){ { sizeof (CuhistRegion), all, .shape = shape },
            { sizeof (CuhistRegion), { frame, 0, 2, 3 } } });
    receive_samples (engine, 63, 6);
    *shape_word (shape, 0, 0) = 0;
  }
  cuhist_plan_unref (plan);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/shapes/pixels-and-bounds", test_pixels_and_bounds);
  g_test_add_func ("/shapes/neighbours-share-no-pixel", test_neighbours_share_no_pixel);
  g_test_add_func ("/shapes/farthest-corners", test_farthest_corners);
  g_test_add_func ("/shapes/refusals", test_refusals);
  add_for_each_target ("a-new-shape-each-frame", test_a_new_shape_each_frame);
  add_for_cuda_targets ("a-shape-is-uploaded-once", test_a_shape_is_uploaded_once);
  return g_test_run ();
}
