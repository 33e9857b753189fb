/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The driver calls that the engine, the tests and GStreamer's cudaupload make. */

#include <cuda.h>
#include <glib.h>
#include <string.h>
#ifdef HAVE_CUDA_EGL
#include <cudaEGL.h>
#endif

#include "standin.h"

#define DEVICE_BYTES (UINT64_C (2) << 30)
#define PITCH_ALIGNMENT 512

typedef struct {
  enum {
    CONTEXT,
    DEVICE_MEMORY,
    HOST_MEMORY,
    MODULE,
    EVENT,
    IMAGE,
    STREAM
  } kind;
  gpointer context;
  gsize size;
  GQueue work;     /* of a stream, or of a context's default stream */
  gpointer stream; /* that an event was recorded on */
  bool blocking;   /* a stream whose work waits for the default stream's */
} Object;

/* A copy, a fill if there is no source, or a launch. */
typedef struct {
  void *to, *owned;
  const void *from;
  gsize size;
  guint8 byte;
  const char *kernel;
  unsigned blocks;
} Step;

static GRecMutex lock;
static GHashTable *objects;
static gsize device_bytes;
static unsigned calls_until_failure, launches_until_crash, default_stream_waits;
static bool failure_lasts, has_failed, has_crashed;
static _Thread_local gpointer context_stack[16];
static _Thread_local int context_depth;

void
standin_fail_call (unsigned nth, bool and_all_after)
{
  calls_until_failure = nth;
  failure_lasts = and_all_after;
  has_failed = has_crashed = false;
  launches_until_crash = 0;
}

void
standin_crash_launch (unsigned nth)
{
  launches_until_crash = nth;
}

unsigned
standin_default_stream_waits (void)
{
  return default_stream_waits;
}

bool
standin_has_failed (void)
{
  return has_failed || has_crashed;
}

static CUresult
outcome (void)
{
  if (has_crashed)
    return CUDA_ERROR_ILLEGAL_ADDRESS;
  const bool fails =
      (has_failed && failure_lasts) || (calls_until_failure && --calls_until_failure == 0);
  has_failed |= fails;
  return fails ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

#define LOCKED G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock)
#define CALL                           \
  LOCKED;                              \
  const CUresult failure = outcome (); \
  if (failure != CUDA_SUCCESS)         \
  return failure

static gpointer
current_context (void)
{
  if (!context_stack[context_depth])
    g_error ("a driver call was made with no current context");
  return context_stack[context_depth];
}

static Object *
find (gconstpointer handle)
{
  Object *object = g_hash_table_lookup (objects, handle);
  if (!object)
    g_error ("%p is no live object of the driver's", handle);
  return object;
}

static Object *
find_in_context (gconstpointer handle)
{
  Object *object = find (handle ? handle : current_context ());
  if (handle && object->context != current_context ())
    g_error ("%p belongs to another context", handle);
  return object;
}

static void *
create (int kind, gsize size)
{
  void *handle = g_aligned_alloc (1, MAX (size, 1), PITCH_ALIGNMENT);
  Object object = { kind, kind == CONTEXT ? NULL : current_context (), size };
  device_bytes += kind == DEVICE_MEMORY ? size : 0;
  objects = objects ? objects : g_hash_table_new_full (NULL, NULL, g_aligned_free, g_free);
  g_hash_table_insert (objects, memset (handle, 0xcd, size), g_memdup2 (&object, sizeof object));
  return handle;
}

static void
take_step (const Step *step)
{
  if (step->kernel)
    standin_act_out (step->kernel, step->blocks, step->owned);
  else if (step->from)
    memcpy (step->to, step->from, step->size);
  else
    memset (step->to, step->byte, step->size);
}

static void
take_steps (Object *stream)
{
  for (Step *step; (step = g_queue_pop_head (&stream->work)); g_free (step)) {
    has_crashed |= step->kernel && launches_until_crash && --launches_until_crash == 0;
    if (!has_crashed)
      take_step (step);
    g_free (step->owned);
  }
}

static void
drain (Object *stream)
{
  Object *context = stream->blocking ? g_hash_table_lookup (objects, stream->context) : NULL;
  if (context)
    take_steps (context);
  take_steps (stream);
}

static void
drain_in_context (gpointer handle, gpointer object, gpointer context)
{
  if (((Object *) object)->context == context || handle == context)
    drain (object);
}

/* As the driver does, this waits for the context. It releases even when told to fail. */
static CUresult
destroy (gconstpointer handle)
{
  LOCKED;
  Object *object = find (handle);
  g_hash_table_foreach (
      objects, drain_in_context, object->kind == CONTEXT ? (gpointer) handle : object->context);
  device_bytes -= object->kind == DEVICE_MEMORY ? object->size : 0;
  g_hash_table_remove (objects, handle);
  return outcome ();
}

static CUresult
enqueue (CUstream stream, Step step)
{
  LOCKED;
  const CUresult failure = outcome ();
  if (failure != CUDA_SUCCESS) {
    g_free (step.owned);
    return failure;
  }
  g_queue_push_tail (&find_in_context (stream)->work, g_memdup2 (&step, sizeof step));
  return CUDA_SUCCESS;
}

static gboolean
holds (gpointer handle, gpointer object, gpointer address)
{
  return ((Object *) object)->kind == HOST_MEMORY &&
      (guintptr) address - (guintptr) handle < ((Object *) object)->size;
}

unsigned
standin_live_objects (void)
{
  LOCKED;
  unsigned n = 0;
  GHashTableIter each;
  g_hash_table_iter_init (&each, objects);
  for (gpointer object; g_hash_table_iter_next (&each, NULL, &object);)
    n += ((Object *) object)->kind != CONTEXT;
  return n;
}

/* cuda.h gives this name to a later version. */
CUresult cuCtxCreate_v2 (CUcontext *context, unsigned flags, CUdevice device);

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
CUresult cuInit (unsigned flags) { CALL; return 0; }
CUresult cuDriverGetVersion (int *version) { *version = CUDA_VERSION; return 0; }
CUresult cuGetErrorName (CUresult error, const char **name) { *name = "CUDA_ERROR_UNKNOWN"; return 0; }
CUresult cuGetErrorString (CUresult error, const char **text) { *text = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "an illegal memory access" : "a fault of the stand-in"; return 0; }
CUresult cuDeviceGet (CUdevice *device, int number) { CALL; *device = number; return 0; }
CUresult cuDeviceGetCount (int *count) { CALL; *count = 1; return 0; }
CUresult cuDeviceGetName (char *name, int size, CUdevice device) { g_strlcpy (name, "stand-in", size); return 0; }
CUresult cuDeviceCanAccessPeer (int *can, CUdevice device, CUdevice peer) { *can = 0; return 0; }
CUresult cuDevicePrimaryCtxRelease (CUdevice device) { return 0; }

CUresult cuCtxCreate_v2 (CUcontext *context, unsigned flags, CUdevice device) { CALL; context_stack[++context_depth] = *context = create (CONTEXT, 0); return 0; }
CUresult cuCtxDestroy (CUcontext context) { context_depth -= context_stack[context_depth] == context; return destroy (context); }
CUresult cuCtxPushCurrent (CUcontext context) { LOCKED; if (outcome () == CUDA_ERROR_UNKNOWN) return CUDA_ERROR_UNKNOWN; find (context); context_stack[++context_depth] = context; return 0; }
CUresult cuCtxSetCurrent (CUcontext context) { context_stack[context_depth] = context; return 0; }
CUresult cuCtxGetCurrent (CUcontext *context) { CALL; *context = context_stack[context_depth]; return 0; }
CUresult cuCtxGetDevice (CUdevice *device) { CALL; current_context (); *device = 0; return 0; }
CUresult cuCtxSynchronize (void) { CALL; g_hash_table_foreach (objects, drain_in_context, current_context ()); return 0; }

CUresult cuModuleLoadData (CUmodule *module, const void *image) { CALL; *module = create (MODULE, 0); return 0; }
CUresult cuModuleUnload (CUmodule module) { return destroy (module); }
CUresult cuModuleGetFunction (CUfunction *function, CUmodule module, const char *name) { CALL; find_in_context (module); *function = (CUfunction) g_intern_string (name); return 0; }
CUresult cuFuncSetAttribute (CUfunction function, CUfunction_attribute attribute, int value) { CALL; return 0; }

CUresult cuFuncGetAttribute (int *value, CUfunction_attribute attribute, CUfunction function) { CALL; *value = 90; return 0; }

CUresult cuMemAlloc (CUdeviceptr *address, size_t size) { CALL; *address = (guintptr) create (DEVICE_MEMORY, size); return 0; }
CUresult cuMemAllocPitch (CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned item) { *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT; return cuMemAlloc (address, *pitch * height); }
CUresult cuMemFree (CUdeviceptr address) { return destroy ((void *) address); }
CUresult cuMemHostAlloc (void **memory, size_t size, unsigned flags) { CALL; *memory = create (HOST_MEMORY, size); return 0; }
CUresult cuMemAllocHost (void **memory, size_t size) { return cuMemHostAlloc (memory, size, 0); }
CUresult cuMemFreeHost (void *memory) { return destroy (memory); }
CUresult cuMemHostGetFlags (unsigned *flags, void *memory) { LOCKED; return g_hash_table_find (objects, holds, memory) ? 0 : CUDA_ERROR_INVALID_VALUE; }
CUresult cuMemGetInfo (size_t *free_bytes, size_t *total) { LOCKED; *total = DEVICE_BYTES; *free_bytes = DEVICE_BYTES - device_bytes; return 0; }

CUresult cuMemcpyHtoD (CUdeviceptr to, const void *from, size_t size) { memcpy ((void *) to, from, size); return 0; }
CUresult cuMemcpyDtoH (void *to, CUdeviceptr from, size_t size) { memcpy (to, (void *) from, size); return 0; }
CUresult cuMemcpyDtoHAsync (void *to, CUdeviceptr from, size_t size, CUstream stream) { return enqueue (stream, (Step){ to, NULL, (void *) from, size }); }
CUresult cuMemcpyDtoDAsync (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) { return enqueue (stream, (Step){ (void *) to, NULL, (void *) from, size }); }
CUresult cuMemsetD8Async (CUdeviceptr to, unsigned char byte, size_t n, CUstream stream) { return enqueue (stream, (Step){ (void *) to, .size = n, .byte = byte }); }
CUresult cuMemsetD32Async (CUdeviceptr to, unsigned zero, size_t n, CUstream stream) { g_assert_cmpuint (zero, ==, 0); return cuMemsetD8Async (to, 0, 4 * n, stream); }
CUresult cuLaunchHostFunc (CUstream stream, CUhostFn stall, void *data) { return 0; /* every stream is stalled already */ }

CUresult cuStreamCreate (CUstream *stream, unsigned flags) { CALL; *stream = create (STREAM, 0); find (*stream)->blocking = !(flags & CU_STREAM_NON_BLOCKING); return 0; }
CUresult cuStreamDestroy (CUstream stream) { return destroy (stream); }
CUresult cuEventCreate (CUevent *event, unsigned flags) { CALL; *event = create (EVENT, 0); return 0; }
CUresult cuEventDestroy (CUevent event) { return destroy (event); }
CUresult cuEventRecord (CUevent event, CUstream stream) { CALL; find_in_context (event)->stream = find_in_context (stream); return 0; }
CUresult cuEventSynchronize (CUevent event) { CALL; drain (find (event)->stream); return has_crashed ? outcome () : 0; }
CUresult cuEventQuery (CUevent event) { CALL; Object *stream = find (event)->stream; const bool was_busy = stream->work.length; drain (stream); return was_busy ? CUDA_ERROR_NOT_READY : 0; }
/* clang-format on */

CUresult
cuDeviceGetAttribute (int *value, CUdevice_attribute attribute, CUdevice device)
{
  static const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
    [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
    [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 12,
    [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 227 * 1024,
    [CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT] = PITCH_ALIGNMENT,
    [CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING] = 1,
  };
  CALL;
  *value = values[attribute];
  return CUDA_SUCCESS;
}

/* A failure inside GStreamer can leave a context current after it is gone. */
CUresult
cuStreamSynchronize (CUstream stream)
{
  LOCKED;
  Object *queue =
      stream ? find (stream) : g_hash_table_lookup (objects, context_stack[context_depth]);
  if (!queue)
    return CUDA_ERROR_INVALID_CONTEXT;
  default_stream_waits += !stream;
  drain (queue);
  return outcome ();
}

CUresult
cuDevicePrimaryCtxRetain (CUcontext *context, CUdevice device)
{
  static CUcontext primary;
  CALL;
  *context = primary = primary ? primary : create (CONTEXT, 0);
  return CUDA_SUCCESS;
}

CUresult
cuCtxPopCurrent (CUcontext *context)
{
  LOCKED;
  g_assert_cmpint (context_depth, >, 0);
  if (context)
    *context = context_stack[context_depth];
  context_depth--;
  return CUDA_SUCCESS;
}

/* Pageable memory is read at once, and pinned memory only when the copy's turn comes. */
CUresult
cuMemcpyHtoDAsync (CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
  void *staged =
      cuMemHostGetFlags (NULL, (void *) from) == CUDA_SUCCESS ? NULL : g_memdup2 (from, size);
  return enqueue (stream, (Step){ (void *) to, staged, staged ? staged : from, size });
}

CUresult
cuMemcpy2DAsync (const CUDA_MEMCPY2D *copy, CUstream stream)
{
  CALL;
  drain (find_in_context (stream));
  char *to = copy->dstMemoryType == CU_MEMORYTYPE_HOST ? copy->dstHost : (char *) copy->dstDevice;
  const char *from =
      copy->srcMemoryType == CU_MEMORYTYPE_HOST ? copy->srcHost : (char *) copy->srcDevice;
  for (size_t row = 0; row < copy->Height; row++)
    memcpy (to + row * copy->dstPitch, from + row * copy->srcPitch, copy->WidthInBytes);
  return CUDA_SUCCESS;
}

/* Despite its name, this does not wait for a copy from device memory to device memory. */
CUresult
cuMemcpy2D (const CUDA_MEMCPY2D *copy)
{
  if (copy->srcMemoryType != CU_MEMORYTYPE_DEVICE || copy->dstMemoryType != CU_MEMORYTYPE_DEVICE)
    return cuMemcpy2DAsync (copy, NULL);
  g_assert_cmpuint (copy->srcPitch, ==, copy->dstPitch);
  return cuMemcpyDtoDAsync (copy->dstDevice, copy->srcDevice, copy->Height * copy->srcPitch, NULL);
}

CUresult
cuLaunchKernel (CUfunction function, unsigned blocks, unsigned grid_y, unsigned grid_z,
    unsigned threads, unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,
    void **arguments, void **extra)
{
  const char *kernel = (const char *) function;
  g_assert_true (blocks > 0 && threads <= 1024 && shared_bytes <= 227 * 1024);
  return enqueue (stream,
      (Step){ .owned = g_memdup2 (arguments[0], standin_argument_size (kernel)),
          .kernel = kernel,
          .blocks = blocks });
}

CUresult
cuLaunchKernelEx (const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra)
{
  return cuLaunchKernel (function, config->gridDimX, 1, 1, config->blockDimX, 1, 1,
      config->sharedMemBytes, config->hStream, arguments, extra);
}

#ifdef HAVE_CUDA_EGL
/* An EGL image is the CUeglFrame that it maps to. */
CUresult
cuGraphicsEGLRegisterImage (CUgraphicsResource *resource, EGLImageKHR image, unsigned flags)
{
  CALL;
  *resource = memcpy (create (IMAGE, sizeof (CUeglFrame)), image, sizeof (CUeglFrame));
  return CUDA_SUCCESS;
}

CUresult
cuGraphicsResourceGetMappedEglFrame (
    CUeglFrame *frame, CUgraphicsResource resource, unsigned index, unsigned level)
{
  CALL;
  memcpy (frame, resource, find_in_context (resource)->size);
  return CUDA_SUCCESS;
}
#endif

CUresult
cuGraphicsUnregisterResource (CUgraphicsResource resource)
{
  return destroy (resource);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* GStreamer 1.22 binds this one by its plain name. */
#undef cuStreamDestroy
CUresult cuStreamDestroy (CUstream stream) __attribute__ ((alias ("cuStreamDestroy_v2")));
