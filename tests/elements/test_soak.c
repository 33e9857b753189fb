/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Eight streams that keep changing caps and restarting. Every count must be right, and memory must
 * be flat after the first fifth. SOAK_FRAMES sets the length; there is a restart for each 1000. */

#include <pthread.h>
#include <stdlib.h>

#include "rig.h"

#define N_STREAMS 8
#define N_KINDS 4
#define N_PHASES 5
#define FRAMES_PER_CAPS 125
#define FRAMES_PER_START 1000

/* A flat frame, and the caps that go with it. */
typedef struct {
  char *caps;
  GstBuffer *buffer;
  guint code, samples;
} Kind;

typedef struct {
  Rig *rig;
  Kind kinds[N_KINDS];
  guint frames, restarts, frames_per_phase;
} Stream;

static Kind
new_kind (Rig *uploader, guint index, guint8 byte)
{
  static const char *const caps[N_KINDS] = { "NV12 320x180", "I420 161x121", "NV12 640x360",
    "Y444 96x64" };
  g_autoptr (Rig) plain = rig_new ("identity", NULL);
  Rig *source = uploader && index % 2 == 0 ? uploader : plain;
  rig_set_caps (source, caps[index]);
  GstBuffer *buffer = gst_harness_push_and_pull (source->harness, rig_frame (source, byte));
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (source->harness->sinkpad);
  return (Kind){ gst_caps_to_string (current), buffer, byte,
    (guint) (source->info.width * source->info.height) };
}

static gpointer
run_phase (gpointer data)
{
  Stream *stream = data;
  Rig *rig = stream->rig;
  for (const guint end = stream->frames + stream->frames_per_phase; stream->frames < end;
       stream->frames++) {
    const Kind *kind = &stream->kinds[stream->frames / FRAMES_PER_CAPS % N_KINDS];
    if (stream->frames % FRAMES_PER_START == 0) {
      rig_restart (rig);
      stream->restarts++;
    }
    if (stream->frames % FRAMES_PER_CAPS == 0)
      rig_set_caps (rig, kind->caps);
    rig->n_pushed++;
    g_autoptr (GstStructure) fields = rig_measure (rig, gst_buffer_ref (kind->buffer));
    assert_text (fields, "backend", current_backend ());
    assert_number (fields, "y-samples", kind->samples);
    g_assert_cmpuint (count_of (fields, "y-counts", kind->code), ==, kind->samples);
    assert_number (fields, "v-mean", kind->code);
    for (GstEvent *event; (event = gst_harness_try_pull_event (rig->harness)) ||
         (event = gst_harness_try_pull_upstream_event (rig->harness));)
      gst_event_unref (event);
  }
  return NULL;
}

static void
test_soak (void)
{
  const char *length = g_getenv ("SOAK_FRAMES");
  const guint frames = length ? (guint) strtoul (length, NULL, 10) : test_rounds (80000);
  g_autoptr (Rig) uploader =
      HAS_CUDA_MEMORY && g_str_equal (current_backend (), "cuda") ? rig_new (UPLOADER, NULL) : NULL;
  Stream streams[N_STREAMS];
  for (guint i = 0; i < N_STREAMS; i++) {
    streams[i] = (Stream){ rig_new ("cudahistogram message-counts=packed", NULL),
      .frames_per_phase = frames / N_STREAMS / N_PHASES };
    for (guint kind = 0; kind < N_KINDS; kind++)
      streams[i].kinds[kind] = new_kind (uploader, kind, (guint8) (20 + N_KINDS * i + kind));
  }

  gsize heap[N_PHASES], device[N_PHASES];
  for (guint phase = 0; phase < N_PHASES; phase++) {
    pthread_t threads[N_STREAMS];
    for (guint i = 0; i < N_STREAMS; i++)
      pthread_create (&threads[i], NULL, run_phase, &streams[i]);
    for (guint i = 0; i < N_STREAMS; i++)
      pthread_join (threads[i], NULL);
    heap[phase] = heap_in_use ();
    device[phase] = free_device_bytes (streams->kinds[0].buffer);
    g_test_message ("%u frames, %u restarts: heap %zu KiB, free device memory %zu KiB",
        N_STREAMS * streams->frames, N_STREAMS * streams->restarts, heap[phase] >> 10,
        device[phase] >> 10);
  }

  /* Shorter runs end their phases on different caps, which need different memory. */
  const gsize allowance = streams->frames_per_phase % FRAMES_PER_START ? 8 << 20 : 1 << 18;
  g_assert_cmpuint (heap[N_PHASES - 1], <=, heap[0] + allowance);
  g_assert_cmpuint (device[N_PHASES - 1] + allowance, >=, device[0]);
  for (Stream *stream = streams; stream < streams + N_STREAMS; stream++) {
    rig_free (stream->rig);
    for (Kind *kind = stream->kinds; kind < stream->kinds + N_KINDS; kind++) {
      gst_buffer_unref (kind->buffer);
      g_free (kind->caps);
    }
  }
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  add_for_each_backend ("soak", test_soak);
  return rig_run ();
}
