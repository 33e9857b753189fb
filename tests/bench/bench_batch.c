/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times the element on DeepStream's batches of 1080p NV12 surfaces, as its application sees it.
 *
 *   bench_batch CASE...    each as FRAMES:DETECTIONS:ELEMENTS
 *
 * Each case prints one line of JSON. Times are median microseconds a frame, from the push until
 * the messages and the buffer have been freed, less the same with `identity`. */

#include <stdlib.h>

#include "batches.h"
#include "frames.h"

#define WIDTH 1920
#define HEIGHT 1080
#define MOST_FRAMES 32
/* They take turns, so that no frame stays in the GPU's cache. */
#define RING_FRAMES 64
#define WARM_UP_ROUNDS 20
#define ROUNDS 200

typedef struct {
  const BenchFrame *footage;
  guint n_frames, n_detections, n_batches;
  GstBuffer *ring[RING_FRAMES];
  GRand *rand;
} Case;

static GstBuffer *
footage_batch (const BenchFrame *footage, guint n)
{
  Shot shots[MOST_FRAMES];
  for (guint i = 0; i < n; i++)
    shots[i] = (Shot){ .width = WIDTH, .height = HEIGHT, .format = NVBUF_COLOR_FORMAT_NV12_709 };
  GstBuffer *batch = surfaces_new (shots, n, NVBUF_MEM_CUDA_DEVICE);
  const NvBufSurfacePlaneParams *planes = &surfaces_in (batch)->surfaceList->planeParams;
  g_autofree guint8 *bytes = surface_read (batch, 0);
  for (guint plane = 0; plane < 2; plane++) {
    for (gsize y = 0; y < footage->rows[plane]; y++)
      memcpy (bytes + planes->offset[plane] + y * planes->pitch[plane],
          (const guint8 *) footage->frame.planes[plane].data + y * WIDTH, WIDTH);
  }
  for (guint i = 0; i < n; i++)
    surface_write (batch, i, bytes);
  return batch;
}

/* Boxes are from 32 to 224 pixels on each side, and elsewhere in every frame. */
static GstBuffer *
next_batch (Case *job, guint round)
{
  Shot shots[MOST_FRAMES];
  for (guint i = 0; i < job->n_frames; i++)
    shots[i] = (Shot){ i, round };
  /* A copy of the buffer would share its memory, which an element that writes must then copy. */
  NvBufSurface *surfaces = surfaces_in (job->ring[round % job->n_batches]);
  GstBuffer *batch = gst_buffer_new_wrapped_full (
      GST_MEMORY_FLAG_READONLY, surfaces, sizeof *surfaces, 0, sizeof *surfaces, NULL, NULL);
  batch_add_meta (batch, shots, job->n_frames);
  for (guint i = 0; i < job->n_frames * job->n_detections; i++) {
    const gint width = g_rand_int_range (job->rand, 32, 225),
               height = g_rand_int_range (job->rand, 32, 225);
    const gint x = g_rand_int_range (job->rand, 0, WIDTH - width),
               y = g_rand_int_range (job->rand, 0, HEIGHT - height);
    NvDsObjectMeta *object = add_object (frame_meta_at (batch, i / job->n_detections), (gfloat) x,
        (gfloat) y, (gfloat) width, (gfloat) height);
    object->object_id = i;
    strcpy (object->obj_label, "person");
  }
  return batch;
}

static void
check_message (const Case *job, const GstStructure *fields)
{
  assert_number (fields, "n-regions", 1 + job->n_detections);
  for (guint i = 0; i <= job->n_detections; i++) {
    g_autoptr (GstStructure) region = region_of (fields, i);
    const CuhistRect rect = { (gint) number_of (region, "region-x"),
      (gint) number_of (region, "region-y"), (guint) number_of (region, "region-width"),
      (guint) number_of (region, "region-height") };
    guint64 counts[256] = { 0 };
    bench_frame_count (job->footage, 0, rect, 256, counts);
    for (guint bin = 0; bin < 256; bin++)
      g_assert_cmpuint (count_of (region, "y-counts", bin), ==, counts[bin]);
  }
}

static gdouble
time_round (Case *job, Rig *rig, guint round)
{
  GstBuffer *batch = next_batch (job, round);
  const GstClockTime start = gst_util_get_timestamp ();
  rig_push (rig, batch);
  for (GstMessage *message; (message = gst_bus_pop (rig->bus)); gst_message_unref (message)) {
    if (round == 1 && gst_message_has_name (message, "histogram"))
      check_message (job, gst_message_get_structure (message));
  }
  return (gdouble) (gst_util_get_timestamp () - start) / GST_USECOND / job->n_frames;
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const gdouble *) a > *(const gdouble *) b) -
      (*(const gdouble *) a < *(const gdouble *) b);
}

static gdouble
median_time (Case *job, const char *elements)
{
  g_autoptr (Rig) rig = rig_new (
      elements, "video/x-raw(memory:NVMM),format=NV12,width=1920,height=1080,framerate=25/1");
  gdouble times[WARM_UP_ROUNDS + ROUNDS];
  for (guint round = 0; round < G_N_ELEMENTS (times); round++)
    times[round] = time_round (job, rig, round);
  qsort (times + WARM_UP_ROUNDS, ROUNDS, sizeof *times, compare_times);
  return times[WARM_UP_ROUNDS + ROUNDS / 2];
}

static void
run_case (const BenchFrame *footage, const char *name)
{
  g_auto (GStrv) parts = g_strsplit (name, ":", 3);
  g_assert_cmpuint (g_strv_length (parts), ==, 3);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Case job = { footage, CLAMP (strtoul (parts[0], NULL, 10), 1, MOST_FRAMES),
    strtoul (parts[1], NULL, 10), .rand = rand };
  do
    job.ring[job.n_batches++] = footage_batch (footage, job.n_frames);
  while ((job.n_batches + 1) * job.n_frames <= RING_FRAMES);
  const gdouble without = median_time (&job, "identity");
  g_print ("{\"case\": \"%s\", \"wall\": %.2f, \"identity\": %.2f}\n", name,
      median_time (&job, parts[2]) - without, without);
  for (guint i = 0; i < RING_FRAMES; i++)
    gst_clear_buffer (&job.ring[i]);
}

int
main (int argc, char **argv)
{
  start_gstreamer ();
  if (!load_surface_library ()) {
    g_printerr ("DeepStream's libraries must be on LD_LIBRARY_PATH\n");
    return 1;
  }
  rig_use_backend ("cuda");
  BenchFrame *footage = bench_frame_new ("NV12", WIDTH, HEIGHT, "footage", false);
  for (int i = 1; i < argc; i++)
    run_case (footage, argv[i]);
  bench_frame_free (footage);
  return 0;
}
