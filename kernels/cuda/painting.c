/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Uploads a painting's images, and launches its kernel. */

#include "painting.h"

#define PAINT_THREADS 128

/* Points *@pixels at their copy on the device. */
static bool
upload (Storage *buffer, const uint32_t **pixels, size_t n, bool unchanged, CUstream stream,
    CuhistError *error)
{
  const size_t size = n * sizeof **pixels;
  if (!*pixels)
    return true;
  if ((!unchanged || size > buffer->size) &&
      !(cuhist_device_reserve (buffer, size, error) &&
          DRIVER (error, upload, buffer->address, *pixels, size, stream)))
    return false;
  *pixels = (const uint32_t *) buffer->address;
  return true;
}

bool
cuhist_device_paint (DevicePainting *kept, const Gpu *gpu, const CuhistPainting *painting,
    Painter *painter, CuhistError *error)
{
  bool queued = upload (&kept->false_colors, &painter->false_colors, CUHIST_FALSE_COLORS, false,
      painting->stream, error);
  for (int i = 0; queued && i < CUHIST_MAX_LAYERS; i++) {
    CuhistLayer *layer = &painter->layers[i];
    const bool unchanged = layer->version != 0 && layer->version == kept->versions[i];
    queued = upload (&kept->images[i], &layer->pixels, (size_t) layer->width * layer->height,
        unchanged, painting->stream, error);
    kept->versions[i] = queued && layer->pixels ? layer->version : 0;
  }
  const KernelCall call = { KERNEL_PAINT,
    (uint32_t) divide_up ((uint64_t) painter->columns * painter->rows, PAINT_THREADS),
    PAINT_THREADS, 0, painter };
  return queued && cuhist_gpu_launch (gpu, call, painting->stream, error) &&
      cuhist_gpu_finish (gpu, painting->stream, error);
}

void
cuhist_device_painting_release (DevicePainting *kept)
{
  for (int i = 0; i < CUHIST_MAX_LAYERS; i++)
    cuhist_device_release (&kept->images[i]);
  cuhist_device_release (&kept->false_colors);
}
