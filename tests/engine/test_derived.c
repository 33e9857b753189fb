/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Derived channels against their formulas, and every back end against the CPU. */

#include <math.h>

#include "device.h"
#include "reference.h"
#include "targets.h"

static CuhistFormat
draw_color_format (GRand *rand)
{
  static const double weights[][2] = { { 0.2126, 0.0722 }, { 0.299, 0.114 }, { 0.2627, 0.0593 } };
  CuhistFormat format = draw_format (rand, true);
  const double *chosen = weights[draw (rand, 0, 2)];
  format.kr = chosen[0];
  format.kb = chosen[1];
  return format;
}

static Picture *
draw_picture (
    GRand *rand, const CuhistFormat *format, uint32_t width, uint32_t height, const Target *target)
{
  Picture *picture = picture_new (rand, format, width, height);
  if (!one_in (rand, 4) && target->backend == CUHIST_BACKEND_CUDA)
    picture_move_to_device (picture);
  return picture;
}

/* A region of one pixel shows that pixel's value. */
static void
test_color_of_each_pixel (CuhistEngine *engine, const Target *target)
{
  enum {
    WIDTH = 7,
    HEIGHT = 6
  };
  static const CuhistChannel channels[] = { { .source = CUHIST_SOURCE_MAX_RGB },
    { .source = CUHIST_SOURCE_RED }, { .source = CUHIST_SOURCE_GREEN },
    { .source = CUHIST_SOURCE_BLUE }, { .source = CUHIST_SOURCE_LUMA },
    { .source = CUHIST_SOURCE_CB }, { .source = CUHIST_SOURCE_CR } };
  CuhistRect pixels[WIDTH * HEIGHT];
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    pixels[i] = (CuhistRect){ i % WIDTH, i / WIDTH, 1, 1 };

  for (uint32_t seed = 0; seed < test_rounds (40); seed++) {
    GRand *rand = g_rand_new_with_seed (seed);
    CuhistFormat format = draw_color_format (rand);
    Picture *picture = draw_picture (rand, &format, WIDTH, HEIGHT, target);
    picture->frame.interlaced = seed % 2;
    uint32_t n_channels = format.model == CUHIST_MODEL_RGB ? 7 : 4;
    CuhistPlan *plan = new_plan (&format, channels, n_channels);
    g_autofree uint64_t *tallies = run_for_tallies (
        engine, target, (CuhistJob){ plan, picture->frame, pixels, WIDTH * HEIGHT });

    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
      for (uint32_t c = 0; c < n_channels; c++) {
        CuhistStatistics found =
            cuhist_statistics (plan, c, tallies + i * cuhist_plan_n_tallies (plan));
        g_assert_cmpuint (found.samples, ==, 1);
        g_assert_cmpfloat_with_epsilon (
            found.min, reference_color (picture, channels[c].source, i % WIDTH, i / WIDTH), 0.51);
      }
    }
    cuhist_plan_unref (plan);
    picture_free (picture);
    g_rand_free (rand);
  }
}

static void
check_chroma (CuhistEngine *engine, const Target *target, uint32_t depth, uint32_t side)
{
  const CuhistFormat format = { .n_components = 3,
    .model = CUHIST_MODEL_YUV,
    .components = { { 6, .word_bytes = 2, .depth = depth },
        { 6, .word_bytes = 2, .depth = depth, .offset = { 2 } },
        { 6, .word_bytes = 2, .depth = depth, .offset = { 4 } } } };
  const CuhistChannel channels[] = { { .source = CUHIST_SOURCE_SATURATION },
    { .source = CUHIST_SOURCE_HUE }, { .source = CUHIST_SOURCE_UV } };
  CuhistPlan *plan = new_plan (&format, channels, 3);
  g_autofree uint16_t *pixels = g_new0 (uint16_t, (size_t) 3 * side * side);
  g_autofree uint64_t *expected = g_new0 (uint64_t, cuhist_plan_n_tallies (plan));
  for (size_t i = 0; i < (size_t) side * side; i++) {
    uint32_t u = pixels[3 * i + 1] = (uint16_t) (i % side * ((1u << depth) - 1) / (side - 1));
    uint32_t v = pixels[3 * i + 2] = (uint16_t) (i / side * ((1u << depth) - 1) / (side - 1));
    expected[reference_saturation (u, v, depth)]++;
    expected[cuhist_plan_channel (plan, 1)->tally_offset + reference_hue (u, v, depth)]++;
    expected[cuhist_plan_channel (plan, 2)->tally_offset + (size_t) (v >> (depth - 8)) * 256 +
        (u >> (depth - 8))]++;
  }
  CuhistFrame frame = { { { pixels, (size_t) 6 * side, (size_t) 6 * side * side } }, side, side };
  g_autofree uint64_t *tallies = run_for_tallies (engine, target, (CuhistJob){ plan, frame });
  assert_same_counts (tallies, expected, cuhist_plan_n_tallies (plan));
  cuhist_plan_unref (plan);
}

static void
test_saturation_and_hue (CuhistEngine *engine, const Target *target)
{
  check_chroma (engine, target, 8, 256);
  check_chroma (engine, target, 10, MIN (test_rounds (1024), 1024));
  check_chroma (engine, target, 16, test_rounds (300));
}

static void
test_difference (CuhistEngine *engine, const Target *target)
{
  for (uint32_t seed = 0; seed < test_rounds (40); seed++) {
    GRand *rand = g_rand_new_with_seed (seed);
    CuhistFormat format = draw_color_format (rand);
    format.model = CUHIST_MODEL_YUV;
    const uint32_t width = draw (rand, 1, 400), height = draw (rand, 1, 30),
                   codes = 1u << format.components[0].depth;
    CuhistPlan *plan =
        new_plan (&format, &(CuhistChannel){ .source = CUHIST_SOURCE_DIFFERENCE }, 1);
    Picture *last = NULL;

    /* The first and third frames follow a reset, and the fifth has another size. */
    for (int frame = 0; frame < 5; frame++) {
      Picture *picture = draw_picture (rand, &format, width, height + (frame == 4), target);
      g_autofree uint64_t *expected = g_new0 (uint64_t, codes);
      for (uint32_t i = 0; frame % 2 && i < width * height; i++)
        expected[(size_t) fabs (picture->samples[0].values[i] - last->samples[0].values[i])]++;
      if (last)
        picture_free (last);
      last = picture;
      if (frame == 0 || frame == 2)
        cuhist_engine_reset (engine);
      g_autofree uint64_t *tallies =
          run_for_tallies (engine, target, (CuhistJob){ plan, picture->frame });
      assert_same_counts (tallies, expected, codes);
    }
    picture_free (last);
    cuhist_plan_unref (plan);
    g_rand_free (rand);
  }
}

static void
test_difference_of_rgb (CuhistEngine *engine, const Target *target)
{
  const CuhistFormat format = { { { 3, .word_bytes = 1 }, { 3, .word_bytes = 1, .offset = { 1 } },
                                    { 3, .word_bytes = 1, .offset = { 2 } } },
    3, CUHIST_MODEL_RGB };
  CuhistPlan *plan = new_plan (&format, &(CuhistChannel){ .source = CUHIST_SOURCE_DIFFERENCE }, 1);
  const uint8_t grey[] = { 100, 100, 100, 100, 100, 100 },
                red_and_green[] = { 255, 0, 0, 0, 255, 0 };
  g_free (run_for_tallies (engine, target, (CuhistJob){ plan, { { { grey, 0, 6 } }, 2, 1 } }));
  g_autofree uint64_t *tallies =
      run_for_tallies (engine, target, (CuhistJob){ plan, { { { red_and_green, 0, 6 } }, 2, 1 } });
  const uint64_t expected[256] = { [100 - 54] = 1, [182 - 100] = 1 };
  assert_same_counts (tallies, expected, 256);
  cuhist_plan_unref (plan);
}

static CuhistFormat
interleaved_rgb (uint8_t bytes, uint8_t depth)
{
  CuhistFormat format = { .n_components = 3, CUHIST_MODEL_RGB };
  for (int i = 0; i < 3; i++)
    format.components[i] = (CuhistComponent){ 3 * bytes, .word_bytes = bytes, .depth = depth,
      .offset = { i * bytes } };
  return format;
}

static void
test_clipped_pixels_are_left_out (CuhistEngine *engine, const Target *target)
{
  const CuhistFormat format = interleaved_rgb (1, 8);
  const uint8_t pixels[] = { 40, 80, 50, 200, 255, 250, 0, 9, 9 };
  for (uint32_t color = 0; color < 3; color++) {
    CuhistPlan *plan = new_plan (
        &format, &(CuhistChannel){ .source = CUHIST_SOURCE_UNCLIPPED, .component = color }, 1);
    g_autofree uint64_t *tallies = run_for_tallies (
        engine, target, (CuhistJob){ plan, { { { pixels, 0, sizeof pixels } }, 3, 1 } });
    uint64_t expected[256] = { 0 };
    expected[pixels[color]] = 1;
    assert_same_counts (tallies, expected, 256);
    cuhist_plan_unref (plan);
  }
}

static void
test_hlg_light_of_known_colors (CuhistEngine *engine, const Target *target)
{
  const struct {
    uint16_t rgb[3];
    double nits;
  } cases[] = { { { 940, 940, 940 }, 1000 }, { { 1019, 1019, 1019 }, 1000 },
    { { 721, 721, 721 }, 203 }, { { 64, 64, 940 }, 568 }, { { 940, 64, 64 }, 765 },
    { { 64, 64, 4 }, 0 } };
  CuhistFormat format = interleaved_rgb (2, 10);
  format.limited_range = true;
  CuhistPlan *plan = new_plan (&format, &(CuhistChannel){ .source = CUHIST_SOURCE_HLG_LIGHT }, 1);
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree uint64_t *tallies =
        run_for_tallies (engine, target, (CuhistJob){ plan, { { { cases[i].rgb, 0, 6 } }, 1, 1 } });
    const double nits = 1000 * pow (cuhist_statistics (plan, 0, tallies).max / 1023, 2);
    g_assert_cmpfloat (fabs (nits - cases[i].nits), <=, 0.002 * cases[i].nits);
  }
  cuhist_plan_unref (plan);
}

/* Half-transparent black halves each code, and false colour is by the code. */
static void
test_painting_reads_saturated_samples (CuhistEngine *engine, const Target *target)
{
  const CuhistFormat format = { { { .word_bytes = 2, .depth = 12, .saturates = true } }, 1 };
  uint16_t pixels[] = { 100, 4095, 4096, 0x8064 };
  const uint16_t expected[] = { 100, 2039, 2039, 2039 };
  const uint32_t false_colors[CUHIST_FALSE_COLORS] = { [CUHIST_FALSE_COLORS - 1] = 0x80000000 };
  const bool on_device = target->backend == CUHIST_BACKEND_CUDA;
  void *data = on_device ? device_new (sizeof pixels, 0) : pixels;
  if (on_device)
    device_write (data, pixels, sizeof pixels);
  const CuhistPainting painting = { &format, { { { data, 0, sizeof pixels } }, 4, 1, on_device },
    { 0, 0, 4, 1 }, false_colors };
  CuhistError error;
  assert_succeeds (cuhist_paint (engine, &painting, &error), error);
  if (on_device) {
    device_read (pixels, data, sizeof pixels);
    device_free (data);
  }
  g_assert_cmpmem (pixels, sizeof pixels, expected, sizeof expected);
}

static void
test_matches_cpu (CuhistEngine *engine, const Target *target)
{
  for (uint32_t seed = 0; seed < test_rounds (60); seed++) {
    GRand *rand = g_rand_new_with_seed (seed);
    cuhist_engine_reset (engine);
    CuhistEngine *cpu = cuhist_engine_new (&(CuhistEngineParams){ .n_threads = 1 }, NULL);
    CuhistFormat format = draw_color_format (rand);
    CuhistChannel channels[CUHIST_MAX_CHANNELS] = { { .component = 1 } };
    uint32_t n_channels = 1;
    for (CuhistSource source = CUHIST_SOURCE_STORED; source <= CUHIST_SOURCE_DIFFERENCE; source++) {
      if (!one_in (rand, 3) &&
          (format.model == CUHIST_MODEL_RGB || source < CUHIST_SOURCE_LUMA ||
              source > CUHIST_SOURCE_CR))
        channels[n_channels++].source = source;
    }
    const uint32_t width = draw (rand, 1, 700), height = draw (rand, 1, 90);
    const CuhistRect regions[] = { { 0, 0, width, height }, { 3, 1, width / 2, height / 2 } };
    CuhistJob job = { new_plan (&format, channels, n_channels), .regions = regions,
      .n_regions = draw (rand, 1, 2) };
    job.step_x = one_in (rand, 4) ? 3 : 1;
    job.step_y = one_in (rand, 4) ? 2 : 1;

    for (int frame = 0; frame < 2; frame++) {
      Picture *picture = picture_new (rand, &format, width, height);
      picture->frame.interlaced = seed % 2;
      job.frame = picture->frame;
      g_autofree uint64_t *expected = run_for_tallies (cpu, target, job);
      if (target->backend == CUHIST_BACKEND_CUDA)
        picture_move_to_device (picture);
      job.frame = picture->frame;
      g_autofree uint64_t *tallies = run_for_tallies (engine, target, job);
      assert_same_counts (tallies, expected, job.n_regions * cuhist_plan_n_tallies (job.plan));
      picture_free (picture);
    }
    cuhist_plan_unref (job.plan);
    cuhist_engine_free (cpu);
    g_rand_free (rand);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("color-of-each-pixel", test_color_of_each_pixel);
  add_for_each_target ("saturation-and-hue", test_saturation_and_hue);
  add_for_each_target ("difference", test_difference);
  add_for_each_target ("difference-of-rgb", test_difference_of_rgb);
  add_for_each_target ("clipped-pixels-are-left-out", test_clipped_pixels_are_left_out);
  add_for_each_target ("hlg-light-of-known-colors", test_hlg_light_of_known_colors);
  add_for_each_target ("painting-reads-saturated-samples", test_painting_reads_saturated_samples);
  add_for_cuda_targets ("matches-cpu", test_matches_cpu);
  return g_test_run ();
}
