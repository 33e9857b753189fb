/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps features other than CUDA's and DeepStream's. */

#include <gst/allocators/gstdmabuf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rig.h"

#define VIDEO "format=NV12,width=64,height=48,framerate=25/1"
#define OVERLAY "meta:GstVideoOverlayComposition"

static void
test_features_that_pass (void)
{
  static const char *const features[] = { "memory:SystemMemory," OVERLAY, "memory:VAMemory",
    "memory:DMABuf", "memory:GLMemory," OVERLAY };
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++) {
    g_autofree char *caps = g_strdup_printf ("video/x-raw(%s)," VIDEO "%s", features[i],
        strstr (features[i], "GL") ? ",texture-target=2D" : "");
    g_autoptr (Rig) rig =
        rig_new ("cudahistogram ! histogramalarm ! histogramequalize ! histogramscope", caps);
    g_autoptr (GstStructure) fields = rig_measure (rig, rig_frame (rig, 99));
    assert_number (fields, "y-mean", 99);
    g_autoptr (GstCaps) sent = gst_pad_get_current_caps (rig->harness->srcpad);
    g_autoptr (GstCaps) passed_on = gst_pad_get_current_caps (rig->harness->sinkpad);
    g_assert_true (gst_caps_is_equal (sent, passed_on));
  }
}

static GstBuffer *
dmabuf_of (int fd, gsize size)
{
  g_autoptr (GstAllocator) allocator = gst_dmabuf_allocator_new ();
  GstBuffer *buffer = gst_buffer_new ();
  gst_buffer_append_memory (buffer, gst_dmabuf_allocator_alloc (allocator, fd, size));
  return buffer;
}

static void
check_dmabuf (const char *caps)
{
  const gsize size = 64 * 48 * 3 / 2;
  const int fd = memfd_create ("frame", 0);
  g_assert_cmpint (ftruncate (fd, (off_t) size), ==, 0);
  GstBuffer *frame = dmabuf_of (fd, size);
  gst_buffer_memset (frame, 0, 42, size);
  g_autoptr (Rig) rig = rig_new ("cudahistogram", caps);
  g_autoptr (GstStructure) fields = rig_measure (rig, frame);
  assert_text (fields, "format", "NV12");
  assert_number (fields, "v-mean", 42);

  int ends[2];
  g_assert_cmpint (pipe (ends), ==, 0);
  close (ends[1]);
  g_assert_cmpint (gst_harness_push (rig->harness, dmabuf_of (ends[0], size)), ==, GST_FLOW_ERROR);
  assert_posted (rig->bus, GST_MESSAGE_ERROR, "cannot be mapped: put vapostproc");
}

#define DRM_CAPS "video/x-raw(memory:DMABuf),format=DMA_DRM,width=64,height=48,drm-format=NV12"

static void
test_dmabuf (void)
{
  check_dmabuf ("video/x-raw(memory:DMABuf)," VIDEO);
#if GST_CHECK_VERSION(1, 24, 0)
  check_dmabuf (DRM_CAPS);
  g_autoptr (Rig) tiled = rig_new ("cudahistogram", DRM_CAPS ":0x0100000000000002");
  assert_posted (tiled->bus, GST_MESSAGE_ERROR, "not in plain rows: put vapostproc");
#endif
}

static void
test_other_memory_names_its_remedy (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram", "video/x-raw(memory:VulkanImage)," VIDEO);
  assert_posted (rig->bus, GST_MESSAGE_ERROR, "put vulkandownload in front");
}

static void
expect_offer (Rig *rig, const char *upstream, const char *feature)
{
  g_autoptr (GstCaps) filter = gst_caps_from_string (upstream);
  g_autoptr (GstCaps) offer = gst_pad_peer_query_caps (rig->harness->srcpad, filter);
  g_assert_cmpuint (gst_caps_get_size (offer), ==, 1);
  g_assert_true (gst_caps_features_contains (gst_caps_get_features (offer, 0), feature));
}

static void
test_system_memory_is_preferred (void)
{
  g_autoptr (Rig) rig = rig_new ("cudahistogram", NULL);
  expect_offer (rig,
      "video/x-raw(memory:VAMemory)," VIDEO ";video/x-raw(memory:DMABuf)," VIDEO
      ";video/x-raw," VIDEO,
      GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
  expect_offer (rig, "video/x-raw(memory:VAMemory)," VIDEO, "memory:VAMemory");
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("features-that-pass", test_features_that_pass);
  add_for_each_backend ("dmabuf", test_dmabuf);
  g_test_add_func ("/cpu/other-memory-names-its-remedy", test_other_memory_names_its_remedy);
  g_test_add_func ("/cpu/system-memory-is-preferred", test_system_memory_is_preferred);
  return rig_run ();
}
