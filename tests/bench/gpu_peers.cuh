/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What we are measured against: a kernel that only reads the frame, CUB and NPP. */

#pragma once

#include <cub/device/device_histogram.cuh>
#include <memory>
#include <string>
#ifdef HAVE_NPP
#include <nppi_statistics_functions.h>
#endif

#include "cub_arrays.cuh"
#include "gpu_timing.cuh"

/* Reads as many bytes as the picture has, in one piece, which is the easiest case. */
template <int Loads>
__global__ void
read_only (const uint4 *vectors, uint32_t n, uint32_t *never_written)
{
  const uint32_t threads = gridDim.x * blockDim.x;
  uint32_t sum = 0;
  for (uint32_t first = blockIdx.x * blockDim.x + threadIdx.x; first < n;
       first += Loads * threads) {
    uint4 loaded[Loads];
#pragma unroll
    for (int i = 0; i < Loads; i++)
      loaded[i] = first + i * threads < n ? __ldg (vectors + first + i * threads) : uint4{};
#pragma unroll
    for (const uint4 &vector : loaded)
      sum += vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  if (sum == 0x9e3779b9)
    *never_written = sum;
}

inline cudaDeviceProp
device_properties ()
{
  static const cudaDeviceProp properties = [] {
    cudaDeviceProp found;
    CHECK (cudaGetDeviceProperties (&found, 0));
    return found;
  }();
  return properties;
}

/* The best of several launch shapes. */
inline double
read_time (const FrameRing &ring)
{
  size_t bytes = 0;
  for (uint32_t i = 0; i < ring.host.n_planes; i++)
    bytes += ring.host.row_bytes[i] * ring.host.rows[i];
  DeviceArray<uint32_t> unused (1);
  double best = 1e9;
  for (auto [blocks, threads] : { std::pair (1, 1024), std::pair (2, 1024), std::pair (2, 512) }) {
    for (auto kernel : { read_only<4>, read_only<8> }) {
      const int grid = blocks * device_properties ().multiProcessorCount, block = threads;
      best = std::min (best, gpu_time (ring, [&] (int i) {
        kernel<<<grid, block, 0, ring.stream>>> (
            (const uint4 *) ring.frame (i).planes[0].data, bytes / 16, unused.data);
      }));
    }
  }
  return best;
}

/* A peer leaves, for each region, four tables: Y, U, V (or R, G, B), and YUY2's second Y. */
class Peer
{
protected:
  const FrameRing &ring;
  const std::string format;
  const std::vector<CuhistRect> regions;
  const int bins;
  std::unique_ptr<DeviceArray<uint8_t>> storage;

  /* With no storage yet, sets @storage_size instead. */
  virtual void count (
      const CuhistFrame &frame, CuhistRect region, uint32_t *tables, size_t &storage_size) = 0;

  template <typename Sample>
  const Sample *start_of (const CuhistFrame &frame, int component, CuhistRect &region) const
  {
    const CuhistComponent &c = ring.host.format.components[component];
    region = { (region.x + c.log2_x) >> c.log2_x, (region.y + c.log2_y) >> c.log2_y,
      region.width >> c.log2_x, region.height >> c.log2_y };
    return (const Sample *) ((const uint8_t *) frame.planes[c.plane].data +
        region.y * frame.planes[c.plane].stride + region.x * c.group_bytes);
  }

public:
  DeviceArray<uint32_t> counts;
  cudaStream_t stream;

  Peer (const FrameRing &ring, const std::vector<CuhistRect> &regions, int bins)
      : ring (ring), format (ring.host.format_name), regions (regions), bins (bins),
        counts (regions.size () * 4 * bins), stream (ring.stream)
  {
  }
  virtual ~Peer () = default;

  void run (int index)
  {
    size_t size = 1;
    if (!storage) {
      count (ring.frame (0), regions[0], counts.data, size);
      storage = std::make_unique<DeviceArray<uint8_t>> (size);
    }
    for (size_t i = 0; i < regions.size (); i++)
      count (ring.frame (index), regions[i], counts.data + i * 4 * bins, size);
  }

  /* After a run (), counts a @region that is as large as the first. */
  void run_region (int index, CuhistRect region, uint32_t *tables)
  {
    size_t size = 1;
    count (ring.frame (index), region, tables, size);
  }

  /* By region, channel and bin. */
  std::vector<uint64_t> read () const
  {
    const std::vector<uint32_t> tables = counts.read ();
    std::vector<uint64_t> result;
    for (size_t region = 0; region < regions.size (); region++) {
      const uint32_t *first = &tables[region * 4 * bins];
      for (int i = 0; i < (int) ring.host.format.n_components * bins; i++)
        result.push_back (first[i] + (i < bins ? first[3 * bins + i] : 0));
    }
    return result;
  }
};

/* One call for each plane. */
class Cub : public Peer
{
  template <typename Sample, int Interleaved, int Counted>
  void plane (const CuhistFrame &frame, int component, CuhistRect region,
      cuda::std::array<uint32_t *, Counted> tables, size_t &most)
  {
    const Sample *samples = start_of<Sample> (frame, component, region);
    cuda::std::array<int, Counted> levels, lower, upper;
    levels.fill (bins + 1);
    lower.fill (0);
    upper.fill (1 << 8 * sizeof (Sample));
    size_t size = storage ? storage->size : 0;
    CHECK ((cub::DeviceHistogram::MultiHistogramEven<Interleaved, Counted> (
        storage ? storage->data : nullptr, size, samples, FOR_CUB (tables), FOR_CUB (levels),
        FOR_CUB (lower), FOR_CUB (upper), (int) region.width, (int) region.height,
        frame.planes[ring.host.format.components[component].plane].stride, stream)));
    most = std::max (most, size);
  }

  void count (const CuhistFrame &frame, CuhistRect region, uint32_t *y, size_t &size) override
  {
    uint32_t *u = y + bins, *v = u + bins;
    if (format == "NV12" || format == "I420")
      plane<uint8_t, 1, 1> (frame, 0, region, { y }, size);
    if (format == "NV12")
      plane<uint8_t, 2, 2> (frame, 1, region, { u, v }, size);
    for (int i = 1; format == "I420" && i < 3; i++)
      plane<uint8_t, 1, 1> (frame, i, region, { y + i * bins }, size);
    if (format == "YUY2")
      plane<uint8_t, 4, 4> (frame, 1, region, { y, u, v + bins, v }, size);
    if (format == "RGBA")
      plane<uint8_t, 4, 3> (frame, 0, region, { y, u, v }, size);
    if (format == "P010" || format == "GRAY16")
      plane<uint16_t, 1, 1> (frame, 0, region, { y }, size);
    if (format == "P010")
      plane<uint16_t, 2, 2> (frame, 1, region, { u, v }, size);
  }

public:
  using Peer::Peer;
  static bool reads (const std::string &format)
  {
    return format != "v210";
  }
};

#ifdef HAVE_NPP
class Npp : public Peer
{
  static void check (NppStatus status)
  {
    if (status != NPP_SUCCESS)
      g_error ("NPP failed with %d", status);
  }

  void count (const CuhistFrame &frame, CuhistRect whole, uint32_t *tables, size_t &size) override
  {
    static const cudaDeviceProp device = device_properties ();
    const NppStreamContext context = { stream, 0, device.multiProcessorCount,
      device.maxThreadsPerMultiProcessor, device.maxThreadsPerBlock, device.sharedMemPerBlock,
      device.major, device.minor, cudaStreamNonBlocking };
    const int step = (int) frame.planes[0].stride, codes = (int) ring.host.codes;
    int levels[] = { bins + 1, bins + 1, bins + 1, bins + 1 }, lower[4] = {},
        upper[] = { codes, codes, codes, codes };
    Npp32s *y = (Npp32s *) tables, *rgb[] = { y, y + bins, y + 2 * bins },
           *yuyv[] = { y, y + bins, y + 3 * bins, y + 2 * bins };

    for (uint32_t i = 0; i < (storage ? ring.host.n_planes : 1); i++) {
      CuhistRect region = whole;
      const Npp8u *start = start_of<Npp8u> (frame, format == "YUY2" ? 1 : i, region);
      const NppiSize area = { (int) region.width, (int) region.height };
      if (format == "I420")
        check (storage
                ? nppiHistogramEven_8u_C1R_Ctx (
                      start, step, area, rgb[i], bins + 1, 0, codes, storage->data, context)
                : nppiHistogramEvenGetBufferSize_8u_C1R_Ctx (area, bins + 1, &size, context));
      else if (format == "RGBA")
        check (storage ? nppiHistogramEven_8u_AC4R_Ctx (
                             start, step, area, rgb, levels, lower, upper, storage->data, context)
                       : nppiHistogramEvenGetBufferSize_8u_AC4R_Ctx (area, levels, &size, context));
      else if (format == "YUY2")
        check (storage ? nppiHistogramEven_8u_C4R_Ctx (
                             start, step, area, yuyv, levels, lower, upper, storage->data, context)
                       : nppiHistogramEvenGetBufferSize_8u_C4R_Ctx (area, levels, &size, context));
      else
        check (storage
                ? nppiHistogramEven_16u_C1R_Ctx ((const Npp16u *) start, step, area, y, bins + 1, 0,
                      codes, storage->data, context)
                : nppiHistogramEvenGetBufferSize_16u_C1R_Ctx (area, bins + 1, &size, context));
    }
  }

public:
  using Peer::Peer;
  /* NPP has no histogram of two interleaved channels. */
  static bool reads (const std::string &format)
  {
    return format == "I420" || format == "RGBA" || format == "YUY2" || format == "GRAY16";
  }
};
#endif
