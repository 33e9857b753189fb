/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fails each driver call in turn. The outcome must be right counts, or a clear error; with
 * backend=auto it must be right counts, from the CPU after a warning if need be. Only frames
 * on a GPU that has failed for good cannot be counted at all. */

#include "rig.h"
#include "standin.h"

#define CAPS "NV12 64x48"
#define CUDA_CAPS ON_DEVICE ",format=NV12,width=64,height=48,framerate=25/1"

typedef struct {
  const char *elements;
  gboolean on_device, lasting;
} Scenario;

static void
check_messages (GstBus *bus, gboolean may_fail, gboolean failed)
{
  gboolean warned = FALSE, errored = FALSE;
  guint results = 0;
  for (GstMessage *message; (message = gst_bus_pop (bus)); gst_message_unref (message)) {
    const GstStructure *fields = gst_message_get_structure (message);
    if (GST_MESSAGE_TYPE (message) & (GST_MESSAGE_ERROR | GST_MESSAGE_WARNING)) {
      g_autoptr (GError) error = NULL;
      gst_structure_get (fields, "gerror", G_TYPE_ERROR, &error, NULL);
      g_assert_true (
          errored || warned || g_str_has_prefix (error->message, "The GPU cannot be used: "));
      *(GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR ? &errored : &warned) = TRUE;
    } else if (gst_message_has_name (message, "histogram")) {
      g_autoptr (GstStructure) zone =
          region_of (fields, (guint) number_of (fields, "n-regions") - 1);
      g_assert_cmpuint (count_of (fields, "y-counts", 10 + results), ==, 3072);
      assert_number (zone, "y-mean", 10 + results++);
      g_assert_true (warned || g_str_equal (gst_structure_get_string (fields, "backend"), "cuda"));
    }
  }
  g_assert_cmpint (errored, ==, failed);
  g_assert_true (may_fail || !failed);
  g_assert_true (failed || results == 3);
}

/* FALSE once there is no @nth call. */
static gboolean
run_with_fault (const Scenario *scenario, const char *backend, guint nth)
{
  g_autoptr (Rig) source = rig_new (scenario->on_device ? UPLOADER : "identity", CAPS);
  GstBuffer *frames[3];
  for (int i = 0; i < 3; i++)
    frames[i] = gst_harness_push_and_pull (source->harness, rig_frame (source, 10 + i));

  /* The harness insists on starting, so the fault comes with a second start. */
  rig_use_backend (backend);
  g_autoptr (Rig) rig = rig_new (scenario->elements, NULL);
  gst_element_set_state (rig->harness->element, GST_STATE_NULL);
  standin_fail_call (nth, scenario->lasting);
  gboolean failed =
      gst_element_set_state (rig->harness->element, GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE;
  if (!failed)
    rig_set_caps (rig, scenario->on_device ? CUDA_CAPS : CAPS);
  for (int i = 0; i < 3 && !failed; i++)
    failed = gst_harness_push (rig->harness, g_steal_pointer (&frames[i])) != GST_FLOW_OK;
  /* Frames on a GPU that has gone for good are out of anyone's reach. */
  check_messages (rig->bus,
      g_str_equal (backend, "cuda") || (scenario->on_device && scenario->lasting), failed);
  gst_element_set_state (rig->harness->element, GST_STATE_NULL);

  const gboolean reached = standin_has_failed ();
  standin_fail_call (0, false);
  gst_element_set_state (rig->harness->element, GST_STATE_PLAYING);
  for (int i = 0; i < 3; i++)
    gst_clear_buffer (&frames[i]);
  return reached;
}

static void
test_each_call_fails (gconstpointer scenario)
{
  static const char *const backends[] = { "auto", "cuda" };
  for (int i = 0; i < 2; i++) {
    guint nth = 1;
    for (; run_with_fault (scenario, backends[i], nth); nth++)
      g_assert_cmpuint (standin_live_objects (), ==, 0);
    g_test_message ("backend=%s made %u calls", backends[i], nth - 1);
    g_assert_cmpuint (nth, >, 30);
  }
}

#define OUT_OF_REACH \
  "until the process restarts, because their GPU has failed: an illegal memory access"

static void
crash_and_take_over (Rig *rig, GstBuffer *frame, guint launch, guint8 byte)
{
  standin_crash_launch (launch);
  rig_push (rig, frame);
  assert_posted (rig->bus, GST_MESSAGE_WARNING, "an illegal memory access; counting on the CPU");
  g_autoptr (GstStructure) fields = rig_message (rig);
  assert_text (fields, "backend", "cpu");
  g_assert_cmpuint (count_of (fields, "y-counts", byte), ==, 3072);
  /* The frame before was kept on the GPU. */
  assert_number (fields, "diff-samples", 0);
}

/* The first launch counts, and the second reduces. */
static void
test_crash_with_system_memory (void)
{
  rig_use_backend ("auto");
  for (guint launch = 1; launch <= 2; launch++) {
    g_autoptr (Rig) rig = rig_new ("cudahistogram channels=y,diff", CAPS);
    gst_structure_free (rig_measure (rig, rig_frame (rig, 10)));
    crash_and_take_over (rig, rig_frame (rig, 20), launch, 20);
    g_autoptr (GstStructure) next = rig_measure (rig, rig_frame (rig, 23));
    assert_number (next, "diff-mean", 3);
    standin_fail_call (0, false);
  }
}

static void
expect_out_of_reach (Rig *rig, GstBuffer *frame)
{
  g_assert_cmpint (gst_harness_push (rig->harness, frame), ==, GST_FLOW_ERROR);
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;
  g_assert_cmpint (GST_MESSAGE_TYPE (message), ==, GST_MESSAGE_ERROR);
  gst_message_parse_error (message, &error, NULL);
  g_assert_true (g_str_has_suffix (error->message, OUT_OF_REACH));
}

/* The memory has been downloaded for an earlier frame, whose pixels must not be counted again. */
static void
test_crash_with_cuda_memory (gconstpointer elements)
{
  rig_use_backend ("auto");
  g_autoptr (Rig) source = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new (elements, CUDA_CAPS);
  g_autoptr (Rig) bystander = rig_new ("cudahistogram backend=cpu", CUDA_CAPS);
  rig_push (bystander, gst_harness_push_and_pull (source->harness, rig_frame (source, 10)));
  gst_structure_free (rig_message (bystander));
  GstBuffer *frame = gst_harness_push_and_pull (source->harness, rig_frame (source, 20));
  GstBuffer *other = gst_harness_push_and_pull (source->harness, rig_frame (source, 30));

  standin_crash_launch (1);
  expect_out_of_reach (rig, frame);
  expect_out_of_reach (bystander, other);
  standin_fail_call (0, false);
}

static guint
waits_to_push (Rig *rig, GstBuffer *frame)
{
  const guint before = standin_default_stream_waits ();
  rig_push (rig, frame);
  return standin_default_stream_waits () - before;
}

static void
test_only_new_memory_is_waited_for (void)
{
  rig_use_backend ("cuda");
  g_autoptr (Rig) source = rig_new (UPLOADER, CAPS);
  g_autoptr (Rig) rig = rig_new ("cudahistogram", CUDA_CAPS);
  g_autoptr (GstBuffer) pooled = gst_harness_push_and_pull (source->harness, rig_frame (source, 1));
  g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (pooled);
  g_assert_cmpuint (waits_to_push (rig, gst_buffer_ref (pooled)), ==, 0);
  g_assert_cmpuint (waits_to_push (rig, gst_buffer_ref (copy)), <=, 1);
  g_assert_cmpuint (waits_to_push (rig, gst_buffer_ref (copy)), ==, 0);
}

int
main (int argc, char **argv)
{
  static const char grid[] = "cudahistogram channels=y,u,hue,diff grid-columns=4";
  /* It leaves a flat frame of full range as it is. */
  static const char equalizer[] =
      "histogramequalize mode=stretch colorimetry=1:0:0:0 ! cudahistogram";
  static const Scenario scenarios[] = {
    { "cudahistogram" },
    { "cudahistogram", .on_device = TRUE },
    { grid },
    { grid, .lasting = TRUE },
    { "cudahistogram channels=y,hsv-h+hsv-s regions=\"<[band,polygon=<0,0,64,0,64,48,0,48>]>\"" },
    { grid, .on_device = TRUE, .lasting = TRUE },
    { "cudahistogram ! histogramscope mode=waveform", .on_device = TRUE },
    { equalizer },
  };
  rig_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (scenarios); i++) {
    g_autofree char *path = g_strdup_printf ("/stand-in/each-call-fails/%zu", i);
    if (HAS_CUDA_MEMORY || !scenarios[i].on_device)
      g_test_add_data_func (path, &scenarios[i], test_each_call_fails);
  }
  g_test_add_func ("/stand-in/crash/system-memory", test_crash_with_system_memory);
  if (!HAS_CUDA_MEMORY)
    return rig_run ();
  g_test_add_data_func (
      "/stand-in/crash/counting-cuda-memory", "cudahistogram", test_crash_with_cuda_memory);
  g_test_add_data_func ("/stand-in/crash/painting-cuda-memory", "histogramscope mode=false-color",
      test_crash_with_cuda_memory);
  g_test_add_func ("/stand-in/only-new-memory-is-waited-for", test_only_new_memory_is_waited_for);
  return rig_run ();
}
