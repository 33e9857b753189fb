/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds each plane among a buffer's memories, and maps as few as it can. */

#include "planes.h"

#include "base/errors.h"
#include "caps.h"
#include "unpack.h"

/* Maps the memories that hold the bytes from @offset to @end, unless the last map has them. */
static gboolean
map_plane (Import *import, guint index, gsize offset, gsize end, GstMapFlags flags, GError **error)
{
  guint first, length;
  gsize skip;
  if (offset >= end ||
      !gst_buffer_find_memory (import->buffer, offset, end - offset, &first, &length, &skip))
    return BAD_VIDEO (error,
        "A buffer of %zu bytes is too small for its caps: plane %u starts at byte %zu",
        gst_buffer_get_size (import->buffer), index, offset);

  GstMapInfo *map = &import->maps[import->n_maps];
  if (index > 0 && length == 1 &&
      map[-1].memory == gst_buffer_peek_memory (import->buffer, first)) {
    map--;
  } else if (gst_buffer_map_range (import->buffer, first, (gint) length, map, flags)) {
    import->n_maps++;
  } else {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "A buffer's memory cannot be mapped: put %s in front",
        memory_remedy (import->intake->memory));
    return FALSE;
  }
  CuhistPlane *plane = &intake_frame (import->intake, 0)->pixels.planes[index];
  plane->data = map->data + skip;
  plane->size = map->size - skip;
  return TRUE;
}

gboolean
planes_map (Import *import, const GstVideoInfo *layout, GstMapFlags flags, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (import->buffer);
  Frame *frame = intake_frame (import->intake, 0);
  const Signal *signal = frame->signal;
  const gsize *offsets = meta ? meta->offset : layout->offset;
  const gint *strides = meta ? meta->stride : layout->stride;
  const guint n_planes = GST_VIDEO_INFO_N_PLANES (&signal->info);
  const gsize size = gst_buffer_get_size (import->buffer);
  frame->pixels = geometry_pixels (&frame->geometry, import->in_place);

  for (guint i = 0; i < n_planes; i++) {
    if (strides[i] < 0)
      return BAD_VIDEO (
          error, "Plane %u has a stride of %d: bottom-up frames are not supported", i, strides[i]);
    gsize end = size;
    for (guint k = 0; k < n_planes; k++)
      end = offsets[k] > offsets[i] ? MIN (end, offsets[k]) : end;
    if (!map_plane (import, i, offsets[i], end, flags, error))
      return FALSE;
    frame->pixels.planes[i].stride = (gsize) strides[i];
  }
  return !signal->layout.unpacked || unpack_frame (&frame->pixels, signal, import->rooms, error);
}

void
planes_unmap (Import *import)
{
  while (import->n_maps > 0)
    gst_buffer_unmap (import->buffer, &import->maps[--import->n_maps]);
}
