// The Bloom engine's registers and job format. The C++ constants and docs/registers/ are generated from this file.
package bloom_map_pkg;
  //# Registers (index, from `RegEngine`)
  localparam int RegIdentity = 0;  // Reads `Identity`.
  localparam int RegLanes = 1;  // Words a clock.
  localparam int RegLoaded = 2;  // 1 once a whole filter has been loaded since the last reset.

  //# Values
  localparam int Identity = 'h4D4F4C42;  // "BLOM".
  localparam int FlagsIdentity = 'h47414C46;  // "FLAG": the tutorial's engine, which answers with a byte a word.

  //# Arguments (index)
  localparam int ArgLoad = 0;  // 1: the payload is the 64 KiB filter, bit 0 first. 0: words, for hit positions.
endpackage
