// What a module with a CPU library's GEMM exports. The matrices are dense and row-major; the work stays on one thread.
#pragma once

extern "C" {

/// The library, with its version or kernel.
const char* starling_cpu_name();

/// C = A B, where an element of A has `item_bytes`: 1 is int8, for a C of int32; 4 is float; 8 is double.
/// False if the library refuses.
bool starling_cpu_gemm(int item_bytes, int m, int n, int k, const void* a, const void* b, void* c);
}
