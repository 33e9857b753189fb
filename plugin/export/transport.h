/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lets the meta cross to another process, where GStreamer can serialise metas: from 1.24. */

#pragma once

#include <gst/gst.h>

/* @producer is the type of cudahistogram. */
void transport_install (const GstMetaInfo *info, GType producer);
