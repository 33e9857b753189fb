/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses the shape of each of the equaliser's launches. */

#include "blocks.h"

#define MOST_LOG2_COPIES 5
#define FEWEST_COUNTING_THREADS 128
/* With fewer, clearing and adding up its counters would be most of a block's work. */
#define FEWEST_BLOCK_SAMPLES 16384
#define SAMPLES_PER_COUNTER 4
#define MOST_COPIED_COUNTERS 8192
/* What any GPU gives a block unasked. */
#define MOST_CORNER_BYTES (48 * 1024)
/* Larger tables take longer to bring into shared memory than to read where they are. */
#define MOST_SHARED_CODES 1024
#define MAPPING_BLOCKS_PER_MULTIPROCESSOR 3
#define FEWEST_BAND_ROWS 16

static VectorColumns
vector_columns (const LumaPicture *picture)
{
  const Reader *reader = &picture->readers[0];
  if (picture->layout == LUMA_ANYWHERE || reader->row_bytes % VECTOR_BYTES)
    return (VectorColumns){ 0, 0, 1 };
  const uint32_t bytes = slot_bytes_of (picture->layout), pixels = VECTOR_BYTES / bytes,
                 lead = -(uintptr_t) locate_slot (picture, picture->layout, 0, 0) % VECTOR_BYTES,
                 x0 = MIN (lead / bytes, picture->width);
  return (VectorColumns){ x0, x0 + (picture->width - x0) / pixels * pixels, pixels };
}

KernelCall
cuhist_plan_tile_counting (MappingLaunch *launch, const Tuning *tuning)
{
  const Mapping *mapping = &launch->mapping;
  CountingBlocks *blocks = &launch->counting;
  launch->vectors = vector_columns (&mapping->picture);
  *blocks = (CountingBlocks){ .window_codes = mapping->codes };
  while (blocks->window_codes * sizeof (uint32_t) > tuning->block_shared_bytes)
    blocks->window_codes /= 2;
  blocks->windows = mapping->codes / blocks->window_codes;

  /* As many blocks as the GPU holds at once: two to a multiprocessor, if their counters fit. */
  const uint32_t abreast = blocks->window_codes <= MOST_COPIED_COUNTERS ? 2 : 1,
                 room = (tuning->multiprocessors * abreast - mapping->smooths) /
      (n_tiles_of (mapping) * blocks->windows);
  blocks->bands = MAX (MIN (room, mapping->rules.samples / FEWEST_BLOCK_SAMPLES), 1);
  const uint32_t samples = mapping->rules.samples / blocks->bands,
                 most_counters = MIN (samples / SAMPLES_PER_COUNTER, MOST_COPIED_COUNTERS);
  while (blocks->log2_copies < MOST_LOG2_COPIES &&
      blocks->window_codes << (blocks->log2_copies + 1) <= most_counters)
    blocks->log2_copies++;

  const uint32_t counters = blocks->window_codes << blocks->log2_copies;
  uint32_t threads = MAX_BLOCK_THREADS / abreast;
  while (threads > FEWEST_COUNTING_THREADS && threads * VECTOR_BYTES > MAX (samples, counters))
    threads /= 2;
  return (KernelCall){ KERNEL_COUNT_TILES, n_counting_blocks (launch) + mapping->smooths, threads,
    (uint32_t) MAX (counters * sizeof (uint32_t), sizeof (ContinuityScratch)), launch };
}

KernelCall
cuhist_plan_table_building (const MappingLaunch *launch)
{
  return (KernelCall){ KERNEL_BUILD_TABLES, n_tiles_of (&launch->mapping),
    MIN (launch->mapping.codes, MAX_BLOCK_THREADS), 0, launch };
}

/* Of the corners of as many bays as a block's columns can touch. */
static uint32_t
corner_bytes (const MappingLaunch *launch)
{
  const Mapping *mapping = &launch->mapping;
  const TileAxis *across = &mapping->across;
  const uint32_t bays =
      MIN (MAP_VECTORS * launch->vectors.pixels / across->tile_pixels + 2, across->tiles + 1);
  return bays * mapping->codes * (mapping->picture.layout == LUMA_IN_WORDS ? 8 : 4);
}

KernelCall
cuhist_plan_vector_mapping (MappingLaunch *launch, const Tuning *tuning)
{
  const Mapping *mapping = &launch->mapping;
  const LumaLayout layout = mapping->picture.layout;
  const VectorColumns *vectors = &launch->vectors;
  const bool shares_corners =
      mapping->codes <= MOST_SHARED_CODES && corner_bytes (launch) <= MOST_CORNER_BYTES;
  if (vectors->x0 == vectors->x1 || mapping->output || (!shares_corners && layout != LUMA_IN_WORDS))
    return (KernelCall){ 0 };
  const VectorPath path = layout == LUMA_IN_BYTES ? VECTORS_OF_BYTES
      : layout == LUMA_IN_RGBX                    ? VECTORS_OF_RGBX
      : shares_corners                            ? VECTORS_OF_WORDS
                                                  : VECTORS_OF_DEEP_WORDS;

  MappingBlocks *blocks = &launch->mapping_blocks;
  const TileAxis *down = &mapping->down;
  uint32_t tallest = 1;
  blocks->bay_starts[0] = 0;
  for (uint32_t bay = 1; bay <= down->tiles + 1; bay++) {
    blocks->bay_starts[bay] = (uint16_t) bay_start (down, bay, mapping->picture.height);
    tallest = MAX (tallest, (uint32_t) (blocks->bay_starts[bay] - blocks->bay_starts[bay - 1]));
  }
  blocks->columns =
      (uint32_t) divide_up ((vectors->x1 - vectors->x0) / vectors->pixels, MAP_VECTORS);
  /* As many blocks with rows as the GPU holds at once. */
  const uint32_t for_each_band =
                     blocks->columns * (uint32_t) divide_up (mapping->picture.height, tallest),
                 room = tuning->multiprocessors * MAPPING_BLOCKS_PER_MULTIPROCESSOR /
      MAX (for_each_band, 1);
  blocks->bands = MAX (MIN (room, tallest / FEWEST_BAND_ROWS), 1);
  blocks->band_rows = (uint32_t) divide_up (tallest, blocks->bands);
  return (KernelCall){ KERNEL_MAP_BYTES + path, blocks->columns * blocks->bands * (down->tiles + 1),
    MAP_THREADS, shares_corners ? corner_bytes (launch) : 0, launch, .overlaps = true };
}

KernelCall
cuhist_plan_group_mapping (MappingLaunch *launch, uint32_t x0, uint32_t x1)
{
  const LumaPicture *picture = &launch->mapping.picture;
  const uint32_t pixels = picture->readers[0].layout.group_samples,
                 first = (picture->x + x0) / pixels,
                 n = x0 < x1 ? (uint32_t) divide_up (picture->x + x1, pixels) - first : 0;
  launch->groups = (Groups){ x0, x1, first, n };
  return (KernelCall){ KERNEL_MAP_GROUPS,
    (uint32_t) divide_up ((uint64_t) n * picture->height, MAP_THREADS), MAP_THREADS, 0, launch,
    .overlaps = true };
}
