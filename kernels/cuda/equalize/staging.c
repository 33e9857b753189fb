/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Only the picture's own rows and columns travel, and any slight padding between them. */

#include "staging.h"

#include "cuda/launch.h"
#include "request/frame.h"

#define MOST_PADDING 16

/* The groups that hold the picture's columns, as far as a row of the plane has their bytes. */
static Box
bytes_of_picture (const CuhistFrame *frame, const CuhistComponent *c)
{
  const CuhistPlane *plane = &frame->planes[c->plane];
  const Box picture = cuhist_frame_crop (frame);
  const size_t in_last_row = plane->size - (frame->height - 1) * plane->stride,
               in_any_row = frame->height > 1 ? MIN (in_last_row, plane->stride) : in_last_row;
  return (Box){ picture.x0 / c->group_samples * c->group_bytes,
    (uint32_t) MIN (divide_up (picture.x1, c->group_samples) * c->group_bytes, in_any_row),
    picture.y0, picture.y1 };
}

/* Lays the planes out from @base, makes @copy the frame that is there, and returns their end. */
static CUdeviceptr
place_planes (Staging *staging, const CuhistFormat *format, const CuhistFrame *frame,
    CUdeviceptr base, CuhistFrame *copy)
{
  *copy = (CuhistFrame){ .width = frame->width - frame->crop_right,
    .height = staging->rows,
    .crop_left = frame->crop_left };
  for (uint32_t i = 0; i < CUHIST_MAX_PLANES; i++) {
    Box all = { UINT32_MAX };
    for (uint32_t k = 0; k < format->n_components; k++) {
      const Box one = bytes_of_picture (frame, &format->components[k]);
      if (format->components[k].plane == i)
        all = (Box){ MIN (all.x0, one.x0), MAX (all.x1, one.x1), one.y0, one.y1 };
    }
    if (all.x1 == 0)
      continue;
    const CuhistPlane *plane = &frame->planes[i];
    const size_t bytes = all.x1 - all.x0;
    /* Between the rows of one of three planes there might be those of another. */
    const bool is_one_run = plane->stride == bytes ||
        (format->n_components == 1 && plane->stride > bytes &&
            plane->stride - bytes < MOST_PADDING);
    const size_t stride = is_one_run ? plane->stride : round_up (all.x1, VECTOR_BYTES);
    staging->planes[i] = (StagedRows){ (uint8_t *) plane->data + all.y0 * plane->stride + all.x0,
      base + all.x0, plane->stride, stride, bytes, is_one_run };
    copy->planes[i] = (CuhistPlane){ (const void *) base, stride, stride * staging->rows };
    base += round_up (stride * staging->rows, VECTOR_BYTES);
  }
  return base;
}

static bool
copy_rows (const Staging *staging, const StagedRows *rows, bool to_device, CuhistError *error)
{
  const size_t run = (staging->rows - 1) * rows->host_stride + rows->bytes;
  if (rows->is_one_run)
    return to_device ? DRIVER (error, upload, rows->device, rows->host, run, staging->stream)
                     : DRIVER (error, download, rows->host, rows->device, run, staging->stream);
  /* A single row need have no stride. */
  const size_t host_stride = MAX (rows->host_stride, rows->bytes);
  const CUDA_MEMCPY2D copy = {
    .srcMemoryType = to_device ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
    .srcHost = rows->host,
    .srcDevice = rows->device,
    .srcPitch = to_device ? host_stride : rows->device_stride,
    .dstMemoryType = to_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
    .dstHost = rows->host,
    .dstDevice = rows->device,
    .dstPitch = to_device ? rows->device_stride : host_stride,
    .WidthInBytes = rows->bytes,
    .Height = staging->rows,
  };
  return rows->bytes == 0 || DRIVER (error, copy_rows, &copy, staging->stream);
}

static bool
copy_planes (const Staging *staging, bool to_device, CuhistError *error)
{
  bool copied = true;
  for (int i = 0; copied && i < CUHIST_MAX_PLANES; i++)
    copied = copy_rows (staging, &staging->planes[i], to_device, error);
  return copied;
}

bool
cuhist_stage_picture (Staging *staging, const EqualizerSettings *settings,
    const CuhistEqualization *equalization, Mapping *mapping, Storage *room, CuhistError *error)
{
  const CuhistFrame *frame = &equalization->frame;
  const size_t width = mapping->picture.width, rows = mapping->picture.height;
  CuhistFrame copy;
  *staging = (Staging){ .rows = (uint32_t) rows, .stream = equalization->stream };
  const size_t size = place_planes (staging, &settings->luma_format, frame, 0, &copy);
  if (!cuhist_device_reserve (room, size + (mapping->output ? width * rows : 0), error))
    return false;
  const CUdeviceptr end =
      place_planes (staging, &settings->luma_format, frame, room->address, &copy);
  mapping->picture = cuhist_luma_picture (settings, &copy);
  if (mapping->output) {
    staging->output = (StagedRows){ mapping->output, end, mapping->output_stride, width, width,
      mapping->output_stride == width };
    mapping->output = (uint8_t *) end;
    mapping->output_stride = width;
  }
  return copy_planes (staging, true, error);
}

bool
cuhist_unstage_picture (const Staging *staging, CuhistError *error)
{
  return staging->output.bytes ? copy_rows (staging, &staging->output, false, error)
                               : copy_planes (staging, false, error);
}
