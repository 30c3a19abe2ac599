// The ring that holds rows of A, written a group of Columns lanes at a time, and read as the array wants them:
// lane Rows-1 four clocks after the address, each lower lane a clock later. Between groups it is the address that
// waits, which is cheaper than the data.
module gemm_panels #(
    parameter int Rows = 8,
    parameter int Columns = 4,
    parameter int Depth = 1024,
    localparam int AddressBits = $clog2(Depth)
) (
    input logic clk_i,

    input logic [Rows/Columns-1:0] write_groups_i,
    input logic [ AddressBits-1:0] write_address_i,
    input logic [   Columns*8-1:0] write_data_i,

    input  logic [AddressBits-1:0] read_address_i,
    output logic [     Rows*8-1:0] activations_o
);
  localparam int Groups = Rows / Columns;
  // A multiplexer then follows the block RAMs, and gets one of the clocks that the address would wait.
  localparam bit Deep = Depth > 4096;

  for (genvar group = 0; group < Groups; group++) begin : g_group
    (* no_rw_check *) logic [Columns*8-1:0] lanes[Depth];
    logic [Columns*8-1:0] lanes_q, chosen;
    logic [AddressBits-1:0] address;

    if (group == Groups - 1 && Deep) begin : g_deep_head
      always_ff @(posedge clk_i) address <= read_address_i;
    end else begin : g_line
      logic [AddressBits-1:0] early_address;

      if (group == Groups - 1) begin : g_head
        assign early_address = read_address_i;
      end else begin : g_below
        assign early_address = g_group[group+1].address;
      end

      delay_line #(
          .Width(AddressBits),
          .Depth(group == Groups - 1 ? 2 : Columns)
      ) u_wait (
          .clk_i,
          .enable_i(1'b1),
          .data_i  (early_address),
          .data_o  (address)
      );
    end

    always_ff @(posedge clk_i) begin
      lanes_q <= lanes[address];
      if (write_groups_i[group]) lanes[write_address_i] <= write_data_i;
    end

    if (Deep) begin : g_deep
      (* keep *) always_ff @(posedge clk_i) chosen <= lanes_q;  // out of the slower shift-register LUTs
    end else begin : g_shallow
      assign chosen = lanes_q;
    end

    gemm_skew #(
        .Lanes  (Columns),
        .Width  (8),
        .Falling(1'b1)
    ) u_stagger (
        .clk_i,
        .data_i(chosen),
        .data_o(activations_o[group*Columns*8+:Columns*8])
    );
  end
endmodule
