/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a back end implements. Its own state follows a CuhistEngine in memory. */

#pragma once

#include "paint.h"
#include "work.h"

typedef struct {
  /* Resolves CUHIST_ALGORITHM_AUTO. NULL on a back end with no algorithms. */
  CuhistAlgorithm (*choose_algorithm) (const CuhistEngine *engine, const CuhistJob *job);
  /* Also keeps the planes that differences need in the engine's history. */
  bool (*submit) (CuhistEngine *engine, const CuhistJob *job, const Work *work,
      const CuhistDeviceCounts *output, CuhistError *error);
  bool (*wait) (CuhistEngine *engine, uint64_t *tallies, bool accumulate, CuhistError *error);
  bool (*scratch_size) (CuhistEngine *engine, const CuhistJob *job, const Work *work,
      const CuhistDeviceCounts *output, size_t *size, CuhistError *error);
  /* Only for frames on the device. */
  bool (*paint) (
      CuhistEngine *engine, const CuhistPainting *painting, Painter *painter, CuhistError *error);
  void (*destroy) (CuhistEngine *engine);
} Backend;

struct CuhistEngine {
  const Backend *backend;
  CuhistBackend kind;
  HostBuffer spans;
  size_t pending_tallies;
  bool pending;
  History history;
  /* Of the last job. */
  CuhistPlan *plan;
  uint64_t width;
  uint32_t height;
};

CuhistEngine *cuhist_cpu_engine_new (const CuhistEngineParams *params, CuhistError *error);
CuhistEngine *cuhist_cuda_engine_new (const CuhistEngineParams *params, CuhistError *error);
