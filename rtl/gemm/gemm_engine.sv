// INT8 x INT8 -> INT32 matrix products: Rows * Columns MACs a clock on half as many DSP48E1, and two more DSP48E1 a
// column to requantise. A job is a list of steps, each of which adds a panel of A times a panel of B to a block of C;
// the reply is the finished blocks. Loading, computing and draining overlap, within a job and from one to the next.
// `error_o` marks a malformed job, which still gets a reply. docs/gemm.md has the design and the format.
module gemm_engine #(
    parameter int Rows = 80,  // a multiple of Columns, from 8 up
    parameter int Columns = 16,  // 4, 8, 16, 32 or 64
    parameter int PanelRows = 512,  // the most rows in a block; a power of two up to 1024
    parameter int PanelDepth = 2 * PanelRows,  // rows of A on chip; a power of two
    parameter int ResultDepth = 32,  // rows of Columns results that can wait for the link; a power of two
    parameter int BankDepth = 8192,  // a block has at most BankDepth * Columns sums; a power of two
    parameter int WeightDepth = 2048  // beats of B on chip; a power of two, best above Rows * (Rows / Columns + 2)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [shell_map_pkg::ArgWords*32-1:0] args_i,
    output logic                                  error_o,

    input  logic [Columns*8-1:0] in_tdata_i,
    input  logic [  Columns-1:0] in_tkeep_i,
    input  logic                 in_tlast_i,
    input  logic                 in_tvalid_i,
    output logic                 in_tready_o,

    output logic [Columns*32-1:0] out_tdata_o,
    output logic [ Columns*4-1:0] out_tkeep_o,
    output logic                  out_tlast_o,
    output logic                  out_tvalid_o,
    input  logic                  out_tready_i,

    input  logic [ 9:0] reg_index_i,
    input  logic        reg_write_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o
);
  localparam int SumBits = $clog2(Rows + 1) + 15;
  localparam int PanelBits = $clog2(PanelDepth);
  localparam int BankBits = $clog2(BankDepth);
  localparam int ListDepth = 32;

  if (Columns < 4 || Columns > 64 || Columns != 1 << $clog2(Columns) || Rows < 8 || Rows % Columns != 0 ||
      Rows / Columns >= 1 << gemm_pkg::GroupBits) begin : g_bad_array
    $error("gemm_engine: Columns must be a power of two from 4 to 64, and Rows 1 to 63 times that and at least 8");
  end
  if (PanelRows != 1 << $clog2(PanelRows) || PanelRows > 1024 || BankDepth != 1 << BankBits || BankDepth < PanelRows ||
      WeightDepth != 1 << $clog2(WeightDepth) || WeightDepth < 2 * Rows) begin : g_bad_memories
    $error("gemm_engine: depths are powers of two; PanelRows <= 1024 and <= BankDepth; WeightDepth >= 2 * Rows");
  end
  if (PanelDepth != 1 << PanelBits || PanelDepth < 2 * PanelRows || ResultDepth < 32) begin : g_bad_queues
    $error("gemm_engine: PanelDepth is a power of two from 2 * PanelRows; ResultDepth is at least 32");
  end

  logic holding, unused;
  assign unused = ^{reg_write_i, reg_wdata_i, args_i};

  always_comb begin
    case (32'(reg_index_i))
      gemm_map_pkg::RegIdentity: reg_rdata_o = gemm_map_pkg::Identity;
      gemm_map_pkg::RegRows: reg_rdata_o = Rows;
      gemm_map_pkg::RegColumns: reg_rdata_o = Columns;
      gemm_map_pkg::RegPanelRows: reg_rdata_o = PanelRows;
      gemm_map_pkg::RegBankDepth: reg_rdata_o = BankDepth;
      gemm_map_pkg::RegHolding: reg_rdata_o = 32'(holding);
      gemm_map_pkg::RegPanelDepth: reg_rdata_o = PanelDepth;
      gemm_map_pkg::RegResultDepth: reg_rdata_o = ResultDepth;
      default: reg_rdata_o = '0;
    endcase
  end

  // Loading.
  gemm_pkg::tile_t new_tile, tile;
  gemm_pkg::block_t new_block, block;
  logic [Columns*8-1:0] beat, weights, bias_beat;
  logic [Rows*8-1:0] activations;
  logic [Rows/Columns-1:0] panel_groups;
  logic [PanelBits-1:0] panel_write_address, panel_read_address;
  logic [$clog2(ListDepth):0] tiles_listed, blocks_listed;
  logic weight_push, weight_room, weight_pop, bias_push, bias_room, bias_pop, row_freed, drain_idle, drained_q, close;
  logic tile_push, tile_valid, tile_ready, tile_room_q, block_push, block_valid, block_ready, block_room_q;

  always_ff @(posedge clk_i) begin
    tile_room_q  <= 32'(tiles_listed) < ListDepth - 2;
    block_room_q <= 32'(blocks_listed) < ListDepth - 2;
    drained_q    <= drain_idle && !block_valid && blocks_listed == '0 && !block_push;
  end

  gemm_loader #(
      .Rows      (Rows),
      .Columns   (Columns),
      .PanelRows (PanelRows),
      .PanelDepth(PanelDepth),
      .BankDepth (BankDepth)
  ) u_loader (
      .hold_i         (args_i[gemm_map_pkg::ArgHold*32]),
      .holding_o      (holding),
      .beat_o         (beat),
      .panel_groups_o (panel_groups),
      .panel_address_o(panel_write_address),
      .row_freed_i    (row_freed),
      .weight_push_o  (weight_push),
      .weight_room_i  (weight_room && tile_room_q),
      .bias_push_o    (bias_push),
      .bias_room_i    (bias_room),
      .tile_o         (new_tile),
      .tile_push_o    (tile_push),
      .block_o        (new_block),
      .block_push_o   (block_push),
      .block_room_i   (block_room_q),
      .drained_i      (drained_q),
      .close_o        (close),
      .*
  );

  gemm_panels #(
      .Rows   (Rows),
      .Columns(Columns),
      .Depth  (PanelDepth)
  ) u_panels (
      .clk_i,
      .write_groups_i (panel_groups),
      .write_address_i(panel_write_address),
      .write_data_i   (beat),
      .read_address_i (panel_read_address),
      .activations_o  (activations)
  );

  gemm_queue #(
      .Width(Columns * 8),
      .Depth(WeightDepth)
  ) u_weights (
      .clk_i,
      .rst_i,
      .data_i(beat),
      .push_i(weight_push),
      .room_o(weight_room),
      .pop_i (weight_pop),
      .data_o(weights)
  );

  gemm_queue #(
      .Width(Columns * 8),
      .Depth((gemm_map_pkg::MaxBiasTiles + 1) * gemm_pkg::BiasBeats)
  ) u_biases (
      .clk_i,
      .rst_i,
      .data_i(beat),
      .push_i(bias_push),
      .room_o(bias_room),
      .pop_i (bias_pop),
      .data_o(bias_beat)
  );

  fifo #(
      .Width($bits(new_tile)),
      .Depth(ListDepth)
  ) u_tiles (
      .clk_i,
      .rst_i,
      .in_data_i  (new_tile),
      .in_push_i  (tile_push),
      .level_o    (tiles_listed),
      .out_data_o (tile),
      .out_valid_o(tile_valid),
      .out_ready_i(tile_ready)
  );

  fifo #(
      .Width($bits(new_block)),
      .Depth(ListDepth)
  ) u_blocks (
      .clk_i,
      .rst_i,
      .in_data_i  (new_block),
      .in_push_i  (block_push),
      .level_o    (blocks_listed),
      .out_data_o (block),
      .out_valid_o(block_valid),
      .out_ready_i(block_ready)
  );

  // Computing.
  gemm_pkg::row_t row;
  logic [Columns*SumBits-1:0] sums;
  logic [Columns*32-1:0] read_data;
  logic [BankBits-1:0] read_address;
  logic swap, row_valid, bank_filled, bank_freed, read, read_bank;

  // The array's latency, with the four clocks that the panels take, less the three of notice that the banks want.
  gemm_sequencer #(
      .Rows       (Rows),
      .Columns    (Columns),
      .AddressBits(PanelBits),
      .Latency    (Rows + Columns / 2 + 3 + 4 - 3)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .tile_i         (tile),
      .tile_valid_i   (tile_valid),
      .tile_ready_o   (tile_ready),
      .bank_freed_i   (bank_freed),
      .weight_pop_o   (weight_pop),
      .swap_o         (swap),
      .panel_address_o(panel_read_address),
      .row_o          (row),
      .row_valid_o    (row_valid),
      .row_freed_o    (row_freed)
  );

  gemm_array #(
      .Rows   (Rows),
      .Columns(Columns)
  ) u_array (
      .clk_i,
      .weights_i    (weights),
      .swap_i       (swap),
      .activations_i(activations),
      .sums_o       (sums)
  );

  gemm_banks #(
      .Columns(Columns),
      .SumBits(SumBits),
      .Depth  (BankDepth)
  ) u_banks (
      .clk_i,
      .rst_i,
      .row_i         (row),
      .row_valid_i   (row_valid),
      .sums_i        (sums),
      .filled_o      (bank_filled),
      .read_i        (read),
      .read_bank_i   (read_bank),
      .read_address_i(read_address),
      .read_data_o   (read_data)
  );

  // Draining.
  gemm_drain #(
      .Columns    (Columns),
      .AddressBits(BankBits),
      .QueueDepth (ResultDepth)
  ) u_drain (
      .block_i       (block),
      .block_valid_i (block_valid),
      .block_ready_o (block_ready),
      .bank_filled_i (bank_filled),
      .bank_freed_o  (bank_freed),
      .idle_o        (drain_idle),
      .close_i       (close),
      .read_o        (read),
      .read_bank_o   (read_bank),
      .read_address_o(read_address),
      .read_data_i   (read_data),
      .bias_pop_o    (bias_pop),
      .bias_beat_i   (bias_beat),
      .*
  );
endmodule
