/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What only the stand-in driver can show of batches: launches, failures, and Jetson's interop. */

#include "batches.h"
#include "standin.h"

static void
test_one_request (void)
{
  if (skip_without_surfaces ())
    return;
  rig_use_backend ("cuda");
  g_autoptr (Rig) rig = rig_new ("cudahistogram", NVMM_CAPS);
  Shot shots[8];
  for (guint i = 0; i < G_N_ELEMENTS (shots); i++)
    shots[i] = (Shot){ i, .width = 64 + 16 * i, .height = 48 };
  /* One launch counts and one reduces, so a third would crash. */
  standin_crash_launch (3);
  rig_push (rig, batch_new (shots, G_N_ELEMENTS (shots), NVBUF_MEM_CUDA_DEVICE));
  g_assert_false (standin_has_failed ());
  standin_fail_call (0, false);
}

/* FALSE once there is no @nth call. */
static gboolean
run_with_fault (guint nth)
{
  static const Shot shots[] = { { 0, 0, 10 }, { 1, 0, 11, .format = NVBUF_COLOR_FORMAT_NV12_ER },
    { 0, 1, 12 } };
  g_autoptr (Rig) rig = rig_new ("cudahistogram channels=y,diff", NVMM_CAPS);
  GstBuffer *batch = batch_new (shots, G_N_ELEMENTS (shots), NVBUF_MEM_CUDA_DEVICE);
  standin_fail_call (nth, false);
  g_autoptr (GstBuffer) measured = gst_harness_push_and_pull (rig->harness, batch);
  const gboolean reached = standin_has_failed ();
  standin_fail_call (0, false);

  g_assert_cmpuint (gst_buffer_get_n_meta (measured, GST_PARENT_BUFFER_META_API_TYPE), ==, 3);
  for (guint i = 0; i < G_N_ELEMENTS (shots); i++) {
    g_autoptr (GstMessage) message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
    assert_number (gst_message_get_structure (message), "y-mean", shots[i].byte);
  }
  assert_no_message (rig);
  return reached;
}

static void
test_each_call_fails (void)
{
  if (skip_without_surfaces ())
    return;
  rig_use_backend ("auto");
  guint nth = 1;
  for (; run_with_fault (nth); nth++)
    g_assert_cmpuint (standin_live_objects (), ==, 0);
  g_assert_cmpuint (nth, >, 20);
}

#ifdef HAVE_CUDA_EGL
#include <cudaEGL.h>

/* Its pixels are then in reach only through @image. */
static GstBuffer *
surface_array_new (CUeglFrame *image, guint8 byte)
{
  GstBuffer *batch = batch_new (&(Shot){ .byte = byte }, 1, NVBUF_MEM_SURFACE_ARRAY);
  NvBufSurfaceParams *surface = surfaces_in (batch)->surfaceList;
  guint8 *pixels = g_steal_pointer (&surface->dataPtr);
  *image = (CUeglFrame){ .frame.pPitch = { pixels, pixels + surface->planeParams.offset[1] },
    .pitch = surface->pitch,
    .planeCount = 2,
    .frameType = CU_EGL_FRAME_TYPE_PITCH };
  surface->mappedAddr.eglImage = image;
  return batch;
}

static void
test_surface_arrays (gconstpointer backend)
{
  if (skip_without_surfaces ())
    return;
  rig_use_backend (backend);
  Rig *rig = rig_new ("cudahistogram", NVMM_CAPS);
  CUeglFrame image;
  g_autoptr (GstStructure) fields = rig_measure (rig, surface_array_new (&image, 70));
  assert_text (fields, "backend", backend);
  assert_number (fields, "v-mean", 70);

  GstBuffer *unreadable = surface_array_new (&image, 70);
  image.frameType = CU_EGL_FRAME_TYPE_ARRAY;
  g_assert_cmpint (gst_harness_push (rig->harness, unreadable), ==, GST_FLOW_ERROR);
  assert_posted (rig->bus, GST_MESSAGE_ERROR, "put nvvideoconvert");
  rig_free (rig);
  g_assert_cmpuint (standin_live_objects (), ==, 0);
}
#endif

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_func ("/stand-in/one-request", test_one_request);
  g_test_add_func ("/stand-in/each-call-fails", test_each_call_fails);
#ifdef HAVE_CUDA_EGL
  g_test_add_data_func ("/stand-in/surface-arrays/in-place", "cuda", test_surface_arrays);
  g_test_add_data_func ("/stand-in/surface-arrays/downloaded", "cpu", test_surface_arrays);
#endif
  return rig_run ();
}
