// Adds the job's first argument to each 32-bit word, four words a clock.
// Each job is one packet in and one packet out. An empty job is one beat with tlast and no tkeep.
module example_engine (
    input logic        clk,
    input logic        rst,
    input logic [31:0] args,

    input  logic [127:0] s_axis_tdata,
    input  logic [ 15:0] s_axis_tkeep,
    input  logic         s_axis_tlast,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,

    output logic [127:0] m_axis_tdata,
    output logic [ 15:0] m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready
);
  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;

  always_ff @(posedge clk) begin
    if (s_axis_tready) begin
      for (int i = 0; i < 4; i++) m_axis_tdata[i*32+:32] <= s_axis_tdata[i*32+:32] + args;
      m_axis_tkeep  <= s_axis_tkeep;
      m_axis_tlast  <= s_axis_tlast;
      m_axis_tvalid <= s_axis_tvalid;
    end
    if (rst) m_axis_tvalid <= 1'b0;
  end
endmodule
