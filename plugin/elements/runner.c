/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Starts and replaces the engine, and runs a task on each imported frame. */

#include "runner.h"

#include "base/errors.h"
#include "base/settings.h"
#include "memory/importers.h"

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

GParamSpec *
threads_property (void)
{
  return g_param_spec_uint ("n-threads", "Threads",
      "Threads of the CPU back end (0 = one per core)", 0, CUHIST_MAX_THREADS, 1, LIVE_PROPERTY);
}

void
runner_init (Runner *runner, gpointer element)
{
  *runner = (Runner){ .link.sharing.element = element };
  g_mutex_init (&runner->link.sharing.lock);
}

void
runner_clear (Runner *runner)
{
  g_mutex_clear (&runner->link.sharing.lock);
}

static gpointer
element_of (const Runner *runner)
{
  return runner->link.sharing.element;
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
start_engine (Runner *runner, BackendChoice backend, GError **error)
{
  CuhistEngineParams params = { .n_threads = runner->n_threads };
  if (backend == BACKEND_CUDA)
    params = (CuhistEngineParams){ CUHIST_BACKEND_CUDA, .context = runner->link.bound->handle };
  CuhistError cause;
  runner->engine = cuhist_engine_new (&params, &cause);
  if (!runner->engine)
    return engine_failed (&cause, error);
  if (backend == BACKEND_CUDA)
    GST_INFO_OBJECT (element_of (runner), "back end: CUDA, in %s context of GPU %d",
        runner->link.bound->owner ? "a GStreamer" : "the primary", runner->link.bound->gpu);
  else
    GST_INFO_OBJECT (element_of (runner), "back end: CPU, n-threads=%u", runner->n_threads);
  runner->importer = NULL;
  if (g_atomic_int_get (&runner->active) != (gint) backend) {
    g_atomic_int_set (&runner->active, backend);
    g_object_notify (G_OBJECT (element_of (runner)), "active-backend");
  }
  return TRUE;
}

static void
free_engine (Runner *runner)
{
  if (runner->leave_engine)
    runner->leave_engine (element_of (runner));
  g_clear_pointer (&runner->engine, cuhist_engine_free);
}

static void
release_engine (Runner *runner)
{
  free_engine (runner);
  cuda_link_close (&runner->link);
  g_clear_pointer (&runner->frames_context, gpu_context_unref);
}

static gboolean
use_cpu (Runner *runner)
{
  GError *error = NULL;
  release_engine (runner);
  if (start_engine (runner, BACKEND_CPU, &error))
    return TRUE;
  post_error (element_of (runner), error);
  return FALSE;
}

/* Takes @error. */
static gboolean
survive_gpu_failure (Runner *runner, GError *error)
{
  g_prefix_error (&error, "The GPU cannot be used: ");
  if (runner->wanted == BACKEND_CUDA) {
    post_error (element_of (runner), error);
    return FALSE;
  }
  GST_INFO_OBJECT (element_of (runner), "falling back to the CPU: %s", error->message);
  post_warning (element_of (runner), error, "counting on the CPU instead");
  return use_cpu (runner);
}

static gboolean
choose_backend (Runner *runner, gboolean primary)
{
  GError *error = NULL;
  CuhistError cause;
  if (runner->wanted == BACKEND_CPU)
    return use_cpu (runner);
  if (cuhist_cuda_probe ((uint32_t) MAX (runner->link.sharing.device_id, 0), &cause))
    return (cuda_link_open (&runner->link, primary, &error) &&
               start_engine (runner, BACKEND_CUDA, &error)) ||
        survive_gpu_failure (runner, error);
  if (runner->wanted == BACKEND_AUTO && cause.status == CUHIST_ERROR_NO_GPU) {
    GST_INFO_OBJECT (element_of (runner), "falling back to the CPU: %s", cause.message);
    return use_cpu (runner);
  }
  return survive_gpu_failure (runner,
      g_error_new_literal (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, cause.message));
}

gboolean
runner_start (Runner *runner, const GstStructure *settings, gboolean primary)
{
  runner->wanted = SETTING (settings, "backend", enum);
  runner->link.sharing.device_id = SETTING (settings, "cuda-device-id", int);
  runner->n_threads = 1;
  if (choose_backend (runner, primary))
    return TRUE;
  runner_stop (runner);
  return FALSE;
}

void
runner_stop (Runner *runner)
{
  release_engine (runner);
  rooms_clear (&runner->rooms);
  g_atomic_int_set (&runner->active, BACKEND_AUTO);
}

gboolean
runner_set_threads (Runner *runner, guint n_threads)
{
  gboolean restart = n_threads != runner->n_threads && runner->active == BACKEND_CPU;
  runner->n_threads = n_threads;
  return !restart || use_cpu (runner);
}

static gboolean
follow_context (Runner *runner, const Import *import, GError **error)
{
  GpuContext *context = runner->frames_context;
  if (!import->in_place || context->handle == runner->link.bound->handle)
    return runner->engine || start_engine (runner, runner->active, error);
  GST_DEBUG_OBJECT (element_of (runner), "following the frames to another context");
  free_engine (runner);
  return cuda_link_bind (&runner->link, context, error) &&
      start_engine (runner, runner->active, error);
}

static void
log_memory_path (Runner *runner, const Importer *importer, const Import *import)
{
  if (runner->importer == importer && runner->in_place == import->in_place)
    return;
  runner->importer = importer;
  runner->in_place = import->in_place;
  GST_DEBUG_OBJECT (element_of (runner), "memory path: %s memory is %s%s%s", importer->name,
      import->in_place ? "read in place on the GPU" : "mapped on the host",
      import->intake->signal.layout.unpacked ? ", unpacked" : "",
      import->link && !import->in_place ? " and uploaded" : "");
}

static void
run_once (Runner *runner, Import *import, ImportTask task, gpointer data, GError **error)
{
  const Importer *importer = importer_for (import->intake, import->buffer);
  CuhistError cause;
  runner->rooms.n_taken = 0;
  if ((!importer->locate || importer->locate (import, error)) &&
      follow_context (runner, import, error) && importer->map (import, error)) {
    log_memory_path (runner, importer, import);
    if (!task (runner->engine, import->stream, data, &cause))
      engine_failed (&cause, error);
    else if (import->flags & GST_MAP_WRITE && importer->write_back)
      importer->write_back (import, error);
  }
  importer->unmap (import);
}

static gboolean
may_be_the_gpus_fault (const GError *error)
{
  return error->domain != GST_STREAM_ERROR &&
      !g_error_matches (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT);
}

gboolean
runner_run (Runner *runner, const Intake *intake, GstBuffer *buffer, GstMapFlags flags,
    ImportTask task, gpointer data)
{
  for (;;) {
    const gboolean on_gpu = runner->active == BACKEND_CUDA;
    Import import = { buffer, intake, flags, on_gpu ? &runner->link : NULL, &runner->rooms,
      &runner->frames_context };
    GError *error = NULL;
    run_once (runner, &import, task, data, &error);
    if (!error)
      return TRUE;
    if (!on_gpu || !may_be_the_gpus_fault (error)) {
      post_error (element_of (runner), error);
      return FALSE;
    }
    if (!survive_gpu_failure (runner, error))
      return FALSE;
  }
}
