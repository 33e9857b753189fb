/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Formats that the engine cannot read, such as tiled ones, are first unpacked by GStreamer. */

#pragma once

#include "room.h"
#include "signal/signal.h"

/* Unpacks @frame, which is in host memory, into one of the @rooms, and points it there. */
gboolean unpack_frame (CuhistFrame *frame, const Signal *signal, Rooms *rooms, GError **error);
