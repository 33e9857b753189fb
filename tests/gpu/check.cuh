/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CUDA runtime helpers for tests and benchmarks. Any failure ends the program. */

#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                                      \
  do {                                                                                   \
    cudaError_t failure = (call);                                                        \
    if (failure != cudaSuccess) {                                                        \
      fprintf (stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString (failure)); \
      abort ();                                                                          \
    }                                                                                    \
  } while (0)

template <typename T>
struct DeviceArray {
  T *data = nullptr;
  size_t size;

  explicit DeviceArray (size_t size) : size (size)
  {
    CHECK (cudaMalloc (&data, size * sizeof (T) + 1));
    CHECK (cudaMemset (data, 0, size * sizeof (T)));
    CHECK (cudaDeviceSynchronize ());
  }
  explicit DeviceArray (const std::vector<T> &host) : DeviceArray (host.size ())
  {
    CHECK (cudaMemcpy (data, host.data (), size * sizeof (T), cudaMemcpyHostToDevice));
    CHECK (cudaDeviceSynchronize ());
  }
  DeviceArray (const DeviceArray &) = delete;
  ~DeviceArray ()
  {
    cudaFree (data);
  }

  std::vector<T> read () const
  {
    std::vector<T> host (size);
    CHECK (cudaGetLastError ());
    CHECK (cudaDeviceSynchronize ());
    CHECK (cudaMemcpy (host.data (), data, size * sizeof (T), cudaMemcpyDeviceToHost));
    return host;
  }
};
