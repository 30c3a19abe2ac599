// The GEMM engine's registers and job format. The C++ constants and docs/registers/ are generated from this file.
package gemm_map_pkg;
  //# Registers (index, from `RegEngine`)
  localparam int RegIdentity = 0;  // Reads `Identity`.
  localparam int RegRows = 1;  // Rows of the array: the most values of K in one step.
  localparam int RegColumns = 2;  // Columns of the array, which is also the bytes in a beat of the payload.
  localparam int RegPanelRows = 3;  // The most rows in a block.
  localparam int RegBankDepth = 4;  // The most rows times tiles in a block.
  localparam int RegHolding = 5;  // 1 while the engine keeps a block or panels for the next job.
  localparam int RegPanelDepth = 6;  // The most rows in stock.
  localparam int RegResultDepth = 7;  // Rows of a tile that can wait for the link after they have left their bank.

  //# Values
  localparam int Identity = 'h4D4D4547;  // "GEMM".
  localparam int MaxTiles = 2047;  // In a block.
  localparam int MaxBiasTiles = 63;  // In a block with `StepBias`.

  //# Arguments (index)
  localparam int ArgHold = 0;  // 1: the next job finishes this one's last block, or has it at the head of its reply.

  //# A step's first word (lowest bit of each field). docs/gemm.md shows what follows it
  localparam int StepRows = 0;  // Rows of the block, from 1.
  localparam int StepTiles = 11;  // Width of the block in tiles of `RegColumns` columns; 0 makes a stock word.
  localparam int StepGroups = 22;  // Depth of the step in groups of `RegColumns` values of K, from 1.
  localparam int StepLast = 28;  // The step ends its block. Only then do the next three count.
  localparam int StepBias = 29;  // For each tile, a 32-bit bias for each column follows, then a scale word for each.
  localparam int StepQuantise = 30;  // Scale, round half to even and saturate to INT8. Needs `StepBias`.
  localparam int StepRelu = 31;  // Negative results become 0.

  //# A stock word brings `StepRows` rows (from 0) of `StepGroups` groups, for later steps. Its `StepLast` is 0
  localparam int StockKeep = 29;  // Between blocks: the next block leaves its panels in stock.

  //# A scale word (lowest bit of each field); the scale is multiplier / 2^shift
  localparam int ScaleMultiplier = 0;  // 24 bits, unsigned.
  localparam int ScaleShift = 24;  // 6 bits.
endpackage
