/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A surface becomes an EGL image, which CUDA registers, as in NVIDIA's own plugins. */

#include "jetson.h"

#include "base/errors.h"
#include "library.h"

#ifdef HAVE_CUDA_EGL
#include <cudaEGL.h>

static __typeof__ (cuGraphicsEGLRegisterImage) *register_image;
static __typeof__ (cuGraphicsResourceGetMappedEglFrame) *get_frame;
static __typeof__ (cuGraphicsUnregisterResource) *unregister;

static gpointer
look_up_calls (gpointer unused)
{
  *(gpointer *) &register_image = driver_find ("cuGraphicsEGLRegisterImage");
  *(gpointer *) &get_frame = driver_find ("cuGraphicsResourceGetMappedEglFrame");
  *(gpointer *) &unregister = driver_find ("cuGraphicsUnregisterResource");
  return GINT_TO_POINTER (register_image && get_frame && unregister);
}
#endif

static gboolean
cannot_read (const char *reason, GError **error)
{
  return BAD_VIDEO (error,
      "A surface array cannot be read, because %s: put nvvideoconvert compute-hw=GPU "
      "nvbuf-memory-type=nvbuf-mem-cuda-device disable-passthrough=true in front",
      reason);
}

#ifdef HAVE_CUDA_EGL
static gboolean
make_image (JetsonMapping *mapping, GError **error)
{
  const SurfaceLibrary *library = surface_library (error);
  mapping->has_own_image =
      library && library->MapEglImage (mapping->surfaces, (int) mapping->index) == 0;
  return mapping->has_own_image || (library && cannot_read ("it gives no EGL image", error));
}

static gboolean
find_planes (
    JetsonMapping *mapping, const NvBufSurfaceParams *surface, CuhistPlane *planes, GError **error)
{
  CUgraphicsResource resource;
  CUeglFrame frame;
  CUresult result =
      register_image (&resource, surface->mappedAddr.eglImage, CU_GRAPHICS_REGISTER_FLAGS_NONE);
  if (result == CUDA_SUCCESS)
    result = get_frame (&frame, mapping->resource = resource, 0, 0);
  if (result != CUDA_SUCCESS)
    return cannot_read (driver_reason (result), error);
  if (frame.frameType != CU_EGL_FRAME_TYPE_PITCH || frame.planeCount > MAX_PLANES ||
      frame.planeCount != surface->planeParams.num_planes ||
      frame.pitch != surface->planeParams.pitch[0])
    return cannot_read ("CUDA does not see it in the rows that it states", error);
  for (guint i = 0; i < frame.planeCount; i++)
    planes[i].data = frame.frame.pPitch[i];
  return TRUE;
}

gboolean
jetson_map (JetsonMapping *mapping, const GpuContext *context, NvBufSurface *surfaces, guint index,
    CuhistPlane *planes, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const NvBufSurfaceParams *surface = &surfaces->surfaceList[index];
  *mapping = (JetsonMapping){ surfaces, index };
  if (!g_once (&once, look_up_calls, NULL))
    return cannot_read ("the driver lacks EGL's calls", error);
  if ((!surface->mappedAddr.eglImage && !make_image (mapping, error)) ||
      !gpu_context_enter (context, error))
    return FALSE;
  const gboolean found = find_planes (mapping, surface, planes, error);
  gpu_context_leave ();
  return found;
}

void
jetson_unmap (JetsonMapping *mapping, const GpuContext *context)
{
  if (mapping->resource && gpu_context_enter (context, NULL)) {
    unregister (mapping->resource);
    gpu_context_leave ();
  }
  if (mapping->has_own_image)
    surface_library (NULL)->UnMapEglImage (mapping->surfaces, (int) mapping->index);
}
#else
gboolean
jetson_map (JetsonMapping *mapping, const GpuContext *context, NvBufSurface *surfaces, guint index,
    CuhistPlane *planes, GError **error)
{
  return cannot_read ("the plugin was built without CUDA's and EGL's headers", error);
}

void
jetson_unmap (JetsonMapping *mapping, const GpuContext *context)
{
}
#endif
