/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the colour format of one of DeepStream's surfaces says about its codes. */

#pragma once

#include "signal/signal.h"

/* @from_caps, with the layout, range and matrix that this NvBufSurfaceColorFormat states. */
gboolean signal_of_surface (Signal *signal, const Signal *from_caps, guint format, GError **error);
