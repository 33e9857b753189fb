/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Calls that GStreamer looks up in libcuda and libnvcuvid before it will register cudaupload. */

#define NOT_SUPPORTED 801
#define REFUSE(name)      \
  int name (void);        \
  int name (void)         \
  {                       \
    return NOT_SUPPORTED; \
  }

/* clang-format off */
REFUSE(cuDeviceGetUuid)
REFUSE(cuCtxDisablePeerAccess) REFUSE(cuCtxEnablePeerAccess) REFUSE(cuCtxGetLimit)
REFUSE(cuCtxSetLimit) REFUSE(cuDestroyExternalMemory) REFUSE(cuDestroyExternalSemaphore)
REFUSE(cuExternalMemoryGetMappedBuffer) REFUSE(cuExternalMemoryGetMappedMipmappedArray)
REFUSE(cuGLGetDevices_v2) REFUSE(cuGetExportTable) REFUSE(cuGetProcAddress)
REFUSE(cuGetProcAddress_v2) REFUSE(cuGraphicsGLRegisterBuffer) REFUSE(cuGraphicsGLRegisterImage)
REFUSE(cuGraphicsMapResources) REFUSE(cuGraphicsResourceGetMappedPointer_v2)
REFUSE(cuGraphicsResourceSetMapFlags_v2) REFUSE(cuGraphicsSubResourceGetMappedArray)
REFUSE(cuGraphicsUnmapResources) REFUSE(cuImportExternalMemory)
REFUSE(cuImportExternalSemaphore) REFUSE(cuIpcCloseMemHandle) REFUSE(cuIpcGetEventHandle)
REFUSE(cuIpcGetMemHandle) REFUSE(cuIpcOpenEventHandle) REFUSE(cuIpcOpenMemHandle)
REFUSE(cuMemAddressFree) REFUSE(cuMemAddressReserve) REFUSE(cuMemAllocAsync)
REFUSE(cuMemAllocFromPoolAsync) REFUSE(cuMemCreate) REFUSE(cuMemExportToShareableHandle)
REFUSE(cuMemFreeAsync) REFUSE(cuMemGetAccess) REFUSE(cuMemGetAllocationGranularity)
REFUSE(cuMemGetAllocationPropertiesFromHandle) REFUSE(cuMemImportFromShareableHandle)
REFUSE(cuMemMap) REFUSE(cuMemPoolCreate) REFUSE(cuMemPoolDestroy) REFUSE(cuMemPoolGetAttribute)
REFUSE(cuMemPoolSetAttribute) REFUSE(cuMemRelease) REFUSE(cuMemRetainAllocationHandle)
REFUSE(cuMemSetAccess) REFUSE(cuMemUnmap) REFUSE(cuMemcpyDtoD_v2)
REFUSE(cuMemsetD2D16Async) REFUSE(cuMemsetD2D16_v2) REFUSE(cuMemsetD2D32Async)
REFUSE(cuMemsetD2D32_v2) REFUSE(cuMemsetD2D8Async) REFUSE(cuMemsetD2D8_v2)
REFUSE(cuSignalExternalSemaphoresAsync) REFUSE(cuTexObjectCreate) REFUSE(cuTexObjectDestroy)
REFUSE(cuWaitExternalSemaphoresAsync) REFUSE(cuvidCreateDecoder) REFUSE(cuvidCreateVideoParser)
REFUSE(cuvidCtxLock) REFUSE(cuvidCtxLockCreate) REFUSE(cuvidCtxLockDestroy) REFUSE(cuvidCtxUnlock)
REFUSE(cuvidDecodePicture) REFUSE(cuvidDestroyDecoder) REFUSE(cuvidDestroyVideoParser)
REFUSE(cuvidGetDecoderCaps) REFUSE(cuvidMapVideoFrame64) REFUSE(cuvidParseVideoData)
REFUSE(cuvidReconfigureDecoder) REFUSE(cuvidUnmapVideoFrame64)
    /* clang-format on */
