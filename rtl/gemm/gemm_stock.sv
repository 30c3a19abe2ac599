// Keeps the books of the ring of panels: where the next row goes, whether it has room, and which rows are in stock.
// A row is in stock from its arrival until a step is sure to free it: because it came ahead of its step, or because
// its block keeps it. A word that fits can always be loaded in the end, so no job waits for room for ever.
module gemm_stock #(
    parameter int Depth = 1024,
    localparam int AddressBits = $clog2(Depth)
) (
    input logic clk_i,
    input logic rst_i,

    // The word at hand. The books show it two clocks after `valid_i`.
    input  logic [gemm_pkg::RowBits-1:0] rows_i,
    input  logic                         stocks_i,  // it only brings rows, and is no step
    input  logic                         keeps_i,   // its block keeps its panels
    input  logic                         valid_i,
    output logic                         brings_o,  // its rows follow it
    output logic                         misfit_o,  // a clock later: no room for its rows, or too few in stock

    input  logic rewind_i,   // a block has ended: the next takes its panels from the oldest row on
    input  logic discard_i,  // hold until `empty_o`
    output logic empty_o,

    output logic [AddressBits-1:0] address_o,
    output logic                   full_o,
    input  logic                   written_i,
    input  logic                   freed_i
);
  localparam int CountBits = AddressBits + 1;

  logic [CountBits-1:0] level_q, spare_q, ahead_q;  // rows in the ring; not in stock; in stock, for the steps to come
  logic [CountBits-1:0] rows, ahead_change_q, spare_change_q;
  logic fits, accepted_q, drops, leaves;

  assign rows = CountBits'(rows_i);
  assign brings_o = stocks_i || ahead_q == '0;
  assign fits = brings_o ? 32'(rows_i) <= 32'(spare_q) : 32'(rows_i) <= 32'(ahead_q);
  assign empty_o = spare_q[AddressBits];
  assign full_o = level_q[AddressBits];
  assign drops = discard_i && !empty_o && !freed_i;
  assign leaves = freed_i || drops;

  always_ff @(posedge clk_i) begin
    accepted_q <= valid_i && fits;
    misfit_o <= valid_i && !fits;
    ahead_change_q <= stocks_i ? rows : brings_o ? '0 : -rows;
    spare_change_q <= brings_o ? (stocks_i || keeps_i ? -rows : '0) : keeps_i ? '0 : rows;
    if (written_i || drops) address_o <= address_o + {{AddressBits - 1{discard_i}}, 1'b1};
    if (written_i != leaves) level_q <= level_q + {{AddressBits{leaves}}, 1'b1};

    if (accepted_q) ahead_q <= ahead_q + ahead_change_q;
    if (accepted_q || drops) spare_q <= spare_q + (accepted_q ? spare_change_q : CountBits'(1));
    if (rewind_i || discard_i) ahead_q <= CountBits'(Depth) - spare_q;

    if (rst_i) begin
      accepted_q <= 1'b0;
      misfit_o <= 1'b0;
      address_o <= '0;
      level_q <= '0;
      spare_q <= CountBits'(Depth);
      ahead_q <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i) counts_in_range : assert (32'(ahead_q) <= Depth && 32'(spare_q) <= Depth);
`endif
endmodule
