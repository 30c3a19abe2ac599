// A blocked INT8 matrix multiply, with 32-bit sums. Usage: gemm [N [REPEATS]], with N a multiple of 64.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kBlock = 64 };

void gemm(const int8_t* restrict a, const int8_t* restrict b, int32_t* restrict c, long n) {
  memset(c, 0, n * n * sizeof *c);
  for (long row = 0; row < n; row += kBlock) {
    for (long depth = 0; depth < n; depth += kBlock) {
      for (long i = row; i < row + kBlock; ++i) {
        for (long k = depth; k < depth + kBlock; ++k) {
          for (long j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * b[k * n + j];
        }
      }
    }
  }
}

int main(int argc, char** argv) {
  const long n = argc > 1 ? atol(argv[1]) : 1024;
  const long repeats = argc > 2 ? atol(argv[2]) : 10;
  if (n <= 0 || n % kBlock != 0) return fputs("N must be a multiple of 64\n", stderr), 1;
  int8_t* a = malloc(n * n);
  int8_t* b = malloc(n * n);
  int32_t* c = malloc(n * n * sizeof *c);
  for (long i = 0; i < n * n; ++i) {
    a[i] = (int8_t)(i * 37 >> 3);
    b[i] = (int8_t)(i * 91 >> 5);
  }
  for (long repeat = 0; repeat < repeats; ++repeat) {
    gemm(a, b, c, n);
    a[0] = (int8_t)c[repeat % n];
  }
  printf("%d\n", c[n * n - 1]);
  free(a);
  free(b);
  free(c);
}
