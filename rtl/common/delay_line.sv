// Delays a payload by Depth enabled clocks. It has no reset, so that it maps to shift-register LUTs. Their output is
// slow, so the last stage is kept as a flip-flop.
module delay_line #(
    parameter int Width = 8,
    parameter int Depth = 2   // at least 2
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);
  for (genvar stage = 1; stage < Depth; stage++) begin : g_stage
    logic [Width-1:0] data_q;

    if (stage == 1) begin : g_first
      always_ff @(posedge clk_i) if (enable_i) data_q <= data_i;
    end else begin : g_later
      always_ff @(posedge clk_i) if (enable_i) data_q <= g_stage[stage-1].data_q;
    end
  end

  (* keep *) always_ff @(posedge clk_i) if (enable_i) data_o <= g_stage[Depth-1].data_q;
endmodule
