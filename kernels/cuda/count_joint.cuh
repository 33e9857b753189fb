/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* HSV and joint channels. They need so many registers that they have a kernel of their own. */

#pragma once

#include "count_general.cuh"
#include "count_rgb.cuh"

namespace cuhist
{

template <PassKind Kind>
__device__ __forceinline__ void
count_colors_of_kind (const Launch &launch, const Piece &piece)
{
  if (piece.row_vectors == 0)
    count_constant_kind (launch, piece, Kind);
  else if (piece.packing == PACKING_8)
    RgbCounter<PACKING_8, Kind> (launch, piece).run ();
  else
    RgbCounter<PACKING_16, Kind> (launch, piece).run ();
}

__device__ __forceinline__ void
count_hsv_or_joint (const Launch &launch, const Piece &piece)
{
  if (piece.kind == PASS_JOINT || launch.sampler.access == ACCESS_ANY)
    count_any<1> (launch, piece, AddToShared{ piece });
  else if (piece.kind == PASS_HSV_JOINT)
    count_colors_of_kind<PASS_HSV_JOINT> (launch, piece);
  else if (piece.kind == PASS_RGB_JOINT)
    count_colors_of_kind<PASS_RGB_JOINT> (launch, piece);
  else if (piece.kind == PASS_STORED_JOINT)
    count_colors_of_kind<PASS_STORED_JOINT> (launch, piece);
  else
    count_colors_of_kind<PASS_HSV> (launch, piece);
}

} // namespace cuhist
