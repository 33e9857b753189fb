/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general path on the CPU, with shortcuts for the derived channels that alarms use. */

#include <pthread.h>

#include "base/common.h"
#include "count.h"

#define CHUNK 256

typedef struct {
  Sampler sampler;
  Pass pass;
  Span span;
  uint32_t step_x, step_y;
  size_t lane_size;
} Walk;

PORTABLE void
count_samples (const Walk *restrict walk, uint32_t *restrict counters, PassKind kind, Access access)
{
  const Span *span = &walk->span;
  const uint32_t tables = tables_of_kind (kind);
  for (uint32_t row = 0; row < span->rows; row++) {
    for (uint32_t column = 0; column < span->columns; column++) {
      uint32_t tallies[MAX_TABLES] = { 0 };
      find_tallies (&walk->sampler, &walk->pass, kind, access, span->x + column * walk->step_x,
          span->y + row * walk->step_y, tallies);
#pragma GCC unroll 4
      for (uint32_t i = 0; i < tables; i++) {
        if (walk->pass.tables[i].size)
          counters[(tables == 1 ? column % SINGLE_TABLE_LANES : i) * walk->lane_size +
              tallies[i]]++;
      }
    }
  }
}

static const uint8_t *
first_byte (const Walk *walk, const Reader *reader, uint32_t row)
{
  return reader->first_row + (walk->span.y + (uint64_t) row * walk->step_y) * reader->row_bytes +
      (size_t) walk->span.x * reader->layout.group_bytes + reader->layout.offset[0];
}

/* Of adjacent bytes. Subtracting a chunk first lets the compiler use vector instructions. */
static void
count_byte_differences (const Walk *restrict walk, uint32_t *restrict counters)
{
  const size_t lane_size = walk->lane_size, columns = walk->span.columns;
  for (uint32_t row = 0; row < walk->span.rows; row++) {
    const uint8_t *now = first_byte (walk, &walk->sampler.current[walk->pass.component], row);
    const uint8_t *before = first_byte (walk, &walk->sampler.previous[walk->pass.component], row);
    for (size_t done = 0; done < columns; done += CHUNK) {
      uint8_t differences[CHUNK];
      const size_t n = MIN (CHUNK, columns - done);
      size_t i;
      for (i = 0; i < n; i++)
        differences[i] = (uint8_t) (MAX (now[done + i], before[done + i]) -
            MIN (now[done + i], before[done + i]));
      for (i = 0; i + SINGLE_TABLE_LANES <= n; i += SINGLE_TABLE_LANES) {
        for (size_t lane = 0; lane < SINGLE_TABLE_LANES; lane++)
          (counters + lane * lane_size)[differences[i + lane]]++;
      }
      for (; i < n; i++)
        counters[differences[i]]++;
    }
  }
}

static struct {
  uint16_t saturation, hue;
} byte_chroma[256 * 256];

static void
fill_byte_chroma (void)
{
  for (int32_t i = 0; i < 256 * 256; i++) {
    byte_chroma[i].saturation = (uint16_t) saturation_of (i % 256 - 128, i / 256 - 128);
    byte_chroma[i].hue = (uint16_t) hue_of (i % 256 - 128, i / 256 - 128);
  }
}

static void
count_byte_chroma (const Walk *restrict walk, uint32_t *restrict counters)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, fill_byte_chroma);
  const Reader *readers = walk->sampler.current;
  const size_t u_step = (size_t) walk->step_x * readers[1].layout.group_bytes,
               v_step = (size_t) walk->step_x * readers[2].layout.group_bytes;
  const bool saturation = walk->pass.tables[TABLE_SATURATION].size,
             hue = walk->pass.tables[TABLE_HUE].size, joint = walk->pass.tables[TABLE_UV].size;
  for (uint32_t row = 0; row < walk->span.rows; row++) {
    const uint8_t *u = first_byte (walk, &readers[1], row),
                  *v = first_byte (walk, &readers[2], row);
    for (size_t column = 0; column < walk->span.columns; column++) {
      const size_t pair = (size_t) v[column * v_step] << 8 | u[column * u_step];
      if (saturation)
        counters[TABLE_SATURATION * walk->lane_size + byte_chroma[pair].saturation]++;
      if (hue)
        counters[TABLE_HUE * walk->lane_size + byte_chroma[pair].hue]++;
      if (joint)
        counters[TABLE_UV * walk->lane_size + pair]++;
    }
  }
}

/* Not inlined, so that the compiler may rely on the counters being apart from the walk. */
static __attribute__ ((noinline)) void
count_walk (const Walk *restrict walk, uint32_t *restrict counters)
{
  const Sampler *sampler = &walk->sampler;
  const bool yuv_bytes = sampler->access == ACCESS_BYTES && !sampler->matrix.from_rgb;
#define WALK(kind)                                      \
  if (sampler->access == ACCESS_BYTES)                  \
    count_samples (walk, counters, kind, ACCESS_BYTES); \
  else                                                  \
    count_samples (walk, counters, kind, ACCESS_WORDS)
  if (yuv_bytes && walk->pass.kind == PASS_CHROMA)
    count_byte_chroma (walk, counters);
  else if (yuv_bytes && walk->pass.kind == PASS_DIFFERENCE &&
      walk->step_x * sampler->current[walk->pass.component].layout.group_bytes == 1)
    count_byte_differences (walk, counters);
  else if (sampler->access == ACCESS_ANY)
    count_samples (walk, counters, walk->pass.kind, ACCESS_ANY);
  else
    WALK_WITH_CONSTANT_KIND (walk->pass.kind);
#undef WALK
}

void
cuhist_count_general (const Sampler *sampler, const Pass *pass, const Span *span, uint32_t step_x,
    uint32_t step_y, const Lanes *lanes)
{
  const Walk walk = { *sampler, *pass, *span, step_x, step_y, lanes->lane_size };
  count_walk (&walk, lanes->counters);
}
