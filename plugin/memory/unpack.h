/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Formats that the engine cannot read, such as tiled ones, are first unpacked by GStreamer. */

#pragma once

#include "import.h"

/* Unpacks @frame, which is in host memory, into @unpacked, and points it there. */
gboolean unpack_frame (
    CuhistFrame *frame, const Signal *signal, Unpacked *unpacked, GError **error);
