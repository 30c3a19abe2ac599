// One INT8 layer of a convolutional network: 3x3 filters, then ReLU. Usage: convolution [SIDE [CHANNELS [REPEATS]]]
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { kTaps = 3 };

// Images are row, column, channel, and the input has a border of one pixel.
void convolve(const int8_t* restrict in, const int8_t* restrict filters, int8_t* restrict out, long side,
              long channels) {
  for (long y = 0; y < side; ++y) {
    for (long x = 0; x < side; ++x) {
      for (long filter = 0; filter < channels; ++filter) {
        int32_t sum = 0;
        for (long dy = 0; dy < kTaps; ++dy) {
          const int8_t* pixels = in + ((y + dy) * (side + 2) + x) * channels;
          const int8_t* weights = filters + (filter * kTaps + dy) * kTaps * channels;
          for (long i = 0; i < kTaps * channels; ++i) sum += pixels[i] * weights[i];
        }
        sum >>= 12;
        out[(y * side + x) * channels + filter] = (int8_t)(sum < 0 ? 0 : sum > 127 ? 127 : sum);
      }
    }
  }
}

static int8_t* filled(long size) {
  int8_t* values = malloc(size);
  for (long i = 0; i < size; ++i) values[i] = (int8_t)(i * 37 >> 3);
  return values;
}

int main(int argc, char** argv) {
  const long side = argc > 1 ? atol(argv[1]) : 56;
  const long channels = argc > 2 ? atol(argv[2]) : 256;
  const long repeats = argc > 3 ? atol(argv[3]) : 10;
  int8_t* in = filled((side + 2) * (side + 2) * channels);
  int8_t* filters = filled(channels * kTaps * kTaps * channels);
  int8_t* out = filled(side * side * channels);
  for (long repeat = 0; repeat < repeats; ++repeat) {
    convolve(in, filters, out, side, channels);
    in[0] = out[repeat % side];
  }
  printf("%d\n", out[side]);
  free(in);
  free(filters);
  free(out);
}
