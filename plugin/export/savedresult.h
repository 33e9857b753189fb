/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame's whole result as bytes, for another process that has the same version of the plugin. */

#pragma once

#include "result/result.h"

GBytes *result_save (const Result *result);
/* @producer is the type of cudahistogram. NULL if the bytes make no sense. */
Result *result_load (GBytes *saved, GType producer);
