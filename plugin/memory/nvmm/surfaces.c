/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Matches surfaces with their frame metas. A surface's own size and format count, not the caps'. */

#include "surfaces.h"

#include "base/errors.h"
#include "formats.h"

/* Above the number of any type of memory that there is. */
#define MEMORY_TYPE_BOUND 64

NvBufSurface *
surfaces_of (GstBuffer *buffer, GError **error)
{
  GstMapInfo map;
  NvBufSurface *surfaces = NULL;
  if (gst_buffer_n_memory (buffer) == 1 && gst_buffer_map (buffer, &map, GST_MAP_READ)) {
    if (map.size >= G_STRUCT_OFFSET (NvBufSurface, surfaceList) + sizeof (gpointer))
      surfaces = (NvBufSurface *) map.data;
    gst_buffer_unmap (buffer, &map);
  }
  if (!surfaces || (guintptr) surfaces % G_ALIGNOF (NvBufSurface) != 0 || !surfaces->surfaceList ||
      (guint) surfaces->memType >= MEMORY_TYPE_BOUND || surfaces->numFilled > surfaces->batchSize) {
    (void) BAD_VIDEO (error, "The caps say memory:NVMM, but a buffer holds no NvBufSurface");
    return NULL;
  }
  if (surfaces->numFilled > CUHIST_MAX_INPUTS) {
    (void) BAD_VIDEO (error, "A batch has %u frames, and at most %d are allowed",
        surfaces->numFilled, CUHIST_MAX_INPUTS);
    return NULL;
  }
  return surfaces;
}

/* Some producers of single frames never set the number. */
guint
surfaces_filled (const NvBufSurface *surfaces)
{
  return surfaces->batchSize == 1 ? 1 : surfaces->numFilled;
}

static const Signal *
signal_of_variant (Intake *intake, guint format, GError **error)
{
  Signal *signal = g_hash_table_lookup (intake->variants, GUINT_TO_POINTER (format));
  Signal made;
  if (signal || !signal_of_surface (&made, &intake->signal, format, error))
    return signal;
  GST_DEBUG ("surfaces of colour format %u are %s, colorimetry %s", format, made.format_name,
      made.colorimetry_name);
  signal = g_memdup2 (&made, sizeof made);
  g_hash_table_insert (intake->variants, GUINT_TO_POINTER (format), signal);
  return signal;
}

static gboolean
describe_frame (
    Intake *intake, GstBuffer *buffer, const NvBufSurface *surfaces, Frame *frame, GError **error)
{
  if (frame->surface >= surfaces_filled (surfaces))
    return BAD_VIDEO (error, "The frame meta of source %u is for surface %u, in a batch of %u",
        frame->source.id, frame->surface, surfaces_filled (surfaces));
  const NvBufSurfaceParams *surface = &surfaces->surfaceList[frame->surface];
  frame->shares_buffer = surfaces->batchSize > 1;
  frame->variant = surface->colorFormat;
  frame->signal = signal_of_variant (intake, surface->colorFormat, error);
  return frame->signal &&
      geometry_of_surface (
          &frame->geometry, frame->signal, surface->width, surface->height, buffer, error);
}

static gint
compare_places (gconstpointer a, gconstpointer b)
{
  const guint first = ((const Frame *) a)->surface, second = ((const Frame *) b)->surface;
  return (first > second) - (first < second);
}

/* A frame's views follow one another. */
static void
number_views (Intake *intake)
{
  Source before = { 0 };
  for (guint i = 0; i < intake->frames->len; i++) {
    Frame *frame = intake_frame (intake, i);
    const guint n_views = frame_meta_facts (frame->meta).n_views;
    if (n_views > 1)
      frame->source.view = frame->source.id == before.id ? before.view % n_views + 1 : 1;
    before = frame->source;
  }
}

static gboolean
add_batch (Intake *intake, const GList *metas, const GstSegment *segment, GError **error)
{
  gboolean is_in_order = TRUE;
  for (guint i = 0; metas; metas = metas->next, i++) {
    if (i == CUHIST_MAX_INPUTS)
      return BAD_VIDEO (error, "A batch has more than %d frame metas", CUHIST_MAX_INPUTS);
    is_in_order &= intake_add_batched_frame (intake, metas->data, segment)->surface == i;
  }
  if (!is_in_order)
    g_array_sort (intake->frames, compare_places);
  number_views (intake);
  return TRUE;
}

/* With nothing else to tell them apart by, each place in a batch is a source. */
static void
add_bare_surfaces (
    Intake *intake, GstBuffer *buffer, const NvBufSurface *surfaces, const GstSegment *segment)
{
  for (guint i = 0; i < surfaces_filled (surfaces); i++) {
    Frame *frame = intake_add_frame (intake, buffer, segment);
    frame->surface = i;
    frame->source = (Source){ surfaces->batchSize > 1, i, i };
  }
}

gboolean
surfaces_list (Intake *intake, GstBuffer *buffer, const GstSegment *segment, GError **error)
{
  if (is_empty_gap (buffer))
    return TRUE;
  const NvBufSurface *surfaces = surfaces_of (buffer, error);
  const GList *metas = batch_frame_metas (buffer);
  if (!surfaces)
    return FALSE;
  intake->is_tiled |= surfaces->batchSize == 1 && metas && metas->next;
  if (!metas || intake->is_tiled)
    add_bare_surfaces (intake, buffer, surfaces, segment);
  else if (!add_batch (intake, metas, segment, error))
    return FALSE;

  for (guint i = 0; i < intake->frames->len; i++) {
    if (!describe_frame (intake, buffer, surfaces, intake_frame (intake, i), error))
      return FALSE;
  }
  return TRUE;
}
