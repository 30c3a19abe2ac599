// Runs tiles through the array. A tile's weights go in for Rows clocks, and then its panel, a row a clock, while the
// next tile's weights go in: so a tile takes as many clocks as the longer of the two.
// It stops while both banks of C hold finished blocks.
module gemm_sequencer #(
    parameter int Rows = 8,
    parameter int Columns = 4,
    parameter int AddressBits = 10,
    parameter int Latency = 13  // from `panel_address_o` to the row's `row_o`
) (
    input logic clk_i,
    input logic rst_i,

    input  gemm_pkg::tile_t tile_i,
    input  logic            tile_valid_i,
    output logic            tile_ready_o,
    input  logic            bank_freed_i,

    output logic                   weight_pop_o,
    output logic                   swap_o,           // two clocks after the tile's last pop was due
    output logic [AddressBits-1:0] panel_address_o,

    output gemm_pkg::row_t row_o,
    output logic           row_valid_o,
    output logic           row_freed_o
);
  localparam int RowBits = gemm_pkg::RowBits;
  localparam int SlotBits = $clog2(Rows + 1);

  // The weights. Slots past the step's depth stay zero, which hides the stale lanes of the panel.
  gemm_pkg::tile_t loading_q;
  logic [SlotBits-1:0] slots_left_q, pops_left_q;
  logic [RowBits-1:0] pace_q;
  logic [1:0] finished_q;
  logic launch, loaded, unused;

  assign tile_ready_o = slots_left_q[SlotBits-1:1] == '0 && pace_q[RowBits-1:1] == '0 && !finished_q[1];
  assign launch = tile_valid_i && tile_ready_o;
  assign weight_pop_o = pops_left_q != '0;
  assign loaded = slots_left_q == 1;
  assign unused = ^loading_q.groups;

  always_ff @(posedge clk_i) begin
    if (slots_left_q != '0) slots_left_q <= slots_left_q - 1'b1;
    if (weight_pop_o) pops_left_q <= pops_left_q - 1'b1;
    if (pace_q != '0) pace_q <= pace_q - 1'b1;
    if (launch) begin
      loading_q <= tile_i;
      slots_left_q <= SlotBits'(Rows);
      pops_left_q <= SlotBits'(32'(tile_i.groups) * Columns);
      pace_q <= tile_i.rows;
    end
    finished_q <= finished_q + 2'(launch && tile_i.ends_block) - 2'(bank_freed_i);
    if (rst_i) begin
      slots_left_q <= '0;
      pops_left_q <= '0;
      pace_q <= '0;
      finished_q <= '0;
    end
  end

  // The panel.
  logic [AddressBits-1:0] oldest_q, next_q, panel;
  logic [RowBits-1:0] rows_left_q;
  logic [Latency-1:0] valid_q;
  logic starts_tile_q, starts_step_q, frees_q, in_first_step_q, ends_block_q, frees;

  // A block starts at the ring's oldest row, which is where the last one started if that kept its panels.
  assign panel = loading_q.starts_step && loading_q.in_first_step ? oldest_q : next_q;

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[Latency-2:0], rows_left_q != '0};
    swap_o <= starts_tile_q;
    starts_tile_q <= loaded;
    starts_step_q <= loaded && loading_q.starts_step;
    panel_address_o <= panel_address_o + 1'b1;
    if (rows_left_q != '0) rows_left_q <= rows_left_q - 1'b1;
    if (loaded) begin
      panel_address_o <= panel;
      rows_left_q <= loading_q.rows;
      frees_q <= loading_q.ends_step && !loading_q.keeps_panel;
      in_first_step_q <= loading_q.in_first_step;
      ends_block_q <= loading_q.ends_block;
      next_q <= panel + (loading_q.ends_step ? AddressBits'(loading_q.rows) : '0);
      if (loading_q.ends_step && !loading_q.keeps_panel) oldest_q <= oldest_q + AddressBits'(loading_q.rows);
    end
    if (rst_i) begin
      valid_q <= '0;
      rows_left_q <= '0;
      oldest_q <= '0;
    end
  end

  delay_line #(
      .Width(4),
      .Depth(Latency)
  ) u_beside_array (
      .clk_i,
      .enable_i(1'b1),
      .data_i  ({frees_q, starts_step_q, in_first_step_q, ends_block_q && rows_left_q == 1}),
      .data_o  ({frees, row_o})
  );

  assign row_valid_o = valid_q[Latency-1];
  assign row_freed_o = row_valid_o && frees;

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i) panels_do_not_overlap : assert (!loaded || rows_left_q <= 1);
`endif
endmodule
