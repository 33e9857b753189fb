/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Puts a request's frames, histories and sums where the kernels can reach them.
 * All but the first need the context entered. */

#pragma once

#include "arguments.h"

/* The scratch for the frames that are in host memory. */
size_t cuhist_upload_size (const Work *work);
/* Queues their uploads to @base, and fills in @frames for every input. */
bool cuhist_place_frames (
    const Work *work, CUdeviceptr base, DeviceFrames *frames, CuhistError *error);
/* Queues the copies into histories that the counting has not made. Sets *@copied if there are any.
 */
bool cuhist_keep_frames (
    const Gpu *gpu, const Launches *launches, bool *copied, CuhistError *error);
/* Readies the inputs' sums, and fills in an outlet for each region. */
bool cuhist_open_sums (const Work *work, SumOutlet *outlets, CuhistError *error);
/* Copies each plane that @to has a size for. */
bool cuhist_copy_planes (const CuhistPlane *to, const CuhistPlane *from, bool from_device,
    CUstream stream, CuhistError *error);
