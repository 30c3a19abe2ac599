// The geometry and the latencies that the Bloom engine's modules share.
// bloom_flags_engine needs only the hash's.
/* verilator lint_off UNUSEDPARAM */
package bloom_pkg;
  // A filter index is {row, bank, bit}. Each bank is one 4K x 4 RAMB18.
  localparam int IndexBits = 19;
  localparam int BitBits = 2;
  localparam int BankBits = 5;
  localparam int RowBits = IndexBits - BankBits - BitBits;
  localparam int Banks = 1 << BankBits;
  localparam int BankWidth = 1 << BitBits;
  localparam int RowWidth = Banks * BankWidth;

  // In a vector of several, each index has a 32-bit field: synthesis drops the zeros, and Verilator needs no shifts.
  localparam int IndexField = 32;

  localparam int FirstSeed = 1;
  localparam int SecondSeed = 5;

  localparam int HashLatency = 6;
  localparam int FilterLatency = 4;
  // From the choice of a probe to its hit: the id's two registers, the hash, the index, the filter, the result.
  localparam int ConfirmLatency = 2 + HashLatency + 1 + FilterLatency + 1;

  // How many beats the input may run ahead of the oldest word that is not yet confirmed.
  localparam int WindowBits = 6;
endpackage
/* verilator lint_on UNUSEDPARAM */
