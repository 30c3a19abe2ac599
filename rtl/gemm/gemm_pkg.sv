// What the parts of the GEMM engine tell each other.
package gemm_pkg;
  localparam int RowBits = 11;
  localparam int TileBits = 11;
  localparam int GroupBits = 6;
  localparam int BiasBeats = 8;  // for each tile: four of biases, four of scale words

  // A tile of B whose weights and panel of A are on chip.
  typedef struct packed {
    logic [RowBits-1:0]   rows;
    logic [GroupBits-1:0] groups;
    logic                 starts_step;
    logic                 ends_step;
    logic                 in_first_step;
    logic                 ends_block;
    logic                 keeps_panel;
  } tile_t;

  // A row of A on its way through the array.
  typedef struct packed {
    logic starts_step;
    logic in_first_step;
    logic ends_block;
  } row_t;

  // A block of C that the reply is owed.
  typedef struct packed {
    logic [RowBits-1:0]  rows;
    logic [TileBits-1:0] tiles;
    logic                bias;
    logic                quantise;
    logic                relu;
  } block_t;
endpackage
