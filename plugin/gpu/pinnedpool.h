/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A pool of video buffers in page-locked memory. */

#pragma once

#include "context.h"

GstBufferPool *pinned_pool_new (GpuContext *context);
