/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHistogramResult: a result as applications see it, in the `result` field of messages and meta.
 */

#pragma once

#include "result/result.h"

GObject *result_object_new (Result *result);
/* NULL unless @value holds one. It belongs to the object. */
Result *result_in_value (const GValue *value);
