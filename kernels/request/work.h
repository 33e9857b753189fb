/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Work: a request, checked and cut into spans. Every back end starts from this.
 *
 * One request is usually like the last but for where its frames are. Its *outline* is all else
 * about it, and what follows from that is worked out again only when it changes. */

#pragma once

#include "frame.h"
#include "plan/thumbnail.h"
#include "shape.h"
#include "state.h"

#define NO_INPUT UINT32_MAX
/* A longer array is folded into rows of this length. */
#define ARRAY_ROW_PIXELS CUHIST_MAX_SIZE

typedef struct {
  /* A long array is folded into rows. Each plane ends soon after its last sample. */
  CuhistFrame frame;
  CuhistHistory *history;
  CuhistSum *sum;
  /* The frame that differences are from is an earlier input's, or else is in the history. */
  bool has_previous;
  uint32_t previous_input;
  bool keeps; /* this frame is the one to leave in the history */
  uint32_t first_region, n_regions;
} WorkInput;

typedef struct {
  Box box;
  uint16_t input;
  uint16_t skipped_channels, tallied_channels;
  uint16_t thumbnail_channel;
  uint8_t thumbnail_columns, thumbnail_rows, swatch_columns, swatch_rows;
  /* It lasts only until the request is sent, and another may then have its address. */
  uint32_t shape_serial;
  const CuhistShape *shape;
} WorkRegion;

typedef struct {
  CuhistPlan *plan;
  uint32_t answers;
  uint32_t step_x, step_y; /* see also row_step () */
  CuhistAlgorithm wanted_algorithm;
  bool packed; /* its frames allow packed passes */
  bool wide;   /* it has an array of more samples than a narrow record holds */
  bool has_shapes;
  uint32_t n_inputs, n_regions;
  uint32_t wanted_thumbnails, wanted_cells;
  uint32_t planes_read; /* the plan's, and those of any swatches */
} WorkOutline;

/* What spans and schedules depend on, of an input. */
typedef struct {
  uint64_t width;
  uint32_t height;
  CuhistField field;
  size_t strides[CUHIST_MAX_PLANES], sizes[CUHIST_MAX_PLANES];
  uint8_t phases[CUHIST_MAX_PLANES];
  bool on_device, has_previous, updates_history;
} InputOutline;

typedef struct {
  WorkOutline outline;
  const InputOutline *input_outlines;
  const WorkRegion *regions; /* input after input */
  const WorkInput *inputs;
  void *stream, *scratch;
  size_t scratch_size;

  uint64_t version; /* changes when any of the outlines or regions does */
  CuhistAlgorithm algorithm;
  const PassList *passes;
  const Span *spans; /* in order of region; none is empty */
  uint32_t n_spans;
  const Thumbnail *thumbnails; /* in order of region, for those that have samples */
  uint32_t n_thumbnails;
  uint32_t n_cells; /* past the last one's, with the gaps that align them */

  HostBuffer input_storage, span_storage, thumbnail_storage;
  HostBuffer outlines, next_outlines; /* the three above, one after another */
  size_t outlines_size;
} Work;

/* Resolves CUHIST_ALGORITHM_AUTO. It sees all of @work but its passes and spans. */
typedef CuhistAlgorithm (*ChooseAlgorithm) (const void *backend, const Work *work);

typedef struct {
  const CuhistEngine *engine;
  ChooseAlgorithm choose_algorithm; /* may be NULL */
  const void *backend;
  /* For sizes only: in place of what each history holds, imagine a like frame or none. */
  enum {
    HISTORY_AS_IT_IS,
    HISTORY_FULL,
    HISTORY_EMPTY
  } history;
} WorkOptions;

/* @work starts zeroed, and is used for one request after another. */
bool cuhist_work_update (
    Work *work, const CuhistRequest *request, WorkOptions options, CuhistError *error);
void cuhist_work_clear (Work *work);

/* Cuts @work's regions into spans and thumbnails. */
bool cuhist_work_cut (Work *work, CuhistError *error);
/* Narrows @span to its region's samples that stand in pixels @x0 <= x < @x1. False if none do. */
bool cuhist_span_take_columns (const Work *work, Span *span, uint32_t x0, uint32_t x1);

/* A bit for each that @span counts. */
static inline uint32_t
channels_of_span (const Work *work, const Span *span)
{
  return work->passes->passes[span->pass].channels | span->riders;
}

/* Rows of samples from one counted row of @input to the next. */
static inline uint32_t
row_step (const Work *work, uint32_t input)
{
  return work->outline.step_y * (work->input_outlines[input].field == CUHIST_FIELD_BOTH ? 1 : 2);
}

/* A sampler for @input that finds its frame at @planes, and the frame before at @previous. */
void cuhist_work_sampler (const Work *work, const WorkInput *input, const CuhistPlane *planes,
    const CuhistPlane *previous, Sampler *sampler);
