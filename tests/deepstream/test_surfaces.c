/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* NVMM's formats and kinds of memory: counting them, drawing on them, and refusing them. */

#include <math.h>

#include "batches.h"
#include "device.h"

typedef struct {
  const char *name;
  guint plane, offset, step, log2_x, log2_y;
} Place;

/* From the header's own description of each. */
typedef struct {
  NvBufSurfaceColorFormat format;
  const char *name;
  guint depth;
  Place places[3];
} Layout;

#define FORMAT(name) NVBUF_COLOR_FORMAT_##name
/* clang-format off */
static const Layout layouts[] = {
  { FORMAT (NV12),          "NV12",       8, { { "y", 0, 0, 1 }, { "u", 1, 0, 2, 1, 1 }, { "v", 1, 1, 2, 1, 1 } } },
  { FORMAT (NV12_709_ER),   "NV12",       8, { { "y", 0, 0, 1 }, { "u", 1, 0, 2, 1, 1 }, { "v", 1, 1, 2, 1, 1 } } },
  { FORMAT (NV21),          "NV21",       8, { { "y", 0, 0, 1 }, { "v", 1, 0, 2, 1, 1 }, { "u", 1, 1, 2, 1, 1 } } },
  { FORMAT (YUV420_709),    "I420",       8, { { "y", 0, 0, 1 }, { "u", 1, 0, 1, 1, 1 }, { "v", 2, 0, 1, 1, 1 } } },
  { FORMAT (YUV444),        "Y444",       8, { { "y", 0, 0, 1 }, { "u", 1, 0, 1 },       { "v", 2, 0, 1 } } },
  { FORMAT (UYVY),          "UYVY",       8, { { "y", 0, 1, 2 }, { "u", 0, 0, 4, 1 },    { "v", 0, 2, 4, 1 } } },
  { FORMAT (NV12_10LE_709), "P010_10LE", 10, { { "y", 0, 0, 2 }, { "u", 1, 0, 4, 1, 1 }, { "v", 1, 2, 4, 1, 1 } } },
  { FORMAT (NV12_12LE),     "P012_LE",   12, { { "y", 0, 0, 2 }, { "u", 1, 0, 4, 1, 1 }, { "v", 1, 2, 4, 1, 1 } } },
  { FORMAT (NV16_10LE),     "NV16_10LE", 10, { { "y", 0, 0, 2 }, { "u", 1, 0, 4, 1 },    { "v", 1, 2, 4, 1 } } },
  { FORMAT (RGBA),          "RGBA",       8, { { "r", 0, 0, 4 }, { "g", 0, 1, 4 },       { "b", 0, 2, 4 } } },
  { FORMAT (BGRx),          "BGRx",       8, { { "b", 0, 0, 4 }, { "g", 0, 1, 4 },       { "r", 0, 2, 4 } } },
  { FORMAT (RGB),           "RGB",        8, { { "r", 0, 0, 3 }, { "g", 0, 1, 3 },       { "b", 0, 2, 3 } } },
  { FORMAT (B8_G8_R8),      "BGRP",       8, { { "b", 0, 0, 1 }, { "g", 1, 0, 1 },       { "r", 2, 0, 1 } } },
  { FORMAT (GRAY8),         "GRAY8",      8, { { "y", 0, 0, 1 } } },
};
/* clang-format on */

static void
check_counts (const GstStructure *fields, GstBuffer *batch, guint index, const Layout *layout)
{
  const NvBufSurfaceParams *surface = &surfaces_in (batch)->surfaceList[index];
  g_autofree guint8 *bytes = surface_read (batch, index);
  assert_text (fields, "format", layout->name);
  assert_number (fields, "width", surface->width);
  assert_number (fields, "height", surface->height);
  for (const Place *place = layout->places; place < layout->places + 3 && place->name; place++) {
    g_autofree guint64 *counts = g_new0 (guint64, 1u << layout->depth);
    for (gsize y = 0; y << place->log2_y < surface->height; y++) {
      const guint8 *row = bytes + surface->planeParams.offset[place->plane] +
          y * surface->planeParams.pitch[place->plane] + place->offset;
      for (gsize x = 0; x << place->log2_x < surface->width; x++, row += place->step)
        counts[layout->depth == 8 ? *row : GST_READ_UINT16_LE (row) >> (16 - layout->depth)]++;
    }
    g_autofree char *name = g_strconcat (place->name, "-counts", NULL);
    for (guint code = 0; code < 1u << layout->depth; code++)
      g_assert_cmpuint (count_of (fields, name, code), ==, counts[code]);
  }
}

static void
count_random_batches (const char *elements, NvBufSurfaceMemType type, const char *backend)
{
  g_autoptr (Rig) rig = rig_new (elements, NVMM_CAPS);
  g_autoptr (GRand) rand = g_rand_new_with_seed (type);
  for (guint round = 0; round < test_rounds (20); round++) {
    Shot shots[6];
    const Layout *chosen[G_N_ELEMENTS (shots)];
    const guint n = g_rand_int_range (rand, 0, G_N_ELEMENTS (shots) + 1);
    for (guint i = 0; i < n; i++) {
      chosen[i] = &layouts[g_rand_int_range (rand, 0, G_N_ELEMENTS (layouts))];
      shots[i] = (Shot){ g_rand_int_range (rand, 0, 5), round * 10 + i, 0, g_rand_int (rand) | 1,
        g_rand_int_range (rand, 1, 300), g_rand_int_range (rand, 1, 70), chosen[i]->format };
    }
    g_autoptr (GstBuffer) batch =
        gst_harness_push_and_pull (rig->harness, batch_new (shots, n, type));
    for (guint i = 0; i < n; i++) {
      g_autoptr (GstStructure) fields = rig_message (rig);
      assert_number (fields, "source-id", shots[i].source);
      assert_number (fields, "frame", shots[i].number);
      assert_text (fields, "backend", backend);
      check_counts (fields, batch, i, chosen[i]);
    }
    assert_no_message (rig);
  }
}

#define EVERY_CODE "cudahistogram bins=0 message-counts=packed"

static void
test_random_batches (void)
{
  if (!skip_without_surfaces ())
    count_random_batches (EVERY_CODE, NVBUF_MEM_SYSTEM, current_backend ());
}

static void
test_memory_types (void)
{
  static const NvBufSurfaceMemType types[] = { NVBUF_MEM_CUDA_DEVICE, NVBUF_MEM_CUDA_PINNED,
    NVBUF_MEM_CUDA_UNIFIED };
  for (gsize i = 0; i < G_N_ELEMENTS (types) && !skip_without_surfaces (); i++) {
    count_random_batches (EVERY_CODE, types[i], "cuda");
    count_random_batches (EVERY_CODE " backend=cpu", types[i], "cpu");

    g_autoptr (Rig) rig = rig_new ("cudahistogram channels=diff", NVMM_CAPS);
    gst_structure_free (rig_measure (rig, batch_new (&(Shot){ .byte = 9 }, 1, types[i])));
    g_autoptr (GstStructure) next =
        rig_measure (rig, batch_new (&(Shot){ .byte = 13 }, 1, types[i]));
    assert_number (next, "diff-mean", 4);
  }
}

static void
test_fill_on_the_default_stream (void)
{
  if (skip_without_surfaces ())
    return;
  g_autoptr (Rig) rig = rig_new ("cudahistogram", NVMM_CAPS);
  gst_structure_free (rig_measure (rig, BATCH ({ .byte = 1 })));
  GstBuffer *batch = BATCH ({ .byte = 1 });
  const NvBufSurfaceParams *surface = surfaces_in (batch)->surfaceList;
  device_open ();
  device_stream_stall (NULL, 100000);
  device_fill_async (surface->dataPtr, 77, surface->dataSize, NULL);
  g_autoptr (GstStructure) fields = rig_measure (rig, batch);
  assert_number (fields, "y-mean", 77);
}

/* Y, U and V are all 100. */
static gdouble
red_of (gdouble kr, gboolean full_range)
{
  const gdouble y = full_range ? 100 / 255.0 : (100 - 16) / 219.0,
                v = (100 - 128) / (full_range ? 255.0 : 224.0);
  return round (255 * (y + 2 * (1 - kr) * v));
}

static void
test_range_and_matrix (void)
{
  static const struct {
    NvBufSurfaceColorFormat format;
    gdouble kr;
    gboolean full_range;
  } cases[] = { { FORMAT (NV12), 0.299 }, { FORMAT (NV12_ER), 0.299, TRUE },
    { FORMAT (NV12_709), 0.2126 }, { FORMAT (NV12_709_ER), 0.2126, TRUE },
    { FORMAT (NV12_2020), 0.2627 } };
  if (skip_without_surfaces ())
    return;
  Shot shots[G_N_ELEMENTS (cases)];
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    shots[i] = (Shot){ i, .byte = 100, .format = cases[i].format };
  g_autoptr (Rig) rig = rig_new ("cudahistogram channels=y,r", NVMM_CAPS ",colorimetry=bt709");
  for (gboolean is_corrected = FALSE; is_corrected <= TRUE; is_corrected++) {
    rig_set (rig, "colorimetry", is_corrected ? "1:4:0:0" : "");
    rig_push (rig, batch_new (shots, G_N_ELEMENTS (shots), usual_memory ()));
    for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
      const gboolean full_range = is_corrected || cases[i].full_range;
      g_autoptr (GstStructure) fields = rig_message (rig);
      assert_number (fields, "r-mean", red_of (is_corrected ? 0.299 : cases[i].kr, full_range));
      assert_near (fields, "exposure-level", full_range ? 100 / 255.0 : 84 / 219.0, 1e-9);
    }
  }
}

static void
test_transfer_comes_from_the_caps (void)
{
  if (skip_without_surfaces ())
    return;
  g_autoptr (Rig) rig = rig_new ("cudahistogram", NVMM_CAPS ",colorimetry=bt2100-pq");
  g_autoptr (GstStructure) fields =
      rig_measure (rig, BATCH ({ .format = FORMAT (NV12_10LE_2020) }));
  assert_text (fields, "colorimetry", "bt2100-pq");
}

static void
test_frame_of_a_decoder (void)
{
  if (skip_without_surfaces ())
    return;
  g_autoptr (Rig) rig = rig_new ("cudahistogram name=lone", NVMM_CAPS);
  GstBuffer *buffer = surfaces_new (&(Shot){ .byte = 50 }, 1, usual_memory ());
  surfaces_in (buffer)->batchSize = 1;
  surfaces_in (buffer)->numFilled = 0;
  GST_BUFFER_PTS (buffer) = 5;
  g_autoptr (GstStructure) fields = rig_measure (rig, buffer);
  assert_text (fields, "stream", "lone");
  assert_number (fields, "timestamp", 5);
  assert_number (fields, "y-mean", 50);
  g_assert_false (gst_structure_has_field (fields, "source-id"));
}

static void
expect_refusal (GstBuffer *batch, const char *words)
{
  static const char *const elements[] = { "cudahistogram", "histogramscope", "histogramequalize" };
  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig = rig_new (elements[i], NVMM_CAPS);
    GstBuffer *own = gst_buffer_copy_deep (batch);
    g_assert_cmpint (gst_harness_push (rig->harness, own), ==, GST_FLOW_ERROR);
    assert_posted (rig->bus, GST_MESSAGE_ERROR, words);
  }
  gst_buffer_unref (batch);
}

static void
test_refusals (void)
{
  if (skip_without_surfaces ())
    return;
  GstBuffer *batch;
#define REFUSED(change, words)  \
  batch = BATCH ({ 0 }, { 1 }); \
  change;                       \
  expect_refusal (batch, words)
#define SECOND surfaces_in (batch)->surfaceList[1]
  REFUSED (SECOND.layout = NVBUF_LAYOUT_BLOCK_LINEAR, "nvvideoconvert bl-output=false");
  REFUSED (
      SECOND.colorFormat = FORMAT (R32F_G32F_B32F), "(R32F_G32F_B32F) is not supported: put nv");
  REFUSED (SECOND.colorFormat = 5000, "colour format 5000");
  REFUSED (SECOND.colorFormat = FORMAT (INVALID), "(INVALID)");
  REFUSED (SECOND.width = 20000, "at most 16384");
  REFUSED (SECOND.height = 480, "too small");
  REFUSED (SECOND.dataPtr = NULL, "too small");
  REFUSED (SECOND.planeParams.num_planes = 9, "9 planes");
  REFUSED (SECOND.planeParams.num_planes = 1, "plane 1 has a stride of 0");
  REFUSED (surfaces_in (batch)->memType = NVBUF_MEM_HANDLE, "nvbuf-memory-type=");
  REFUSED (frame_meta_at (batch, 1)->batch_id = 2, "source 1 is for surface 2, in a batch of 2");
  REFUSED (surfaces_in (batch)->batchSize = surfaces_in (batch)->numFilled = 1025, "at most 1024");
  batch = gst_buffer_new_allocate (NULL, 4608, NULL);
  gst_buffer_memset (batch, 0, 128, 4608);
  expect_refusal (batch, "holds no NvBufSurface");
}

/* What the element makes of the same pixels in system memory. */
static void
check_drawing (const char *scope, GstBuffer *batch, guint index, const guint8 *before)
{
  const NvBufSurfaceParams *surface = &surfaces_in (batch)->surfaceList[index];
  const NvBufSurfacePlaneParams *planes = &surface->planeParams;
  const gboolean is_rgb = surface->colorFormat == FORMAT (RGBA);
  g_autofree char *caps = g_strdup_printf ("%s %ux%u,colorimetry=%s", is_rgb ? "RGBA" : "NV12",
      surface->width, surface->height, is_rgb ? "sRGB" : "bt601");
  g_autoptr (Rig) plain = rig_new (scope, caps);
  GstBuffer *frame = gst_buffer_new_memdup (before, surface->dataSize);
  gst_buffer_add_video_meta_full (frame, 0, GST_VIDEO_INFO_FORMAT (&plain->info), surface->width,
      surface->height, planes->num_planes, (gsize[4]){ 0, planes->offset[1] },
      (gint[4]){ (gint) planes->pitch[0], (gint) planes->pitch[1] });
  g_autoptr (GstBuffer) expected = gst_harness_push_and_pull (plain->harness, frame);
  g_autofree guint8 *after = surface_read (batch, index);
  g_assert_cmpint (gst_buffer_memcmp (expected, 0, after, surface->dataSize), ==, 0);
  g_assert_cmpint (memcmp (before, after, surface->dataSize), !=, 0);
}

static void
draw_on_batches (const char *scope, gboolean is_shared)
{
  static const Shot shots[] = { { 0, 0, 0, 1, 320, 240 }, { 1, 0, 0, 2, 426, 240 },
    { 2, 0, 0, 3, 320, 240, FORMAT (RGBA) }, { 3, 0, 0, 4, 320, 240 } };
  g_autoptr (Rig) rig = rig_new (scope, NVMM_CAPS);
  for (int round = 0; round < 2; round++) {
    GstBuffer *batch = batch_new (shots, G_N_ELEMENTS (shots), usual_memory ());
    g_autoptr (GstBuffer) other_branch = is_shared ? gst_buffer_copy (batch) : NULL;
    gconstpointer address = surfaces_in (batch)->surfaceList->dataPtr;
    g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func (g_free);
    for (guint i = 0; i < G_N_ELEMENTS (shots); i++)
      g_ptr_array_add (before, surface_read (batch, i));

    g_autoptr (GstBuffer) drawn = gst_harness_push_and_pull (rig->harness, batch);
    g_assert_cmpint (surfaces_in (drawn)->surfaceList->dataPtr != address, ==, is_shared);
    g_assert_cmpuint (frame_meta_at (drawn, 3)->source_id, ==, 3);
    for (guint i = 0; i < G_N_ELEMENTS (shots); i++) {
      const gsize size = surfaces_in (drawn)->surfaceList[i].dataSize;
      g_autofree guint8 *kept = is_shared ? surface_read (other_branch, i) : NULL;
      g_autofree guint8 *after = surface_read (drawn, i);
      if (is_shared) {
        g_assert_cmpmem (kept, size, before->pdata[i], size);
        /* The scope is not in the top left corner, and a copy has its own padding. */
        g_assert_cmpmem (after, 320, kept, 320);
      } else {
        check_drawing (scope, drawn, i, before->pdata[i]);
      }
    }
  }
}

static void
test_scopes (void)
{
  if (skip_without_surfaces ())
    return;
  draw_on_batches ("histogramscope mode=waveform", FALSE);
  draw_on_batches ("histogramscope mode=false-color backend=cpu", FALSE);
}

static void
test_equalizer (void)
{
  if (skip_without_surfaces ())
    return;
  draw_on_batches ("histogramequalize", FALSE);
  draw_on_batches ("histogramequalize mode=stretch low=20 backend=cpu", FALSE);
}

static void
equalize_shared_batch (void)
{
  g_autoptr (Rig) rig = rig_new ("histogramequalize", NVMM_CAPS);
  g_autoptr (GstBuffer) batch = BATCH ({ .seed = 1 });
  g_autofree guint8 *before = surface_read (batch, 0);
  g_autoptr (GstBuffer) output = gst_harness_push_and_pull (rig->harness, gst_buffer_copy (batch));
  g_autofree guint8 *kept = surface_read (batch, 0), *after = surface_read (output, 0);
  g_assert_cmpmem (kept, 64, before, 64);
  g_assert_cmpint (memcmp (after, before, 64), !=, 0);
}

static void
test_other_branches_are_left_alone (void)
{
  if (g_getenv ("STAND_IN_DRIVER")) {
    g_test_skip ("DeepStream cannot copy the stand-in's memory");
  } else if (!skip_without_surfaces ()) {
    draw_on_batches ("histogramscope", TRUE);
    equalize_shared_batch ();
  }
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("random-batches", test_random_batches);
  add_for_cuda ("memory-types", test_memory_types);
  add_for_cuda ("fill-on-the-default-stream", test_fill_on_the_default_stream);
  add_for_each_backend ("range-and-matrix", test_range_and_matrix);
  add_for_each_backend ("transfer-comes-from-the-caps", test_transfer_comes_from_the_caps);
  add_for_each_backend ("frame-of-a-decoder", test_frame_of_a_decoder);
  add_for_each_backend ("refusals", test_refusals);
  add_for_each_backend ("scopes", test_scopes);
  add_for_each_backend ("equalizer", test_equalizer);
  add_for_each_backend ("other-branches-are-left-alone", test_other_branches_are_left_alone);
  return rig_run ();
}
