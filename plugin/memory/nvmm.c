/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Imports DeepStream's surfaces: in place, unless only a GPU that the engine is not on can reach
 * them. */

#include "base/errors.h"
#include "caps.h"
#include "import.h"
#include "nvmm/copy.h"
#include "nvmm/jetson.h"
#include "nvmm/surfaces.h"
#include "unpack.h"

/* What it took to reach one frame. */
typedef struct {
  JetsonMapping jetson;
  gconstpointer downloaded[CUHIST_MAX_PLANES]; /* from these addresses */
} Detour;

typedef struct {
  NvBufSurface *surfaces;
  gboolean is_array, is_downloaded;
  Detour detours[]; /* by frame, if it is either of those */
} Mapping;

static gboolean
claim (const Intake *intake, GstBuffer *buffer)
{
  return g_str_equal (intake->memory, NVMM_FEATURE);
}

/* A Jetson's CPU must not touch unified memory while its GPU works on any. */
static NvBufSurfaceMemType
memory_type (const NvBufSurface *surfaces, gboolean *is_on_host)
{
  NvBufSurfaceMemType type = surfaces->memType;
  const gboolean is_jetson = (type == NVBUF_MEM_DEFAULT || type == NVBUF_MEM_CUDA_UNIFIED) &&
      driver_gpu_is_integrated ((gint) surfaces->gpuId);
  if (type == NVBUF_MEM_DEFAULT)
    type = is_jetson ? NVBUF_MEM_SURFACE_ARRAY : NVBUF_MEM_CUDA_DEVICE;
  *is_on_host = type == NVBUF_MEM_SYSTEM || type == NVBUF_MEM_CUDA_PINNED ||
      (type == NVBUF_MEM_CUDA_UNIFIED && !is_jetson);
  return type;
}

static gboolean
check_readable (
    const Intake *intake, const NvBufSurface *surfaces, NvBufSurfaceMemType type, GError **error)
{
  if (type > NVBUF_MEM_SURFACE_ARRAY && type != NVBUF_MEM_SYSTEM)
    return BAD_VIDEO (error,
        "DeepStream's memory type %d is not supported: put nvvideoconvert "
        "nvbuf-memory-type=nvbuf-mem-cuda-device disable-passthrough=true in front",
        type);
  for (guint i = 0; i < intake->frames->len; i++) {
    if (surfaces->surfaceList[intake_frame (intake, i)->surface].layout != NVBUF_LAYOUT_PITCH)
      return BAD_VIDEO (error,
          "Block-linear surfaces are not supported: put nvvideoconvert bl-output=false "
          "disable-passthrough=true in front");
  }
  return TRUE;
}

static gboolean
needs_unpacking (const Intake *intake)
{
  gboolean needs = FALSE;
  for (guint i = 0; i < intake->frames->len; i++)
    needs |= intake_frame (intake, i)->signal->layout.unpacked;
  return needs;
}

static gboolean
find_context (Import *import, gint gpu, GError **error)
{
  if (*import->context && !(*import->context)->owner && (*import->context)->gpu == gpu)
    return TRUE;
  g_clear_pointer (import->context, gpu_context_unref);
  *import->context = gpu_context_new_primary (gpu, error);
  g_prefix_error (error, "Frames are in the memory of GPU %d: ", gpu);
  return *import->context != NULL;
}

static gboolean
locate (Import *import, GError **error)
{
  NvBufSurface *surfaces = surfaces_of (import->buffer, error);
  if (!surfaces)
    return FALSE;
  gboolean is_on_host;
  const NvBufSurfaceMemType type = memory_type (surfaces, &is_on_host);
  const gint gpu = (gint) surfaces->gpuId;
  import->in_place = type != NVBUF_MEM_SYSTEM && cuda_link_may_use (import->link, gpu) &&
      !needs_unpacking (import->intake);
  const Mapping mapping = { surfaces, type == NVBUF_MEM_SURFACE_ARRAY,
    !import->in_place && !is_on_host };
  const gsize n_detours =
      mapping.is_array || mapping.is_downloaded ? import->intake->frames->len : 0;
  import->own = g_malloc0 (sizeof mapping + n_detours * sizeof (Detour));
  memcpy (import->own, &mapping, sizeof mapping);
  return check_readable (import->intake, surfaces, type, error) &&
      ((is_on_host && !import->in_place) || find_context (import, gpu, error));
}

/* Each plane reaches to the next, or to the end. Not every producer states their sizes. */
static gboolean
find_planes (const NvBufSurfaceParams *surface, CuhistPlane *planes, GError **error)
{
  const NvBufSurfacePlaneParams *stated = &surface->planeParams;
  if (stated->num_planes > CUHIST_MAX_PLANES)
    return BAD_VIDEO (error, "A surface has %u planes", stated->num_planes);
  for (guint i = 0; i < stated->num_planes; i++) {
    const gsize start = stated->offset[i];
    gsize end = surface->dataSize;
    for (guint k = 0; k < stated->num_planes; k++)
      end = stated->offset[k] > start ? MIN (end, stated->offset[k]) : end;
    planes[i] = (CuhistPlane){ surface->dataPtr ? (guint8 *) surface->dataPtr + start : NULL,
      stated->pitch[i], end - MIN (start, end) };
  }
  return TRUE;
}

static gboolean
download (Import *import, CuhistPlane *planes, Detour *detour, GError **error)
{
  for (guint i = 0; i < CUHIST_MAX_PLANES && planes[i].data; i++) {
    guint8 *room = rooms_take (import->rooms, planes[i].size, error);
    if (!room ||
        !gpu_context_download (*import->context, room, planes[i].data, planes[i].size, error))
      return FALSE;
    detour->downloaded[i] = planes[i].data;
    planes[i].data = room;
  }
  return TRUE;
}

static gboolean
map_frame (Import *import, guint index, GError **error)
{
  Mapping *mapping = import->own;
  Frame *frame = intake_frame (import->intake, index);
  CuhistPlane *planes = frame->pixels.planes;
  frame->pixels = geometry_pixels (&frame->geometry, import->in_place);
  return find_planes (&mapping->surfaces->surfaceList[frame->surface], planes, error) &&
      (!mapping->is_array ||
          jetson_map (&mapping->detours[index].jetson, *import->context, mapping->surfaces,
              frame->surface, planes, error)) &&
      (!mapping->is_downloaded || download (import, planes, &mapping->detours[index], error)) &&
      (!frame->signal->layout.unpacked ||
          unpack_frame (&frame->pixels, frame->signal, import->rooms, error));
}

static gboolean
map (Import *import, GError **error)
{
  import->stream = import->link ? import->link->own_stream : NULL;
  for (guint i = 0; i < import->intake->frames->len; i++) {
    if (intake_frame (import->intake, i)->is_wanted && !map_frame (import, i, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
write_back (Import *import, GError **error)
{
  const Mapping *mapping = import->own;
  for (guint i = 0; mapping->is_downloaded && i < import->intake->frames->len; i++) {
    const CuhistPlane *planes = intake_frame (import->intake, i)->pixels.planes;
    const gconstpointer *homes = mapping->detours[i].downloaded;
    for (guint k = 0; k < CUHIST_MAX_PLANES && homes[k]; k++) {
      if (!gpu_context_upload (
              *import->context, (gpointer) homes[k], planes[k].data, planes[k].size, error))
        return FALSE;
    }
  }
  return TRUE;
}

static void
unmap (Import *import)
{
  g_autofree Mapping *mapping = import->own;
  for (guint i = 0; mapping && mapping->is_array && i < import->intake->frames->len; i++)
    jetson_unmap (&mapping->detours[i].jetson, *import->context);
}

const Importer nvmm_importer = { "NVMM", NVMM_FEATURE, surfaces_list, claim, locate, map,
  write_back, unmap, surfaces_unshare };
