/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Formats that the engine cannot read, such as tiled ones, are first unpacked by GStreamer. */

#pragma once

#include "signal/signal.h"

/* Unpacks @frame, which is in host memory, into @spare, and points it there. */
gboolean unpack_frame (CuhistFrame *frame, const Signal *signal, GByteArray *spare, GError **error);
