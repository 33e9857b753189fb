/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Queues the launches that count the tiles, build their tables and map the picture. */

#include "equalize.h"

#include "blocks.h"
#include "staging.h"

/* Building a table clears its tallies, so only new memory and a failure need this. */
static bool
open_tallies (CuhistEqualizer *equalizer, Mapping *mapping, CUstream stream, CuhistError *error)
{
  Storage *tallies = &equalizer->tallies;
  const size_t size = (size_t) n_tiles_of (mapping) * mapping->codes * sizeof (uint32_t);
  if ((size > tallies->size || !equalizer->tallies_are_zero) &&
      !(cuhist_device_reserve (tallies, size, error) &&
          DRIVER (error, fill, tallies->address, 0, tallies->size / sizeof (uint32_t), stream)))
    return false;
  mapping->tallies = (uint32_t *) tallies->address;
  return true;
}

static bool
launch_any (const Gpu *gpu, KernelCall call, CUstream stream, CuhistError *error)
{
  return call.blocks == 0 || cuhist_gpu_launch (gpu, call, stream, error);
}

/* Groups are mapped wherever vectors are not. */
static bool
launch_mapping (MappingLaunch *launch, const Gpu *gpu, CUstream stream, CuhistError *error)
{
  const KernelCall vectors = cuhist_plan_vector_mapping (launch, &gpu->tuning);
  const uint32_t x0 = vectors.blocks ? launch->vectors.x0 : 0,
                 x1 = vectors.blocks ? launch->vectors.x1 : 0,
                 width = launch->mapping.picture.width;
  return launch_any (gpu, vectors, stream, error) &&
      launch_any (gpu, cuhist_plan_group_mapping (launch, 0, x0), stream, error) &&
      launch_any (gpu, cuhist_plan_group_mapping (launch, x1, width), stream, error);
}

static bool
launch_steps (const Mapping *mapping, const Gpu *gpu, CUstream stream, CuhistError *error)
{
  MappingLaunch launch = { *mapping };
  return cuhist_gpu_launch (
             gpu, cuhist_plan_tile_counting (&launch, &gpu->tuning), stream, error) &&
      cuhist_gpu_launch (gpu, cuhist_plan_table_building (&launch), stream, error) &&
      launch_mapping (&launch, gpu, stream, error);
}

static bool
equalize (CuhistEqualizer *equalizer, const CuhistEqualization *equalization, Mapping *mapping,
    const Gpu *gpu, Storage *upload, CuhistError *error)
{
  CUstream stream = equalization->stream;
  if (!cuhist_mapping_reserve (mapping, equalizer, cuhist_device_reserve, error) ||
      !open_tallies (equalizer, mapping, stream, error))
    return false;
  if (equalization->frame.on_device)
    return launch_steps (mapping, gpu, stream, error);
  Staging staging;
  return cuhist_stage_picture (
             &staging, &equalizer->settings, equalization, mapping, upload, error) &&
      launch_steps (mapping, gpu, stream, error) && cuhist_unstage_picture (&staging, error);
}

bool
cuhist_equalize_on_gpu (CuhistEqualizer *equalizer, const CuhistEqualization *equalization,
    Mapping *mapping, const Gpu *gpu, Storage *upload, CuhistError *error)
{
  const bool equalized = equalize (equalizer, equalization, mapping, gpu, upload, error);
  /* The caller may now free the frame, so nothing may be left using it. */
  if (!equalized)
    cuhist_driver.stream_synchronize (equalization->stream);
  equalizer->tallies_are_zero = equalized;
  return equalized;
}
