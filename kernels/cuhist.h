/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* cuhist: exact histograms of video frames and arrays, on a CUDA GPU or on the CPU.
 *
 * A *plan* says what to count and what to ask about it. A *request* names frames and their regions.
 * An *engine* counts each region into *tallies*, one for each code of each channel, and reduces
 * them where it counted them. Each frame gives one *result*, which holds only the answers. Integers
 * decide every answer, so results are identical on every back end.
 *
 * Zero-initialise every structure: zero is each field's default, and reserved fields must be zero.
 * A structure that starts with @size needs that set to its sizeof, so that later releases can add
 * fields. Plans and results may be shared between threads; an engine, with its histories and sums,
 * belongs to one thread at a time. A call that fails returns false or NULL and fills @error, which
 * may be NULL. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUHIST_API __attribute__ ((visibility ("default")))

#define CUHIST_MAKE_VERSION(major, minor, patch) (10000u * (major) + 100u * (minor) + (patch))
#define CUHIST_VERSION CUHIST_MAKE_VERSION (0, 2, 0)

/* The CUHIST_VERSION of the library that is running. */
CUHIST_API uint32_t cuhist_version (void);

#define CUHIST_MAX_PLANES 4
#define CUHIST_MAX_COMPONENTS 4
#define CUHIST_MAX_GROUP_SAMPLES 6
#define CUHIST_MAX_CHANNELS 16
#define CUHIST_MAX_BINS 65536
#define CUHIST_MAX_REGIONS 4096
/* Of a frame's width and height. An array, which is a frame of one row, may be longer. */
#define CUHIST_MAX_SIZE 16384
/* Of a frame's regions x channels x bins; with tallies, of regions x channels x max (bins, codes).
 * Channels whose derived sources have no name are reckoned apart. A whole request may have four
 * times as many answers. */
#define CUHIST_MAX_COUNTERS (1 << 26)
#define CUHIST_MAX_QUESTIONS 4096
/* Of the CUHIST_QUESTION_MEAN questions about one channel. */
#define CUHIST_MAX_MEANS 8
#define CUHIST_MAX_INPUTS 1024
#define CUHIST_MAX_IN_FLIGHT 8
#define CUHIST_MAX_THREADS 1024
/* Of the columns and rows of a thumbnail or of swatches, and of all their cells in a request. */
#define CUHIST_MAX_THUMBNAIL_SIZE 128
#define CUHIST_MAX_THUMBNAIL_CELLS (1 << 22)
#define CUHIST_SWATCH_DEPTH 10
/* In place of a swatch whose pixel is outside its region's shape. */
#define CUHIST_NO_SWATCH (1u << 3 * CUHIST_SWATCH_DEPTH)
/* Of a joint channel. Its cells are its bins, so there may be CUHIST_MAX_BINS. */
#define CUHIST_MAX_AXES 3
/* Of a polygon: its corners, and how far any may be from the frame's first pixel, each way. */
#define CUHIST_MAX_CORNERS 4096
#define CUHIST_MAX_COORDINATE (1 << 20)

typedef enum {
  CUHIST_OK,
  CUHIST_ERROR_INVALID, /* a setting or frame that makes no sense, or is past a limit */
  CUHIST_ERROR_NO_MEMORY,
  CUHIST_ERROR_NO_GPU, /* no driver, no device, or a build without CUDA */
  CUHIST_ERROR_GPU,    /* there is a GPU, and it failed */
} CuhistStatus;

typedef struct {
  CuhistStatus status;
  char message[252];
} CuhistError;

/* Formats */

typedef enum {
  CUHIST_TYPE_UNSIGNED, /* 1 to 32 bits */
  CUHIST_TYPE_SIGNED,   /* 1 to 32 bits, two's complement */
  CUHIST_TYPE_FLOAT,    /* IEEE 754, filling a word of 2, 4 or 8 bytes */
} CuhistType;

/* Where the samples of one stored component lie. A row is a run of groups. Sample k of a group is
 * the @depth bits above bit shift[k] of the word at byte offset[k]. */
typedef struct {
  uint16_t group_bytes;  /* 0: one word */
  uint8_t group_samples; /* 0: one sample */
  uint8_t plane;
  uint8_t type;       /* a CuhistType */
  uint8_t word_bytes; /* 1, 2, 4 or 8 */
  uint8_t depth;      /* 0: the whole word */
  bool big_endian;
  uint8_t offset[CUHIST_MAX_GROUP_SAMPLES];
  uint8_t shift[CUHIST_MAX_GROUP_SAMPLES];
  /* Sample (i, j) stands at pixel ((i << log2_x) + x_phase, (j << log2_y) + y_phase). */
  uint8_t log2_x, log2_y;
  uint8_t x_phase, y_phase;
  bool mosaic; /* the plane has a row for each row of pixels, as in Bayer video */
  union {
    uint8_t reserved[7];
    struct {
      /* A sample is its whole word, and a value that @depth cannot hold counts as the top code. It
       * must be unsigned, with no shift, and one to a group. */
      bool saturates;
      uint8_t still_reserved[6];
    };
  };
} CuhistComponent;

typedef enum {
  CUHIST_MODEL_NONE,
  CUHIST_MODEL_YUV, /* components 0 to 2 are Y, U and V */
  CUHIST_MODEL_RGB, /* components 0 to 2 are R, G and B */
} CuhistModel;

typedef struct {
  CuhistComponent components[CUHIST_MAX_COMPONENTS];
  uint32_t n_components;
  /* Only derived channels need the rest. */
  CuhistModel model;
  double kr, kb; /* luma weights of red and blue; 0 and 0: BT.709's */
  bool limited_range;
  union {
    uint64_t reserved[4];
    struct {
      /* For CUHIST_SOURCE_UNCLIPPED, in its own codes. 0 and 0: all but the first and the last. */
      uint32_t lowest_unclipped, highest_unclipped;
      uint64_t still_reserved[3];
    };
  };
} CuhistFormat;

/* Plans */

typedef enum {
  CUHIST_SOURCE_STORED, /* the channel's @component */
  CUHIST_SOURCE_RED,    /* full-range RGB, for each pixel */
  CUHIST_SOURCE_GREEN,
  CUHIST_SOURCE_BLUE,
  CUHIST_SOURCE_LUMA, /* full-range YUV from RGB */
  CUHIST_SOURCE_CB,
  CUHIST_SOURCE_CR,
  CUHIST_SOURCE_MAX_RGB,
  CUHIST_SOURCE_SATURATION, /* floor (hypot (U - mid, V - mid)) */
  CUHIST_SOURCE_HUE,        /* floor (180 + degrees (atan2 (U - mid, V - mid))) mod 360 */
  CUHIST_SOURCE_UV,         /* 256 * V + U, each scaled to 8 bits: a joint histogram */
  /* Absolute change since the last frame: of luma for RGB, else of @component. */
  CUHIST_SOURCE_DIFFERENCE,
  /* floor ((|v - v to the right| + |v - v below|) / 2), of the same samples. Past the frame's edge
   * a term is 0. Below is in the same field, if the frame is interlaced or one field is counted. */
  CUHIST_SOURCE_DETAIL,
  /* 1 for a pixel that EBU R 103 faults, else 0. Past the frame's edge, its filters repeat the last
   * sample; their rows are of one field, as for detail. A format of one component is grey. */
  CUHIST_SOURCE_GAMUT,
  /* OpenCV's 8-bit HSV, of the top 8 bits of red, green and blue. Hue has 180 codes. */
  CUHIST_SOURCE_HSV_H,
  CUHIST_SOURCE_HSV_S,
  CUHIST_SOURCE_HSV_V,

  /* Those from here have no name: they are for working out other numbers. */

  /* For white balance: red, green or blue as @component is 0, 1 or 2, of only those pixels whose
   * three colours are all unclipped. In a mosaic of 2x2 cells the colours are the four components,
   * and a cell counts where its last pixel does. */
  CUHIST_SOURCE_UNCLIPPED = 256,
  /* The light of an HLG pixel's largest colour on BT.2100's reference display, whose system gamma
   * applies to luminance. Code c of its 1024 is 1000 * (c / 1023)^2 nits. */
  CUHIST_SOURCE_HLG_LIGHT,
  /* Which of R, G, B and Y make a pixel's gamut 1: a bit for each, from the lowest. */
  CUHIST_SOURCE_GAMUT_FAULTS,
  /* The joint histogram of the channel's @axes. It has no codes, and no bins or range of its own:
   * its bins are its *cells*, one for each combination of the axes' bins, and the first axis varies
   * slowest. It has a sample for each of its finest axis's, or for each whole cell of a mosaic. One
   * that is outside the bins of any axis counts as CUHIST_ABOVE. */
  CUHIST_SOURCE_JOINT,
} CuhistSource;

/* Such as "hue". The sources that have names follow CUHIST_SOURCE_STORED with no gap; NULL for the
 * others. */
CUHIST_API const char *cuhist_source_name (CuhistSource source);

typedef struct CuhistChannel {
  const char *name; /* for error messages; may be NULL */
  CuhistSource source;
  uint32_t component;
  uint32_t bins; /* 0: one for each code from @lower to @upper */
  /* Even bins cover lower <= v < upper, in exact arithmetic. 0 and 0: all codes. */
  double lower, upper;
  const double *edges; /* @bins + 1 rising edges, in place of the range; copied */
  union {
    uint64_t reserved[2];
    struct {
      /* For CUHIST_SOURCE_JOINT: two or three channels that have codes, and are stored or from a
       * source that has a name; copied. */
      const struct CuhistChannel *axes;
      uint32_t n_axes;
      uint32_t still_reserved[1];
    };
  };
} CuhistChannel;

/* A channel as its plan resolved it. */
typedef struct {
  uint32_t depth;
  uint32_t codes;     /* 0 for samples that are floats or wider than 16 bits */
  int32_t first_code; /* the value that the first tally counts; negative for signed samples */
  uint32_t bins;
  const double *edges; /* @bins + 1: bin i holds edges[i] <= v < edges[i + 1] */
  size_t tally_offset; /* where the channel starts among a region's tallies */
  size_t count_offset; /* where it starts among a region's counts */
} CuhistChannelInfo;

/* A channel's *counts* are its bins, followed by these. */
enum {
  CUHIST_BELOW,
  CUHIST_ABOVE,
  CUHIST_NAN,
  CUHIST_N_OUTLIERS,
};

typedef struct CuhistPlan CuhistPlan;

CUHIST_API CuhistPlan *cuhist_plan_new (const CuhistFormat *format, const CuhistChannel *channels,
    uint32_t n_channels, CuhistError *error);
CUHIST_API CuhistPlan *cuhist_plan_ref (CuhistPlan *plan);
CUHIST_API void cuhist_plan_unref (CuhistPlan *plan);
/* NULL past the last channel. */
CUHIST_API const CuhistChannelInfo *cuhist_plan_channel (const CuhistPlan *plan, uint32_t channel);
/* An axis of a joint channel; its offsets mean nothing. NULL past the last, or for any other
 * channel. */
CUHIST_API const CuhistChannelInfo *cuhist_plan_axis (
    const CuhistPlan *plan, uint32_t channel, uint32_t axis);
/* For each region. */
CUHIST_API size_t cuhist_plan_n_tallies (const CuhistPlan *plan);
CUHIST_API size_t cuhist_plan_n_counts (const CuhistPlan *plan);

typedef enum {
  CUHIST_QUESTION_PERCENTILE, /* as cuhist_percentile () defines it */
  CUHIST_QUESTION_SHARE,      /* of the samples with lowest <= value <= highest */
  CUHIST_QUESTION_MEAN,       /* of the samples' weights, to 2^-61 of the largest weight */
} CuhistQuestionKind;

/* A number to work out for each region, from a channel that has codes. */
typedef struct {
  uint32_t size;
  CuhistQuestionKind kind;
  uint32_t channel;
  double percent;
  double lowest, highest; /* may be infinite */
  const double *weights;  /* a finite one for each code, from the first; copied */
} CuhistQuestion;

/* A new plan with @plan's format and channels, which asks @questions. */
CUHIST_API CuhistPlan *cuhist_plan_with_questions (const CuhistPlan *plan,
    const CuhistQuestion *questions, uint32_t n_questions, CuhistError *error);

/* Reading one region's @tallies, as cuhist_wait () stores them */

/* All but @samples are NaN where there are no samples, or the channel has no codes. */
typedef struct {
  uint64_t samples;
  double min, max;
  double mean, stddev; /* the population's; circular for hue */
  double entropy;      /* in bits, over codes */
  uint64_t reserved[4];
} CuhistStatistics;

/* Writes the channel's bins + CUHIST_N_OUTLIERS counts. */
CUHIST_API void cuhist_counts (
    const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies, uint64_t *counts);
CUHIST_API CuhistStatistics cuhist_statistics (
    const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies);
/* The lowest code whose cumulative count reaches max (1, ceil (percent * samples / 100)), or NaN.
 * @percent, from 0 to 100, is read to nine decimals. */
CUHIST_API double cuhist_percentile (
    const CuhistPlan *plan, uint32_t channel, const uint64_t *tallies, double percent);

/* Comparing two histograms */

/* As OpenCV's compareHist defines and numbers them, for bins p of the first and q of the second. */
typedef enum {
  CUHIST_COMPARISON_CORRELATION,      /* Pearson's; 1 if either is flat */
  CUHIST_COMPARISON_CHI_SQUARE,       /* the sum of (p - q)^2 / p, where p > 0 */
  CUHIST_COMPARISON_INTERSECTION,     /* the sum of min (p, q) */
  CUHIST_COMPARISON_BHATTACHARYYA,    /* Hellinger's distance, from 0 to 1; 1 if either is empty */
  CUHIST_COMPARISON_CHI_SQUARE_ALT,   /* the sum of 2 (p - q)^2 / (p + q), where p + q > 0 */
  CUHIST_COMPARISON_KULLBACK_LEIBLER, /* the sum of p ln (p / q), where p > 0; q = 0 is 1e-10 */
} CuhistComparison;

/* Of @n bins each. With @normalize each is first divided by its total, so that regions of different
 * sizes compare. NaN if there are no bins, or no such @comparison. */
CUHIST_API double cuhist_compare (const uint64_t *first, const uint64_t *second, size_t n,
    CuhistComparison comparison, bool normalize);

/* Frames */

typedef struct {
  const void *data; /* any alignment */
  size_t stride;    /* bytes from row to row; unused for a single row */
  size_t size;      /* bytes that may be read at @data; a job that needs more fails */
} CuhistPlane;

typedef struct {
  CuhistPlane planes[CUHIST_MAX_PLANES];
  uint64_t width;
  uint32_t height;
  bool on_device;  /* the planes are device memory of the engine's CUDA context */
  bool interlaced; /* rows alternate between the fields, as do those of subsampled chroma */
  union {
    uint64_t reserved[2];
    struct {
      /* So many pixels at each edge are in no region, and are no pixel's neighbours. Positions are
       * still from the corner of the whole frame. */
      uint16_t crop_left, crop_right, crop_top, crop_bottom;
      uint64_t still_reserved[1];
    };
  };
} CuhistFrame;

/* In pixels; clipped to the frame. A sample counts if the pixel that it stands at is inside. */
typedef struct {
  int32_t x, y;
  uint32_t width, height;
} CuhistRect;

/* Shapes: sets of pixels, for regions that are not rectangles */

/* The pixels of @area that are inside the polygon, if there is one, and the mask, likewise. */
typedef struct {
  uint32_t size;
  CuhistRect area; /* its pixels must be from 0 to below CUHIST_MAX_SIZE, each way */
  /* The x and y of each corner, in pixels of the frame. Pixel (x, y) is inside if its centre,
   * (x + 1/2, y + 1/2), is by the even-odd rule. Corners are read to 2^-32 of a pixel. A centre on
   * an edge is inside if that is a left or a top edge, so polygons that meet share no pixel. */
  const double *polygon;
  uint32_t n_corners; /* 3 or more */
  /* Non-zero is inside. It is stretched over @area: across N pixels, number i reads column
   * floor ((i + 1/2) * @mask_width / N). Rows are alike. */
  const uint8_t *mask;
  uint32_t mask_width, mask_height; /* 1 to CUHIST_MAX_SIZE */
  size_t mask_stride;               /* 0: @mask_width */
  bool invert;                      /* the shape is the rest of @area */
} CuhistShapeParams;

/* It takes a bit for each pixel of its bounds, never changes, and may be shared between threads and
 * engines. A CUDA engine uploads it when it first meets it, and keeps it in its own memory. */
typedef struct CuhistShape CuhistShape;

/* It keeps nothing that @params points to. */
CUHIST_API CuhistShape *cuhist_shape_new (const CuhistShapeParams *params, CuhistError *error);
/* Requests that have been sent do not need it. */
CUHIST_API void cuhist_shape_free (CuhistShape *shape);
/* The smallest rectangle that holds it, which is all zeros if it is empty. */
CUHIST_API CuhistRect cuhist_shape_bounds (const CuhistShape *shape);
CUHIST_API bool cuhist_shape_contains (const CuhistShape *shape, int32_t x, int32_t y);

typedef enum {
  CUHIST_FIELD_BOTH,
  CUHIST_FIELD_TOP, /* the even rows of each channel */
  CUHIST_FIELD_BOTTOM,
} CuhistField;

typedef enum {
  CUHIST_ALGORITHM_AUTO,
  CUHIST_ALGORITHM_SHARED_ATOMIC,
  CUHIST_ALGORITHM_GLOBAL_ATOMIC,
  CUHIST_ALGORITHM_SORT,
} CuhistAlgorithm;

/* Engines */

typedef enum {
  CUHIST_BACKEND_CPU,
  CUHIST_BACKEND_CUDA,
} CuhistBackend;

typedef struct {
  CuhistBackend backend;
  uint32_t n_threads; /* CPU; 0: one for each core */
  /* CUDA: a CUcontext that outlives the engine. NULL: the calling thread's current context, or
   * else the primary context of device 0. */
  void *context;
  /* CUDA: if set, the engine waits for each launch and reports its shape here. With CUHIST_DEBUG
   * in the environment, it reports to standard error. */
  void (*debug) (void *debug_data, const char *line);
  void *debug_data;
  uint64_t reserved[4];
} CuhistEngineParams;

typedef struct CuhistEngine CuhistEngine;

/* Whether there is a CUDA driver with this device; if not, @error says what is missing. */
CUHIST_API bool cuhist_cuda_probe (uint32_t device, CuhistError *error);

CUHIST_API CuhistEngine *cuhist_engine_new (const CuhistEngineParams *params, CuhistError *error);
CUHIST_API void cuhist_engine_free (CuhistEngine *engine);

/* Results */

typedef struct CuhistResult CuhistResult;

/* What a result holds. No bits stands for the first two. */
enum {
  CUHIST_ANSWER_STATISTICS = 1, /* and the answers to the plan's questions */
  CUHIST_ANSWER_COUNTS = 2,
  CUHIST_ANSWER_TALLIES = 4,
};

/* As in CuhistStatistics. */
typedef enum {
  CUHIST_STATISTIC_MIN,
  CUHIST_STATISTIC_MAX,
  CUHIST_STATISTIC_MEAN,
  CUHIST_STATISTIC_STDDEV,
  CUHIST_STATISTIC_ENTROPY,
} CuhistStatistic;

/* It does not depend on its engine. A region, channel or question that it lacks has no samples. */
CUHIST_API void cuhist_result_free (CuhistResult *result);
CUHIST_API uint32_t cuhist_result_n_regions (const CuhistResult *result);
CUHIST_API uint64_t cuhist_result_samples (
    const CuhistResult *result, uint32_t region, uint32_t channel);
/* These two are NaN where there are no samples or codes, or statistics were not asked for. */
CUHIST_API double cuhist_result_statistic (
    const CuhistResult *result, uint32_t region, uint32_t channel, CuhistStatistic statistic);
CUHIST_API double cuhist_result_answer (
    const CuhistResult *result, uint32_t region, uint32_t question);
/* Writes @n of the channel's bins + CUHIST_N_OUTLIERS counts, from number @first. False, with
 * nothing written, if there are not so many or they were not asked for. */
CUHIST_API bool cuhist_result_counts (const CuhistResult *result, uint32_t region, uint32_t channel,
    uint32_t first, uint32_t n, uint64_t *counts);
/* Writes a tally for each of the channel's codes, or its counts if it has no codes. False, with
 * nothing written, unless they were asked for or are the same as counts that were. With NULL
 * @tallies it only says which. */
CUHIST_API bool cuhist_result_tallies (
    const CuhistResult *result, uint32_t region, uint32_t channel, uint64_t *tallies);
/* Writes the mean of each cell of the region's thumbnail, row by row. False, with nothing written,
 * if none was asked for or the region's rectangle holds no sample of that channel. With NULL @means
 * it only says which. A cell that reads only samples outside the region's shape is NaN. */
CUHIST_API bool cuhist_result_thumbnail (const CuhistResult *result, uint32_t region, float *means);
/* The region's swatches, row by row, which last as long as @result. NULL if none were asked for or
 * the region's rectangle holds no pixel. */
CUHIST_API const uint32_t *cuhist_result_swatches (const CuhistResult *result, uint32_t region);

/* Writes a result as bytes, for another process, and returns how many. With NULL @bytes it only
 * says how many. They are for the same version of the library and the same processor, not to keep.
 */
CUHIST_API size_t cuhist_result_save (const CuhistResult *result, void *bytes);

/* State between frames. Each belongs to one engine, and must be freed before it. Requests in
 * flight that share one must share a stream, and it must outlive them. */

/* One stream's last frame, which differences need. A new format or size starts it afresh. */
typedef struct CuhistHistory CuhistHistory;

CUHIST_API CuhistHistory *cuhist_history_new (CuhistEngine *engine, CuhistError *error);
/* Forgets the last frame, so that the next one has no differences. */
CUHIST_API void cuhist_history_reset (CuhistHistory *history);
CUHIST_API void cuhist_history_free (CuhistHistory *history);

/* Tallies summed over frames, in 64 bits: those of the first @n_channels channels in the first
 * @n_regions regions. Any plan whose first channels have as many codes may add to it or read it. */
typedef struct CuhistSum CuhistSum;

/* It is kept where @engine counts, for inputs to add to. With no @engine it is kept on the host,
 * for cuhist_sum_add (). */
CUHIST_API CuhistSum *cuhist_sum_new (CuhistEngine *engine, const CuhistPlan *plan,
    uint32_t n_channels, uint32_t n_regions, CuhistError *error);
/* @result must have the tallies. A failure adds nothing. */
CUHIST_API bool cuhist_sum_add (CuhistSum *sum, const CuhistResult *result, CuhistError *error);
/* Reduces the sum to @plan's @answers, and empties it. Its engine must have nothing in flight. */
CUHIST_API CuhistResult *cuhist_sum_take (
    CuhistSum *sum, CuhistPlan *plan, uint32_t answers, CuhistError *error);
CUHIST_API void cuhist_sum_free (CuhistSum *sum);

/* Requests */

/* Sets of channels have bit i for the plan's channel i. */
typedef struct {
  uint32_t size;
  CuhistRect rect;
  uint32_t skipped_channels; /* these have no samples here */
  uint32_t tallied_channels; /* the result has their tallies here, whatever the request's answers */
  /* A *thumbnail* is a grid of cells over the region's samples of one channel, which must have
   * codes, and be neither a difference nor unclipped. It follows the field, but not steps or
   * skipped channels.
   *
   * Across N samples, cell i of n starts at floor (i * N / n), and holds at least that sample. Of
   * its L samples it reads m = min (L, 8): those at floor ((k + 1/2) * L / m). Rows are alike. */
  uint32_t thumbnail_channel;
  uint16_t thumbnail_columns, thumbnail_rows; /* 0 and 0: none */
  /* *Swatches* are single pixels, one from each cell of a grid. Each is red, green and blue from
   * the lowest bit up, shifted to CUHIST_SWATCH_DEPTH bits apiece. A format with no colour gives
   * the thumbnail's channel three times. They follow the field too.
   *
   * So that stripes do not alias, across N pixels cell i of n in row j takes number
   * floor ((i + f) * N / n), where f = ((40503 * j + 32768) mod 65536) / 65536. Rows are alike. */
  uint16_t swatch_columns, swatch_rows; /* 0 and 0: none */
  /* Optional: only the samples of @rect that stand at a pixel of this count. Steps, thumbnails and
   * swatches are still laid over @rect, and leave out what they find outside it. */
  const CuhistShape *shape;
} CuhistRegion;

/* One frame of a request. */
typedef struct {
  uint32_t size;
  CuhistFrame frame;
  const CuhistRegion *regions; /* NULL: one region, the whole frame */
  uint32_t n_regions;
  CuhistField field;
  CuhistHistory *history; /* NULL: differences have no samples */
  CuhistSum *sum;         /* optional. If the GPU fails, it may or may not have been added to */
} CuhistInput;

typedef struct {
  uint32_t size;
  CuhistPlan *plan;
  /* They may differ in size and memory. An array of over 2^30 items must be alone, with no sum. */
  const CuhistInput *inputs;
  uint32_t n_inputs;
  uint32_t answers;        /* CUHIST_ANSWER_ bits */
  uint32_t step_x, step_y; /* count every Nth sample from a region's first; 0: all */
  /* Only the CUDA back end reads the rest. */
  CuhistAlgorithm algorithm;
  void *stream; /* a CUstream or cudaStream_t; NULL: the default stream */
  /* Device memory, aligned to 256 bytes, to work in instead of the engine's own. */
  void *scratch;
  size_t scratch_size;
} CuhistRequest;

/* The most regions that one frame may have with these @answers. */
CUHIST_API uint32_t cuhist_plan_max_regions_for (const CuhistPlan *plan, uint32_t answers);
/* The scratch that @request needs. Histories, sums and shapes are in the engine's own memory. */
CUHIST_API bool cuhist_request_scratch_size (
    CuhistEngine *engine, const CuhistRequest *request, size_t *size, CuhistError *error);

/* Starts a request; on CUDA, behind the work already on its stream. Up to CUHIST_MAX_IN_FLIGHT may
 * be in flight. Its frames and scratch must stay as they are until its last result is received;
 * the structures may go at once. */
CUHIST_API bool cuhist_send (
    CuhistEngine *engine, const CuhistRequest *request, CuhistError *error);
/* Waits for the next result: one for each input, in the order sent. A failure ends that request,
 * whose other results never come. */
CUHIST_API CuhistResult *cuhist_receive (CuhistEngine *engine, CuhistError *error);

/* The result that cuhist_result_save () wrote. It needs a like plan, and the regions of the
 * result's input, which may be NULL if none has a thumbnail or swatches. Damaged bytes are refused,
 * or else are safe to read. */
CUHIST_API CuhistResult *cuhist_result_load (CuhistPlan *plan, const CuhistRegion *regions,
    uint32_t n_regions, const void *bytes, size_t size, CuhistError *error);

/* Jobs: requests of one frame, whose tallies or counts go to the caller's memory. They use a
 * history that is the engine's own. Their fields are as a request's and an input's. */

typedef struct {
  CuhistPlan *plan;
  CuhistFrame frame;
  const CuhistRect *regions; /* NULL: one region, the whole frame */
  uint32_t n_regions;
  uint32_t step_x, step_y;
  CuhistField field;
  CuhistAlgorithm algorithm;
  void *stream;
  void *scratch;
  size_t scratch_size;
  uint64_t reserved[4];
} CuhistJob;

/* Counts left in device memory: cuhist_plan_n_counts () for each region. */
typedef struct {
  void *counts;
  uint32_t bits;   /* 32 or 64 */
  bool accumulate; /* add onto what is there, instead of clearing it first */
  /* Optional counts of the same size, which the same launch sets to zero. A caller who
   * accumulates into two buffers in turn needs no launch for clearing. */
  void *clear;
  uint64_t reserved[2];
} CuhistDeviceCounts;

/* The most regions that one job may have. */
CUHIST_API uint32_t cuhist_plan_max_regions (const CuhistPlan *plan);
/* Forgets the last frame, so that the next one has no differences. A new format or size does
 * the same. */
CUHIST_API void cuhist_engine_reset (CuhistEngine *engine);

/* Starts a job, with nothing else in flight; on CUDA, behind the work already on its stream. The
 * frame must stay as it is until cuhist_wait () returns. Device memory is allocated only when a job
 * needs more than any before. */
CUHIST_API bool cuhist_submit (CuhistEngine *engine, const CuhistJob *job, CuhistError *error);
/* Waits for the submitted job, and stores cuhist_plan_n_tallies () for each region, or with
 * @accumulate adds them to @tallies. A failure adds nothing. */
CUHIST_API bool cuhist_wait (
    CuhistEngine *engine, uint64_t *tallies, bool accumulate, CuhistError *error);

/* CUDA only: queues a job whose counts stay on the device, and needs no cuhist_wait (). Jobs that
 * may overlap, on different streams, need an engine each. */
CUHIST_API bool cuhist_submit_to_device (CuhistEngine *engine, const CuhistJob *job,
    const CuhistDeviceCounts *output, CuhistError *error);
/* The scratch that @job needs with @output, or with cuhist_submit () if @output is NULL. The last
 * frame, which differences need, is kept in the engine's own memory. */
CUHIST_API bool cuhist_scratch_size (CuhistEngine *engine, const CuhistJob *job,
    const CuhistDeviceCounts *output, size_t *size, CuhistError *error);

/* Scopes, which are counted and drawn where the frame is */

#define CUHIST_MAX_PANELS 8
#define CUHIST_MAX_TRACES 16 /* in a whole scope */
#define CUHIST_MAX_CELLS 2048

/* Puts a pixel in the *cell* (@offset + the sum of @weights times its first three components'
 * codes) / 65536, rounded down, or in the nearer end. The sum must fit 32 bits for all codes. */
typedef struct {
  int32_t weights[3], offset;
  uint32_t cells;
} CuhistAxis;

typedef enum {
  CUHIST_TRACE_COLUMNS, /* a waveform: cells rise, and the picture's columns run across */
  CUHIST_TRACE_BARS,    /* a histogram: cells run across, and the fullest fills the height */
  /* A vectorscope: cells rise, and those of @across run across. If neither axis weighs the first
   * component, each sample of chroma counts once. */
  CUHIST_TRACE_POINTS,
  CUHIST_TRACE_PICTURE, /* false colour: the picture, with a colour for each cell */
} CuhistTraceKind;

/* Cells are stretched over @area, which must have a pixel for each, except in a picture. */
typedef struct {
  size_t size;
  CuhistTraceKind kind;
  CuhistRect area; /* in its panel, and clear of other traces */
  CuhistAxis axis, across;
  uint32_t full; /* of columns and points: the count that gets all the ink. One gets a fifth */
  bool logarithmic;
} CuhistTrace;

/* Each pixel is a mix of @ground and @ink, which are images of 0xRRGGBB, as large as @area, with no
 * padding. A panel with no ground has one trace, a picture, and its ink has a colour for each cell.
 */
typedef struct {
  size_t size;
  CuhistRect area; /* in the picture */
  const uint32_t *ground, *ink;
  float transparency; /* from 0 to 1 */
  const CuhistTrace *traces;
  uint32_t n_traces;
} CuhistPanel;

typedef struct {
  size_t size;
  const CuhistFormat *format; /* YUV, RGB or grey; a fourth component is alpha */
  uint32_t width, height;     /* of the picture */
  const CuhistPanel *panels;  /* from the bottom up */
  uint32_t n_panels;
} CuhistScopeParams;

typedef struct CuhistScope CuhistScope;

/* It keeps nothing that @params points to. Free it before its engine. */
CUHIST_API CuhistScope *cuhist_scope_new (
    CuhistEngine *engine, const CuhistScopeParams *params, CuhistError *error);
CUHIST_API void cuhist_scope_free (CuhistScope *scope);
/* Counts all traces on the picture at (@x, @y) of @frame, then paints the panels on it, and returns
 * when that is done. The work follows what is on the CUDA @stream. */
CUHIST_API bool cuhist_scope_draw (CuhistScope *scope, const CuhistFrame *frame, uint32_t x,
    uint32_t y, void *stream, CuhistError *error);

/* Equalisers, which map a picture's luma by its own histogram, where the frame is */

/* Each way. Tiles times codes may be CUHIST_MAX_COUNTERS. */
#define CUHIST_MAX_TILES 64

typedef enum {
  CUHIST_EQUALIZE_CLAHE,   /* OpenCV's CLAHE, to within one code */
  CUHIST_EQUALIZE_GLOBAL,  /* OpenCV's equalizeHist */
  CUHIST_EQUALIZE_STRETCH, /* a straight line between two percentiles */
  CUHIST_EQUALIZE_PLATEAU, /* as GLOBAL, from tallies that are capped */
} CuhistEqualizeMode;

typedef struct {
  uint32_t size;
  /* Grey, YUV or RGB, of 8 to 16 bits. Only luma changes; red, green and blue are scaled by its
   * change. */
  const CuhistFormat *format;
  CuhistEqualizeMode mode;
  /* Luma outside these codes counts as the nearer one, and comes out between them. 0 and 0: the
   * format's nominal range. */
  uint32_t black, white;
  /* For grey: the picture stays as it is, and the result goes to a plane of bytes, in their nominal
   * range. */
  bool to_bytes;
  uint32_t tile_columns, tile_rows; /* CLAHE; 0: 8 */
  double clip_limit; /* CLAHE: the cap on a tile's tallies, over their mean; 0: none */
  double low, high;  /* STRETCH: the percentiles that become black and white; 0 and 0: 1 and 99 */
  double plateau;  /* PLATEAU: the cap on tallies, over the mean of those that are not 0; 0: none */
  double max_gain; /* PLATEAU: the most codes that a step of one code may become; 0: any number */
  double transparency; /* from 0 to 1: how much of the input is blended in */
  /* The seconds in which the mapping goes 63% of the way to the frames' own; 0: at once. It
   * follows a change in the whole picture's exposure at once, and starts afresh at a cut. */
  double smoothing;
} CuhistEqualizerParams;

/* One frame. It may have another size than the last. */
typedef struct {
  uint32_t size;
  CuhistFrame frame; /* written to. What its crop leaves is the picture; the rest is not touched */
  CuhistPlane
      output;   /* with @to_bytes: as large as the picture, and in the frame's kind of memory */
  void *stream; /* CUDA: the work follows what is on it */
  /* For a frame on the device: return once the work is queued. An equaliser's frames that are in
   * flight together must share a stream. */
  bool queue_only;
  double interval; /* the seconds since the last frame, for smoothing */
} CuhistEqualization;

/* It holds the mapping of one stream of frames. */
typedef struct CuhistEqualizer CuhistEqualizer;

/* It keeps nothing that @params points to. Free it before its engine. */
CUHIST_API CuhistEqualizer *cuhist_equalizer_new (
    CuhistEngine *engine, const CuhistEqualizerParams *params, CuhistError *error);
CUHIST_API void cuhist_equalizer_free (CuhistEqualizer *equalizer);
/* Smoothing goes on from the mapping so far, unless the mode, the tiles, the depth or the range
 * change. A failure changes nothing. */
CUHIST_API bool cuhist_equalizer_configure (
    CuhistEqualizer *equalizer, const CuhistEqualizerParams *params, CuhistError *error);
/* Forgets the frames so far, as after a seek. */
CUHIST_API void cuhist_equalizer_reset (CuhistEqualizer *equalizer);
/* Counts the picture, builds its tables and maps it. On CUDA, nothing waits for the host between
 * those, and device memory is allocated only when a frame needs more than any before. */
CUHIST_API bool cuhist_equalize (
    CuhistEqualizer *equalizer, const CuhistEqualization *equalization, CuhistError *error);
/* If its last frame was only queued, waits for all the work that is now on that stream. */
CUHIST_API bool cuhist_equalizer_finish (CuhistEqualizer *equalizer, CuhistError *error);

/* Painting images that the caller has drawn */

#define CUHIST_MAX_LAYERS 2
#define CUHIST_FALSE_COLORS 1024

/* An image, stretched over @area. Colours are premultiplied, as 0xAARRGGBB. */
typedef struct {
  const uint32_t *pixels; /* in host memory, with no padding; NULL: no layer */
  uint32_t width, height;
  CuhistRect area;
  uint64_t version; /* unless it is 0, the same version is not uploaded twice in a row */
} CuhistLayer;

typedef struct {
  const CuhistFormat *format; /* YUV, RGB or grey; a fourth component is alpha */
  CuhistFrame frame;          /* written to */
  CuhistRect area;            /* nothing outside it changes, but for chroma that it shares */
  /* Optional: CUHIST_FALSE_COLORS colours, for equal steps of luma from the lowest code to the
   * highest. They are painted first, over all of @area. */
  const uint32_t *false_colors;
  CuhistLayer layers[CUHIST_MAX_LAYERS]; /* from the bottom up */
  float transparency;                    /* of the whole painting, from 0 to 1 */
  float dimming;                         /* from 0 to 1: keeps white from blinding in HDR */
  void *stream;
  uint64_t reserved[4];
} CuhistPainting;

/* Blends onto the frame where it is, and returns when that is done. */
CUHIST_API bool cuhist_paint (
    CuhistEngine *engine, const CuhistPainting *painting, CuhistError *error);

#ifdef __cplusplus
}
#endif
