/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "counter.h"

#include "errors.h"
#include "settings.h"

GType
backend_choice_type (void)
{
  static const GEnumValue values[] = {
    { BACKEND_AUTO, "The GPU where one works, else the CPU", "auto" },
    { BACKEND_CUDA, "The GPU, or an error", "cuda" },
    { BACKEND_CPU, "The CPU", "cpu" },
    { 0 },
  };
  static gsize type;
  return enum_type (&type, "GstCudaHistogramBackend", values);
}

void
counter_init (Counter *counter, gpointer element)
{
  *counter = (Counter){ .link.element = element };
  g_mutex_init (&counter->link.lock);
}

void
counter_clear (Counter *counter)
{
  g_mutex_clear (&counter->link.lock);
}

static gboolean
engine_failed (const CuhistError *cause, GError **error)
{
  if (cause->status == CUHIST_ERROR_INVALID)
    return BAD_VIDEO (error, "A buffer does not match its caps: %s", cause->message);
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, cause->message);
  return FALSE;
}

static gboolean
start_engine (Counter *counter, BackendChoice backend, GError **error)
{
  CuhistEngineParams params = { .n_threads = counter->n_threads };
  if (backend == BACKEND_CUDA)
    params =
        (CuhistEngineParams){ CUHIST_BACKEND_CUDA, .context = cuda_link_handle (&counter->link) };
  CuhistError cause;
  counter->engine = cuhist_engine_new (&params, &cause);
  if (!counter->engine)
    return engine_failed (&cause, error);
  if (g_atomic_int_get (&counter->active) != (gint) backend) {
    g_atomic_int_set (&counter->active, backend);
    g_object_notify (G_OBJECT (counter->link.element), "active-backend");
  }
  return TRUE;
}

static void
release_engine (Counter *counter)
{
  g_clear_pointer (&counter->engine, cuhist_engine_free);
  cuda_link_close (&counter->link);
}

static gboolean
use_cpu (Counter *counter)
{
  GError *error = NULL;
  release_engine (counter);
  if (start_engine (counter, BACKEND_CPU, &error))
    return TRUE;
  post_error (counter->link.element, error);
  return FALSE;
}

/* Takes @error. */
static gboolean
survive_gpu_failure (Counter *counter, GError *error)
{
  g_prefix_error (&error, "The GPU cannot be used: ");
  if (counter->wanted == BACKEND_CUDA) {
    post_error (counter->link.element, error);
    return FALSE;
  }
  post_warning (counter->link.element, error, "counting on the CPU instead");
  return use_cpu (counter);
}

static gboolean
choose_backend (Counter *counter)
{
  GError *error = NULL;
  CuhistError cause;
  if (counter->wanted == BACKEND_CPU)
    return use_cpu (counter);
  if (cuhist_cuda_probe ((uint32_t) MAX (counter->link.device_id, 0), &cause))
    return (cuda_link_open (&counter->link, &error) &&
               start_engine (counter, BACKEND_CUDA, &error)) ||
        survive_gpu_failure (counter, error);
  if (counter->wanted == BACKEND_AUTO && cause.status == CUHIST_ERROR_NO_GPU) {
    GST_INFO_OBJECT (counter->link.element, "counting on the CPU: %s", cause.message);
    return use_cpu (counter);
  }
  return survive_gpu_failure (counter,
      g_error_new_literal (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, cause.message));
}

gboolean
counter_start (Counter *counter, const GstStructure *settings)
{
  counter->wanted = SETTING (settings, "backend", enum);
  counter->link.device_id = SETTING (settings, "cuda-device-id", int);
  counter->n_threads = 1;
  counter->unpacked = g_byte_array_new ();
  if (choose_backend (counter))
    return TRUE;
  counter_stop (counter);
  return FALSE;
}

void
counter_stop (Counter *counter)
{
  release_engine (counter);
  g_clear_pointer (&counter->unpacked, g_byte_array_unref);
  g_atomic_int_set (&counter->active, BACKEND_AUTO);
}

gboolean
counter_set_threads (Counter *counter, guint n_threads)
{
  gboolean restart = n_threads != counter->n_threads && counter->active == BACKEND_CPU;
  counter->n_threads = n_threads;
  return !restart || use_cpu (counter);
}

/* Makes sure of an engine in @context, or if that is NULL in the one that is bound. */
static gboolean
follow_context (Counter *counter, gpointer context, GError **error)
{
  if (counter->engine && (!context || context == counter->link.bound))
    return TRUE;
  g_clear_pointer (&counter->engine, cuhist_engine_free);
  return (!context || cuda_link_bind (&counter->link, context, error)) &&
      start_engine (counter, counter->active, error);
}

gboolean
counter_run (Counter *counter, const Video *video, const Geometry *geometry, GstBuffer *buffer,
    GstMapFlags flags, FrameTask task, gpointer data)
{
  for (;;) {
    const gboolean on_gpu = counter->active == BACKEND_CUDA;
    gpointer context =
        on_gpu && !video->layout.unpacked ? cuda_link_context_of (&counter->link, buffer) : NULL;
    GError *error = NULL;
    if (follow_context (counter, context, &error)) {
      MappedFrame mapped;
      CuhistError cause;
      gpointer stream = on_gpu ? cuda_link_stream (&counter->link, context ? buffer : NULL) : NULL;
      if (frame_map (&mapped, video, geometry, buffer, flags | (context ? cuda_map_flag () : 0),
              counter->unpacked, &error) &&
          !task (counter->engine, &mapped.frame, stream, data, &cause))
        engine_failed (&cause, &error);
      frame_unmap (&mapped);
    }

    if (!error)
      return TRUE;
    if (!on_gpu || error->domain == GST_STREAM_ERROR) {
      post_error (counter->link.element, error);
      return FALSE;
    }
    if (!survive_gpu_failure (counter, error))
      return FALSE;
  }
}
