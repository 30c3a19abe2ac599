// A first-word-fall-through queue in distributed RAM, with a register on its output.
// It is written without a handshake, by pipelines that cannot stall: they pace themselves on `level_o`, and a push
// at `level_o == Depth` is a fault. An item shows two clocks after its push; items leave at one a clock.
module fifo #(
    parameter int Width = 8,
    parameter int Depth = 32
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [      Width-1:0] in_data_i,
    input  logic                   in_push_i,
    output logic [$clog2(Depth):0] level_o,    // items in the RAM; the output register holds one more

    output logic [Width-1:0] out_data_o,
    output logic             out_valid_o,
    input  logic             out_ready_i
);
  localparam int AddressBits = $clog2(Depth);

  if (Depth < 2 || Depth != 1 << AddressBits) begin : g_bad_depth
    $error("fifo: Depth must be a power of two");
  end

  logic [Width-1:0] items[Depth];
  logic [AddressBits:0] write_q, read_q;
  logic stored, load;

  assign level_o = write_q - read_q;
  assign stored  = write_q != read_q;
  assign load    = !out_valid_o || out_ready_i;

  always_ff @(posedge clk_i) begin
    if (in_push_i) begin
      items[write_q[AddressBits-1:0]] <= in_data_i;
      write_q <= write_q + 1'b1;
    end
    if (load) out_valid_o <= stored;
    if (load && stored) begin
      out_data_o <= items[read_q[AddressBits-1:0]];
      read_q <= read_q + 1'b1;
    end
    if (rst_i) begin
      write_q <= '0;
      read_q <= '0;
      out_valid_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i) no_overflow : assert (!(in_push_i && level_o[AddressBits]));
`endif
endmodule
