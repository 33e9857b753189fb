/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded random requests on each back end, against the oracle. */

#include "device.h"
#include "figure.h"
#include "trial.h"
#include "video.h"

#define ALL_ANSWERS (CUHIST_ANSWER_STATISTICS | CUHIST_ANSWER_COUNTS | CUHIST_ANSWER_TALLIES)
#define ALL_SOURCES (2 * SOURCE (DIFFERENCE) - 1)
#define MONITORING (SOURCE (STORED) | SOURCE (DIFFERENCE))

typedef struct {
  uint32_t width, height;
} Size;

static Size
draw_size (GRand *rand, uint32_t most_width, uint32_t most_height)
{
  Size size;
  size.width = draw (rand, 1, most_width);
  size.height = draw (rand, 1, most_height);
  if (g_rand_boolean (rand))
    size = (Size){ (size.width + 15) / 16 * 16, (size.height + 1) / 2 * 2 };
  return size;
}

static Trial
draw_trial (GRand *rand, uint32_t steps_one_in)
{
  Trial trial = { .request.answers = draw (rand, 0, ALL_ANSWERS) };
  trial.request.step_x = one_in (rand, steps_one_in) ? draw (rand, 2, 5) : draw (rand, 0, 1);
  trial.request.step_y = one_in (rand, steps_one_in) ? draw (rand, 2, 5) : draw (rand, 0, 1);
  trial.own_scratch = one_in (rand, 4);
  return trial;
}

/* Now and then it is so large that the GPU takes it in halves. */
static uint32_t
draw_batch_size (GRand *rand, uint32_t least, uint32_t usual_most)
{
  return one_in (rand, 10) ? draw (rand, 16, MOST_SHOTS) : draw (rand, least, usual_most);
}

static CuhistField
draw_field (GRand *rand, uint32_t n)
{
  return one_in (rand, n) ? draw (rand, CUHIST_FIELD_TOP, CUHIST_FIELD_BOTTOM) : CUHIST_FIELD_BOTH;
}

/* Bits past the plan's channels are set too, and must not matter. */
static void
draw_channel_sets (GRand *rand, CuhistRegion *region, uint32_t n)
{
  region->skipped_channels = one_in (rand, n) ? g_rand_int (rand) : 0;
  region->tallied_channels = one_in (rand, n) ? g_rand_int (rand) : 0;
}

/* Some are whole, some empty, some partly outside, and some have shapes. There may be none. */
static CuhistRegion *
draw_regions (Round *round, CuhistInput *input, uint32_t most)
{
  GRand *rand = round->rand;
  const uint32_t width = (uint32_t) input->frame.width, height = input->frame.height;
  input->n_regions = draw (rand, 0, most);
  CuhistRegion *regions = round_regions (round, input->n_regions);
  for (CuhistRegion *region = regions; region < regions + input->n_regions; region++) {
    const int32_t multiple = one_in (rand, 3) ? 16 : 1;
    region->rect.x = ((int32_t) draw (rand, 0, width + 4) - 4) / multiple * multiple;
    region->rect.y = (int32_t) draw (rand, 0, height + 2) - 2;
    region->rect.width = draw (rand, 0, one_in (rand, 5) ? 3 : width) / multiple * multiple;
    region->rect.height = draw (rand, 0, height + 2);
    if (one_in (rand, 5))
      region->rect = (CuhistRect){ 0, 0, width, height };
    if (one_in (rand, 3))
      region->shape = figure_new (rand, width, height);
    if (region->shape && g_rand_boolean (rand))
      region->rect = (CuhistRect){ 0, 0, width, height };
    draw_channel_sets (rand, region, 4);
  }
  input->regions = regions;
  return regions;
}

/* The first region is @area, and the rest tile it. */
static CuhistRegion *
add_grid (Round *round, CuhistInput *input, CuhistRect area, uint32_t columns, uint32_t rows)
{
  input->n_regions = 1 + columns * rows;
  CuhistRegion *regions = round_regions (round, input->n_regions);
  regions[0].rect = area;
  for (uint32_t i = 0; i < columns * rows; i++) {
    const uint32_t column = i % columns, row = i / columns, x = column * area.width / columns,
                   y = row * area.height / rows;
    regions[1 + i].rect = (CuhistRect){ area.x + (int32_t) x, area.y + (int32_t) y,
      (column + 1) * area.width / columns - x, (row + 1) * area.height / rows - y };
  }
  input->regions = regions;
  return regions;
}

static Shot *
add_any_picture (Round *round, Trial *trial, Size size)
{
  Picture *picture = picture_new (round->rand, &round->survey->format, size.width, size.height);
  picture->frame.interlaced = round->seed % 4 == 3;
  return trial_add (round, trial, picture, !one_in (round->rand, 4));
}

static Shot *
add_video (Round *round, Trial *trial, Size size, uint32_t padding)
{
  Picture *picture =
      video_picture_new (round->rand, &round->survey->format, size.width, size.height, padding);
  picture->frame.interlaced = round->seed % 8 == 7;
  return trial_add (round, trial, picture, round->seed % 5 != 4);
}

static Round *
video_round_new (CuhistEngine *engine, const Target *target, uint32_t number, uint32_t depth)
{
  static const uint32_t usual[] = { MONITORING,
    MONITORING | RGB_SOURCES | SOURCE (SATURATION) | SOURCE (HUE), RGB_SOURCES,
    SOURCE (STORED) | SOURCE (MAX_RGB), SOURCE (DIFFERENCE), SOURCE (STORED),
    MONITORING | RGB_SOURCES | SOURCE (MAX_RGB) };
  Round *round = round_new (engine, target, number);
  const CuhistFormat format = draw_video_format (round->rand, depth);
  const uint32_t sources = depth == 16 ? MONITORING : usual[round->seed % G_N_ELEMENTS (usual)];
  round->survey = survey_new (round->rand, &format, sources);
  return round;
}

static void
run (Round *round, Trial *trial)
{
  trial_send (round, trial);
  trial_check (round, trial);
}

static void
test_batches_of_any_format (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (100); n++) {
    g_autoptr (Round) round = round_new (engine, target, n);
    GRand *rand = round->rand;
    const CuhistFormat format = draw_format (rand, false);
    round->survey = survey_new (rand, &format, SOURCE (STORED));
    Trial trial = draw_trial (rand, 5);
    trial.request.answers = n % (ALL_ANSWERS + 1);
    for (uint32_t i = one_in (rand, 3) ? 1 : draw_batch_size (rand, 2, 6); i > 0; i--) {
      const Size size =
          one_in (rand, 12) ? (Size){ draw (rand, 0, 1), 0 } : draw_size (rand, 200, 30);
      CuhistInput *input = &add_any_picture (round, &trial, size)->input;
      input->field = draw_field (rand, 5);
      if (!one_in (rand, 3))
        draw_regions (round, input, one_in (rand, 6) ? 30 : 3);
    }
    run (round, &trial);
  }
}

static void
test_derived_channels (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (50); n++) {
    g_autoptr (Round) round = round_new (engine, target, n);
    GRand *rand = round->rand;
    CuhistFormat format = draw_format (rand, true);
    format.kr = n % 2 ? 0.2126 : 0.2627;
    format.kb = n % 2 ? 0.0722 : 0.0593;
    round->survey = survey_new (rand, &format, g_rand_int (rand) & ALL_SOURCES);
    const Size size = draw_size (rand, 100, 24);
    for (int frame = 0; frame < 3; frame++) {
      Trial trial = draw_trial (rand, 2);
      Shot *shot = add_any_picture (round, &trial, size);
      shot->track = round->tracks;
      shot->input.field = draw_field (rand, 3);
      if (!one_in (rand, 3))
        draw_regions (round, &shot->input, 4);
      run (round, &trial);
    }
  }
}

/* As an element asks: the same geometry again and again, which a back end may cache, until one
 * thing changes a little. */
static void
test_repeated_requests (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (42); n++) {
    g_autoptr (Round) round = video_round_new (engine, target, n, 0);
    GRand *rand = round->rand;
    const Size size = n % 6 == 1 ? draw_size (rand, 1400, 40) : draw_size (rand, 200, 30);
    Trial like = draw_trial (rand, 6);
    CuhistInput input = { .frame = { .width = size.width, .height = size.height },
      .field = draw_field (rand, 6) };
    CuhistRegion *regions = round->seed % 3 == 2 ? draw_regions (round, &input, 4) : NULL;
    uint32_t padding = 16 * draw (rand, 0, 2);
    for (int frame = 0; frame < 7; frame++) {
      CuhistRegion *region = input.n_regions ? &regions[draw (rand, 0, input.n_regions - 1)] : NULL;
      const uint32_t change = frame < 4 ? 0 : draw (rand, 1, 6);
      padding += change == 1 ? 16 : 0;
      like.request.answers ^= change == 2 ? CUHIST_ANSWER_TALLIES : 0;
      input.field = change == 3 ? (input.field + 1) % 3 : input.field;
      if (region && change >= 4) {
        region->rect.x += change == 4;
        region->rect.height += change == 5;
        region->skipped_channels ^= change == 6;
      }
      Trial trial = like;
      Shot *shot = add_video (round, &trial, size, padding);
      shot->input =
          (CuhistInput){ sizeof input, shot->input.frame, regions, input.n_regions, input.field };
      shot->track = round->tracks;
      run (round, &trial);
    }
  }
}

/* Streams share batches, appear twice in one, change their stride, size and memory, and are reset.
 */
static void
test_histories (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (30); n++) {
    g_autoptr (Round) round = round_new (engine, target, n);
    GRand *rand = round->rand;
    const CuhistFormat format = draw_video_format (rand, 0);
    round->survey = survey_new (rand, &format, one_in (rand, 3) ? SOURCE (DIFFERENCE) : MONITORING);
    Size size = draw_size (rand, 130, 16);
    for (int request = 0; request < 6; request++) {
      Trial trial = draw_trial (rand, 8);
      if (one_in (rand, 5))
        track_reset (&round->tracks[draw (rand, 0, N_TRACKS - 1)]);
      for (uint32_t i = draw_batch_size (rand, 1, 6); i > 0; i--) {
        size.height += one_in (rand, 20);
        Shot *shot = one_in (rand, 8) ? add_any_picture (round, &trial, size)
                                      : add_video (round, &trial, size, one_in (rand, 8) ? 32 : 0);
        shot->track = one_in (rand, 10) ? NULL : &round->tracks[draw (rand, 0, N_TRACKS - 1)];
        if (one_in (rand, 3))
          draw_regions (round, &shot->input, 2);
      }
      run (round, &trial);
    }
  }
}

static void
test_grids (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (35); n++) {
    g_autoptr (Round) round = video_round_new (engine, target, n, n % 2 ? 8 : 10);
    GRand *rand = round->rand;
    const Size size = draw_size (rand, 260, 50), grid = draw_size (rand, 7, 5);
    const CuhistRect area = one_in (rand, 4) ? (CuhistRect){ 3, 1, size.width, size.height / 2 }
                                             : (CuhistRect){ 0, 0, size.width, size.height };
    for (int frame = 0; frame < 3; frame++) {
      Trial trial = draw_trial (rand, 6);
      Shot *shot = add_video (round, &trial, size, 0);
      CuhistRegion *regions = add_grid (round, &shot->input, area, grid.width, grid.height);
      CuhistRegion *zone = &regions[draw (rand, 1, shot->input.n_regions - 1)];
      draw_channel_sets (rand, &regions[0], 3);
      draw_channel_sets (rand, zone, 3);
      /* Zones that overlap and leave a gap can have the area of ones that tile. */
      zone->rect.x += one_in (rand, 5);
      if (one_in (rand, 6))
        (g_rand_boolean (rand) ? regions : zone)->shape =
            figure_new (rand, size.width, size.height);
      shot->input.n_regions -= one_in (rand, 8);
      shot->input.field = draw_field (rand, 6);
      shot->track = round->tracks;
      run (round, &trial);
    }
  }
}

/* Or swatches, or both. */
static void
draw_thumbnail (Round *round, CuhistRegion *region)
{
  const uint32_t channel = draw (round->rand, 0, round->survey->n_channels - 1),
                 most = one_in (round->rand, 8) ? CUHIST_MAX_THUMBNAIL_SIZE : 9;
  if (!survey_codes (round->survey, channel) ||
      round->survey->channels[channel].source == CUHIST_SOURCE_DIFFERENCE)
    return;
  region->thumbnail_channel = channel;
  const uint32_t which = draw (round->rand, 1, 3);
  if (which & 1) {
    region->thumbnail_columns = (uint16_t) draw (round->rand, 1, most);
    region->thumbnail_rows = (uint16_t) draw (round->rand, 1, most);
  }
  if (which & 2) {
    region->swatch_columns = (uint16_t) draw (round->rand, 1, most);
    region->swatch_rows = (uint16_t) draw (round->rand, 1, most);
  }
}

/* Each request is sent twice, with other pictures, since back ends keep what they can. */
static void
test_thumbnails (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (40); n++) {
    g_autoptr (Round) round = round_new (engine, target, n);
    GRand *rand = round->rand;
    const bool video = n % 3 == 0, color = n % 3 != 1;
    CuhistFormat format = video ? draw_video_format (rand, 0) : draw_format (rand, color);
    format.kr = 0.299;
    format.kb = 0.114;
    const uint32_t derived =
        g_rand_boolean (rand) ? SOURCE (LUMA) : g_rand_int (rand) & ALL_SOURCES;
    round->survey = survey_new (rand, &format,
        video       ? MONITORING
            : color ? derived
                    : SOURCE (STORED));
    const uint32_t n_inputs = n % 2 ? draw_batch_size (rand, 2, 4) : 1;
    const Size size = draw_size (rand, 120, n_inputs > 1 ? 30 : 120);
    const Trial like = draw_trial (rand, 4);
    CuhistInput inputs[MOST_SHOTS];
    for (CuhistInput *input = inputs; input < inputs + n_inputs; input++) {
      *input = (CuhistInput){ sizeof *input, { .width = size.width, .height = size.height },
        .field = draw_field (rand, 3) };
      CuhistRegion *regions = draw_regions (round, input, one_in (rand, 4) ? 12 : 3);
      for (uint32_t i = 0; i < input->n_regions; i += draw (rand, 1, 2))
        draw_thumbnail (round, &regions[i]);
    }
    for (int frame = 0; frame < 2; frame++) {
      Trial trial = like;
      for (CuhistInput *input = inputs; input < inputs + n_inputs; input++) {
        Shot *shot =
            video ? add_video (round, &trial, size, 0) : add_any_picture (round, &trial, size);
        input->frame = shot->input.frame;
        shot->input = *input;
        shot->track = round->tracks;
      }
      run (round, &trial);
    }
  }
}

static void
draw_clipping (GRand *rand, CuhistFormat *format)
{
  const uint32_t codes = 1u << format->components[0].depth;
  if (one_in (rand, 4))
    return;
  format->lowest_unclipped = g_rand_boolean (rand) ? 0 : draw (rand, 1, codes / 4);
  format->highest_unclipped =
      one_in (rand, 8) ? draw (rand, 0, 2 * codes) : codes - draw (rand, 2, codes / 4);
}

/* The whole frame, any regions, or a grid whose head and zones want different channels. */
static void
draw_layout (Round *round, CuhistInput *input)
{
  GRand *rand = round->rand;
  const uint32_t style = draw (rand, 0, 2);
  input->field = draw_field (rand, 6);
  if (style == 0)
    draw_regions (round, input, 4);
  if (style != 1)
    return;
  const CuhistRect all = { 0, 0, (uint32_t) input->frame.width, input->frame.height };
  CuhistRegion *regions = add_grid (round, input, all, draw (rand, 1, 4), 2);
  draw_channel_sets (rand, &regions[0], 3);
  draw_channel_sets (rand, &regions[draw (rand, 1, input->n_regions - 1)], 2);
}

/* Mostly beside the channels that can ride with them, and in layouts that have fast paths. */
static void
test_unclipped_colors (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (75); n++) {
    g_autoptr (Round) round = round_new (engine, target, n);
    GRand *rand = round->rand;
    const uint32_t kind = round->seed % 5;
    CuhistFormat format = kind == 0 ? draw_video_format (rand, 0)
        : kind == 1                 ? draw_format (rand, true)
                                    : draw_camera_format (rand);
    format.kr = 0.2126;
    format.kb = 0.0722;
    draw_clipping (rand, &format);
    uint32_t sources = kind == 0 ? RGB_SOURCES : SOURCE (STORED);
    if (one_in (rand, 4))
      sources = g_rand_int (rand) &
          (format.components[0].mosaic ? SOURCE (STORED)
                                       : SOURCE (STORED) | RGB_SOURCES | SOURCE (MAX_RGB));
    round->survey = survey_new (rand, &format, sources | UNCLIPPED_SOURCES);
    Trial trial = draw_trial (rand, 8);
    CuhistSum *sum =
        cuhist_sum_new (engine, round->survey->plan, round->survey->n_channels, 1, NULL);
    for (uint32_t i = draw (rand, 1, 2); i > 0; i--) {
      const Size size = draw_size (rand, one_in (rand, 8) ? 900 : 100, 30);
      Shot *shot =
          kind == 1 ? add_any_picture (round, &trial, size) : add_video (round, &trial, size, 0);
      shot->input.sum = sum;
      draw_layout (round, &shot->input);
    }
    run (round, &trial);
    round_check_sum (round, sum, round->survey->n_channels, 1, 0);
    cuhist_sum_free (sum);
  }
}

static void
test_hlg_light_and_hsv (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (50); n++) {
    g_autoptr (Round) round = round_new (engine, target, n);
    GRand *rand = round->rand;
    const bool video = round->seed % 3 > 0;
    CuhistFormat format = video ? draw_video_format (rand, 0) : draw_format (rand, true);
    format.kr = 0.2627;
    format.kb = 0.0593;
    round->survey = survey_new (rand, &format,
        n % 2 ? (g_rand_int (rand) & HSV_SOURCES) | SOURCE (HSV_H) << n % 3
              : (g_rand_int (rand) & SOURCE (MAX_RGB)) | HLG_SOURCE);
    Trial trial = draw_trial (rand, 8);
    const Size size = draw_size (rand, one_in (rand, 4) ? 500 : 100, 30);
    Shot *shot = video ? add_video (round, &trial, size, 0) : add_any_picture (round, &trial, size);
    draw_layout (round, &shot->input);
    if (shot->input.n_regions > 0)
      draw_thumbnail (round, (CuhistRegion *) shot->input.regions);
    run (round, &trial);
  }
}

/* Their tallies would take hundreds of megabytes, so back ends go through them a few at a time. */
static void
test_large_16_bit_grids (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (3) - 1; n++) {
    g_autoptr (Round) round = video_round_new (engine, target, n, 16);
    for (uint32_t frame = 0; frame < 2; frame++) {
      Trial trial = { .request.answers = frame ? 0 : CUHIST_ANSWER_STATISTICS,
        .own_scratch = n % 2 };
      Shot *shot = add_video (round, &trial, (Size){ 180, 70 }, 0);
      CuhistRegion *regions = add_grid (round, &shot->input, (CuhistRect){ 0, 0, 180, 70 }, 15, 14);
      for (uint32_t i = 0; i < shot->input.n_regions; i++)
        draw_channel_sets (round->rand, &regions[i], 16);
      shot->track = round->tracks;
      run (round, &trial);
    }
  }
}

static void
test_sums (CuhistEngine *engine, const Target *target)
{
  for (uint32_t n = 0; n < test_rounds (32); n++) {
    g_autoptr (Round) round = round_new (engine, target, n);
    GRand *rand = round->rand;
    const bool on_host = n % 4 == 1, video = n % 3 != 2;
    const CuhistFormat format = video ? draw_video_format (rand, 0) : draw_format (rand, false);
    round->survey = survey_new (rand, &format, video ? MONITORING | SOURCE (HUE) : SOURCE (STORED));
    const uint32_t n_channels = draw (rand, 1, round->survey->n_channels),
                   n_regions = draw (rand, 1, MOST_SUMMED_REGIONS - 2);
    CuhistError error;
    CuhistSum *sum = cuhist_sum_new (
        on_host ? NULL : engine, round->survey->plan, n_channels, n_regions, &error);
    assert_succeeds (sum, error);

    const Size size = draw_size (rand, 120, 20);
    for (int request = 0; request < 4; request++) {
      Trial trial = draw_trial (rand, 6);
      trial.request.answers |= on_host ? CUHIST_ANSWER_TALLIES : 0;
      for (uint32_t i = draw_batch_size (rand, 1, 3); i > 0; i--) {
        Shot *shot =
            video ? add_video (round, &trial, size, 0) : add_any_picture (round, &trial, size);
        if (one_in (rand, 3))
          add_grid (round, &shot->input, (CuhistRect){ 0, 0, size.width, size.height }, 3, 2);
        else if (!one_in (rand, 3))
          draw_regions (round, &shot->input, MOST_SUMMED_REGIONS);
        shot->track = round->tracks;
        *(on_host ? &shot->host_sum : &shot->input.sum) = one_in (rand, 6) ? NULL : sum;
      }
      run (round, &trial);
      if (request >= 2)
        round_check_sum (round, sum, n_channels, n_regions, draw (rand, 0, ALL_ANSWERS));
    }
    round_check_sum (round, sum, n_channels, n_regions, ALL_ANSWERS);
    cuhist_sum_free (sum);
  }
}

/* A stalled stream lets later requests on the others finish first. */
static void
test_requests_in_flight (CuhistEngine *engine, const Target *target)
{
  enum {
    N_REQUESTS = 12
  };
  void *streams[N_TRACKS] = { NULL };
  for (int i = 0; target->backend == CUHIST_BACKEND_CUDA && i < N_TRACKS; i++)
    streams[i] = device_stream_new ();
  for (uint32_t n = 0; n < test_rounds (14); n++) {
    g_autoptr (Round) round = video_round_new (engine, target, n, n % 4 ? 8 : 0);
    GRand *rand = round->rand;
    const uint32_t n_streams = n % 2 ? N_TRACKS : 1, depth = draw (rand, 2, CUHIST_MAX_IN_FLIGHT);
    const bool alike = one_in (rand, 3);
    const Size size = draw_size (rand, 130, 16);
    CuhistSum *sum = cuhist_sum_new (engine, round->survey->plan, 1, 2, NULL);
    Trial trials[N_REQUESTS];
    for (Trial *trial = trials; trial < trials + N_REQUESTS; trial++) {
      const uint32_t track = draw (rand, 0, N_TRACKS - 1);
      *trial = alike ? (Trial){ 0 } : draw_trial (rand, 8);
      /* Allocating waits for the device, which would leave nothing in flight. */
      trial->own_scratch &= n % 4 == 3;
      trial->request.stream = streams[track % n_streams];
      for (uint32_t i = alike ? 1 : draw (rand, 1, 2); i > 0; i--) {
        Shot *shot = add_video (round, trial, size, 0);
        shot->track = &round->tracks[track];
        shot->input.sum = track % n_streams == 0 ? sum : NULL;
        if (!alike && g_rand_boolean (rand))
          draw_regions (round, &shot->input, 6);
      }
    }
    for (uint32_t i = 0; i < N_REQUESTS + depth; i++) {
      if (i >= depth)
        trial_check (round, &trials[i - depth]);
      if (i < N_REQUESTS && trials[i].request.stream && one_in (rand, 4))
        device_stream_stall (trials[i].request.stream, 2000);
      if (i < N_REQUESTS)
        trial_send (round, &trials[i]);
    }
    round_check_sum (round, sum, 1, 2, 0);
    cuhist_sum_free (sum);
  }
  for (int i = 0; i < N_TRACKS && streams[i]; i++)
    device_stream_free (streams[i]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_target ("batches-of-any-format", test_batches_of_any_format);
  add_for_each_target ("derived-channels", test_derived_channels);
  add_for_each_target ("repeated-requests", test_repeated_requests);
  add_for_each_target ("histories", test_histories);
  add_for_each_target ("grids", test_grids);
  add_for_each_target ("thumbnails", test_thumbnails);
  add_for_each_target ("unclipped-colors", test_unclipped_colors);
  add_for_each_target ("hlg-light-and-hsv", test_hlg_light_and_hsv);
  add_for_each_target ("large-16-bit-grids", test_large_16_bit_grids);
  add_for_each_target ("sums", test_sums);
  add_for_each_target ("requests-in-flight", test_requests_in_flight);
  return g_test_run ();
}
