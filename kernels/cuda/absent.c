/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the CUDA back end's place in builds without the toolkit. */

#include "backend/backend.h"

bool
cuhist_cuda_probe (uint32_t device, CuhistError *error)
{
  return FAIL (error, CUHIST_ERROR_NO_GPU,
      "this build has no CUDA back end: it was made without the CUDA Toolkit");
}

Backend *
cuhist_cuda_backend_new (const CuhistEngineParams *params, CuhistError *error)
{
  cuhist_cuda_probe (0, error);
  return NULL;
}
