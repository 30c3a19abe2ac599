// Counts the clocks on which `event_i` is high, one clock late: the register keeps the event's logic off the carry
// chain. `clear_i` is delayed alike, and wins.
module event_counter #(
    parameter int Width = 48
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             event_i,
    output logic [Width-1:0] count_o
);
  logic clear_q, event_q;

  always_ff @(posedge clk_i) begin
    clear_q <= clear_i;
    event_q <= event_i;
    if (clear_q) count_o <= '0;
    else if (event_q) count_o <= count_o + 1'b1;
  end
endmodule
