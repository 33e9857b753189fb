/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies surfaces that others may still read, so that they can be drawn on. */

#pragma once

#include <gst/gst.h>

/* An Importer's unshare. */
GstBuffer *surfaces_unshare (GstBuffer *buffer, GQueue *spares, GError **error);
