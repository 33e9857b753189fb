/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Device memory for tests. Any failure ends the test. */

#pragma once

#include "cuhist.h"

/* Makes the primary context current. */
void device_open (void);
void device_pose_as_small (CuhistEngine *engine);
/* Filled with @byte. */
void *device_new (size_t size, uint8_t byte);
void device_free (void *memory);
void device_write (void *to, const void *from, size_t size);
void device_read (void *to, const void *from, size_t size);
size_t device_free_bytes (void);
bool device_is_pinned (void *host_memory);
void *device_stream_new (void);
void device_stream_free (void *stream);
/* Queues a wait on @stream, which holds up whatever follows it. */
void device_stream_stall (void *stream, uint32_t microseconds);
void device_fill_async (void *memory, uint8_t byte, size_t size, void *stream);
void device_synchronize (void);
